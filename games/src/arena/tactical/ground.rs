//! A set of the arena's cells, a bit each, so that rules and bots can ask about them for nothing.

use std::array;

use tiltyard_protocol::Cell;
use tiltyard_protocol::arena::tactical::Area;

pub(super) const WIDTH: i16 = 21;
pub(super) const HEIGHT: i16 = 13;
pub(super) const CENTRE: Cell = Cell::new(WIDTH / 2, HEIGHT / 2);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Ground([u32; HEIGHT as usize]);

impl Ground {
    /// The open cells of a terrain.
    pub(super) fn floor(rows: &[impl AsRef<str>]) -> Self {
        let cells = (0..).zip(rows).flat_map(|(y, row)| {
            let open = (0..).zip(row.as_ref().bytes()).filter(|(_, glyph)| *glyph == b'.');
            open.map(move |(x, _)| Cell::new(x, y))
        });
        cells.collect()
    }

    /// The area must lie within the arena.
    pub(super) fn of(area: Area) -> Self {
        let row = ((1 << area.w) - 1) << area.x;
        Self(array::from_fn(|y| if area.contains(Cell::new(area.x, y as i16)) { row } else { 0 }))
    }

    pub(super) fn contains(&self, cell: Cell) -> bool {
        place(cell).is_some_and(|(row, bit)| self.0[row] & bit != 0)
    }

    /// Row by row.
    pub(super) fn cells(self) -> impl Iterator<Item = Cell> {
        let rows = (0..HEIGHT).zip(self.0).filter(|(_, row)| *row != 0);
        rows.flat_map(|(y, row)| {
            (0..WIDTH).filter(move |x| row >> x & 1 == 1).map(move |x| Cell::new(x, y))
        })
    }

    /// These cells and those a step from them, as far as they are on `floor`.
    pub(super) fn spread(&self, floor: &Self) -> Self {
        let row = |y: usize| self.0.get(y).copied().unwrap_or(0);
        Self(array::from_fn(|y| {
            (row(y) | row(y) << 1 | row(y) >> 1 | row(y.wrapping_sub(1)) | row(y + 1)) & floor.0[y]
        }))
    }

    pub(super) fn without(&self, other: &Self) -> Self {
        Self(array::from_fn(|y| self.0[y] & !other.0[y]))
    }

    /// The fewest steps over `floor` from each of `starts` to any of these cells. It is 0 for a
    /// start that is off the floor.
    pub(super) fn steps_from<const N: usize>(&self, starts: [Cell; N], floor: &Self) -> [i32; N] {
        let (mut reached, mut steps) = (*self, [0; N]);
        loop {
            let waiting = starts.map(|start| floor.contains(start) && !reached.contains(start));
            let wider = if waiting.contains(&true) { reached.spread(floor) } else { reached };
            if wider == reached {
                return steps;
            }
            steps = array::from_fn(|start| steps[start] + i32::from(waiting[start]));
            reached = wider;
        }
    }
}

/// Cells outside the arena are left out.
impl FromIterator<Cell> for Ground {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut ground = Self::default();
        for (row, bit) in cells.into_iter().filter_map(place) {
            ground.0[row] |= bit;
        }
        ground
    }
}

fn place(Cell { x, y }: Cell) -> Option<(usize, u32)> {
    ((0..WIDTH).contains(&x) && (0..HEIGHT).contains(&y)).then(|| (y as usize, 1 << x))
}
