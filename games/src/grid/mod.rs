//! A rectangle of cells, and the distances across it.

mod costs;

use std::collections::VecDeque;

use tiltyard_protocol::{Cell, Direction};

pub(crate) use self::costs::Costs;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Grid<T> {
    width: i16,
    height: i16,
    values: Vec<T>,
}

impl<T> Grid<T> {
    pub(crate) fn from_fn(width: i16, height: i16, value: impl FnMut(Cell) -> T) -> Self {
        Self { width, height, values: cells(width, height).map(value).collect() }
    }

    pub(crate) fn width(&self) -> i16 {
        self.width
    }

    pub(crate) fn height(&self) -> i16 {
        self.height
    }

    /// Every cell, row by row.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> + use<T> {
        cells(self.width, self.height)
    }

    pub(crate) fn get(&self, cell: Cell) -> Option<&T> {
        self.values.get(self.index(cell)?)
    }

    /// Does nothing to a cell outside the grid.
    pub(crate) fn set(&mut self, cell: Cell, value: T) {
        if let Some(index) = self.index(cell) {
            self.values[index] = value;
        }
    }

    /// The grid as a view's terrain.
    pub(crate) fn rows(&self, glyph: impl Fn(&T) -> char) -> Vec<String> {
        let rows = self.values.chunks(self.width.max(1) as usize);
        rows.map(|row| row.iter().map(&glyph).collect()).collect()
    }

    /// The fewest steps from `start` to each cell over `open` ones; `None` where there is no way.
    pub(crate) fn steps_from(&self, start: Cell, open: impl Fn(&T) -> bool) -> Grid<Option<u16>> {
        let mut steps = Grid::from_fn(self.width, self.height, |_| None);
        steps.set(start, Some(0));
        let mut frontier = VecDeque::from([(start, 0)]);
        while let Some((cell, count)) = frontier.pop_front() {
            for next in Direction::ALL.map(|direction| cell.step(direction)) {
                if self.get(next).is_some_and(&open) && steps.get(next) == Some(&None) {
                    steps.set(next, Some(count + 1));
                    frontier.push_back((next, count + 1));
                }
            }
        }
        steps
    }

    fn index(&self, Cell { x, y }: Cell) -> Option<usize> {
        let inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        inside.then(|| y as usize * self.width as usize + x as usize)
    }
}

impl Grid<char> {
    /// A view's terrain as a grid. Short rows are padded with spaces.
    pub(crate) fn of_rows(rows: &[impl AsRef<str>]) -> Self {
        let rows: Vec<Vec<char>> = rows.iter().map(|row| row.as_ref().chars().collect()).collect();
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        Self::from_fn(width as i16, rows.len() as i16, |cell| {
            rows[cell.y as usize].get(cell.x as usize).copied().unwrap_or(' ')
        })
    }
}

/// In a view's terrain, which is ASCII.
pub(crate) fn glyph_at(terrain: &[String], Cell { x, y }: Cell) -> Option<u8> {
    terrain.get(usize::try_from(y).ok()?)?.as_bytes().get(usize::try_from(x).ok()?).copied()
}

fn cells(width: i16, height: i16) -> impl Iterator<Item = Cell> {
    (0..height).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_go_round_walls_and_never_reach_a_closed_room() {
        let grid = Grid::of_rows(&[".#.#.", "...#."]);
        let steps = grid.steps_from(Cell::new(0, 0), |&glyph| glyph == '.');
        let digit = |count: &Option<u16>| count.map_or('-', |count| (b'0' + count as u8) as char);
        assert_eq!(steps.rows(digit), ["0-4--", "123--"]);
        assert_eq!(steps.get(Cell::new(-1, 1)), None);
    }
}
