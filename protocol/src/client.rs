//! What a client sends on the socket.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::http::TakeOver;
use crate::moderation::{DismissReport, ListFrom, ReportPlayer, SearchPlayers};
use crate::tournament::CreateTournament;
use crate::{Alerts, BotLevel, Listing, MatchId, Object, TournamentId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ClientMessage {
    Hello(Hello),
    Create(Create),
    Join(Join),
    Fill(Fill),
    Queue(Queue),
    Watch(AboutMatch),
    Command(Command),
    Resign(Resign),
    Leave(Leave),
    Resume(AboutMatch),
    Rematch(AboutMatch),
    Chat(Say),
    /// Asks for `hall` now, and again whenever it changes.
    FollowHall,
    SetPassword(SetPassword),
    /// Asks for `sign_ins`.
    ListSignIns,
    EndSignIns(EndSignIns),
    DeleteAccount(DeleteAccount),
    SetAlerts(Alerts),
    Challenge(Challenge),
    Decline(Decline),
    Daily(Daily),
    CreateTournament(CreateTournament),
    /// Asks for `tournament` now, and again whenever it changes.
    FollowTournament(AboutTournament),
    Enter(AboutTournament),
    /// Stops being paired, also in the middle of a match.
    StepOut,
    CancelTournament(AboutTournament),
    /// In a match with one person in it.
    Pause,
    Unpause,
    /// Asks for `draft`.
    OpenDraft,
    SaveDraft(VillageText),
    PublishVillage(VillageText),
    /// The raids on the sender's village are no longer news.
    SeeRaids,
    /// The fights of the sender's ghost are no longer news.
    SeeGhostFights,
    /// It is answered with `ghost_set`.
    SetGhost(SetGhost),
    /// Asks for `pong`. It is for a browser, which cannot send the WebSocket's own ping.
    Ping,
    /// Asks for `mutes`.
    ListMutes,
    Mute(Mute),
    Report(ReportPlayer),
    /// A moderator asks for `reports`.
    ListReports(ListFrom),
    /// A moderator asks for `players`.
    ListPlayers(SearchPlayers),
    /// A moderator asks for `actions`.
    ListActions(ListFrom),
    DismissReport(DismissReport),
}

impl ClientMessage {
    /// Leaves whatever the sender is at.
    pub const LEAVE: Self = Self::Leave(Leave { match_id: None });
}

/// Ends one thing: a match that can be saved, a table, watching, a result, a queue or a tournament.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Leave {
    /// Leaves only this match or its result, and never another table, a queue or a tournament.
    #[serde(rename = "match", default, skip_serializing_if = "Option::is_none")]
    pub match_id: Option<MatchId>,
}

/// The first message: a new `name`, a `token`, a `name` with its `password`, or none to watch.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Hello {
    pub protocol: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub password: Option<String>,
    /// For a private hall: its entry code, a player's token, or an invitation with its pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// Marks the account as a program. Only the host can take the mark off.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub program: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub encoding: Option<Encoding>,
    /// With the compact encoding: acks, snapshots and some other messages are binary too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub all_compact: bool,
    /// Asks for an `ack` of each accepted command that has a `seq`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub acks: bool,
}

/// How frames are sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Encoding {
    /// As binary messages, which a [`Decoder`](crate::compact::Decoder) reads.
    Compact,
    /// It is also what a client gets that asks for an encoding of a later release.
    #[serde(other)]
    Json,
}

/// Opens a table, with the sender in seat 0, or takes over a seat of a replay.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Create {
    /// With `from`, it may be left out.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub game: String,
    /// With `from`, it may be left out.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub mode: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>)]
    pub options: Option<Object>,
    /// The mode's fewest if left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seats: Option<u8>,
    /// Fills the other seats with house bots.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bot: Option<BotLevel>,
    /// Fixes the dice, for practice alone or against house bots. The match is not ranked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<String>,
    /// Begins at this moment of a replay, as practice. House bots have the other seats.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<TakeOver>,
}

impl Create {
    /// A table of this mode, with nothing else said.
    pub fn of(listing: &Listing) -> Self {
        Self { game: listing.game.into(), mode: listing.mode.into(), ..Self::default() }
    }

    /// With no `bot`, a house bot keeps its level, and a person's seat gets the normal one.
    pub fn take_over(from: TakeOver, bot: Option<BotLevel>) -> Self {
        Self { from: Some(from), bot, ..Self::default() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Join {
    pub code: String,
    /// Accepts a rated challenge, but not its rating.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unrated: bool,
}

/// Gives the free seats of the sender's own table to house bots.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Fill {
    pub bot: BotLevel,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Queue {
    pub game: String,
    pub mode: String,
    /// A person is willing to meet a program, unrated.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub programs: bool,
    /// The place is kept while playing alone or watching.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keep: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct AboutMatch {
    #[serde(rename = "match")]
    pub match_id: MatchId,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Command {
    /// `do`, and that command's own fields.
    #[schema(value_type = Object)]
    pub command: Object,
    /// Rises with each command. One at or below the last accepted is dropped silently.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seq: Option<u64>,
    #[serde(rename = "match", default, skip_serializing_if = "Option::is_none")]
    pub match_id: Option<MatchId>,
    /// The seat's next command that has a `pace` is held until this many ticks after this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pace: Option<u8>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Resign {
    #[serde(rename = "match", default, skip_serializing_if = "Option::is_none")]
    pub match_id: Option<MatchId>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Say {
    pub text: String,
}

/// Puts a player on the sender's list of mutes, or takes them off it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Mute {
    pub name: String,
    pub muted: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SetPassword {
    pub password: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct EndSignIns {
    /// If left out: all but the one in use.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
}

/// Deletes the sender and the sender's replays.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct DeleteAccount {
    /// The sender's own, to confirm.
    pub name: String,
}

/// Opens a table for two, whose other seat is for one player.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Challenge {
    /// A name.
    pub to: String,
    pub game: String,
    pub mode: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>)]
    pub options: Option<Object>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rated: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Decline {
    pub code: String,
}

/// Begins today's one try.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Daily {
    pub game: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct AboutTournament {
    pub tournament: TournamentId,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SetGhost {
    /// Nobody meets or fights the sender's ghost.
    pub withheld: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct VillageText {
    /// A village file's text.
    pub village: String,
}
