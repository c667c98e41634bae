//! What the server sends on the socket. A replay file is a run of these, one a line.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::client::{Encoding, SetGhost};
pub use crate::error::Error;
use crate::http::LiveMatch;
use crate::moderation::{ActionList, PlayerList, ReportList};
use crate::tournament::Tournament;
use crate::units::fixed_width;
use crate::village::{Draft, Published};
use crate::{
    Alerts, BotLevel, Frame, MatchId, Outcome, Player, Policy, Seat, SeatedPlayer, Tick,
    TournamentId, View,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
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
    Hall(Overview),
    PasswordSet,
    Error(Error),
    RematchWithdrawn(RematchWithdrawn),
    Notice(Notice),
    SignIns(SignIns),
    /// The host has changed your name or your role.
    Account(Player),
    Challenged(Challenged),
    ChallengeWithdrawn(ChallengeWithdrawn),
    /// A place in the queue that was being kept has been given up.
    Unqueued,
    MatchInfo(MatchInfo),
    Tournament(Box<Tournament>),
    Draft(Box<Draft>),
    VillagePublished(Published),
    /// A raid on your village has ended.
    Raided,
    /// A match has ended in which your ghost was fought.
    GhostFought,
    GhostSet(SetGhost),
    Ack(Ack),
    Pong,
    Mutes(Mutes),
    Reports(ReportList),
    Players(PlayerList),
    Actions(ActionList),
    /// A message from a later release.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Welcome {
    /// Null for someone who only watches.
    pub player: Option<Player>,
    pub token: Option<String>,
    pub parked: Vec<Parked>,
    /// The match whose snapshot follows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub playing: Option<MatchId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_result: Option<Box<LastResult>>,
    #[serde(default)]
    pub server_id: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_password: bool,
    /// The other ways into this hall.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doors: Option<Doors>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hall_name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub greeting: Option<String>,
    /// Left out while both are on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub alerts: Option<Alerts>,
    /// For each mode that the player has played. Left out for someone who only watches.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub progress: Option<Vec<Progress>>,
    /// The raids on the player's village since `see_raids`, if there are any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub new_raids: Option<u32>,
    /// The fights of the player's ghost since `see_ghost_fights`, if there are any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub new_ghost_fights: Option<u32>,
    /// If the hello asked for one: the encoding that frames will have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub encoding: Option<Encoding>,
    /// The JSON texts that compact messages name by their place in this list.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub words: Vec<String>,
    /// Commands will be acknowledged.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub acks: bool,
}

/// A command was accepted. It comes before the frame of its tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Ack {
    pub seq: u64,
    /// The tick to which it applied.
    pub tick: Tick,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Progress {
    pub game: String,
    pub mode: String,
    /// The house bots that the player has beaten, other than in practice.
    pub beaten: Vec<BotLevel>,
}

/// How someone who has installed nothing gets in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Doors {
    /// What the hall's links begin with, if its host has said.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ssh_port: Option<u16>,
}

/// A saved match, which `resume` carries on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Parked {
    #[serde(rename = "match")]
    pub match_id: MatchId,
    pub game: String,
    pub mode: String,
    pub tick: Tick,
    /// The day whose daily game it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = Date)]
    pub day: Option<Date>,
    /// Its place among the game's saves, if that is not the usual one: `level`, `village`, `lesson`
    /// or `take_over`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slot: Option<String>,
}

impl Parked {
    /// The slot of a match that began at a moment of a replay.
    pub const TAKE_OVER: &str = "take_over";

    pub fn is_take_over(&self) -> bool {
        self.slot.as_deref() == Some(Self::TAKE_OVER)
    }
}

/// A table with a seat still free.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Table {
    pub code: String,
    pub game: String,
    pub mode: String,
    pub seats: u8,
    pub players: Vec<SeatedPlayer>,
    /// The invitation's link.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub challenge: Option<Terms>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Queued {
    pub game: String,
    pub mode: String,
    pub rated: bool,
    /// A program may be the opponent.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub programs: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keep: bool,
}

/// The whole state of a match. It replaces whatever the client had.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Presence {
    pub paused: bool,
    pub absent: Vec<Absent>,
    /// Everyone is back, and play goes on after this long.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resumes_in_ms: Option<u64>,
    /// The seat that asked for the pause.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub paused_by: Option<Seat>,
    /// The match waits for a database that cannot be written.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub waits_for_storage: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Absent {
    pub seat: Seat,
    /// Until the seat forfeits.
    pub ms_left: u64,
}

