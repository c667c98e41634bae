//! The ground that an attack covers, given where its maker and its target stand.

use tiltyard_protocol::Cell;
use tiltyard_protocol::arena::tactical::Cells;

use super::figures::Shape;
use super::ground::Ground;

/// The straight line from one cell through another, and on beyond it.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    pub(super) from: Cell,
    pub(super) at: Cell,
}

impl Aim {
    /// The line's cell on the `ring`th square round its start. Halves round away from the start,
    /// so a mirrored line has mirrored cells.
    pub(super) fn cell(self, ring: i16) -> Cell {
        let length = self.length().max(1);
        let along = |gap: i16| gap.signum() * ((2 * gap.abs() * ring + length) / (2 * length));
        self.from.offset(along(self.at.x - self.from.x), along(self.at.y - self.from.y))
    }

    /// At most `range` cells of the line, up to the first pillar or wall.
    pub(super) fn line(self, range: i16, floor: &Ground) -> impl Iterator<Item = Cell> {
        (1..=range).map(move |ring| self.cell(ring)).take_while(|&cell| floor.contains(cell))
    }

    /// Whether no pillar stands between the two cells.
    pub(super) fn is_clear(self, floor: &Ground) -> bool {
        (1..self.length()).all(|ring| floor.contains(self.cell(ring)))
    }

    /// The line, and every cell a step from it but the start.
    pub(super) fn lane(self, range: i16, floor: &Ground) -> Cells {
        let lane = self.line(range, floor).collect::<Ground>().spread(floor);
        lane.cells().filter(|&cell| cell != self.from).collect()
    }

    pub(super) fn blow(self, shape: Shape, floor: &Ground) -> Cells {
        let around = (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| self.from.offset(dx, dy)));
        let around = around.filter(|&cell| cell != self.from && floor.contains(cell));
        match shape {
            Shape::Thrust(cells) => self.line(cells, floor).collect(),
            Shape::Arc => around.filter(|cell| cell.steps_to(self.cell(1)) <= 1).collect(),
            Shape::Sweep => around.collect(),
        }
    }

    fn length(self) -> i16 {
        self.from.rings_to(self.at) as i16
    }
}
