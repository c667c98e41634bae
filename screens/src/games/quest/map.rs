//! A floor from above: its stops, the hero, and the way that is marked or being walked.

use tiltyard_protocol::Cell;
use tiltyard_protocol::quest::{Command, Phase, Stop, StopKind};

use super::run::Run;
use crate::games::arena::figure::{livery, wearing};
use crate::games::art::{Grid, Pen, Picture, ink, sprite};
use crate::games::maze::floor::{Floor, Light};
use crate::ui::look::prelude::*;

/// No way is longer.
const MOST_STEPS: usize = 200;
/// A room of fewer pixels holds a `tiny` sprite in place of a `small` one.
const LARGE_ROOM: i32 = 12;

/// `way` is lit, unless the hero is walking another.
pub(super) fn draw(run: &Run, way: &[Cell], grid: Grid, buffer: &mut Buffer) {
    let (status, look) = (run.status, run.look);
    let is_walking = status.phase == Phase::Walk;
    let mut line = trace(grid, status.at, if is_walking { &status.path } else { way });
    if is_walking {
        let length = u64::from(status.deadline.since(status.since).max(1));
        let walked = match run.clock.has_reached(status.deadline) {
            true => length,
            false => run.clock.ticks_since(status.since).into(),
        };
        line.drain(..((line.len() as u64 - 1) * walked / length) as usize);
    }
    let (terrain, masonry, light) = (run.terrain, run.dungeon.masonry, &|_| Light::Day);
    Floor { grid, terrain, masonry, light, look }.draw_under(buffer, |picture| {
        line.iter().for_each(|&(x, y)| picture.fill((x - 1, y - 1), (2, 2), ink(b'y')));
        furnish(run, grid, &line, picture);
    });
    for &(x, y) in line.iter().filter(|_| !look.has_pictures()) {
        paint::stamp(buffer, grid.area, x, y / 2, "•", palette::GOLD.bold());
    }
    for stop in run.stops() {
        label(run, stop, way.last() == Some(&stop.cell), grid, buffer);
    }
    let ((x, y), style) = (line[0], livery(run.sheet.colours).reversed());
    for (y, row) in (y / 2 - 1..).zip([" () ", r"/||\"]).filter(|_| !look.has_pictures()) {
        paint::label(buffer, grid.area, x, y, Span::styled(row, style));
    }
}

/// Each pixel on a walk, with the one that it starts from.
fn trace(grid: Grid, from: Cell, path: &[Cell]) -> Vec<(i32, i32)> {
    let mut line = vec![grid.middle(from)];
    for &cell in path.iter().take(MOST_STEPS) {
        let ((x, y), to) = (line[line.len() - 1], grid.middle(cell));
        let length = ((to.0 - x).abs() + (to.1 - y).abs()).min(grid.size.0);
        let (dx, dy) = ((to.0 - x).signum(), (to.1 - y).signum());
        line.extend((1..=length).map(|step| (x + dx * step, y + dy * step)));
    }
    line
}

/// `line` begins at the hero.
fn furnish(run: &Run, grid: Grid, line: &[(i32, i32)], picture: &mut Picture) {
    let (hero, is_large) = (line[0], grid.size.1 >= LARGE_ROOM);
    let (size, lift) = if is_large { ("small", 2) } else { ("tiny", 0) };
    for stop in run.stops() {
        if matches!(stop.kind, StopKind::Fierce | StopKind::Boss) {
            // The sprite would cover all of the smallest room.
            let ((x, y), side) = (grid.middle(stop.cell), grid.size.1.max(7));
            picture.wash((x - side / 2, y - side / 2), (side, side), ink(b'r'), 65);
        }
        let (x, y) = grid.middle(stop.cell);
        let pen = Pen { flip: x > hero.0, ..Pen::default() };
        picture.centre(sprite(&format!("{}.{size}", stop.figure)), (x, y - lift), pen);
    }
    let is_striding = is_large && run.status.phase == Phase::Walk && line.len() / 8 % 2 == 1;
    let figure = format!("{}.{size}{}", run.hero.kind, if is_striding { ".walk" } else { "" });
    let flip = line.iter().find(|it| it.0 != hero.0).is_some_and(|it| it.0 < hero.0);
    let pen = Pen { seat: wearing(run.sheet.colours), flip, ..Pen::default() };
    picture.centre(sprite(&figure), (hero.0, hero.1 - lift), pen);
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
fn label(run: &Run, stop: &Stop, is_marked: bool, grid: Grid, buffer: &mut Buffer) {
    let place = run.status.offers.iter().position(|it| it.command == Command::Go { to: stop.id });
    let number = place.map(|place| (place + 1).to_string()).unwrap_or_default();
    let room = grid.size.0 as usize;
    let (mark, word) = match stop.kind {
        StopKind::Boss => ("★", "BOSS"),
        StopKind::Fierce => ("!!", &*stop.figure),
        StopKind::Trader => ("", "shop"),
        StopKind::Healer => ("", "heal"),
        StopKind::Gambler => ("", "dice"),
        StopKind::Chest => ("", "loot"),
        // Cut short, it could be a ghoul.
        StopKind::Ghost if room < 5 => ("", "soul"),
        _ => ("", &*stop.figure),
    };
    let style = match place {
        _ if is_marked => palette::GOLD.reversed().bold(),
        None if !run.look.has_pictures() => colour(stop.kind),
        _ => colour(stop.kind).reversed().bold(),
    };
    let head = number.clone() + mark;
    let mut put = |up, text| grid.label(buffer, stop.cell, up, Span::styled(text, style));
    if !run.look.has_pictures() {
        let word: String = word.chars().take(room).collect();
        let width = word.len().max(4);
        put(1, format!("{head:^width$}"));
        put(0, format!("{word:^width$}"));
    } else if grid.size.1 < LARGE_ROOM {
        let (x, y) = grid.middle(stop.cell);
        paint::stamp(buffer, grid.area, x + 3, y / 2 - 1, &number, style);
    } else if !head.is_empty() {
        put(-grid.size.1 / 4, format!(" {head} "));
    }
}
