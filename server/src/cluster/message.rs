//! All that nodes say to each other. They run the same version, so none of it is a lasting format.

use serde::de::{DeserializeOwned, Error as _};
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{MatchId, PlayerId, Seat};

use super::sessions::Returning;
use crate::matches::{End, MatchOrder, MatchSetup, Opening, Request};
use crate::net::caller::Caller;
use crate::net::connection::inbound::RawCommand;
use crate::net::connection::{Attendance, ConnectionId, Encoded, Stamp, Viewer, Wants};
use crate::services::node::Question;

pub(super) type NodeId = u64;

/// A connection, and the generation in which it attends one match.
pub(super) type ViewerId = (ConnectionId, u64);

#[derive(Serialize, Deserialize)]
pub(super) enum Message {
    /// From a runner, for connections of one edge: each a number and a generation.
    Show(SmallVec<[(u64, u64); 1]>, Encoded),
    /// For the connection with that number.
    Edge(u64, ToEdge),
    Answer(u64, String),
    Runner(ToRunner),
    Hall(ToHall),
    /// The sender is stopping, and will have saved its matches.
    Leaving,
    /// The hall has been drained.
    Stop,
}

#[derive(Serialize, Deserialize)]
pub(super) enum ToEdge {
    Send(Encoded),
    Attend(u64, Option<Attendance>),
    /// The request with that number need not be put to the next hall.
    Answered(u64),
    /// That request has been answered, but its table or its place in a queue has yet to be saved.
    Held {
        request: u64,
        replaces_earlier: bool,
    },
    /// The held requests up to that one need not be put to the next hall either.
    Saved(u64),
    /// One message, so that no client has half of it when the hall moves.
    Welcome(Encoded, Json<Box<Returning>>),
    Remember(Json<Box<Returning>>),
    /// With a WebSocket's close code.
    Close(u16, Json<Error>),
}

#[derive(Serialize, Deserialize)]
pub(super) enum ToRunner {
    Launch {
        setup: Json<Box<MatchSetup>>,
        opening: Opening,
        mail: Vec<Post>,
    },
    Mail(MatchId, Post),
    /// From an edge, as the next three.
    Command(u64, u64, Json<RawCommand>),
    Left(u64, u64),
    HungUp(u64, u64),
    /// It may have missed a pause.
    Refresh(u64, u64),
}

/// A match's mail.
#[derive(Serialize, Deserialize)]
pub(super) enum Post {
    Seat(Seat, Option<Attendee>),
    Request(Seat, Attendee, Json<Request>),
    Expel(Seat),
    Watch(Attendee),
    Chat(Encoded, bool),
    Order(MatchOrder),
    Moving,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Attendee {
    pub(super) id: ViewerId,
    pub(super) wants: Wants,
}

impl Attendee {
    pub(super) fn of(viewer: &Viewer) -> Option<Self> {
        Some(Self { id: viewer.id()?, wants: viewer.wants })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) enum ToHall {
    /// From an edge, as the next three.
    Open {
        number: u64,
        generation: u64,
        caller: Caller,
        returning: Json<Option<Box<Returning>>>,
    },
    Request(u64, Asked),
    HungUp(u64),
    Ask(u64, Question),
    /// From a runner, as the rest: its matches, each with the seats that are still held.
    Report(Json<Vec<(MatchSetup, Vec<Seat>)>>),
    Released(MatchId, PlayerId),
    Closed {
        id: MatchId,
        last_message: Encoded,
        end: Json<Option<End>>,
        stored_bytes: usize,
    },
    Retire(Json<Box<MatchSetup>>),
    Dismissed(ViewerId),
    Unseated(ViewerId),
    Charged(ConnectionId, usize),
}

/// A client's request to the hall.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Asked {
    pub(super) number: u64,
    pub(super) json: String,
    pub(super) stamp: Stamp,
    pub(super) was_seated: bool,
}

/// For what was made to be JSON, and does not survive another format.
pub(super) struct Json<T>(pub(super) T);

impl<T: Serialize> Serialize for Json<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&serde_json::to_string(&self.0).map_err(S::Error::custom)?)
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Json<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serde_json::from_str(<&str>::deserialize(deserializer)?).map(Self).map_err(D::Error::custom)
    }
}
