//! The banner that tells how a match ended. It has no sides, so that its commands can be copied.

use ratatui::widgets::{Clear, Widget};
use tiltyard_protocol::{Outcome, SeatResult};

use super::prelude::*;
use crate::games::Board;

pub(super) fn draw(
    board: &Board,
    outcome: &Outcome,
    footer: Vec<Line>,
    area: Rect,
    buffer: &mut Buffer,
) {
    let state = board.state();
    let own = outcome.seats.iter().find(|seat| Some(seat.seat) == state.seat);
    let (headline, style) = match own.map(|seat| seat.result) {
        Some(SeatResult::Win) => ("★  VICTORY  ★", palette::GOLD),
        Some(SeatResult::Loss) => ("DEFEAT", palette::BAD),
        Some(SeatResult::Draw) => ("A DRAW", palette::PLAIN),
        _ => ("MATCH OVER", palette::PLAIN),
    };
    let story = summary::tell(&state.players, outcome) + summary::manner(outcome.reason);
    let mut lines =
        vec![Line::styled(paint::fit(&story, 78), palette::STRONG).centered(), Line::default()];
    let name_width = state
        .players
        .iter()
        .map(|player| Span::raw(&player.name).width())
        .max()
        .unwrap_or(0)
        .min(20);
    let seats: Vec<_> = state
        .players
        .iter()
        .zip(&outcome.seats)
        .take(8)
        .map(|(player, seat)| {
            let rating =
                seat.rating.map(|change| format!("  {} → {}", change.before, change.after));
            Line::from(vec![
                Span::styled(
                    paint::pad(&player.name, name_width),
                    palette::seat(player.seat).bold(),
                ),
                Span::raw(format!("  {}", board.sum_up(seat))),
                Span::styled(rating.unwrap_or_default(), palette::GOLD),
            ])
        })
        .collect();
    let indent =
        " ".repeat(80_usize.saturating_sub(seats.iter().map(Line::width).max().unwrap_or(0)) / 2);
    lines.extend(
        seats
            .into_iter()
            .map(|seat| Line::from_iter([Span::raw(indent.clone())].into_iter().chain(seat))),
    );
    lines.extend(footer.into_iter().flat_map(|line| paint::wrap(line, 80)));

    let banner = paint::centred(area, area.width, lines.len() as u16 + 4);
    Clear.render(banner, buffer);
    let rule = Span::styled("━".repeat(banner.width.into()), style);
    paint::put(buffer, banner, 0, 0, rule.clone());
    paint::put(buffer, banner, 0, i32::from(banner.height) - 1, rule);
    paint::put_centred(buffer, banner, 0, Span::styled(format!("  {headline}  "), style.bold()));
    paint::prose(buffer, paint::centred(banner, 80, lines.len() as u16), lines);
}
