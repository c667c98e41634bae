//! A floor from above. Walls are drawn thinner than rooms, which leaves the most room for figures.

use tiltyard_protocol::Cell;
use tiltyard_protocol::quest::{Command, Phase, Stop, StopKind};

use super::dungeon::pave;
use super::run::Run;
use crate::games::arena::figure::{livery, wearing};
use crate::games::art::{Pen, Picture, ink, sprite};
use crate::ui::look::prelude::*;

/// No floor has more cells to a side.
const MOST_CELLS: usize = 31;
/// A room of fewer pixels holds a word in place of a sprite.
const ROOM_FOR_SPRITES: i32 = 12;

/// Where the cells lie, in pixels. Rooms are at odd coordinates, and walls between them.
#[derive(Clone, Copy)]
struct Grid {
    cells: [i32; 2],
    room: i32,
    wall: i32,
}

impl Grid {
    /// The largest that fits. Its lengths are even, so that each begins on a row of text.
    fn fitting(terrain: &[String], area: Rect) -> Self {
        let cells = [terrain.first().map_or(0, String::len), terrain.len()];
        let cells = cells.map(|count| count.min(MOST_CELLS) as i32);
        let grid = |(room, wall)| Self { cells, room, wall };
        let fits = |grid: &Self| {
            let (width, height) = grid.size();
            width <= area.width.into() && height <= 2 * i32::from(area.height)
        };
        let larger = [(16, 4), (14, 4), (12, 4), (12, 2), (10, 2), (8, 2), (6, 2)];
        larger.into_iter().map(grid).find(fits).unwrap_or(grid((4, 2)))
    }

    fn edge(self, coordinate: i32) -> i32 {
        coordinate / 2 * (self.room + self.wall) + coordinate % 2 * self.wall
    }

    fn size(self) -> (i32, i32) {
        (self.edge(self.cells[0]), self.edge(self.cells[1]))
    }

    /// A cell's corner and size.
    fn patch(self, cell: Cell) -> ((i32, i32), (i32, i32)) {
        let (x, y) = (i32::from(cell.x), i32::from(cell.y));
        let corner = (self.edge(x), self.edge(y));
        (corner, (self.edge(x + 1) - corner.0, self.edge(y + 1) - corner.1))
    }

    fn middle(self, cell: Cell) -> (i32, i32) {
        let ((x, y), (width, height)) = self.patch(cell);
        (x + width / 2, y + height / 2)
    }

    fn all(self) -> impl Iterator<Item = Cell> {
        let [width, height] = self.cells.map(|count| count as i16);
        (0..height).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)))
    }

    /// Each pixel on a walk through these cells.
    fn line(self, cells: impl Iterator<Item = Cell>) -> Vec<(i32, i32)> {
        let mut pixels: Vec<(i32, i32)> = Vec::new();
        for to in cells.take(MOST_CELLS * MOST_CELLS).map(|cell| self.middle(cell)) {
            let (x, y) = pixels.last().copied().unwrap_or((to.0 - 1, to.1));
            let length = ((to.0 - x).abs() + (to.1 - y).abs()).min(self.room + self.wall);
            let (dx, dy) = ((to.0 - x).signum(), (to.1 - y).signum());
            pixels.extend((1..=length).map(|step| (x + dx * step, y + dy * step)));
        }
        pixels
    }
}

/// The columns that it takes of `area`.
pub(super) fn width(run: &Run, area: Rect) -> u16 {
    Grid::fitting(run.terrain, area).size().0 as u16
}

/// `way` is lit, unless the hero is walking another.
pub(super) fn draw(run: &Run, way: &[Cell], area: Rect, buffer: &mut Buffer) {
    let (grid, status) = (Grid::fitting(run.terrain, area), run.status);
    let area = paint::centred(area, grid.size().0 as u16, grid.size().1 as u16 / 2);
    let is_walking = status.phase == Phase::Walk;
    let cells = if is_walking { &status.path } else { way };
    let mut line = grid.line([status.at].into_iter().chain(cells.iter().copied()));
    if is_walking {
        let length = u64::from(status.deadline.since(status.since).max(1));
        let walked = match run.clock.has_reached(status.deadline) {
            true => length,
            false => run.clock.ticks_since(status.since).into(),
        };
        line.drain(..((line.len() as u64 - 1) * walked / length) as usize);
    }
    let has_sprites = run.look.has_pictures() && grid.room >= ROOM_FOR_SPRITES;
    match run.look.has_pictures() {
        true => paint(run, grid, &line, area).show(run.look, buffer),
        false => sketch(run, grid, &line, area, buffer),
    }
    for stop in run.stops() {
        let is_marked = way.last() == Some(&stop.cell);
        label(run, stop, is_marked, (grid, has_sprites), area, buffer);
    }
    if !has_sprites {
        let (x, y) = line[0];
        let style = livery(run.sheet.colours).reversed();
        paint::label(buffer, area, x, y / 2 - 1, Span::styled(" () ", style));
        paint::label(buffer, area, x, y / 2, Span::styled("/||\\", style));
    }
}

