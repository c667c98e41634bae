//! What the server sends on the socket. A replay file is a run of these, one a line.

use serde::{Deserialize, Serialize};

pub use crate::error::Error;
use crate::http::LiveMatch;
use crate::{Frame, MatchId, Outcome, Player, Seat, SeatedPlayer, Tick, View};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ServerMessage {
    Welcome(Welcome),
    Table(Table),
    Queued(Queued),
    Snapshot(Snapshot),
    Frame(Frame),
    Presence(Presence),
    Ended(Ended),
    Left(Left),
    RematchOffered(RematchOffered),
    Chat(Chat),
    Hall(Hall),
    PasswordSet,
    Error(Error),
    RematchWithdrawn(RematchWithdrawn),
    /// A message from a later release.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Welcome {
    /// Null for someone who only watches.
    pub player: Option<Player>,
    pub token: Option<String>,
    pub parked: Vec<Parked>,
    /// The match whose snapshot follows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub playing: Option<MatchId>,
    #[serde(default)]
    pub server_id: String,
}

/// A saved match, which `resume` carries on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Parked {
    #[serde(rename = "match")]
    pub match_id: MatchId,
    pub game: String,
    pub mode: String,
    pub tick: Tick,
}

/// A table with a seat still free.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Table {
    pub code: String,
    pub game: String,
    pub mode: String,
    pub seats: u8,
    pub players: Vec<SeatedPlayer>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Queued {
    pub game: String,
    pub mode: String,
    pub rated: bool,
}

/// The whole state of a match. It replaces whatever the client had.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Snapshot {
    pub protocol: u32,
    #[serde(rename = "match")]
    pub match_id: MatchId,
    pub game: String,
    pub mode: String,
    /// Null for a spectator.
    pub seat: Option<Seat>,
    pub players: Vec<SeatedPlayer>,
    pub tick: Tick,
    pub tick_rate: u32,
    /// The highest `seq` accepted from this seat, or 0.
    pub last_seq: u64,
    /// The transcript's latest lines.
    pub log: Vec<String>,
    pub view: View,
}

impl Snapshot {
    /// How many lines `log` holds at most.
    pub const LOG_LINES: usize = 50;

    /// Turns this into the snapshot of the frame's tick.
    pub fn fold(&mut self, frame: &Frame) {
        self.tick = frame.tick;
        self.view.fold(frame);
        self.log.extend(frame.events.iter().filter_map(|event| event.text.clone()));
        self.log.drain(..self.log.len().saturating_sub(Self::LOG_LINES));
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Presence {
    pub paused: bool,
    pub absent: Vec<Absent>,
    /// Everyone is back, and play goes on after this long.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resumes_in_ms: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Absent {
    pub seat: Seat,
    /// Until the seat forfeits.
    pub ms_left: u64,
}

/// The match is over, and its replay is stored under the same id.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Ended {
    #[serde(rename = "match")]
    pub match_id: MatchId,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Left {
    /// The match that leaving parked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parked: Option<Parked>,
}

/// Someone from the last match wants another. `rematch` accepts, and `leave` declines.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct RematchOffered {
    #[serde(rename = "match")]
    pub match_id: MatchId,
    pub from: String,
}

/// The rematch that was offered cannot be had any more, since `from` has left.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct RematchWithdrawn {
    #[serde(rename = "match")]
    pub match_id: MatchId,
    pub from: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Chat {
    pub from: String,
    pub text: String,
}

/// Who is here. The lists are cut short on a busy server; the counts are whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Hall {
    pub online_count: u32,
    pub online: Vec<String>,
    pub match_count: u32,
    pub matches: Vec<LiveMatch>,
    /// The modes in which someone waits for a quick match.
    pub waiting: Vec<Queued>,
}
