//! Who ranks where.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::MatchId;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Leaderboard {
    pub game: String,
    pub mode: String,
    pub boards: Vec<Board>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Board {
    /// `rating`, `wins`, or the variant that is ranked apart, such as `hard`.
    pub name: String,
    /// What an entry's `value` is: `rating`, `score` or `wins`.
    pub measure: String,
    /// Which matches count, in a line for people to read.
    #[serde(default)]
    pub counts: String,
    pub entries: Vec<Ranking>,
    /// It ranks programs, and its name begins with `programs_`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub programs: bool,
    /// The entry of the `player` that was asked about, however low it ranks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub own: Option<Ranking>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Ranking {
    pub rank: u32,
    pub name: String,
    pub value: i64,
    /// Only for a rating. These rank below the others.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provisional: Option<bool>,
    /// The match that made a score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<MatchId>,
}

/// One day's board.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct DailyBoard {
    pub game: String,
    #[schema(value_type = String, format = Date)]
    pub date: Date,
    /// Its runs are still secret.
    pub open: bool,
    pub player_count: u32,
    pub entries: Vec<Ranking>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub program_entries: Vec<Ranking>,
    /// The entry of the `player` that was asked about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub own: Option<Ranking>,
    /// That player's days in a row, up to this one or the one before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub streak: Option<u32>,
}
