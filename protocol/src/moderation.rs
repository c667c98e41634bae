//! Reports, and what moderators are shown. Nothing here holds an address.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::units::fixed_width;
use crate::{Player, wording};

/// Tells the moderators about a player. The server adds the chat that led to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ReportPlayer {
    /// If it is left out, `reason` begins with it, as it is typed after `/report`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub reason: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct DismissReport {
    /// Its id.
    pub report: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ListFrom {
    /// How many to pass over.
    #[serde(default)]
    pub offset: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SearchPlayers {
    /// A part of a name, or of a former one.
    #[serde(default)]
    pub search: String,
}

/// A ban or a mute that is in force.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Sanction {
    /// Null until it is lifted.
    #[schema(value_type = Option<String>, format = DateTime)]
    pub until: Option<Timestamp>,
    pub reason: Option<String>,
}

impl Sanction {
    /// For the player, who is `banned` or `muted`.
    pub fn explain(&self, state: &str) -> String {
        let until = self.until.map(|until| format!(" until {}", wording::minute(until)));
        let reason = self.reason.as_ref().map_or(".".into(), |reason| format!(": {reason}"));
        format!("You are {state} here{}{reason}", until.unwrap_or_default())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ListedPlayer {
    #[serde(flatten)]
    pub player: Player,
    #[schema(value_type = String, format = DateTime)]
    #[serde(serialize_with = "fixed_width")]
    pub created_at: Timestamp,
    pub online: bool,
    pub ban: Option<Sanction>,
    pub mute: Option<Sanction>,
}

/// Its players have the names that they have now.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Report {
    pub id: i64,
    #[schema(value_type = String, format = DateTime)]
    #[serde(serialize_with = "fixed_width")]
    pub at: Timestamp,
    pub player: ListedPlayer,
    /// Null once the reporter has been deleted, as `reason` is.
    pub reporter: Option<String>,
    pub reason: Option<String>,
    /// The oldest comes first.
    pub lines: Vec<ReportLine>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ReportLine {
    #[schema(value_type = String, format = DateTime)]
    #[serde(serialize_with = "fixed_width")]
    pub at: Timestamp,
    pub from: String,
    /// `hall`, `match` or `spectators`.
    pub place: String,
    pub text: String,
}

/// Some of the open reports.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ReportList {
    pub reports: Vec<Report>,
    pub offset: u32,
    pub total: u32,
}

/// The first few who fit a search: those online, and then the last seen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct PlayerList {
    pub players: Vec<ListedPlayer>,
    pub more: bool,
}

/// Some of the record, the newest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ActionList {
    pub actions: Vec<ListedAction>,
    pub offset: u32,
    pub more: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ListedAction {
    pub id: i64,
    #[schema(value_type = String, format = DateTime)]
    #[serde(serialize_with = "fixed_width")]
    pub at: Timestamp,
    /// Such as `host` or `moderator Ada`.
    pub actor: String,
    /// Such as `ban`.
    pub action: String,
    /// A name as it was then, an id, or an announcement.
    pub subject: String,
    pub detail: Option<String>,
    pub reason: Option<String>,
}
