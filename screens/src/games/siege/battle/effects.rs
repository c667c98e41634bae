//! What is drawn for a moment after an event: missiles, splashes, blasts, dust and healing.

use tiltyard_protocol::siege::{Area, Entity, Event, Impact, Spell};
use tiltyard_protocol::{Cell, TICK_RATE};

use super::Scene;
use super::canvas::Canvas;
use super::field::{THICK_CORNERS, bracket};
use crate::ui::look::prelude::*;

/// The ticks for which a missile is drawn in flight, and then its hit.
const FLIGHT: u32 = 4;
const FLASH: u32 = 3;
const BLAST: u32 = 12;

pub(super) fn draw_under_units(scene: &Scene, canvas: &mut Canvas) {
    for (at, event) in scene.fresh(2 * TICK_RATE) {
        let age = scene.clock.ticks_since(*at);
        match event {
            Event::Attack(blow) => draw_attack(scene, blow, age, canvas),
            Event::Loosed(blow) => draw_eagle(scene, blow, age, canvas),
            Event::Special(blow) if age < BLAST => draw_shockwave(blow.area, age, canvas),
            Event::Shot(shot) => draw_shot(scene, shot, age, canvas),
            Event::Volley(volley) if age < FLIGHT => {
                for troop in volley.ids.iter().filter_map(|&id| scene.entity(id)) {
                    draw_strike(scene, troop, age, canvas);
                }
            }
            Event::Destroyed(loss) if age < BLAST => {
                let dust = ["▓", "▒", "░"][(age * 3 / BLAST) as usize];
                canvas
                    .cells_of(&loss.entity)
                    .for_each(|cell| canvas.fill(cell, dust, palette::GOLD));
            }
            Event::Died(loss) => {
                let style = if age < BLAST { palette::BAD.bold() } else { palette::FAINT };
                canvas.dot(loss.entity.cell(), scene.look.glyph("†", "t"), style);
            }
            _ => {}
        }
    }
}

pub(super) fn draw_over_units(scene: &Scene, canvas: &mut Canvas) {
    let cross = |unit: &Entity, canvas: &mut Canvas| {
        canvas.corner(unit.cell(), (true, true), Span::styled("+", palette::GOOD.bold()));
    };
    for (at, event) in scene.fresh(BLAST) {
        let age = scene.clock.ticks_since(*at);
        match event {
            Event::Shot(shot) if (FLIGHT..FLIGHT + FLASH).contains(&age) => {
                for unit in scene.units().filter(|unit| shot.area.touches(unit)) {
                    canvas.tint(unit.cell(), palette::BAD.reversed());
                }
            }
            Event::Explosion(blast) => draw_fireball(blast.area, age, canvas),
            Event::Healed(healed) if age < BLAST / 2 => {
                let troops = healed.ids.iter().filter_map(|&id| scene.entity(id));
                troops.filter(|unit| unit.seat.is_none()).for_each(|unit| cross(unit, canvas));
            }
            Event::Cast(cast) if cast.spell == Spell::Heal => {
                scene.units().for_each(|unit| cross(unit, canvas));
            }
            _ => {}
        }
    }
}

fn draw_attack(scene: &Scene, blow: &Impact, age: u32, canvas: &mut Canvas) {
    let ranged = blow.area.radius > 0;
    let Some(since_hit) = age.checked_sub(if ranged { FLIGHT } else { 0 }) else {
        if let Some(hero) = scene.entity(blow.by) {
            let path = (hero.cell(), blow.area.middle());
            canvas.missile(path, age, FLIGHT, Span::styled(arrowhead(path), palette::KEY));
        }
        return;
    };
    if since_hit < FLASH {
        let glyph = if ranged { "'" } else { ["\\", "|", "/"][since_hit as usize % 3] };
        draw_hit(scene, blow.area, glyph, palette::KEY, canvas);
    }
}

