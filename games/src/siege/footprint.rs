//! The rectangle of cells that a building stands on.

use tiltyard_protocol::Cell;
use tiltyard_protocol::siege::Entity;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Footprint {
    pub(super) top_left: Cell,
    bottom_right: Cell,
}

impl Footprint {
    pub(super) fn new(top_left: Cell, (width, height): (u8, u8)) -> Self {
        Self {
            top_left,
            bottom_right: top_left.offset(i16::from(width) - 1, i16::from(height) - 1),
        }
    }

    pub(super) fn of(entity: &Entity) -> Self {
        Self::new(entity.cell(), (entity.w.unwrap_or(1), entity.h.unwrap_or(1)))
    }

    /// With a margin all round.
    pub(super) fn grown(self, margin: u8) -> Self {
        let margin = i16::from(margin);
        Self {
            top_left: self.top_left.offset(-margin, -margin),
            bottom_right: self.bottom_right.offset(margin, margin),
        }
    }

    /// Row by row.
    pub(super) fn cells(self) -> impl Iterator<Item = Cell> {
        let Self { top_left: first, bottom_right: last } = self;
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| Cell::new(x, y)))
    }

    pub(super) fn cell_nearest(self, other: Cell) -> Cell {
        let Self { top_left: first, bottom_right: last } = self;
        Cell::new(other.x.clamp(first.x, last.x), other.y.clamp(first.y, last.y))
    }

    pub(super) fn distance_squared(self, other: Cell) -> u32 {
        self.cell_nearest(other).distance_squared(other)
    }

    pub(super) fn is_within(self, range: u8, of: Cell) -> bool {
        self.distance_squared(of) <= u32::from(range).pow(2)
    }
}
