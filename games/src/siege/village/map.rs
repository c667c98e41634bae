//! A village file's drawn map, and the checks that it must pass.

use tiltyard_protocol::Cell;
use tiltyard_protocol::siege::Kind;
use tiltyard_protocol::text::is_printable;

use super::legend::{Design, GROUND, Legend, MARKS};
use super::{BadVillage, Plot, Village};
use crate::grid::Grid;
use crate::siege::footprint::Footprint;

/// The most that an 80×24 terminal shows.
const MAX_WIDTH: usize = 36;
const MAX_HEIGHT: usize = 18;

/// The terrain under a building, which shows as rubble once that has fallen.
const FOUNDATION: char = ':';

#[derive(Default)]
pub(super) struct Map {
    rows: Vec<Row>,
}

struct Row {
    line: usize,
    indent: usize,
    glyphs: Vec<char>,
}

impl Map {
    pub(super) fn add_row(&mut self, line: usize, text: &str) {
        let glyphs: Vec<_> = text.trim().chars().map(|glyph| glyph.to_ascii_uppercase()).collect();
        let indent = text.chars().take_while(|character| character.is_whitespace()).count();
        self.rows.push(Row { line, indent, glyphs });
    }

    pub(super) fn survey(
        &self,
        glyphs: &Grid<char>,
        legend: &Legend,
    ) -> Result<Village, BadVillage> {
        let mut terrain = Grid::from_fn(glyphs.width(), glyphs.height(), |_| GROUND);
        let mut plots = Vec::new();
        for cell in glyphs.cells() {
            let design = glyphs.get(cell).and_then(|&glyph| legend.design(glyph));
            if let Some(design) = design.filter(|_| terrain.get(cell) == Some(&GROUND)) {
                plots.push(self.claim(cell, design, glyphs, &mut terrain, legend)?);
            }
        }
        let halls = plots.iter().filter(|plot| plot.figures.kind == Kind::TownHall);
        self.only(halls.map(|hall| hall.footprint.top_left), "town hall `T`")?;
        let marked = |mark: char, what: &str| {
            let cells = glyphs.cells().filter(|&cell| glyphs.get(cell) == Some(&mark));
            self.only(cells, &format!("{what} `{mark}`"))
        };
        let [one, two, three, start] = MARKS;
        let mut spawn_points = [Cell::default(); 3];
        for (point, mark) in spawn_points.iter_mut().zip([one, two, three]) {
            *point = marked(mark, "spawn point")?;
            terrain.set(*point, mark);
        }
        let hero_start = marked(start, "hero's start")?;
        Ok(Village { name: legend.name.clone(), terrain, plots, spawn_points, hero_start })
    }

    /// The rows as a grid, if every glyph is known and they are of one length and not too many.
    pub(super) fn rectangle(&self, legend: &Legend) -> Result<Grid<char>, BadVillage> {
        let known: Vec<_> = [GROUND].into_iter().chain(MARKS).chain(legend.glyphs()).collect();
        let Some(first) = self.rows.first() else {
            return Err(BadVillage::new(1, "the file has no map".to_owned()));
        };
        for (y, Row { line, indent, glyphs }) in self.rows.iter().enumerate() {
            let fault = |cause| Err(BadVillage::new(*line, cause));
            if let Some((x, &glyph)) = glyphs.iter().enumerate().find(|(_, g)| !known.contains(g)) {
                let shown = if is_printable(glyph) {
                    glyph.into()
                } else {
                    glyph.escape_default().to_string()
                };
                let (column, known) = (indent + x + 1, String::from_iter(&known));
                return fault(format!("unknown glyph `{shown}` in column {column}; use {known}"));
            }
            let (width, expected) = (glyphs.len(), first.glyphs.len());
            if width > MAX_WIDTH {
                return fault(format!(
                    "the map is too large: {width} columns, and {MAX_WIDTH} at most"
                ));
            }
            if y == MAX_HEIGHT {
                return fault(format!("the map is too large: it has over {MAX_HEIGHT} rows"));
            }
            if width != expected {
                // When the next two agree, it is the first that is out of line.
                if y == 1 && self.rows.get(2).is_some_and(|third| third.glyphs.len() == width) {
                    let cause = format!("this row has {expected} cells, but the next has {width}");
                    return Err(BadVillage::new(first.line, cause));
                }
                return fault(format!("this row has {width} cells, but the first has {expected}"));
            }
        }
        let rows: Vec<_> = self.rows.iter().map(|row| String::from_iter(&row.glyphs)).collect();
        Ok(Grid::of_rows(&rows))
    }

    /// Lays the foundation of the building whose top left is `corner`.
    fn claim(
        &self,
        corner: Cell,
        Design { figures, level }: Design,
        glyphs: &Grid<char>,
        terrain: &mut Grid<char>,
        legend: &Legend,
    ) -> Result<Plot, BadVillage> {
        let footprint = Footprint::new(corner, figures.size);
        for cell in footprint.cells() {
            let glyph = glyphs.get(cell);
            if glyph == glyphs.get(corner) && terrain.get(cell) == Some(&GROUND) {
                terrain.set(cell, FOUNDATION);
                continue;
            }
            let (other_line, _) = self.place(cell);
            let fault = match glyph.map(|&glyph| (glyph, legend.design(glyph))) {
                None => "runs off the map".to_owned(),
                Some((GROUND, _)) => format!("is not drawn in full on line {other_line}"),
                Some((mark, None)) => format!("overlaps the `{mark}` on line {other_line}"),
                Some((_, Some(other))) => {
                    format!("overlaps a {} on line {other_line}", other.figures.name)
                }
            };
            let ((line, column), (width, height)) = (self.place(corner), figures.size);
            let cause = format!("the {width}x{height} {} in column {column} {fault}", figures.name);
            return Err(BadVillage::new(line, cause));
        }
        Ok(Plot { figures, footprint, level })
    }

    /// The one place of something that a map must have exactly once.
    fn only(&self, mut cells: impl Iterator<Item = Cell>, what: &str) -> Result<Cell, BadVillage> {
        match (cells.next(), cells.next()) {
            (Some(cell), None) => Ok(cell),
            (_, Some(second)) => {
                let (line, column) = self.place(second);
                Err(BadVillage::new(line, format!("a second {what} in column {column}")))
            }
            (None, None) => {
                let (line, _) = self.place(Cell::default());
                Err(BadVillage::new(line, format!("the map that starts here has no {what}")))
            }
        }
    }

    /// A cell's line and column in the file.
    fn place(&self, Cell { x, y }: Cell) -> (usize, usize) {
        self.rows.get(y as usize).map_or((0, 0), |row| (row.line, row.indent + x as usize + 1))
    }
}
