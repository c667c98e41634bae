//! All that nodes say to each other. They run the same version, so none of it is a lasting format.

use serde::de::{DeserializeOwned, Error as _};
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;
use tiltyard_protocol::client::Hello;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{MatchId, PlayerId, Seat, TournamentId};

use crate::matches::{End, MatchOrder, MatchSetup, Opening, Request};
use crate::net::caller::Caller;
use crate::net::connection::inbound::RawCommand;
use crate::net::connection::{Attendance, ConnectionId, Encoded, Stamp, Viewer, Wants};
use crate::services::node::Question;

pub(super) type NodeId = u64;

/// A connection, and its generation, which the hall raises each time that it comes to a match.
pub(super) type ViewerId = (ConnectionId, u64);

/// A [`ViewerId`] without its node, for messages to and from that node.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct EdgeViewer {
    pub(super) client: u64,
    pub(super) generation: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Message {
    /// From a runner to an edge.
    Show(SmallVec<[EdgeViewer; 1]>, Encoded),
    Edge {
        client: u64,
        order: ToEdge,
    },
    Answer {
        question: u64,
        json: String,
    },
    Runner(ToRunner),
    Hall(ToHall),
    /// The sender is stopping, and will have saved its matches.
    Leaving,
    /// The hall has been drained.
    Stop,
}

/// From the hall, about one client.
#[derive(Serialize, Deserialize)]
pub(super) enum ToEdge {
    Send(Encoded),
    Attend {
        generation: u64,
        attendance: Option<Attendance>,
    },
    /// The request need not be put to the next hall.
    Answered {
        request: u64,
    },
    /// The request has been answered, but its table or its place in a queue has yet to be saved.
    Held {
        request: u64,
        replaces_earlier: bool,
    },
    /// The held requests up to this one need not be put to the next hall either.
    Saved {
        request: u64,
    },
    /// One message, so that no client has half of it when the hall moves.
    Welcome(Encoded, Json<Box<SavedSession>>),
    Remember(Json<Box<SavedSession>>),
    Close {
        close_code: u16,
        error: Json<Error>,
    },
}

#[derive(Serialize, Deserialize)]
pub(super) enum ToRunner {
    Launch { setup: Json<Box<MatchSetup>>, opening: Opening, mail: Vec<Post> },
    Mail(MatchId, Post),
    Viewer(EdgeViewer, FromViewer),
}

/// What an edge tells a runner straight, without the hall.
#[derive(Serialize, Deserialize)]
pub(super) enum FromViewer {
    Command(Json<RawCommand>),
    Left,
    HungUp,
    /// Its edge was cut off, so it needs a snapshot.
    Refresh,
}

/// A match's [`Mail`](crate::matches::Mail), with ids in place of viewers.
#[derive(Serialize, Deserialize)]
pub(super) enum Post {
    Seat(Seat, Option<Attendee>),
    Request(Seat, Attendee, Json<Request>),
    Expel(Seat),
    Watch(Attendee),
    Chat { message: Encoded, from_player: bool },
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

/// An edge sends `Open`, `Request`, `HungUp` and `Ask`. A runner sends the others.
#[derive(Serialize, Deserialize)]
pub(super) enum ToHall {
    Open {
        client: u64,
        generation: u64,
        caller: Caller,
        session: Json<Option<Box<SavedSession>>>,
    },
    Request {
        client: u64,
        request: ClientRequest,
    },
    HungUp {
        client: u64,
    },
    Ask {
        number: u64,
        question: Question,
    },
    /// The runner's matches, each with the seats that are still held.
    Report(Json<Vec<(MatchSetup, Vec<Seat>)>>),
    Released(MatchId, PlayerId),
    Closed {
        id: MatchId,
        last_message: Encoded,
        end: Json<Option<End>>,
        stored_bytes: usize,
        /// It was parked for want of its player, who may have reached the hall since.
        was_deserted: bool,
    },
    Retire(Json<Box<MatchSetup>>),
    Dismissed(ViewerId),
    Unseated(ViewerId),
    Charged {
        client: ConnectionId,
        bytes: usize,
    },
}

/// A client's request to the hall.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct ClientRequest {
    pub(super) number: u64,
    pub(super) json: String,
    pub(super) stamp: Stamp,
    pub(super) was_seated: bool,
    /// The match that the client was at, unless an earlier request may have changed that.
    pub(super) was_at: Option<MatchId>,
}

/// What the next hall needs in order to take a client in without its noticing.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct SavedSession {
    pub(super) hello: Hello,
    pub(super) player: Option<PlayerId>,
    pub(super) follows_hall: bool,
    pub(super) tournament: Option<TournamentId>,
    /// The match that it is being shown.
    pub(super) shown: Option<MatchId>,
}

/// Sends as JSON a type whose serde attributes do not work in MessagePack.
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
