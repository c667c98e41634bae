//! A player's profile, records and ratings.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::champions::ChampionPage;
use crate::tournament::Podium;
use crate::units::fixed_width;
use crate::{MatchId, PlayerId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct PlayerPage {
    pub id: PlayerId,
    pub name: String,
    #[schema(value_type = String, format = DateTime)]
    #[serde(serialize_with = "fixed_width")]
    pub created_at: Timestamp,
    pub online: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub program: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub moderator: bool,
    pub records: Vec<Record>,
    pub ratings: Vec<Rating>,
    pub best_scores: Vec<BestScore>,
    /// Days in a row with a ranked try at the daily game, up to today or yesterday.
    #[serde(default)]
    pub daily_streak: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conquests: Vec<crate::village::Conquest>,
    /// The latest 20.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub podiums: Vec<Podium>,
    /// From the player's latest duels, in order of mode.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub habits: Vec<Habit>,
    /// Once the player has ended a run of the quest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub champion: Option<ChampionPage>,
}

/// What a player tends to do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Habit {
    pub game: String,
    pub mode: String,
    /// Such as `Opens with strike in 14 of 20 duels`.
    pub text: String,
    /// The query of the insight that shows it.
    pub query: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Record {
    pub game: String,
    pub mode: String,
    pub wins: u32,
    pub losses: u32,
    pub draws: u32,
}

/// One player's results against another.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HeadToHead {
    pub player: String,
    pub opponent: String,
    /// The opponent is a program.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub program: bool,
    pub wins: u32,
    pub losses: u32,
    pub draws: u32,
    pub modes: Vec<Record>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RatingHistory {
    /// Oldest first.
    pub history: Vec<RatingPoint>,
    /// For the points before these. Null if there are none.
    pub next_cursor: Option<String>,
}

/// A rating as one match left it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RatingPoint {
    #[schema(value_type = String, format = DateTime)]
    #[serde(serialize_with = "fixed_width")]
    pub at: Timestamp,
    pub rating: i32,
    pub replay: MatchId,
}

/// A Glicko-2 rating.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Rating {
    pub game: String,
    pub mode: String,
    pub rating: i32,
    /// It grows again without play.
    pub deviation: i32,
    pub games: u32,
    /// Until 10 played matches against 3 opponents.
    #[serde(default)]
    pub provisional: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct BestScore {
    pub game: String,
    pub mode: String,
    pub board: String,
    pub score: i64,
    /// Absent once the replay has been deleted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<MatchId>,
}
