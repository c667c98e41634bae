//! Matches and their results in a few words.

use jiff::tz::TimeZone;
use tiltyard_protocol::http::ReplaySummary;
use tiltyard_protocol::{Name, Outcome, Reason, SeatResult, SeatedPlayer};

use crate::games;
use crate::look::paint;

pub(super) fn title(game: &str, mode: &str) -> String {
    games::find(game, mode)
        .map_or_else(|| format!("{game}/{mode}"), |entry| entry.listing.title.to_owned())
}

pub(super) fn names<'a>(players: impl IntoIterator<Item = &'a SeatedPlayer>) -> String {
    players
        .into_iter()
        .map(|player| paint::fit(&player.name, Name::MAX_LENGTH))
        .collect::<Vec<_>>()
        .join(", ")
}

pub(crate) fn when(replay: &ReplaySummary, zone: &TimeZone) -> String {
    zone.to_datetime(replay.ended_at).strftime("%Y-%m-%d %H:%M").to_string()
}

pub(crate) fn story(replay: &ReplaySummary) -> String {
    tell(&replay.players, &replay.outcome)
}

/// Such as "Ada beat Brin".
pub(super) fn tell(players: &[SeatedPlayer], outcome: &Outcome) -> String {
    let (winners, others): (Vec<_>, Vec<_>) =
        players.iter().partition(|p| outcome.winners.contains(&p.seat));
    let (winners, others) = (names(winners), names(others));
    match (winners.is_empty(), others.is_empty(), outcome.seats.first().map(|seat| seat.result)) {
        (false, false, _) => format!("{winners} beat {others}"),
        (false, true, _) => format!("{winners} won"),
        (true, _, Some(SeatResult::Draw)) => format!("{others} drew"),
        (true, _, Some(SeatResult::Loss)) => format!("{others} lost"),
        _ => format!("{others}: no result"),
    }
}

/// How it ended, where that was not by play.
pub(super) fn manner(reason: Reason) -> &'static str {
    match reason {
        Reason::Resigned => " by resignation",
        Reason::TimedOut => " on time",
        Reason::Forfeited => " by forfeit",
        Reason::Abandoned => ", as it was abandoned",
        Reason::Aborted => ", as the server had to abort it",
        _ => "",
    }
}
