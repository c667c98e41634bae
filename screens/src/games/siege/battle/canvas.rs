//! The part of the screen that shows the map, addressed by the map's cells.

use ratatui_core::style::{Color, Modifier};
use tiltyard_protocol::Cell;
use tiltyard_protocol::siege::{Area, Entity};

use super::Scene;
use crate::games::art::{Grid, Picture};
use crate::ui::look::prelude::*;

/// Columns and rows of cells. The bound keeps a strange view from costing much to draw.
pub(super) fn map_size(scene: &Scene) -> (u16, u16) {
    let columns = scene.terrain.first().map_or(0, String::len);
    (columns.min(100) as u16, scene.terrain.len().min(100) as u16)
}

pub(crate) struct Canvas<'a> {
    buffer: &'a mut Buffer,
    pub(super) grid: Grid,
    /// What all text starts from, so that it takes on nothing of what it covers.
    blank: Style,
    last: Cell,
    /// A cell is this many rows high, and twice as many columns wide.
    zoom: i32,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(
        (columns, rows): (u16, u16),
        within: Rect,
        zoom: u16,
        buffer: &'a mut Buffer,
    ) -> Self {
        let grid = Grid::new((columns, rows), (2 * zoom, 2 * zoom), within);
        let last = Cell::new(columns as i16 - 1, rows as i16 - 1);
        Self { buffer, grid, blank: Style::reset(), last, zoom: zoom.into() }
    }

    /// From then on, text keeps the picture's colour behind it.
    pub(super) fn show(&mut self, picture: &Picture, look: &Look) {
        picture.show(look, self.buffer);
        self.blank = Style::new().fg(Color::White).remove_modifier(Modifier::all());
    }

    pub(crate) fn is_large(&self) -> bool {
        self.zoom > 1
    }

    /// The map's cells from one corner to another.
    fn between(&self, first: Cell, last: Cell) -> impl Iterator<Item = Cell> + use<> {
        let columns = first.x.max(0)..=last.x.min(self.last.x);
        (first.y.max(0)..=last.y.min(self.last.y))
            .flat_map(move |y| columns.clone().map(move |x| Cell::new(x, y)))
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        self.grid.cells()
    }

    pub(crate) fn cells_in(&self, area: Area) -> impl Iterator<Item = Cell> + use<> {
        let (middle, radius) = (area.middle(), i16::from(area.radius));
        let square = self.between(middle.offset(-radius, -radius), middle.offset(radius, radius));
        square.filter(move |&cell| area.covers(cell))
    }

    pub(crate) fn cells_of(&self, entity: &Entity) -> impl Iterator<Item = Cell> + use<> {
        self.between(entity.cell(), entity.cell_nearest(self.last))
    }

    /// Writes from a cell's top left, so many columns and rows in.
    pub(crate) fn put<'t>(&mut self, cell: Cell, inset: (i32, i32), text: impl Into<Line<'t>>) {
        let ((x, y), mut line) = (self.place(cell, inset), text.into());
        // The terminal's cells merge styles, but here what is on top must look only like itself.
        line.style = self.blank.patch(line.style);
        paint::put(self.buffer, self.grid.area, x, y, line);
    }

    fn place(&self, cell: Cell, (dx, dy): (i32, i32)) -> (i32, i32) {
        let (x, y) = self.grid.corner(cell);
        (x + dx, y / 2 + dy)
    }

    /// One character near the middle of a cell.
    pub(crate) fn dot(&mut self, cell: Cell, glyph: &str, style: Style) {
        self.put(cell, (self.zoom - 1, 0), Span::styled(glyph, style));
    }

    /// One character in a corner of a cell.
    pub(crate) fn corner(&mut self, cell: Cell, (right, bottom): (bool, bool), glyph: Span) {
        let inset = (i32::from(right) * (2 * self.zoom - 1), i32::from(bottom) * (self.zoom - 1));
        self.put(cell, inset, glyph);
    }

    pub(crate) fn fill(&mut self, cell: Cell, glyph: &str, style: Style) {
        let text = glyph.repeat(2 * self.zoom as usize);
        (0..self.zoom).for_each(|row| self.put(cell, (0, row), Span::styled(&text, style)));
    }

    /// Adds a style to what is already drawn on a cell.
    pub(crate) fn tint(&mut self, cell: Cell, style: Style) {
        if let (Ok(x), Ok(y)) = (u16::try_from(cell.x), u16::try_from(cell.y))
            && cell.x <= self.last.x
            && cell.y <= self.last.y
        {
            let zoom = self.zoom as u16;
            let patch = Rect::new(
                self.grid.area.x + x * 2 * zoom,
                self.grid.area.y + y * zoom,
                2 * zoom,
                zoom,
            );
            self.buffer.set_style(patch.intersection(self.grid.area), style);
        }
    }

    /// Something in flight, `done` of `total` ticks along. It moves by columns, not by cells.
    pub(crate) fn missile(&mut self, (from, to): (Cell, Cell), done: u32, total: u32, glyph: Span) {
        let along = |from: i16, to: i16, scale: i32| {
            let span = i64::from((i32::from(to) - i32::from(from)) * scale);
            (span * (i64::from(done.min(total)) + 1) / (i64::from(total) + 1)) as i32
        };
        let (dx, dy) = (along(from.x, to.x, 2 * self.zoom), along(from.y, to.y, self.zoom));
        self.put(from, (dx + self.zoom - 1, dy), glyph);
    }
}
