//! What a village must be to be published, and its plan for an editor.

use tiltyard_protocol::Cell;
use tiltyard_protocol::siege::Kind;
use tiltyard_protocol::village::{Design, Plan, Plot};

use super::Village;
use crate::grid::Grid;
use crate::siege::figures::{BUILDINGS, BuildingType, EXPLOSIVE_LEVEL, LEVELS, defence_range};

pub const BUDGET: u32 = 1100;
/// The open cells that must be within a walk of each spawn point, and of the hero's start.
const ROOM: usize = 40;
const MARK_NAMES: [&str; 4] =
    ["spawn point 1", "spawn point 2", "spawn point 3", "the hero's start"];

/// A rolled level costs as the middle one does.
fn cost(figures: &BuildingType, level: Option<u8>) -> u32 {
    figures.cost.0 + figures.cost.1 * u32::from(level.unwrap_or(3))
}

fn range(figures: &BuildingType, level: Option<u8>) -> u8 {
    figures.weapon.map_or(0, |_| defence_range(level.unwrap_or(*LEVELS.end())))
}

pub fn designs() -> Vec<Design> {
    let levels = [None, Some(1), Some(2), Some(3), Some(4), Some(5)];
    let design = |figures: &BuildingType| Design {
        kind: figures.kind,
        glyph: figures.glyph,
        w: figures.size.0,
        h: figures.size.1,
        costs: levels.map(|level| cost(figures, level)),
        ranges: levels.map(|level| range(figures, level)),
        explodes: levels.map(|it| figures.kind == Kind::Wall && it >= Some(EXPLOSIVE_LEVEL)),
    };
    BUILDINGS.iter().map(design).collect()
}

impl Village {
    fn marks(&self) -> [Cell; 4] {
        let [one, two, three] = self.spawn_points;
        [one, two, three, self.hero_start]
    }

    pub fn plan(&self) -> Plan {
        let plots = self.plots.iter().map(|plot| Plot {
            kind: plot.figures.kind,
            cell: plot.footprint.top_left,
            level: plot.level,
        });
        Plan {
            name: self.name.clone(),
            width: self.terrain.width() as u8,
            height: self.terrain.height() as u8,
            plots: plots.collect(),
            marks: self.marks(),
        }
    }

    /// Why it cannot be published, if it cannot.
    pub fn fault(&self) -> Option<String> {
        let spent: u32 = self.plots.iter().map(|plot| cost(plot.figures, plot.level)).sum();
        if spent > BUDGET {
            return Some(format!("It costs {spent}, and the budget is {BUDGET}."));
        }
        let mut open = Grid::from_fn(self.terrain.width(), self.terrain.height(), |_| true);
        self.plots
            .iter()
            .flat_map(|plot| plot.footprint.cells())
            .for_each(|it| open.set(it, false));
        for (name, mark) in MARK_NAMES.into_iter().zip(self.marks()) {
            if self.plots.iter().any(|plot| plot.footprint.cell_nearest(mark).rings_to(mark) <= 1) {
                return Some(format!("There is no room at {name}: clear the cells round it."));
            }
            let steps = open.steps_from(mark, |&open| open);
            if open.cells().filter(|&cell| steps.get(cell) != Some(&None)).count() < ROOM {
                return Some(format!(
                    "There is no room at {name}: it is shut in with under {ROOM} cells."
                ));
            }
        }
        let gun_on = |cell| {
            self.plots.iter().find(|it| it.footprint.is_within(range(it.figures, it.level), cell))
        };
        if let Some(gun) = gun_on(self.hero_start) {
            let (Cell { x, y }, name) = (gun.footprint.top_left, gun.figures.name);
            return Some(format!("The hero starts under fire from the {name} at ({x}, {y})."));
        }
        let walk = open.steps_from(self.hero_start, |&open| open);
        let is_safe = |&point: &Cell| gun_on(point).is_none() && walk.get(point) != Some(&None);
        let fault = "One spawn point must be out of range, and within a walk of the hero.";
        (!self.spawn_points.iter().any(is_safe)).then(|| fault.to_owned())
    }
}
