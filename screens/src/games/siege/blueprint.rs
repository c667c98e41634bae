//! A village being edited: what can be done to it, and its file's text. The server reads that text,
//! and gives the sizes, costs and ranges.

use std::collections::BTreeMap;

use tiltyard_protocol::siege::{Entity, Kind};
use tiltyard_protocol::village::{Design, Plan, Plot};
use tiltyard_protocol::{Cell, text};

use crate::session::bounds;

pub(super) const MARKS: [char; 4] = ['1', '2', '3', '@'];
/// For a building at a level that its usual glyph does not have. A file ignores case.
const SPARE_GLYPHS: &str = "=XYZABDEFGIJKLMNOPQRSUV456789";

#[derive(Clone, Default, PartialEq)]
pub(super) struct Blueprint {
    pub(super) plan: Plan,
    pub(super) designs: Vec<Design>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Occupant {
    Plot(usize),
    Mark(usize),
}

/// Why an edit was not made.
pub(super) type Edited = Result<(), &'static str>;

/// Along the row first, and then the column, so that two lines make a ring.
pub(super) fn line(from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
    let row = (from.x.min(to.x)..=from.x.max(to.x)).map(move |x| Cell::new(x, from.y));
    row.chain((from.y.min(to.y)..=from.y.max(to.y)).map(move |y| Cell::new(to.x, y)))
}

/// What one of a design's lists gives for a level.
fn figure<T: Copy + Default>(figures: [T; 6], level: Option<u8>) -> T {
    figures.get(usize::from(level.unwrap_or(0))).copied().unwrap_or_default()
}

impl Blueprint {
    /// Cuts short what a server may have made too large to draw.
    pub(super) fn new(plan: &Plan, designs: &[Design]) -> Self {
        let plan = Plan {
            name: text::shorten(&plan.name, bounds::NAME),
            width: plan.width.clamp(1, 36),
            height: plan.height.clamp(1, 18),
            plots: plan.plots.iter().take(36 * 18).copied().collect(),
            marks: plan.marks,
        };
        Self { plan, designs: designs.iter().take(bounds::LISTED).copied().collect() }
    }

    fn design(&self, kind: Kind) -> Design {
        self.designs.iter().copied().find(|design| design.kind == kind).unwrap_or_default()
    }

    pub(super) fn cost(&self, kind: Kind, level: Option<u8>) -> u32 {
        figure(self.design(kind).costs, level)
    }

    pub(super) fn spent(&self) -> u64 {
        self.plan.plots.iter().map(|plot| u64::from(self.cost(plot.kind, plot.level))).sum()
    }

    /// As a siege would show it.
    pub(super) fn entity(&self, Plot { kind, cell, level }: Plot) -> Entity {
        let Design { w, h, ranges, explodes, .. } = self.design(kind);
        Entity {
            kind,
            level,
            x: cell.x,
            y: cell.y,
            w: Some(w),
            h: Some(h),
            range: Some(figure(ranges, level)).filter(|range| *range > 0),
            blast: figure(explodes, level).then_some(0),
            health: 1,
            max_health: 1,
            ..Default::default()
        }
    }

    fn cells(&self, plot: Plot) -> impl Iterator<Item = Cell> + use<> {
        let Design { w, h, .. } = self.design(plot.kind);
        (0..h.into()).flat_map(move |dy| (0..w.into()).map(move |dx| plot.cell.offset(dx, dy)))
    }

    pub(super) fn contains(&self, Cell { x, y }: Cell) -> bool {
        (0..self.plan.width.into()).contains(&x) && (0..self.plan.height.into()).contains(&y)
    }

    pub(super) fn occupant_at(&self, cell: Cell) -> Option<Occupant> {
        let plot =
            self.plan.plots.iter().position(|&plot| self.entity(plot).cell_nearest(cell) == cell);
        plot.map(Occupant::Plot).or(self
            .plan
            .marks
            .iter()
            .position(|&it| it == cell)
            .map(Occupant::Mark))
    }

    fn check_room(
        &self,
        mut cells: impl Iterator<Item = Cell>,
        beside: Option<Occupant>,
    ) -> Edited {
        let is_free = |cell| {
            self.contains(cell) && self.occupant_at(cell).is_none_or(|it| Some(it) == beside)
        };
        if cells.all(is_free) { Ok(()) } else { Err("There is no room for it there.") }
    }

