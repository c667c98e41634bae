//! A game's cells, laid over a part of the screen as large as they fit.

use tiltyard_protocol::Cell;

use crate::ui::look::prelude::*;

/// The bound keeps a strange view from costing much to draw.
const MOST_CELLS: usize = 100;

#[derive(Clone, Copy)]
pub(crate) struct Grid {
    /// What the cells cover.
    pub(crate) area: Rect,
    pub(crate) columns: i16,
    pub(crate) rows: i16,
    /// A cell's width and height in pixels: columns, and half rows.
    pub(crate) size: (i32, i32),
    /// If cells at even coordinates are thinner than the rest: how many pixels across they are.
    pub(crate) thin: Option<i32>,
}

impl Grid {
    /// In the middle of `within`. A cell is at least 2×2, and up to half as wide again as it is high.
    pub(crate) fn fit(terrain: &[String], within: Rect, look: &Look) -> Self {
        let [columns, rows] = [terrain.first().map_or(0, String::len), terrain.len()]
            .map(|it| it.min(MOST_CELLS) as u16);
        let widest = (within.width / columns.max(1)).max(2);
        let height = (within.height.saturating_mul(2) / rows.max(1)).clamp(2, widest);
        // Characters need whole rows, and small cells are drawn with characters on any terminal.
        let height = if look.has_pictures() && height > 4 { height } else { height & !1 };
        let width = widest.min(height.saturating_add(height / 2));
        Self::new((columns, rows), (width, height), within)
    }

    /// With cells of a given size, in the middle of `within`.
    pub(crate) fn new(
        (columns, rows): (u16, u16),
        (width, height): (u16, u16),
        within: Rect,
    ) -> Self {
        let area = paint::centred(within, columns * width, rows.saturating_mul(height).div_ceil(2));
        Self {
            area,
            columns: columns as i16,
            rows: rows as i16,
            size: (width.into(), height.into()),
            thin: None,
        }
    }

    /// For a maze of rooms with walls between them. Thin walls leave the rooms far larger.
    pub(crate) fn of_rooms(terrain: &[String], within: Rect, look: &Look) -> Self {
        let plain = Self::fit(terrain, within, look);
        // The lengths are even, so that each cell begins on a row of text.
        let grid = |(room, wall)| Self { size: (room, room), thin: Some(wall), ..plain };
        let covered = |grid: &Self| {
            let (width, height) = grid.corner(Cell::new(grid.columns, grid.rows));
            (width as u16, height as u16 / 2)
        };
        let fits =
            |grid: &Self| covered(grid).0 <= within.width && covered(grid).1 <= within.height;
        let larger = [(16, 4), (14, 4), (12, 4), (12, 2), (10, 2), (8, 2), (6, 2)];
        let grid = larger.into_iter().map(grid).find(fits).unwrap_or(grid((4, 2)));
        Self { area: paint::centred(within, covered(&grid).0, covered(&grid).1), ..grid }
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let columns = self.columns;
        (0..self.rows).flat_map(move |y| (0..columns).map(move |x| Cell::new(x, y)))
    }

    /// The pixel at a cell's top left.
    pub(crate) fn corner(&self, cell: Cell) -> (i32, i32) {
        let edge = |at: i32, size| {
            let thin = self.thin.unwrap_or(size);
            at.div_euclid(2) * (size + thin) + at.rem_euclid(2) * thin
        };
        (edge(cell.x.into(), self.size.0), edge(cell.y.into(), self.size.1))
    }

    pub(crate) fn size_of(&self, cell: Cell) -> (i32, i32) {
        let length = |at: i16, size| self.thin.filter(|_| at % 2 == 0).unwrap_or(size);
        (length(cell.x, self.size.0), length(cell.y, self.size.1))
    }

    pub(crate) fn middle(&self, cell: Cell) -> (i32, i32) {
        let ((x, y), (width, height)) = (self.corner(cell), self.size_of(cell));
        (x + width / 2, y + height / 2)
    }

    /// Where a figure on a cell stands.
    pub(crate) fn feet(&self, cell: Cell) -> (i32, i32) {
        (self.middle(cell).0, self.corner(cell).1 + self.size_of(cell).1)
    }

    /// Writes round a cell's middle, or some rows above that.
    pub(crate) fn label<'a>(
        &self,
        buffer: &mut Buffer,
        cell: Cell,
        up: i32,
        text: impl Into<Line<'a>>,
    ) {
        let (x, y) = self.middle(cell);
        if (0..self.columns).contains(&cell.x) {
            paint::label(buffer, self.area, x, y.div_euclid(2) - up, text);
        }
    }

    /// Covers a cell with a pattern of characters.
    pub(crate) fn fill(&self, buffer: &mut Buffer, cell: Cell, pattern: &str, style: Style) {
        let ((x, y), (width, height)) = (self.corner(cell), self.size_of(cell));
        let text: String = pattern.chars().cycle().take(width as usize).collect();
        for row in 0..height / 2 {
            paint::stamp(buffer, self.area, x, y / 2 + row, &text, style);
        }
    }
}