/// Lights up the buildings in an area, and scatters a glyph on the ground between them.
fn draw_hit(scene: &Scene, area: Area, glyph: &str, style: Style, canvas: &mut Canvas) {
    let hit: Vec<_> = scene.buildings().filter(|building| area.touches(building)).collect();
    for cell in canvas.cells_in(area) {
        if hit.iter().any(|building| building.cell_nearest(cell) == cell) {
            canvas.tint(cell, palette::SELECTED);
        } else {
            canvas.dot(cell, glyph, style);
        }
    }
}

fn draw_eagle(scene: &Scene, blow: &Impact, age: u32, canvas: &mut Canvas) {
    let Some(hero) = scene.entity(blow.by) else { return };
    let delay = scene.attacks_of(hero).map_or(0, |attacks| attacks.special.delay);
    if age < delay {
        let (path, style) = ((hero.cell(), blow.area.middle()), palette::GOLD.bold());
        bracket(canvas, blow.area, THICK_CORNERS, style, scene);
        canvas.missile(path, age, delay, Span::styled(arrowhead(path), style.reversed()));
    }
}

/// A ring that runs out to the edge of the area.
fn draw_shockwave(area: Area, age: u32, canvas: &mut Canvas) {
    let front = (age + 2) * u32::from(area.radius) / (BLAST - 2);
    let ring_of = |cell| match area.round {
        true => area.middle().distance_squared(cell).isqrt(),
        false => area.middle().rings_to(cell),
    };
    for cell in canvas.cells_in(area).filter(|&cell| ring_of(cell) == front) {
        canvas.fill(cell, "*", palette::GOLD.bold());
    }
}

/// Fills the whole square at once, since that is what it kills, and burns out from the middle.
fn draw_fireball(area: Area, age: u32, canvas: &mut Canvas) {
    for cell in canvas.cells_in(area) {
        match (age / 2).saturating_sub(area.middle().rings_to(cell)) {
            0 => canvas.fill(cell, "█", palette::GOLD),
            1 => canvas.fill(cell, "▓", palette::BAD),
            2 => canvas.fill(cell, "▒", palette::BAD),
            3 => canvas.fill(cell, "░", palette::FAINT),
            _ => {}
        }
    }
}

fn draw_shot(scene: &Scene, shot: &Impact, age: u32, canvas: &mut Canvas) {
    let (to, splashes) = (shot.area.middle(), shot.area.radius > 0);
    if let Some(defence) = scene.entity(shot.by).filter(|_| age < FLIGHT) {
        let (glyph, style) = if splashes { ("*", palette::MAGIC) } else { ("●", palette::PLAIN) };
        let path = (defence.cell_nearest(to), to);
        canvas.missile(path, age, FLIGHT, Span::styled(glyph, style.bold()));
    } else if splashes && (FLIGHT..FLIGHT + FLASH).contains(&age) {
        for cell in canvas.cells_in(shot.area).filter(|&cell| scene.is_bare(cell)) {
            canvas.dot(cell, "*", palette::MAGIC);
        }
    }
}

fn draw_strike(scene: &Scene, troop: &Entity, age: u32, canvas: &mut Canvas) {
    let Some(target) = troop.target.and_then(|id| scene.entity(id)) else { return };
    let (from, to) = (troop.cell(), target.cell_nearest(troop.cell()));
    if from.steps_to(to) > 1 {
        let shaft = match (from.x.cmp(&to.x), from.y.cmp(&to.y)) {
            (_, down) if down.is_eq() => "-",
            (across, _) if across.is_eq() => "|",
            (across, down) if across == down => "\\",
            _ => "/",
        };
        canvas.missile((from, to), age, FLIGHT, Span::styled(shaft, palette::GOOD));
    } else if age < FLIGHT / 2 {
        canvas.tint(to, if troop.air { palette::BAD.reversed() } else { palette::SELECTED });
    }
}

fn arrowhead((from, to): (Cell, Cell)) -> &'static str {
    match (from.x.abs_diff(to.x) > from.y.abs_diff(to.y), from.x < to.x, from.y < to.y) {
        (true, true, _) => "→",
        (true, false, _) => "←",
        (false, _, true) => "↓",
        (false, _, false) => "↑",
    }
}
