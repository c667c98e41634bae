//! The three rows under the map: the choice of hero, and then the hero, the spells and the army.

use tiltyard_protocol::siege::{Attack, Kind, Movement, Phase};
use tiltyard_protocol::{TICK_RATE, Tick};

use super::art::{self, SPELLS, TROOPS, TroopArt};
use super::field::{hero_badge, troop_style};
use super::{ATTACK_KEY, SPECIAL_KEY, Scene, painted};
use crate::ui::look::prelude::*;

pub(super) const WIDTH: u16 = 78;
pub(super) const HEIGHT: u16 = 3;

pub(super) fn draw(scene: &Scene, large: bool, area: Rect, buffer: &mut Buffer) {
    if scene.status.phase == Phase::Choose {
        return draw_choice(scene, area, buffer);
    }
    draw_hero(scene, area, buffer);
    for (index, troop) in (0..).zip(&TROOPS) {
        paint::put(buffer, area, index % 3 * 26, 1 + index / 3, troop_line(scene, troop, large));
    }
}

fn draw_choice(scene: &Scene, area: Rect, buffer: &mut Buffer) {
    let undecided = scene.players.iter().find(|p| scene.heroes().all(|h| h.seat != Some(p.seat)));
    let prompt = match undecided {
        _ if scene.seat.is_some() && scene.own_hero().is_none() => {
            "Look the village over, then choose your hero".to_owned()
        }
        Some(player) => format!("{} is choosing a hero", paint::fit(&player.name, 24)),
        None => String::new(),
    };
    paint::put(buffer, area, 0, 0, Span::styled(prompt, palette::STRONG));
    let movement = match scene.status.movement {
        Movement::AvoidWalls => "Troops go round walls",
        Movement::BreakWalls => "Troops break through walls",
        Movement::Unknown => "",
    };
    paint::put(buffer, area, 46, 0, Span::styled(movement, palette::GOLD));
    if scene.clock.is_within(60 * TICK_RATE, scene.status.deadline) {
        paint::put_right(buffer, area, 0, scene.clock.countdown(scene.status.deadline));
    }
    let offers =
        scene.status.heroes.iter().filter_map(|offer| Some((offer, art::hero(offer.kind)?)));
    for (row, (offer, hero)) in (1..).zip(offers) {
        let name = Span::styled(hero.name, palette::STRONG);
        paint::put(buffer, area, 0, row, keyed(scene, &[hero.key], [name]));
        paint::put(buffer, area, 9, row, describe(hero.attack, &offer.attack));
        paint::put(buffer, area, 39, row, describe(hero.special, &offer.special));
    }
}

fn describe(name: &'static str, attack: &Attack) -> Line<'static> {
    let side = u32::from(attack.radius) * 2 + 1;
    let place = match attack {
        Attack { round: true, radius, .. } => format!("within {radius} cells"),
        Attack { radius: 0, .. } => "to the cell ahead".to_owned(),
        Attack { ahead, .. } => format!("to a {side}×{side}, {ahead} ahead"),
    };
    Line::from_iter([
        name.into(),
        Span::styled(format!(": {} {place}", attack.damage), palette::FAINT),
    ])
}

fn draw_hero(scene: &Scene, area: Rect, buffer: &mut Buffer) {
    match scene.featured_hero().and_then(|hero| Some((hero, art::hero(hero.kind)?))) {
        Some((hero, names)) => {
            let style = palette::health(hero.health, hero.max_health);
            let mut line = Line::from_iter([hero_badge(hero, false), " ".into()]);
            line.extend(paint::meter(hero.health, hero.max_health, 12, style));
            line.push_span(format!(" {}", hero.health));
            paint::put(buffer, area, 0, 0, line);

            let ready = scene.is_ready(hero.attack_at.unwrap_or_default());
            let name =
                Span::styled(names.attack, if ready { palette::STRONG } else { palette::FAINT });
            paint::put(buffer, area, 21, 0, keyed(scene, &[ATTACK_KEY], [name]));
            let special =
                charge(scene, SPECIAL_KEY, names.brief, hero.special_at.unwrap_or_default());
            paint::put(buffer, area, 35, 0, special);
        }
        None if scene.status.phase == Phase::Lost => {}
        None => {
            let whose = if scene.seat.is_some() { "Your" } else { "The" };
            let text = format!("{whose} hero has fallen. The army fights on.");
            paint::put(buffer, area, 0, 0, Span::styled(text, palette::BAD));
        }
    }
    for (x, (spell, key, name)) in [52, 66].into_iter().zip(SPELLS) {
        if let Some(spell) = scene.status.spells.iter().find(|charge| charge.spell == spell) {
            paint::put(buffer, area, x, 0, charge(scene, key, name, spell.ready_at));
        }
    }
}

fn charge(scene: &Scene, key: char, name: &'static str, ready_at: Tick) -> Line<'static> {
    let spans = match scene.seconds_to_wait(ready_at) {
        0 => [Span::styled(name, palette::STRONG), Span::styled(" ready", palette::GOOD)],
        wait => [Span::styled(name, palette::FAINT), format!(" {wait} s").into()],
    };
    keyed(scene, &[key], spans)
}

fn troop_line(scene: &Scene, troop: &TroopArt, large: bool) -> Line<'static> {
    let reserve = scene.status.reserves.iter().find(|reserve| reserve.troop == troop.kind);
    let left = reserve.map_or(0, |reserve| scene.left_of(reserve));
    let style = if left > 0 { palette::PLAIN } else { palette::FAINT };
    let name = Span::styled(format!(" {} ", troop.name), style);
    keyed(
        scene,
        &troop.keys,
        [
            troop_badge(troop, large, scene.look),
            name,
            Span::styled(format!("×{left}"), style.bold()),
        ],
    )
}

pub(super) fn troop_badge(troop: &TroopArt, large: bool, look: &Look) -> Span<'static> {
    if painted::is_painted(large, look) {
        return painted::swatch(painted::colour_of(troop.kind), look);
    }
    let hidden = troop.kind == Kind::StealthArcher;
    let picture = if large { troop.large[0].trim_start() } else { troop.small };
    Span::styled(picture, troop_style(troop.small.ends_with('^'), hidden))
}

/// Puts keys before a label, for one who can press them.
fn keyed(
    scene: &Scene,
    keys: &[char],
    label: impl IntoIterator<Item = Span<'static>>,
) -> Line<'static> {
    let shown = keys.iter().map(|&key| scene.look.key(key)).chain([" ".into()]);
    Line::from_iter(shown.filter(|_| scene.seat.is_some()).chain(label))
}
