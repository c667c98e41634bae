//! The time that is left, what is heard, and what has happened to the viewer's hero.

use tiltyard_protocol::maze::{Difficulty, HeroState, Phase};

use super::dark;
use super::view::MazeView;
use crate::ui::look::prelude::*;

pub(super) fn draw(view: &MazeView, area: Rect, buffer: &mut Buffer) {
    let rule = Span::styled("─".repeat(area.width.into()), palette::FAINT);
    paint::put(buffer, area, 0, 0, rule);
    paint::put(buffer, area, 1, 0, headline(view));
    let is_narrow = area.width < 80;
    paint::put_right(buffer, area, is_narrow.into(), dark::what_is_heard(view));
    let area = paint::below(area, 1 + u16::from(is_narrow)).inner(Margin::new(1, 0));

    // Each line begins with its hero's name. A racer's own must not be pushed out by the others'.
    let racing = view.own().filter(|hero| hero.state == HeroState::Exploring);
    let prefix = racing.map(|hero| format!("{} ", view.name(hero.seat))).unwrap_or_default();
    // A line about Ada Lee is not about Ada.
    let prefixes = view.heroes.iter().map(|hero| format!("{} ", view.name(hero.seat)));
    let longer: Vec<_> =
        prefixes.filter(|other| racing.is_some() && other.len() > prefix.len()).collect();
    let is_own = |line: &&String| {
        line.starts_with(&prefix) && !longer.iter().any(|other| line.starts_with(other))
    };
    let mut lines = Vec::from_iter(view.log.iter().filter(is_own).map(Line::raw));
    if let Some(latest) = lines.last_mut() {
        latest.style = palette::STRONG;
    } else if racing.is_some() {
        let goal = "Step onto every monster (M) and live. Goblins (G) bring coins and health.";
        lines.push(goal.into());
        if view.status.difficulty == Difficulty::Dark {
            let peril = "Stalkers hunt you unseen. 3! means that one is 3 steps off on that side.";
            let advice = "Run from a stalker. Follow the sound of a monster, to find it.";
            lines.extend([Line::styled(peril, palette::BAD), advice.into()]);
        }
    }
    let room = usize::from(area.height);
    let latest = lines.drain(lines.len().saturating_sub(room)..);
    let rows = Vec::from_iter(latest.flat_map(|line| paint::hang(line, area.width.into())));
    let too_many = rows.len().saturating_sub(room);
    paint::put_rows(buffer, area, rows.into_iter().skip(too_many));
}

fn headline(view: &MazeView) -> Span<'static> {
    let left = || view.clock.countdown(view.status.deadline);
    let (words, style) = match (view.status.phase, view.own().map(|hero| hero.state)) {
        (Phase::Explore, _) if !view.clock.has_reached(view.status.starts_at) => {
            let seconds = view.clock.seconds_until(view.status.starts_at);
            (format!("The race starts in {seconds}"), palette::GOLD)
        }
        (Phase::LastCall, Some(HeroState::Finished)) => {
            (format!("You are through, and may leave. {} left", left()), palette::GOOD)
        }
        (Phase::LastCall, _) => (format!("A racer has finished! {} left", left()), palette::BAD),
        (Phase::Explore, Some(HeroState::Dead)) => {
            ("You are dead. The others race on".to_owned(), palette::BAD)
        }
        (Phase::Explore, _) => (format!("{} left", left()), palette::PLAIN),
        _ => ("The run is over".to_owned(), palette::PLAIN),
    };
    Span::styled(format!(" {words} "), style.bold().not_dim())
}
