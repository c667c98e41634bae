//! Who plays: people and house bots.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::units::display_as_serialized;
use crate::{PlayerId, Seat};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Player {
    pub id: PlayerId,
    pub name: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub program: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub moderator: bool,
    /// Those that the host has renamed the player from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub former_names: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct SeatedPlayer {
    pub seat: Seat,
    pub id: PlayerId,
    pub name: String,
    /// The house bot's level, or null for anyone else.
    pub bot: Option<BotLevel>,
    /// A player that has declared itself a program.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub program: bool,
    /// In a replay: the player has been deleted, and the seat has neither their name nor their id.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub deleted: bool,
}

pub(crate) fn name_at(players: &[SeatedPlayer], seat: Seat) -> &str {
    players.iter().find(|player| player.seat == seat).map_or("Someone", |player| &player.name)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum BotLevel {
    Easy,
    #[default]
    Normal,
    Hard,
    /// A level from a later release.
    #[serde(other)]
    Unknown,
}

display_as_serialized!(BotLevel);

/// How a player's screens may call for attention. Both are on at first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Alerts {
    pub bell: bool,
    /// Show it in the window's title.
    pub title: bool,
}

impl Default for Alerts {
    fn default() -> Self {
        Self { bell: true, title: true }
    }
}
