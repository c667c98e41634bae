//! Who plays: people and house bots.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{PlayerId, Seat};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Player {
    pub id: PlayerId,
    pub name: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct SeatedPlayer {
    pub seat: Seat,
    pub id: PlayerId,
    pub name: String,
    /// The house bot's level, or null for anyone else.
    pub bot: Option<BotLevel>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BotLevel {
    Easy,
    #[default]
    Normal,
    Hard,
    /// A level from a later release.
    #[serde(other)]
    Unknown,
}

impl fmt::Display for BotLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
