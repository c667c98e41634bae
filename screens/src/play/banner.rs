//! What is laid over a game: why it is paused, or how it ended.

use ratatui_core::layout::Margin;
use tiltyard_protocol::server::{MatchInfo, Presence};
use tiltyard_protocol::{Outcome, SeatOutcome, SeatResult, SeatedPlayer, wording};

use super::leaving::is_lesson;
use super::summary;
use crate::games::GameBoard;
use crate::ui::prelude::*;

/// It has no sides, so that the commands in it can be copied. A replay has no `info`.
pub(super) fn draw_result(
    board: &GameBoard,
    outcome: &Outcome,
    info: Option<&MatchInfo>,
    footer: Vec<Line>,
    look: &Look,
    area: Rect,
    buffer: &mut Buffer,
) {
    let (state, is_gap) = (board.state(), |line: &Line| line.to_string().trim().is_empty());
    let footer = Vec::from_iter(footer.into_iter().flat_map(|line| paint::wrap(line, 80, "")));
    let tight = Vec::from_iter(footer.iter().filter(|line| !is_gap(line)).cloned());
    let rows = [Constraint::Fill(1), Constraint::Length(tight.len() as u16)];
    let [page, foot] = Layout::vertical(rows).areas(area);
    let counts = info.is_some_and(|it| it.policy.counts);
    if board.hooks().draw_result(state, outcome, counts, look, page, buffer) {
        paint::clear(buffer, foot);
        return paint::put_rows(buffer, paint::centred(foot, 80, foot.height), tight);
    }
    let own = outcome.seats.iter().find(|seat| Some(seat.seat) == state.seat);
    let (headline, style) = match own.map(|seat| seat.result) {
        _ if info.is_some_and(|it| is_lesson(state, it)) => {
            ("★  LESSON COMPLETE  ★", palette::GOLD)
        }
        Some(SeatResult::Win) => ("★  VICTORY  ★", palette::GOLD),
        Some(SeatResult::Loss) => ("DEFEAT", palette::BAD),
        Some(SeatResult::Draw) => ("A DRAW", palette::PLAIN),
        _ => ("MATCH OVER", palette::PLAIN),
    };
    let story = summary::result(&state.players, outcome) + wording::manner(outcome.reason);
    let story = Span::styled(paint::fit(&story, 78), palette::STRONG);
    let mut lines = Vec::from_iter(in_block(vec![story.into()]));
    let why = board.listing().map(|listing| (listing.explain)(&state.players, outcome));
    let why = why.into_iter().flatten().take(10).flat_map(|it| paint::wrap(it.into(), 78, ""));
    lines.extend(in_block(why.collect()).chain([Line::default()]));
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
    let seats = state.players.iter().zip(&outcome.seats).take(8).map(seat_line);
    lines.extend(in_block(seats.collect()));
    lines.extend(footer);
    // A long story takes the place of the gaps, the lowest first.
    while lines.len() + 2 > area.height.into()
        && let Some(gap) = lines.iter().rposition(is_gap)
    {
        lines.remove(gap);
    }

    let banner = paint::centred(area, area.width, lines.len() as u16 + 4);
    paint::clear(buffer, banner);
    let rule = Span::styled("━".repeat(banner.width.into()), style);
    paint::put(buffer, banner, 0, 0, rule.clone());
    paint::put(buffer, banner, 0, i32::from(banner.height) - 1, rule);
    paint::put_centred(buffer, banner, 0, Span::styled(format!("  {headline}  "), style.bold()));
    let inside = banner.inner(Margin::new(0, 1));
    paint::prose(buffer, paint::centred(inside, 80, lines.len() as u16), lines);
}

/// Centres the lines as one, with a straight left edge.
fn in_block(lines: Vec<Line>) -> impl Iterator<Item = Line> {
    let widest = lines.iter().map(Line::width).max().unwrap_or(0);
    let indent = Span::raw(" ".repeat(80_usize.saturating_sub(widest) / 2));
    lines.into_iter().map(move |line| [indent.clone()].into_iter().chain(line).collect())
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