/// The match is over, and its replay is stored under the same id.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Ended {
    #[serde(rename = "match")]
    pub match_id: MatchId,
    pub outcome: Outcome,
    /// Why it ended so, in sentences for people to read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub why: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Left {
    /// The match that leaving parked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parked: Option<Parked>,
}

/// Someone from the last match wants another. `rematch` accepts, and `leave` declines.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RematchOffered {
    #[serde(rename = "match")]
    pub match_id: MatchId,
    pub from: String,
}

/// The rematch that was offered cannot be had any more, since `from` has left.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RematchWithdrawn {
    #[serde(rename = "match")]
    pub match_id: MatchId,
    pub from: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Chat {
    pub from: String,
    /// The speaker's, by which someone may have muted them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub former_names: Vec<String>,
    pub text: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub moderator: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub program: bool,
}

/// Whom the player has muted. It is for the client to hide what they send.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Mutes {
    /// The names that they have now.
    pub names: Vec<String>,
}

/// From the hall itself. No player can send one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Notice {
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SignIns {
    /// The last used comes first.
    pub sign_ins: Vec<SignIn>,
}

/// A token or an SSH key that opens an account.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SignIn {
    pub id: String,
    /// `client`, `browser`, `ssh` or `ssh_key`.
    pub way: String,
    #[schema(value_type = String, format = DateTime)]
    #[serde(serialize_with = "fixed_width")]
    pub used_at: Timestamp,
    /// Where it was last used from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub address: Option<String>,
    /// It opened this connection.
    pub current: bool,
}

/// Who is here. The lists are cut short on a busy server; the counts are whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = Hall)]
pub struct Overview {
    pub online_count: u32,
    pub online: Vec<String>,
    pub match_count: u32,
    pub matches: Vec<LiveMatch>,
    /// The modes in which someone waits for a quick match.
    pub waiting: Vec<Queued>,
    /// Those of `online` that are programs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub programs: Vec<String>,
    /// As `waiting`, which is for people alone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub programs_waiting: Vec<Queued>,
    /// Only in the answer to `follow_hall`. The oldest comes first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recent_chat: Option<Vec<Chat>>,
    /// The one most worth entering, without its standings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tournament: Option<Box<Tournament>>,
}

/// A challenge, as one of its two sides sees it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Terms {
    pub opponent: String,
    pub rated: bool,
    /// Yours against that opponent, in the mode of the challenge.
    pub wins: u32,
    pub losses: u32,
    pub draws: u32,
}

/// It is accepted with `join`, and refused with `decline`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Challenged {
    pub from: String,
    /// As in a line of chat.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub former_names: Vec<String>,
    pub code: String,
    pub game: String,
    pub mode: String,
    #[schema(value_type = Object)]
    #[serde(default)]
    pub options: crate::Object,
    #[serde(default)]
    pub challenge: Terms,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ChallengeWithdrawn {
    pub code: String,
}

/// A match that has ended, and that the player has yet to leave.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LastResult {
    #[serde(flatten)]
    pub info: MatchInfo,
    pub game: String,
    pub mode: String,
    pub players: Vec<SeatedPlayer>,
    pub outcome: Outcome,
    /// As in `ended`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub why: Vec<String>,
}

/// What a snapshot does not say. It follows a viewer's first snapshot, and comes at each change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct MatchInfo {
    #[serde(rename = "match")]
    pub match_id: MatchId,
    pub watchers: u32,
    #[serde(default)]
    pub policy: Policy,
    /// Each seat's wins in the rematches that led to this match.
    #[serde(default)]
    pub series: Vec<u32>,
    /// The day whose daily game it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = Date)]
    pub day: Option<Date>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tournament: Option<TournamentId>,
    /// In a tournament, a seat that has had no command accepted by this tick forfeits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub act_by: Option<Tick>,
    /// As in a parked match.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slot: Option<String>,
}

impl MatchInfo {
    pub fn is_take_over(&self) -> bool {
        self.slot.as_deref() == Some(Parked::TAKE_OVER)
    }
}
