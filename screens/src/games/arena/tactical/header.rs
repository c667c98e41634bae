//! The top three rows: who is who, the score, the clock, health and what each duelist has ready.

use tiltyard_protocol::Seat;
use tiltyard_protocol::arena::tactical::{Character, Drill, Event, Phase};

use super::{SEATS, Scene};
use crate::games::arena::half;
use crate::ui::look::prelude::*;

const NAME_COLUMNS: usize = 18;
const RESERVE_COLUMNS: u16 = 6;
/// How long the health that was just lost stays on the bar.
const WOUND_TICKS: u32 = 12;

pub(super) fn draw(scene: &Scene, area: Rect, buffer: &mut Buffer) {
    for seat in SEATS {
        let rows = match scene.character(seat) {
            Some(character) => [
                name(scene, seat),
                health(scene, character, (area.width - 28) / 2),
                gear(scene, character),
            ],
            None => [name(scene, seat), readiness(scene, seat), last_gear(scene, seat)],
        };
        (0..).zip(rows).for_each(|(y, spans)| half::put(buffer, area, seat, y, spans));
    }
    if scene.status.lesson.is_some_and(|lesson| lesson.drill != Drill::Fight) {
        return paint::put_centred(buffer, area, 0, Span::styled("Lesson", palette::STRONG));
    }
    let round = format!("Round {}", scene.status.round);
    paint::put_centred(buffer, area, 0, Span::styled(round, palette::STRONG));
    paint::put_centred(buffer, area, 1, clock(scene));
}

fn name(scene: &Scene, seat: Seat) -> Vec<Span<'static>> {
    let colour = palette::seat(seat).bold();
    let wins = scene.side(seat).wins;
    let stars = (0..scene.status.wins_needed.min(3)).map(|star| match star < wins {
        true => Span::styled("★", palette::GOLD),
        false => Span::styled("☆", palette::FAINT),
    });
    let mut spans = Vec::new();
    if scene.status.phase == Phase::Battle && !scene.look.has_pictures() {
        spans.extend([Span::styled(scene.token(seat).concat(), colour.reversed()), " ".into()]);
    }
    spans.extend([Span::styled(paint::fit(scene.name(seat), NAME_COLUMNS), colour), " ".into()]);
    if scene.seat == Some(seat) {
        spans.extend([Span::styled("(you)", palette::FAINT), " ".into()]);
    }
    spans.extend(stars);
    spans
}

fn health(scene: &Scene, character: &Character, width: u16) -> Vec<Span<'static>> {
    let Character { seat, health, max_health, .. } = *character;
    let before = scene.fresh(WOUND_TICKS).fold(health, |sum, (_, event)| match event {
        Event::Hit(effect) | Event::Burned(effect) if effect.seat == seat => {
            sum.saturating_add(effect.amount)
        }
        _ => sum,
    });
    half::health(health, before, max_health, width)
}

/// The loadout, after the reserve that its class draws on: spell points, or the charge.
fn gear(scene: &Scene, character: &Character) -> Vec<Span<'static>> {
    let side = scene.side(character.seat);
    let (meter, label) = if side.max_spell_points > 0 {
        let (points, most) = (character.spell_points, side.max_spell_points);
        (paint::meter(points, most, RESERVE_COLUMNS, palette::SKY), format!("{points:>2} SP"))
    } else {
        (charge(scene, character), "charge".to_owned())
    };
    let loadout = Span::styled(side.loadout.to_string(), palette::FAINT);
    meter.into_iter().chain([" ".into(), label.into(), "  ".into(), loadout]).collect()
}

/// Asks the clock column by column, so that the meter is drawn again only when it grows.
fn charge(scene: &Scene, character: &Character) -> [Span<'static>; 2] {
    let (whole, columns) = (scene.side(character.seat).charge_ticks, u32::from(RESERVE_COLUMNS));
    let is_within = |ticks| scene.clock.is_within(ticks, character.charge_at);
    let filled = match is_within(whole.saturating_sub(1)) {
        true => {
            1 + (0..columns - 1).filter(|n| is_within(whole.saturating_mul(*n) / columns)).count()
        }
        false => 0,
    };
    let style = if is_within(0) { palette::GOLD } else { palette::FAINT };
    paint::meter(filled as i32, RESERVE_COLUMNS.into(), RESERVE_COLUMNS, style)
}

fn readiness(scene: &Scene, seat: Seat) -> Vec<Span<'static>> {
    match scene.side(seat).picked {
        true => vec![Span::styled("has picked", palette::GOOD)],
        false => vec![Span::styled("is picking…", palette::FAINT)],
    }
}

fn last_gear(scene: &Scene, seat: Seat) -> Vec<Span<'static>> {
    let last = (scene.status.round > 1).then(|| format!("last: {}", scene.side(seat).loadout));
    last.map(|text| Span::styled(text, palette::FAINT)).into_iter().collect()
}

fn clock(scene: &Scene) -> Line<'static> {
    let status = scene.status;
    let until = |tick| scene.clock.countdown(tick);
    match status.fire {
        None => until(status.deadline).into(),
        Some(_) if status.result.is_some() || !scene.clock.has_reached(status.deadline) => {
            Line::default()
        }
        Some(fire) if fire.next.w == 0 => {
            Line::styled(format!("ends {}", until(fire.closes_at)), palette::BAD.bold())
        }
        Some(fire) => Line::styled(format!("fire {}", until(fire.closes_at)), palette::GOLD),
    }
}
