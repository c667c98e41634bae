//! What is laid over a game: why it is paused, or how it ended.

use ratatui::widgets::{Clear, Widget};
use tiltyard_protocol::server::Presence;
use tiltyard_protocol::{Outcome, SeatOutcome, SeatResult, SeatedPlayer, wording};

use super::summary;
use crate::games::GameBoard;
use crate::ui::prelude::*;

/// It has no sides, so that the commands in it can be copied.
pub(super) fn draw_result(
    board: &GameBoard,
    outcome: &Outcome,
    is_lesson: bool,
    footer: Vec<Line>,
    area: Rect,
    buffer: &mut Buffer,
) {
    let state = board.state();
    let own = outcome.seats.iter().find(|seat| Some(seat.seat) == state.seat);
    let (headline, style) = match own.map(|seat| seat.result) {
        _ if is_lesson => ("★  LESSON COMPLETE  ★", palette::GOLD),
        Some(SeatResult::Win) => ("★  VICTORY  ★", palette::GOLD),
        Some(SeatResult::Loss) => ("DEFEAT", palette::BAD),
        Some(SeatResult::Draw) => ("A DRAW", palette::PLAIN),
        _ => ("MATCH OVER", palette::PLAIN),
    };
    let story = summary::result(&state.players, outcome) + wording::manner(outcome.reason);
    let mut lines =
        vec![Line::styled(paint::fit(&story, 78), palette::STRONG).centered(), Line::default()];
    let widths = state.players.iter().map(|player| Span::raw(&player.name).width());
    let name_width = widths.max().unwrap_or(0).min(20);
    let seat_line = |(player, seat): (&SeatedPlayer, &SeatOutcome)| {
        let name = paint::pad(&player.name, name_width);
        let rating = seat.rating.map(|change| format!("  {} → {}", change.before, change.after));
        Line::from(vec![
            Span::styled(name, palette::seat(player.seat).bold()),
            Span::raw(format!("  {}", board.sum_up(seat))),
            Span::styled(rating.unwrap_or_default(), palette::GOLD),
        ])
    };
    let seats: Vec<_> = state.players.iter().zip(&outcome.seats).take(8).map(seat_line).collect();
    let indent =
        " ".repeat(80_usize.saturating_sub(seats.iter().map(Line::width).max().unwrap_or(0)) / 2);
    let indented = |seat| Line::from_iter([Span::raw(indent.clone())].into_iter().chain(seat));
    lines.extend(seats.into_iter().map(indented));
    lines.extend(footer.into_iter().flat_map(|line| paint::wrap(line, 80, "")));

    let banner = paint::centred(area, area.width, lines.len() as u16 + 4);
    Clear.render(banner, buffer);
    let rule = Span::styled("━".repeat(banner.width.into()), style);
    paint::put(buffer, banner, 0, 0, rule.clone());
    paint::put(buffer, banner, 0, i32::from(banner.height) - 1, rule);
    paint::put_centred(buffer, banner, 0, Span::styled(format!("  {headline}  "), style.bold()));
    paint::prose(buffer, paint::centred(banner, 80, lines.len() as u16), lines);
}

/// `age` is how long ago the presence was sent.
pub(super) fn pause_lines(
    presence: &Presence,
    age: Duration,
    players: &[SeatedPlayer],
) -> Vec<String> {
    let seconds =
        |ms: u64| Duration::from_millis(ms).saturating_sub(age).as_millis().div_ceil(1000);
    let absent = presence.absent.iter().take(8).map(|absent| {
        let name = summary::names(players.iter().filter(|player| player.seat == absent.seat));
        format!("{name} is away: {} s left", seconds(absent.ms_left))
    });
    let holder = players.iter().filter(|player| Some(player.seat) == presence.paused_by);
    absent
        .chain(holder.map(|player| format!("{} has paused", summary::names([player]))))
        .chain(
            presence.waits_for_storage.then(|| "Waiting until the hall can save the turn".into()),
        )
        .chain(presence.resumes_in_ms.map(|ms| format!("Get ready… {}", seconds(ms).max(1))))
        .collect()
}

pub(super) fn draw_pause(lines: Vec<String>, area: Rect, buffer: &mut Buffer) {
    let frame = paint::centred(Rect { height: 9, ..area }, 48, lines.len() as u16 + 2);
    let inside = paint::panel(buffer, frame, "Paused");
    for (y, line) in (0..).zip(lines) {
        paint::put_centred(buffer, inside, y, Span::styled(line, palette::STRONG));
    }
}
