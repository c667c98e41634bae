//! The bodies of the HTTP API.

use std::collections::BTreeMap;
use std::fmt;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::Error;
use crate::tournament::Podium;
use crate::units::fixed_width;
use crate::{MatchId, Object, Outcome, PlayerId, Seat, SeatedPlayer, Tick, TournamentId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ErrorBody {
    pub error: Error,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Health {
    /// `ok`, or `degraded` while the database cannot be written.
    pub status: String,
    pub version: String,
    pub protocol: u32,
    /// Made with the database. Clients keep their tokens under it.
    pub server_id: String,
    /// Every other route needs the entry code or a token.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
    /// Why the server is degraded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ReplaySummary {
    pub id: MatchId,
    pub game: String,
    pub mode: String,
    pub rated: bool,
    #[schema(value_type = String, format = DateTime)]
    #[serde(serialize_with = "fixed_width")]
    pub started_at: Timestamp,
    #[schema(value_type = String, format = DateTime)]
    #[serde(serialize_with = "fixed_width")]
    pub ended_at: Timestamp,
    pub ticks: Tick,
    pub players: Vec<SeatedPlayer>,
    pub outcome: Outcome,
    #[serde(default)]
    pub origin: Origin,
    /// It was given up before any play.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unplayed: bool,
    /// In a duel, by round and then by seat.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub loadouts: Vec<Loadout>,
    /// In a duel, those that were decided.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rounds: Vec<Round>,
    /// The day whose daily game it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = Date)]
    pub day: Option<Date>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tournament: Option<TournamentId>,
    /// The moment of another replay at which its player took over.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<TakeOver>,
}

/// A seat in a replay, at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct TakeOver {
    pub replay: MatchId,
    pub tick: Tick,
    pub seat: Seat,
}

/// Where a match came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// Made by a player, alone, with bots or with friends. A rematch is one too.
    #[default]
    Table,
    Queue,
    /// Its player chose the seed.
    Practice,
    Challenge,
    Daily,
    Tournament,
    Raid,
    /// An origin from a later release.
    #[serde(other)]
    Unknown,
}

impl Origin {
    /// Each, as it is written.
    pub const NAMES: [&str; 7] =
        ["table", "queue", "challenge", "tournament", "daily", "raid", "practice"];
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What a seat wore and wielded. In a duel without rounds, it is what the seat had at the end.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Loadout {
    pub seat: Seat,
    /// From 1.
    pub round: u32,
    pub class: String,
    pub weapon: String,
    pub armor: String,
}

/// A duel that is not played in rounds has one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Round {
    /// From 1.
    pub round: u32,
    /// Null for a draw.
    pub winner: Option<Seat>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub map: Option<String>,
    /// In order of seat.
    pub seats: Vec<RoundSeat>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RoundSeat {
    pub class: String,
    pub weapon: String,
    pub armor: String,
    /// At the round's end, and never under 0.
    pub health: u32,
    /// In a duel whose seats both choose a move at once.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub turns: Vec<Turn>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Turn {
    /// `none` if the clock ran out.
    #[serde(rename = "move")]
    pub chosen: String,
    /// To the opponent.
    pub damage: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ReplayPage {
    pub replays: Vec<ReplaySummary>,
    /// How many replays the whole search finds. The count stops at 1,000.
    #[serde(default)]
    pub total: u32,
    /// There are more than `total`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub total_capped: bool,
    /// Null on the last page.
    pub next_cursor: Option<String>,
    /// Why the list is empty, if the filters can match nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

/// All that is needed to run a match again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ReplayInputs {
    pub id: MatchId,
    pub game: String,
    pub mode: String,
    pub rules_version: u32,
    pub seed: String,
    #[schema(value_type = Object)]
    pub options: Object,
    pub players: Vec<SeatedPlayer>,
    pub ticks: Tick,
    pub inputs: Vec<Input>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Input {
    /// The tick in which it took effect.
    pub tick: Tick,
    pub kind: InputKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seat: Option<Seat>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>)]
    pub command: Option<Object>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum InputKind {
    #[default]
    Command,
    Resign,
    Forfeit,
    Abandon,
    /// A person took the seat over, and its unseen choice or its clock was opened again.
    TakeOver,
    /// A kind from a later release.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Verification {
    pub verified: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Unverified>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Unverified {
    OtherRules,
    Mismatch,
    /// A reason from a later release.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LiveMatches {
    pub matches: Vec<LiveMatch>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LiveMatch {
    pub id: MatchId,
    pub game: String,
    pub mode: String,
    pub rated: bool,
    #[schema(value_type = String, format = DateTime)]
    #[serde(serialize_with = "fixed_width")]
    pub started_at: Timestamp,
    pub players: Vec<SeatedPlayer>,
    /// The day whose daily game it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = Date)]
    pub day: Option<Date>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tournament: Option<TournamentId>,
}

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
}

/// What a player tends to do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Habit {
    pub game: String,
    pub mode: String,
    /// Such as `Opens with strike in 70% of 20 duels`.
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
    /// The opponent is one.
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Stats {
    pub modes: Vec<ModeStats>,
    /// Why the list is empty, if the filters can match nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ModeStats {
    pub game: String,
    pub mode: String,
    pub matches: u64,
    pub characters: Vec<WinRate>,
    pub matchups: Vec<WinRate>,
    /// Only in a duel.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub loadouts: Vec<LoadoutRate>,
}

/// The results of the rounds in which a seat had this loadout.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LoadoutRate {
    pub class: String,
    pub weapon: String,
    pub armor: String,
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    /// Wins as a share of all three, from 0 to 1.
    pub win_rate: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Insights {
    /// In order of their keys.
    pub rows: Vec<Insight>,
    /// What the rows count: `turns`, or `rounds`. Outside a duel, a match is one round.
    pub unit: String,
    /// Why the list is empty, if the filters can match nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Insight {
    /// A value for each dimension that was asked for.
    pub key: BTreeMap<String, String>,
    /// Wins, losses and draws together.
    pub count: u64,
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    /// Wins as a share of the count, from 0 to 1.
    pub win_rate: f64,
    /// The ends of that rate's 95% Wilson interval.
    pub low: f64,
    pub high: f64,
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Games {
    pub games: Vec<GameMode>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct GameMode {
    pub game: String,
    pub mode: String,
    pub title: String,
    pub blurb: String,
    pub seats: Seats,
    /// The seats play against each other, not together.
    pub versus: bool,
    pub real_time: bool,
    pub rated: bool,
    /// Those that a menu offers. `schemas` has them all.
    pub options: Vec<GameOption>,
    /// How to play, a paragraph each.
    pub guide: Vec<String>,
    /// A JSON Schema for each of `options`, `command`, `entity`, `status` and `event`.
    #[schema(value_type = Object)]
    pub schemas: crate::Object,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Seats {
    pub min: u8,
    pub max: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct GameOption {
    pub option: String,
    pub label: String,
    /// The default comes first.
    pub values: Vec<OptionValue>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct OptionValue {
    pub value: String,
    pub meaning: String,
}
