//! The map, with its creatures and heroes, between rulers that give each cell's coordinates.

use tiltyard_protocol::maze::{Creature, Hero, HeroState};
use tiltyard_protocol::{Cell, EntityId};

use super::floor::{Floor, Masonry, Token};
use super::view::MazeView;
use super::{creatures, dark, heroes};
use crate::games::art::{Grid, Pen, ink};
use crate::ui::look::prelude::*;

/// The columns that the ruler of rows takes.
pub(super) const MARGIN: u16 = 3;
/// How long a hero shows the colour of what he has just lost or gained, and then its figures.
const FLASH_TICKS: u32 = 8;
const CHANGE_TICKS: u32 = 20;
const STONE: Masonry = Masonry { floor: *b"WX", wall: *b"NnK" };

/// The rulers go above the grid and to its left.
pub(super) fn draw(
    view: &MazeView,
    pointed_out: Option<EntityId>,
    grid: Grid,
    buffer: &mut Buffer,
) {
    draw_rulers(view, grid, buffer);
    let followed = view.followed();
    let is_rival = |hero: &&Hero| hero.state == HeroState::Exploring && Some(*hero) != followed;
    let heroes = view.heroes.iter().copied().filter(is_rival).chain(followed);
    let present = view.creatures.iter().filter(|creature| !view.is_gone(creature));
    let tokens = present.map(|it| creature(view, it, pointed_out));
    let tokens = Vec::from_iter(tokens.chain(heroes.map(|it| hero(view, it))));
    let light = &|cell| dark::light(view, cell);
    Floor { grid, terrain: view.terrain, masonry: STONE, light, look: view.look }
        .draw(&tokens, buffer);

    let Some(hero) = followed else { return };
    if let Some(event) = view.latest(hero, CHANGE_TICKS).filter(|_| grid.size.1 >= 4) {
        grid.label(buffer, hero.cell, 4, paint::changes([event.health, event.coins]));
    }
    for (way, mark) in dark::marks(view) {
        grid.label(buffer, hero.cell.step(way), 0, mark);
    }
}

fn creature<'a>(view: &MazeView, creature: &Creature, pointed_out: Option<EntityId>) -> Token<'a> {
    let is_pointed_out = pointed_out == Some(creature.id);
    let style = creatures::style(view, creature, pointed_out);
    // A rival is a block of colour, and so cannot pass for a creature on its pale tile.
    let inks = match creature.kind.is_monster() {
        _ if view.is_met(creature) => *b"nW",
        true => *b"Rc",
        false => *b"Gc",
    };
    let mark = if is_pointed_out && view.look.has_pictures() { '◄' } else { ' ' };
    Token {
        cell: creature.cell,
        sprite: creatures::sprites(creature.kind).1,
        pen: Pen { tint: view.is_met(creature).then(|| ink(b'm')), ..Pen::default() },
        letters: Span::styled(format!("{}{mark}", creatures::symbol(creature)), style),
        head: if creature.kind.is_monster() { r"\oo/" } else { "<..>" },
        inks: Some(inks),
        tag: is_pointed_out.then(|| Span::styled("▼", style)),
    }
}

fn hero<'a>(view: &MazeView, hero: &Hero) -> Token<'a> {
    let (style, tint) = match view.latest(hero, FLASH_TICKS) {
        Some(event) if event.coins < 0 || event.health < 0 => (palette::BAD, Some(ink(b'r'))),
        Some(event) if event.coins > 0 || event.health > 0 => (palette::GOLD, Some(ink(b'z'))),
        _ => (palette::seat(hero.seat), None),
    };
    let is_followed = view.followed() == Some(hero);
    let style = if is_followed { style.patch(palette::SELECTED) } else { style }.bold();
    // A monster hides the hero's letter, but its cell still takes his colour and his number.
    let letter = if view.monsters().any(|monster| monster.cell == hero.cell) { 'M' } else { 'H' };
    let number = heroes::number(view, hero);
    let tag = number.map(|it| if is_followed { format!("▼{it}") } else { it.to_string() });
    Token {
        cell: hero.cell,
        sprite: if hero.state == HeroState::Dead { "tiny.bones" } else { "tiny.hero" },
        pen: Pen { seat: hero.seat, flip: false, tint },
        letters: Span::styled(format!("{letter}{}", number.unwrap_or(' ')), style),
        head: if is_followed { "_()*" } else { "_()_" },
        inks: None,
        tag: tag.map(|tag| Span::styled(tag, palette::seat(hero.seat).bold().reversed())),
    }
}

/// Arrows on the rulers point at the hero.
fn draw_rulers(view: &MazeView, grid: Grid, buffer: &mut Buffer) {
    let Rect { x, y, width, height } = grid.area;
    let (top, side) = (Rect::new(x, y - 1, width, 1), Rect::new(x - MARGIN, y, MARGIN, height));
    let column = |x| grid.middle(Cell::new(x, 0)).0 - 1;
    let row = |y| grid.middle(Cell::new(0, y)).1 / 2;
    let faint = |text: String| Span::styled(text, palette::FAINT);
    let hero = view.followed();
    for x in (0..grid.columns).step_by(2).filter(|&x| hero.is_none_or(|hero| hero.cell.x != x)) {
        paint::put(buffer, top, column(x), 0, faint(x.to_string()));
    }
    (0..grid.rows).for_each(|y| paint::put(buffer, side, 0, row(y), faint(format!("{y:>2}"))));
    if let Some(hero) = hero {
        let arrow = |glyph| Span::styled(glyph, palette::seat(hero.seat).bold());
        paint::put(buffer, top, column(hero.cell.x), 0, arrow("▼"));
        paint::put(buffer, side, i32::from(MARGIN) - 1, row(hero.cell.y), arrow("►"));
    }
}
