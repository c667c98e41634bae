//! A tournament, as the socket and HTTP both give it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::units::fixed_width;
use crate::{MatchId, TournamentId};

/// The most characters in a tournament's name.
pub const NAME_LENGTH: usize = 40;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CreateTournament {
    pub name: String,
    pub game: String,
    pub mode: String,
    pub minutes: f64,
    #[serde(default)]
    pub starts_in_minutes: f64,
    /// Programs may enter. They always may if a program makes it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub programs: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Tournament {
    pub id: TournamentId,
    pub name: String,
    pub game: String,
    pub mode: String,
    pub state: TournamentState,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cancelled: bool,
    /// Programs may enter.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub programs: bool,
    /// Null once that player has been deleted.
    pub maker: Option<String>,
    #[schema(value_type = String, format = DateTime)]
    #[serde(serialize_with = "fixed_width")]
    pub starts_at: Timestamp,
    #[schema(value_type = String, format = DateTime)]
    #[serde(serialize_with = "fixed_width")]
    pub ends_at: Timestamp,
    /// Until it starts, or until its last pairing.
    pub ms_left: u64,
    pub player_count: u32,
    /// The best first. It may be cut short.
    pub standings: Vec<Standing>,
    /// On the socket: your own, if you have entered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub own: Option<Standing>,
    /// Its page.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum TournamentState {
    #[default]
    Waiting,
    Running,
    Ended,
    /// A state from a later release.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Standing {
    pub rank: u32,
    pub name: String,
    pub points: u32,
    pub played: u32,
    /// The next win or draw counts double.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub streak: bool,
    /// Has stepped out, or was taken out, and is not paired.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub out: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub program: bool,
    /// The match of this tournament that the player is in now.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub playing: Option<MatchId>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Tournaments {
    /// Those that have not ended come first. Each has its best three.
    pub tournaments: Vec<Tournament>,
}

/// One of the first three places in a tournament.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Podium {
    pub tournament: TournamentId,
    pub name: String,
    pub place: u32,
    #[schema(value_type = String, format = DateTime)]
    #[serde(serialize_with = "fixed_width")]
    pub ends_at: Timestamp,
}
