//! Words that the client's screens and the server share.

use jiff::{SignedDuration, Timestamp};

use crate::http::Board;
use crate::{Outcome, Reason, SeatResult, SeatedPlayer};

/// The same result at two lengths.
pub struct Told {
    /// Such as "Ada beat Brin".
    pub sentence: String,
    /// For where the players are listed beside it, such as "Ada won (resigned)".
    pub headline: String,
}

/// `show` gives each name as it is to appear.
pub fn result(players: &[SeatedPlayer], outcome: &Outcome, show: fn(&str) -> String) -> Told {
    let side =
        |won| names(players.iter().filter(|p| outcome.winners.contains(&p.seat) == won), show);
    let (winners, others) = (side(true), side(false));
    let first = outcome.seats.first().map(|seat| seat.result);
    let (sentence, mut headline) = match (winners.is_empty(), others.is_empty(), first) {
        (false, false, _) => (format!("{winners} beat {others}"), format!("{winners} won")),
        (false, true, _) => (format!("{winners} won"), format!("{winners} won")),
        (true, _, Some(SeatResult::Draw)) => (format!("{others} drew"), "Drawn".into()),
        (true, _, Some(SeatResult::Loss)) => (format!("{others} lost"), "Defeat".into()),
        _ => (format!("{others}: no result"), "No result".into()),
    };
    if outcome.reason != Reason::PlayedOut {
        headline += &format!(" ({})", spoken(&outcome.reason.to_string()));
    }
    Told { sentence, headline }
}

pub fn names<'a>(
    players: impl IntoIterator<Item = &'a SeatedPlayer>,
    show: fn(&str) -> String,
) -> String {
    players
        .into_iter()
        .map(|player| show(&player.name) + mark(player.program))
        .collect::<Vec<_>>()
        .join(", ")
}

/// What follows a program's name. No name can hold it.
pub fn mark(program: bool) -> &'static str {
    if program { " [program]" } else { "" }
}

/// What may follow the sentence, if the match did not end by play.
pub fn manner(reason: Reason) -> &'static str {
    match reason {
        Reason::Resigned => " by resignation",
        Reason::TimedOut => " on time",
        Reason::Forfeited => " by forfeit",
        Reason::Abandoned => ", as it was abandoned",
        Reason::Aborted => ", as the server had to abort it",
        Reason::PlayedOut | Reason::Unknown => "",
    }
}

/// A word of the API for people to read, such as `wizard, staff` for `wizard/staff/none`.
pub fn spoken(word: &str) -> String {
    word.replace("/none", "").replace('/', ", ").replace('_', " ")
}

/// What a board ranks by, such as "score, on hard". Its wins are fewer than a profile's.
pub fn ranked_by(board: &Board) -> String {
    let title = match board.name.trim_start_matches("programs_") {
        "wins" => "quick-match wins".into(),
        name if name == board.measure => name.into(),
        name => format!("{}, on {}", board.measure, spoken(name)),
    };
    title + if board.programs { ", among programs" } else { "" }
}

/// The length of a list that ranks people, or one that ranks programs.
pub fn headcount(count: u32, programs: bool) -> String {
    let nouns = if programs { ["program", "programs"] } else { ["person", "people"] };
    format!("{count} {}", nouns[usize::from(count != 1)])
}

/// The end of a ban or a mute. It is rounded up, so that whoever comes then is not too early.
pub fn minute(time: Timestamp) -> String {
    let later = time.saturating_add(SignedDuration::from_secs(59)).unwrap_or(time);
    later.strftime("%Y-%m-%d %H:%M UTC").to_string()
}

/// A number with its noun: `1 step`, `2 steps`.
pub fn count(number: impl Into<i64>, noun: &str) -> String {
    match number.into() {
        1 => format!("1 {noun}"),
        number => format!("{number} {noun}s"),
    }
}
