//! The figures of the hero that the screen follows, and a race's standings.

use std::cmp::Reverse;

use tiltyard_protocol::TICK_RATE;
use tiltyard_protocol::maze::{Hero, HeroState};

use super::view::MazeView;
use crate::ui::look::prelude::*;

/// How long a gain or a loss stays beside its figure.
const CHANGE_TICKS: u32 = 2 * TICK_RATE;
/// Where the panel's second column begins.
const RIGHT: i32 = 29;

pub(super) fn draw_panel(view: &MazeView, area: Rect, buffer: &mut Buffer) {
    let Some(hero) = view.followed() else { return };
    let name = Span::styled(paint::fit(view.name(hero.seat), 24), palette::seat(hero.seat));
    let place = format!(" at ({}, {})", hero.cell.x, hero.cell.y);
    let inside = paint::panel(buffer, area, Line::from_iter([name, place.into()]));
    let latest = view.latest(hero, CHANGE_TICKS).copied().unwrap_or_default();

    let vigour = palette::health(hero.health, hero.max_health);
    let mut health = figure("Health", hero.health, vigour);
    health.push_span(change(latest.health));
    health.extend(paint::meter(hero.health, hero.max_health, 9, vigour));
    let mut coins = figure("Coins ", hero.coins, palette::GOLD);
    coins.push_span(change(latest.coins));
    let (met, all) = (view.monsters_met(hero), view.monster_count());
    let progress = Line::from_iter([
        "Monsters met ".into(),
        Span::styled(format!("{met} of {all} "), palette::STRONG),
        Span::styled("●".repeat(met), palette::GOOD),
        Span::styled("○".repeat(all - met), palette::FAINT),
    ]);

    for (row, line) in (0..).zip([health, coins, progress]) {
        paint::put(buffer, inside, 1, row, line);
    }
    if view.status.step_cost > 0 {
        let cost = format!("-{} a step", view.status.step_cost);
        paint::put(buffer, inside, RIGHT, 0, Span::styled(cost, palette::BAD));
    }
    paint::put(buffer, inside, RIGHT, 1, figure("Score", hero.score, palette::PLAIN));
    paint::put(buffer, inside, RIGHT, 2, figure("Steps", hero.steps, palette::PLAIN));
}

fn figure(label: &'static str, value: impl Into<i64>, style: Style) -> Line<'static> {
    Line::from_iter([label.into(), Span::styled(format!("{:>5}", value.into()), style.bold())])
}

fn change(amount: i32) -> Span<'static> {
    match amount {
        0 => Span::raw("      "),
        1.. => Span::styled(format!(" {amount:<+5}"), palette::GOOD.bold()),
        _ => Span::styled(format!(" {amount:<5}"), palette::BAD.bold()),
    }
}

/// What tells a racer from the others where colour cannot. A hero who is alone needs none.
pub(super) fn number(view: &MazeView, hero: &Hero) -> Option<char> {
    char::from_digit(u32::from(hero.seat.0) + 1, 10).filter(|_| view.players.len() > 1)
}

/// As many racers to a row as fit, by monsters met and then by score, with those who are out last.
pub(super) fn draw_standings(view: &MazeView, area: Rect, buffer: &mut Buffer) {
    let mut heroes = view.heroes.clone();
    let is_out = |hero: &Hero| matches!(hero.state, HeroState::Dead | HeroState::Withdrawn);
    heroes.sort_by_key(|hero| (is_out(hero), Reverse((view.monsters_met(hero), hero.score))));
    let abreast = if area.width >= 80 { 2 } else { 1 };
    for (place, hero) in (0..).zip(heroes) {
        let is_own = view.own().is_some_and(|own| own.seat == hero.seat);
        let colour = palette::seat(hero.seat).bold();
        let progress = match hero.state {
            HeroState::Finished => Span::styled("finished", palette::GOOD),
            HeroState::Dead => Span::styled("dead", palette::BAD),
            HeroState::Withdrawn => Span::styled("left", palette::FAINT),
            _ => format!("met {}/{}", view.monsters_met(hero), view.monster_count()).into(),
        };
        let name = match is_own {
            true => paint::fit(view.name(hero.seat), 10) + " (you)",
            false => view.name(hero.seat).to_owned(),
        };
        let line = Line::from_iter([
            ["1st ", "2nd ", "3rd ", "4th "][place as usize % 4].into(),
            Span::styled(
                format!("H{}", number(view, hero).unwrap_or(' ')),
                if is_own { colour.patch(palette::SELECTED) } else { colour },
            ),
            Span::styled(format!(" {}", paint::pad(&name, 16)), colour),
            Span::styled(format!("{:>5} ", hero.score), palette::STRONG),
            progress,
        ]);
        paint::put(buffer, area, 1 + place % abreast * 39, place / abreast, line);
    }
}
