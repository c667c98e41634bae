//! Matches and their results in a few words.

use jiff::tz::TimeZone;
use tiltyard_protocol::http::ReplaySummary;
use tiltyard_protocol::{Name, Outcome, SeatedPlayer, text, wording};

use crate::games;
use crate::look::paint;

pub(super) fn title(game: &str, mode: &str) -> String {
    games::find(game, mode)
        .map_or_else(|| format!("{game}/{mode}"), |entry| entry.listing.title.to_owned())
}

fn fit(name: &str) -> String {
    paint::fit(name, Name::MAX_LENGTH)
}

pub(super) fn names<'a>(players: impl IntoIterator<Item = &'a SeatedPlayer>) -> String {
    wording::names(players, fit)
}

pub(super) fn result(players: &[SeatedPlayer], outcome: &Outcome) -> String {
    wording::result(players, outcome, fit).sentence
}

pub(super) fn when(replay: &ReplaySummary, zone: &TimeZone) -> String {
    zone.to_datetime(replay.ended_at).strftime("%Y-%m-%d %H:%M").to_string()
}

/// A replay as one line of plain text.
pub fn listing(replay: &ReplaySummary, zone: &TimeZone) -> String {
    let ReplaySummary { id, game, mode, players, outcome, .. } = replay;
    let (when, result) = (when(replay, zone), result(players, outcome));
    text::printable(&format!("{when}  {id}  {game}/{mode}  {result}"))
}
