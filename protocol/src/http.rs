//! The bodies of the HTTP API.

use jiff::Timestamp;
use serde::{Deserialize, Serialize, Serializer};

use crate::error::Error;
use crate::{MatchId, Object, Outcome, PlayerId, Seat, SeatedPlayer, Tick};

/// Always six decimals, so that times sort as text.
fn fixed_width<S: Serializer>(time: &Timestamp, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{time:.6}"))
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ErrorBody {
    pub error: Error,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Health {
    /// `ok`, or `degraded` while the database cannot be written.
    pub status: String,
    pub version: String,
    pub protocol: u32,
    /// Made with the database. Clients keep their tokens under it.
    pub server_id: String,
    /// Why the server is degraded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ReplaySummary {
    pub id: MatchId,
    pub game: String,
    pub mode: String,
    pub rated: bool,
    #[cfg_attr(feature = "openapi", schema(value_type = String, format = DateTime))]
    #[serde(serialize_with = "fixed_width")]
    pub started_at: Timestamp,
    #[cfg_attr(feature = "openapi", schema(value_type = String, format = DateTime))]
    #[serde(serialize_with = "fixed_width")]
    pub ended_at: Timestamp,
    pub ticks: Tick,
    pub players: Vec<SeatedPlayer>,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ReplayPage {
    pub replays: Vec<ReplaySummary>,
    /// Null on the last page.
    pub next_cursor: Option<String>,
    /// Why the list is empty, if the filters can match nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

/// All that is needed to run a match again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ReplayInputs {
    pub id: MatchId,
    pub game: String,
    pub mode: String,
    pub rules_version: u32,
    pub seed: String,
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub options: Object,
    pub players: Vec<SeatedPlayer>,
    pub ticks: Tick,
    pub inputs: Vec<Input>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Input {
    /// The tick in which it took effect.
    pub tick: Tick,
    pub kind: InputKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seat: Option<Seat>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<Object>))]
    pub command: Option<Object>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum InputKind {
    #[default]
    Command,
    Resign,
    Forfeit,
    Abandon,
    /// A kind from a later release.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Verification {
    pub verified: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Unverified>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Unverified {
    OtherRules,
    Mismatch,
    /// A reason from a later release.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct LiveMatches {
    pub matches: Vec<LiveMatch>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct LiveMatch {
    pub id: MatchId,
    pub game: String,
    pub mode: String,
    pub rated: bool,
    #[cfg_attr(feature = "openapi", schema(value_type = String, format = DateTime))]
    #[serde(serialize_with = "fixed_width")]
    pub started_at: Timestamp,
    pub players: Vec<SeatedPlayer>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct PlayerPage {
    pub id: PlayerId,
    pub name: String,
    #[cfg_attr(feature = "openapi", schema(value_type = String, format = DateTime))]
    #[serde(serialize_with = "fixed_width")]
    pub created_at: Timestamp,
    pub online: bool,
    pub records: Vec<Record>,
    pub ratings: Vec<Rating>,
    pub best_scores: Vec<BestScore>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Record {
    pub game: String,
    pub mode: String,
    pub wins: u32,
    pub losses: u32,
    pub draws: u32,
}

/// A Glicko-2 rating.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Rating {
    pub game: String,
    pub mode: String,
    pub rating: i32,
    pub deviation: i32,
    pub games: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct BestScore {
    pub game: String,
    pub mode: String,
    pub board: String,
    pub score: i64,
    /// Absent once the replay has been deleted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<MatchId>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Leaderboard {
    pub game: String,
    pub mode: String,
    pub boards: Vec<Board>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Board {
    /// `rating`, `wins`, or the variant that is ranked apart, such as `hard`.
    pub name: String,
    /// What an entry's `value` is: `rating`, `score` or `wins`.
    pub measure: String,
    pub entries: Vec<Ranking>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Ranking {
    pub rank: u32,
    pub name: String,
    pub value: i64,
    /// The match that made a score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<MatchId>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Stats {
    pub modes: Vec<ModeStats>,
    /// Why the list is empty, if the filters can match nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ModeStats {
    pub game: String,
    pub mode: String,
    pub matches: u64,
    pub characters: Vec<WinRate>,
    pub matchups: Vec<WinRate>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct WinRate {
    pub character: String,
    /// The opposing character, in a match-up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub against: Option<String>,
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    /// Wins as a share of all three, from 0 to 1.
    pub win_rate: f64,
}
