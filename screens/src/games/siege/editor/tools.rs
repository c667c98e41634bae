//! The editor's brush: its tool and level, where it is, and what a press there does.

use tiltyard_protocol::Cell;
use tiltyard_protocol::siege::Kind;

use crate::games::siege::blueprint::{Blueprint, Edited, line};
use crate::games::siege::draft::LocalDraft;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tool {
    Build(Kind),
    Move,
    Level,
    Remove,
}

pub(super) const NAMES: [&str; 7] =
    ["wall", "hut", "cannon", "tower", "move", "set level", "remove"];
pub(super) const TOOLS: [Tool; 7] = [
    Tool::Build(Kind::Wall),
    Tool::Build(Kind::Hut),
    Tool::Build(Kind::Cannon),
    Tool::Build(Kind::WizardTower),
    Tool::Move,
    Tool::Level,
    Tool::Remove,
];

pub(super) struct Brush {
    pub(super) tool: Tool,
    pub(super) level: u8,
    pub(super) cell: Cell,
    /// Where a line of wall begins, or what is being moved.
    pub(super) anchor: Option<Cell>,
}

impl Default for Brush {
    fn default() -> Self {
        Self { tool: TOOLS[0], level: 1, cell: Cell::new(12, 4), anchor: None }
    }
}

impl Brush {
    /// What the next press does.
    pub(super) fn verb(&self) -> &'static str {
        match (self.tool, self.anchor) {
            (Tool::Build(Kind::Wall), None) => "start a wall",
            (Tool::Build(Kind::Wall), Some(_)) => "end the wall",
            (Tool::Build(_), _) => "build",
            (Tool::Move, None) => "pick up",
            (Tool::Move, Some(_)) => "put down",
            (Tool::Level, _) => "set the level",
            (Tool::Remove, _) => "remove",
        }
    }

    pub(super) fn press(&mut self, draft: &mut LocalDraft) -> Edited {
        match (self.tool, self.anchor) {
            (Tool::Move, None) if draft.blueprint.occupant_at(self.cell).is_none() => {
                Err("Nothing is there to move.")
            }
            (Tool::Move | Tool::Build(Kind::Wall), None) => {
                self.anchor = Some(self.cell);
                Ok(())
            }
            _ => draft.edit(|blueprint| self.apply(blueprint)).map(|()| self.anchor = None),
        }
    }

    /// The village as a press would leave it, where that helps to aim, and the cells to light.
    pub(super) fn preview(&self, blueprint: &Blueprint) -> (Blueprint, Vec<Cell>) {
        let mut shown = blueprint.clone();
        match (self.tool, self.anchor) {
            (Tool::Build(Kind::Wall), Some(from)) => {
                return (shown, line(from, self.cell).collect());
            }
            (Tool::Move, Some(_)) => drop(self.apply(&mut shown)),
            _ => {}
        }
        (shown, self.anchor.into_iter().chain([self.cell]).collect())
    }

    fn apply(&self, blueprint: &mut Blueprint) -> Edited {
        let &Self { level, cell, .. } = self;
        match (self.tool, self.anchor) {
            // A line passes over whatever is in its way.
            (Tool::Build(Kind::Wall), Some(from)) => {
                line(from, cell).for_each(|cell| _ = blueprint.place(Kind::Wall, level, cell));
                Ok(())
            }
            (Tool::Build(kind), _) => blueprint.place(kind, level, cell),
            (Tool::Move, from) => blueprint.shift(from.unwrap_or(cell), cell),
            (Tool::Level, _) => blueprint.set_level(level, cell),
            (Tool::Remove, _) => blueprint.remove(cell),
        }
    }
}