    /// On a building of the same kind, it sets the level.
    pub(super) fn place(&mut self, kind: Kind, level: u8, cell: Cell) -> Edited {
        if matches!(self.occupant_at(cell), Some(Occupant::Plot(it)) if self.plan.plots[it].kind == kind)
        {
            return self.set_level(level, cell);
        }
        let plot = Plot { kind, cell, level: Some(level) };
        self.check_room(self.cells(plot), None).map(|()| self.plan.plots.push(plot))
    }

    pub(super) fn set_level(&mut self, level: u8, cell: Cell) -> Edited {
        let Some(Occupant::Plot(place)) = self.occupant_at(cell) else {
            return Err("No building is there.");
        };
        self.plan.plots[place].level = Some(level);
        Ok(())
    }

    pub(super) fn remove(&mut self, cell: Cell) -> Edited {
        match self.occupant_at(cell) {
            None => Err("No building is there."),
            Some(Occupant::Plot(place)) if self.plan.plots[place].kind != Kind::TownHall => {
                self.plan.plots.remove(place);
                Ok(())
            }
            Some(_) => Err("Every village needs that. You can move it."),
        }
    }

    /// Moves whatever is on `from`, so that this part of it comes to be on `to`.
    pub(super) fn shift(&mut self, from: Cell, to: Cell) -> Edited {
        let occupant = self.occupant_at(from);
        match occupant.ok_or("Nothing is there to move.")? {
            Occupant::Mark(place) => {
                self.check_room([to].into_iter(), occupant).map(|()| self.plan.marks[place] = to)
            }
            Occupant::Plot(place) => {
                let mut plot = self.plan.plots[place];
                plot.cell = plot.cell.offset(to.x - from.x, to.y - from.y);
                self.check_room(self.cells(plot), occupant).map(|()| self.plan.plots[place] = plot)
            }
        }
    }

    pub(super) fn text(&self) -> String {
        let Plan { name, width, height, plots, marks } = &self.plan;
        let mut text = format!("name: {name}\n");
        let (mut spare, mut glyphs) = (SPARE_GLYPHS.chars(), BTreeMap::new());
        glyphs.extend(marks.iter().copied().zip(MARKS));
        for design in &self.designs {
            let (mut usual, name) = (Some(design.glyph), design.kind.to_string().replace('_', " "));
            for level in [None, Some(1), Some(2), Some(3), Some(4), Some(5)] {
                let alike = plots.iter().filter(|it| it.kind == design.kind && it.level == level);
                let cells: Vec<_> = alike.flat_map(|&plot| self.cells(plot)).collect();
                if cells.is_empty() {
                    continue;
                }
                let glyph = usual.take().or_else(|| spare.next()).unwrap_or('?');
                text.extend(level.map(|level| match glyph == design.glyph {
                    true => format!("{name}: {level}\n"),
                    false => format!("{glyph}: {name} {level}\n"),
                }));
                glyphs.extend(cells.into_iter().map(|cell| (cell, glyph)));
            }
        }
        for y in 0..i16::from(*height) {
            text.push('\n');
            text.extend(
                (0..i16::from(*width)).map(|x| glyphs.get(&Cell::new(x, y)).unwrap_or(&'.')),
            );
        }
        text + "\n"
    }
}

#[cfg(test)]
mod tests {
    use tiltyard_games::Dice;
    use tiltyard_games::siege::{VILLAGES, Village, designs};

    use super::*;

    #[test]
    fn whatever_is_edited_the_server_reads_its_text_as_the_same_village() {
        let (read, mut dice) =
            (|text: &str| text.parse::<Village>().unwrap().plan(), Dice::new(1.into(), 0));
        let mut blueprint = Blueprint { plan: read(VILLAGES[0]), designs: designs() };
        let mut made = 0;
        for edit in 1..=600 {
            let [from, to] =
                [(); 2].map(|()| Cell::new(dice.roll(-1..=36) as i16, dice.roll(-1..=18) as i16));
            let kind =
                *dice.pick(&[Kind::Wall, Kind::Hut, Kind::Cannon, Kind::WizardTower]).unwrap();
            let outcome = match dice.below(4) {
                0 => blueprint.remove(from),
                1 => blueprint.shift(from, to),
                _ => blueprint.place(kind, dice.roll(1..=5) as u8, from),
            };
            made += u32::from(outcome.is_ok());
            if edit % 20 == 0 {
                blueprint.plan.plots.sort_by_key(|plot| (plot.cell.y, plot.cell.x));
                assert_eq!(read(&blueprint.text()), blueprint.plan, "{}", blueprint.text());
            }
        }
        assert!((150..450).contains(&made), "{made}");
    }
}