/// `line` begins at the hero.
fn paint(run: &Run, grid: Grid, line: &[(i32, i32)], area: Rect) -> Picture {
    let (mut picture, hero) = (Picture::new(area, 1), line[0]);
    let [top, face] = run.dungeon.stone.map(ink);
    pave(run.dungeon.id, &mut picture, 0);
    for cell in grid.all() {
        let (corner @ (x, y), size @ (width, height)) = grid.patch(cell);
        match run.terrain_at(cell) {
            Some('#') => {
                picture.fill(corner, size, top);
                if run.terrain_at(Cell::new(cell.x, cell.y + 1)) != Some('#') {
                    picture.fill((x, y + height - grid.wall / 2), (width, grid.wall / 2), face);
                }
            }
            Some('?') | None => picture.fill(corner, size, ink(b'k')),
            _ => picture.wash(corner, size, ink(b'N'), 60),
        }
        let (x, y) = grid.middle(cell);
        let rooms = (x - hero.0).abs().max((y - hero.1).abs()) / (grid.room + grid.wall);
        picture.wash(corner, size, ink(b'k'), (12 * rooms).min(36));
    }
    for &(x, y) in line {
        picture.fill((x - 1, y - 1), (2, 2), ink(b'y'));
    }
    if grid.room >= ROOM_FOR_SPRITES {
        for stop in run.stops() {
            let ((x, y), pen) = (grid.middle(stop.cell), Pen::default());
            if matches!(stop.kind, StopKind::Fierce | StopKind::Boss) {
                let (corner, size) = grid.patch(stop.cell);
                picture.wash(corner, size, ink(b'r'), 55);
            }
            let pen = Pen { flip: x > hero.0, ..pen };
            picture.centre(sprite(&format!("{}.small", stop.figure)), (x, y - 2), pen);
        }
        let is_striding = run.status.phase == Phase::Walk && line.len() / 8 % 2 == 1;
        let figure = format!("{}.small{}", run.hero.kind, if is_striding { ".walk" } else { "" });
        let flip = line.iter().find(|it| it.0 != hero.0).is_some_and(|it| it.0 < hero.0);
        let pen = Pen { seat: wearing(run.sheet.colours), flip, ..Pen::default() };
        picture.centre(sprite(&figure), (hero.0, hero.1 - 2), pen);
    }
    picture
}

fn sketch(run: &Run, grid: Grid, line: &[(i32, i32)], area: Rect, buffer: &mut Buffer) {
    for cell in grid.all() {
        let (glyph, style) = match run.terrain_at(cell) {
            Some('#') => (run.look.glyph("▒", "#"), palette::PLAIN),
            Some('?') => ("·", palette::FAINT),
            _ => continue,
        };
        let ((x, y), (width, height)) = grid.patch(cell);
        for row in y / 2..(y + height) / 2 {
            paint::stamp(buffer, area, x, row, &glyph.repeat(width as usize), style);
        }
    }
    for &(x, y) in line {
        paint::stamp(buffer, area, x, y / 2, "•", palette::GOLD.bold());
    }
}

pub(super) fn colour(kind: StopKind) -> Style {
    match kind {
        StopKind::Monster => palette::PLAIN,
        StopKind::Fierce | StopKind::Boss => palette::BAD,
        StopKind::Ghost => palette::SKY,
        _ => palette::GOOD,
    }
}

/// A stop's number, if there is a way to it, and with no sprite a word for it.
fn label(
    run: &Run,
    stop: &Stop,
    is_marked: bool,
    (grid, has_sprites): (Grid, bool),
    area: Rect,
    buffer: &mut Buffer,
) {
    let place = run.status.offers.iter().position(|it| it.command == Command::Go { to: stop.id });
    let number = place.map(|place| (place + 1).to_string()).unwrap_or_default();
    let (mark, word) = match stop.kind {
        StopKind::Boss => ("★", "BOSS"),
        StopKind::Fierce => ("!!", &*stop.figure),
        StopKind::Trader => ("", "shop"),
        StopKind::Healer => ("", "heal"),
        StopKind::Gambler => ("", "dice"),
        StopKind::Chest => ("", "loot"),
        StopKind::Ghost if grid.room < 5 => ("", "soul"),
        _ => ("", &*stop.figure),
    };
    let style = match place {
        _ if is_marked => palette::GOLD.reversed().bold(),
        Some(_) => colour(stop.kind).reversed().bold(),
        None => colour(stop.kind),
    };
    let ((x, y), room, head) = (grid.middle(stop.cell), grid.room as usize, number + mark);
    let mut put = |y, text| paint::label(buffer, area, x, y, Span::styled(text, style));
    if !has_sprites {
        let word: String = word.chars().take(room).collect();
        let width = word.len().max(4);
        put(y / 2 - 1, format!("{head:^width$}"));
        put(y / 2, format!("{word:^width$}"));
    } else if !head.is_empty() {
        put((y + grid.room / 2) / 2, format!(" {head} "));
    }
}
