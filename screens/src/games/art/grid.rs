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
        let area = paint::centred(within, columns * width, rows.saturating_mul(height).div_ceil(2));
        Self {
            area,
            columns: columns as i16,
            rows: rows as i16,
            size: (width.into(), height.into()),
        }
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let columns = self.columns;
        (0..self.rows).flat_map(move |y| (0..columns).map(move |x| Cell::new(x, y)))
    }

    /// The pixel at a cell's top left.
    pub(crate) fn corner(&self, cell: Cell) -> (i32, i32) {
        (i32::from(cell.x) * self.size.0, i32::from(cell.y) * self.size.1)
    }

    pub(crate) fn middle(&self, cell: Cell) -> (i32, i32) {
        let (x, y) = self.corner(cell);
        (x + self.size.0 / 2, y + self.size.1 / 2)
    }

    /// Where a figure on a cell stands.
    pub(crate) fn feet(&self, cell: Cell) -> (i32, i32) {
        (self.middle(cell).0, self.corner(cell).1 + self.size.1)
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
        let (x, y) = self.corner(cell);
        let text: String = pattern.chars().cycle().take(self.size.0 as usize).collect();
        for row in 0..self.size.1 / 2 {
            paint::stamp(buffer, self.area, x, y / 2 + row, &text, style);
        }
    }
}
