//! The arena itself, painted or written as the terminal allows, and the words that float over it.

use tiltyard_protocol::arena::Armor;
use tiltyard_protocol::arena::tactical::{Entity, Event};

use super::stance::Stance;
use super::{Scene, painted, tiles, written};
use crate::games::art::Grid;
use crate::ui::look::prelude::*;

const FLOAT_TICKS: u32 = 16;

/// Gives the area inside the walls.
pub(super) fn draw(scene: &Scene, area: Rect, buffer: &mut Buffer) -> Rect {
    // Two rows go to the walls, or in a picture to the head of whoever stands in the top row.
    let within = paint::below(area.inner(Margin::new(1, 0)), 2);
    let mut grid = Grid::fit(scene.terrain, within, scene.look);
    if !scene.look.has_pictures() {
        grid.area.y = area.y + 1;
    }
    let characters = scene.entities.iter().filter_map(Entity::character).take(2);
    let mut stances = Vec::from_iter(characters.map(|character| Stance::of(scene, character)));
    stances.sort_by_key(|stance| stance.cell.y);
    let tiles = tiles::of(scene, grid);
    let stature = if scene.look.has_pictures() {
        painted::draw(scene, &tiles, &stances, grid, area, buffer);
        painted::stature(grid)
    } else {
        written::draw(scene, &tiles, &stances, grid, area, buffer);
        written::stature(grid)
    };
    for stance in &stances {
        let (x, y) = grid.feet(stance.cell);
        let (x, feet) =
            (x + i32::from(grid.area.x - area.x), y / 2 + i32::from(grid.area.y - area.y));
        let head = feet - (stature + 1) / 2 - 1;
        for (rise, words) in words(scene, stance) {
            // Behind the duelist, clear of the foe, and under it if there is no room above.
            let x = x - stance.facing * (words.width() as i32 / 2 - 1).clamp(0, 2);
            let y = if head > 0 { head - rise } else { feet + rise };
            paint::label(buffer, area, x, y, words);
        }
    }
    if let Some((seat, cell)) = scene.seat.zip(scene.bound_for) {
        let [open, _, close] = scene.token(seat);
        let outline = Span::styled([open, " ", close].concat(), palette::seat(seat).bold());
        grid.label(buffer, cell, 0, outline);
    }
    if !scene.look.has_pictures() {
        written::draw_places(scene, &stances, grid, area, buffer);
    }
    grid.area
}

/// Each with the rows by which it has risen.
fn words(scene: &Scene, stance: &Stance) -> Vec<(i32, Line<'static>)> {
    let mut words = Vec::new();
    if !scene.clock.has_reached(scene.status.deadline) {
        let name = if scene.seat == Some(stance.seat) { "you" } else { scene.name(stance.seat) };
        let style = palette::seat(stance.seat).bold();
        words.push((0, Line::styled(format!(" {} ", paint::fit(name, 15)), style)));
    } else if stance.is_threatened
        && scene.look.has_pictures()
        && scene.seat != Some(stance.seat.other())
    {
        words.push((0, Line::styled(" ! ", palette::GOLD.reversed().bold())));
    }
    for (at, event) in scene.fresh(FLOAT_TICKS) {
        let (effect, line) = match event {
            Event::Hit(it) | Event::Burned(it) => {
                (it, paint::changes([it.amount.saturating_neg()]))
            }
            Event::Healed(it) => (it, paint::changes([it.amount])),
            Event::Blocked(it) => {
                let word = if stance.loadout.armor == Armor::None { "graze" } else { "clang" };
                (it, Line::styled(word, palette::STRONG))
            }
            Event::Dodged(it) => (it, "miss".into()),
            _ => continue,
        };
        if effect.seat == stance.seat {
            words.push((scene.clock.has_reached(*at + FLOAT_TICKS / 2).into(), line));
        }
    }
    words
}
