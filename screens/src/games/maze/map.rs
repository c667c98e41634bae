//! The map, two columns to a cell, between rulers that give each cell's coordinates.

use tiltyard_protocol::maze::{Difficulty, Hero, HeroState};
use tiltyard_protocol::{Cell, EntityId};

use super::view::MazeView;
use super::{creatures, dark};
use crate::ui::look::prelude::*;

/// The columns that the ruler of rows takes.
const MARGIN: i32 = 3;
/// How long a hero shows the colour of what he has just lost or gained.
const FLASH_TICKS: u32 = 8;

pub(super) fn draw(
    view: &MazeView,
    pointed_out: Option<EntityId>,
    area: Rect,
    buffer: &mut Buffer,
) {
    draw_rulers(view, area, buffer);
    let mut put = |cell: Cell, symbol: char, style: Style| {
        let (x, y) = place(cell);
        paint::stamp(buffer, area, x, y, symbol.encode_utf8(&mut [0; 4]), style);
        paint::stamp(buffer, area, x + 1, y, " ", style);
    };
    let (is_dark, mut unseen) = (view.status.difficulty == Difficulty::Dark, Vec::new());
    for (y, row) in (0..i16::MAX).zip(view.terrain) {
        for (x, symbol) in (0..i16::MAX).zip(row.chars()) {
            let cell = Cell::new(x, y);
            match (symbol, dark::is_lit(view, cell)) {
                ('?', _) => unseen.push(place(cell)),
                ('#', true) => put(cell, symbol, palette::STONE),
                ('#', false) => put(cell, symbol, palette::STONE.dim()),
                (_, true) if is_dark => put(cell, symbol, palette::GOLD),
                _ => put(cell, symbol, palette::FAINT),
            }
        }
    }
    for creature in view.creatures.iter().filter(|creature| !view.is_gone(creature)) {
        let style = creatures::style(view, creature, pointed_out);
        put(creature.cell, creatures::symbol(creature), style);
    }
    let monster_at = |cell| view.monsters().any(|monster| monster.cell == cell);
    for rival in view.heroes.iter().filter(|hero| hero.state == HeroState::Exploring) {
        if !monster_at(rival.cell) {
            put(rival.cell, 'H', palette::seat(rival.seat).bold());
        }
    }
    // A monster hides the hero, but its cell still takes his highlight.
    if let Some(hero) = view.followed() {
        let symbol = if monster_at(hero.cell) { 'M' } else { 'H' };
        put(hero.cell, symbol, colour(view, hero).patch(palette::SELECTED).bold());
        for (way, mark, style) in dark::marks(view) {
            let (x, y) = place(hero.cell.step(way));
            paint::stamp(buffer, area, x, y, &mark, style);
        }
    }
    unseen.into_iter().for_each(|(x, y)| paint::stamp(buffer, area, x, y, "░░", palette::FAINT));
}

fn place(cell: Cell) -> (i32, i32) {
    (MARGIN + 2 * i32::from(cell.x), 1 + i32::from(cell.y))
}

fn colour(view: &MazeView, hero: &Hero) -> Style {
    match view.latest(hero, FLASH_TICKS) {
        Some(event) if event.coins < 0 || event.health < 0 => palette::BAD,
        Some(event) if event.coins > 0 || event.health > 0 => palette::GOLD,
        _ => palette::seat(hero.seat),
    }
}

/// Arrows on the rulers point at the hero, which also tells him from rivals without colour.
fn draw_rulers(view: &MazeView, area: Rect, buffer: &mut Buffer) {
    let faint = |text: String| Span::styled(text, palette::FAINT);
    let hero = view.followed();
    let hero_x = hero.map(|hero| i32::from(hero.cell.x));
    let width = view.terrain.first().map_or(0, |row| row.chars().count());
    for x in (0..).take(width).step_by(2).filter(|&x| Some(x) != hero_x) {
        paint::put(buffer, area, MARGIN + 2 * x, 0, faint(x.to_string()));
    }
    for y in (0..).take(view.terrain.len()) {
        paint::put(buffer, area, 0, 1 + y, faint(format!("{y:>2}")));
    }
    if let Some(hero) = hero {
        let arrow = |glyph| Span::styled(glyph, palette::seat(hero.seat).bold());
        paint::put(buffer, area, MARGIN + 2 * i32::from(hero.cell.x), 0, arrow("▼"));
        paint::put(buffer, area, MARGIN - 1, 1 + i32::from(hero.cell.y), arrow("►"));
    }
}
