//! A finished match: its summary, its inputs, and a page of a search.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::units::{display_as_serialized, fixed_width};
use crate::{MatchId, Object, Outcome, Seat, SeatedPlayer, Tick, TournamentId};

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

display_as_serialized!(Origin);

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
