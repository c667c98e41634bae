//! The bodies of the HTTP API.

mod boards;
mod champions;
mod games;
mod players;
mod replays;
mod stats;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::boards::*;
pub use self::champions::*;
pub use self::games::*;
pub use self::players::*;
pub use self::replays::*;
pub use self::stats::*;
use crate::error::Error;
use crate::units::fixed_width;
use crate::{MatchId, SeatedPlayer, TournamentId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ErrorBody {
    pub error: Error,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Health {
    /// `ok`, or `degraded` while there is an `error`.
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
