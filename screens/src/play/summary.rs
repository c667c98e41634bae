//! Matches and their results in a few words.

use std::time::Duration;

use jiff::tz::TimeZone;
use tiltyard_protocol::http::ReplaySummary;
use tiltyard_protocol::server::{Table, Terms};
use tiltyard_protocol::tournament::{Format, Tournament, TournamentState};
use tiltyard_protocol::{Name, Outcome, SeatedPlayer, text, wording};

use crate::games;
use crate::session::bounds;
use crate::ui::look::paint;

pub fn title(game: &str, mode: &str) -> String {
    games::find(game, mode)
        .map_or_else(|| format!("{game}/{mode}"), |entry| entry.listing.title.to_owned())
}

pub fn invitation(table: &Table) -> String {
    let (host, title) = (names(table.players.first()), title(&table.game, &table.mode));
    format!("{host} invites you to play: {title}")
}

pub(crate) fn people(players: &[SeatedPlayer]) -> usize {
    players.iter().filter(|player| player.bot.is_none()).count()
}

fn fit(name: &str) -> String {
    paint::fit(name, Name::MAX_LENGTH)
}

pub(crate) fn names<'a>(players: impl IntoIterator<Item = &'a SeatedPlayer>) -> String {
    wording::names(players, fit)
}

pub(crate) fn result(players: &[SeatedPlayer], outcome: &Outcome) -> String {
    wording::result(players, outcome, fit).sentence
}

/// A take-over must not pass for a match that its player won or lost alone.
pub(crate) fn listed_result(replay: &ReplaySummary) -> String {
    let mark = if replay.from.is_some() { "Taken over: " } else { "" };
    format!("{mark}{}", result(&replay.players, &replay.outcome))
}

/// The seats' classes, and their ratings before the match with the change, in the order in which
/// [`result`] names the seats. Either is empty if no seat has any.
pub(crate) fn classes_and_ratings(replay: &ReplaySummary) -> [String; 2] {
    let mut seats = Vec::from_iter(&replay.outcome.seats);
    seats.sort_by_key(|it| !replay.outcome.winners.contains(&it.seat));
    let is_versus = games::find(&replay.game, &replay.mode).is_some_and(|it| it.listing.is_versus);
    let classes =
        seats.iter().map(|it| (!it.characters.is_empty()).then(|| it.characters.join("/")));
    let ratings = seats.iter().map(|it| {
        it.rating.map(|it| format!("{} {:+}", it.before, it.after.saturating_sub(it.before)))
    });
    [Vec::from_iter(classes), Vec::from_iter(ratings)].map(|parts| {
        if parts.iter().all(Option::is_none) {
            return String::new();
        }
        let parts = Vec::from_iter(parts.iter().map(|it| it.as_deref().unwrap_or("none")));
        text::shorten(&parts.join(if is_versus { " v " } else { ", " }), bounds::NAME)
    })
}

pub(crate) fn when(replay: &ReplaySummary, zone: &TimeZone) -> String {
    zone.to_datetime(replay.ended_at).strftime("%Y-%m-%d %H:%M").to_string()
}

/// A replay as one line of plain text.
pub fn replay_line(replay: &ReplaySummary, zone: &TimeZone) -> String {
    let ReplaySummary { id, game, mode, .. } = replay;
    let (when, result) = (when(replay, zone), listed_result(replay));
    let seats = classes_and_ratings(replay).join("  ");
    text::printable(format!("{when}  {id}  {game}/{mode}  {result}  {seats}").trim_end())
}

/// How far a tournament is, `age` after it was described.
pub fn progress(about: &Tournament, age: Duration) -> String {
    let seconds =
        Duration::from_millis(about.ms_left).saturating_sub(age).as_millis().div_ceil(1000);
    let left = match seconds {
        ..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        3600..172_800 => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
        _ => format!("{} days", (seconds + 43_200) / 86_400),
    };
    match about.state {
        _ if about.cancelled => "Cancelled".into(),
        TournamentState::Waiting => format!("Starts in {left}"),
        TournamentState::Running if seconds == 0 => "The last matches".into(),
        // Such a tournament ends when it is played out, and its limit is far off.
        TournamentState::Running if about.format != Format::Timed && seconds > 3600 => {
            "Under way".into()
        }
        TournamentState::Running => format!("{left} left"),
        TournamentState::Ended | TournamentState::Unknown => "Ended".into(),
    }
}

pub(crate) fn record(Terms { opponent, wins, losses, draws, .. }: &Terms) -> String {
    match [wins, losses, draws] {
        [0, 0, 0] => format!("You and {} have never met in this game.", fit(opponent)),
        _ => format!(
            "Against {} in this game: won {wins}, lost {losses}, drawn {draws}.",
            fit(opponent)
        ),
    }
}
