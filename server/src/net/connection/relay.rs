//! A connection whose socket is on another node. The hall and the matches use it as any other.

use std::task::{Context, Poll};

use serde::{Deserialize, Serialize};
use tiltyard_protocol::server::ServerMessage;

use super::{Attendance, CloseReason, Encoded, Received, Stamp};

/// The node that has the socket, and its number there.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct ConnectionId {
    pub(crate) node: u64,
    pub(crate) number: u64,
}

pub(crate) enum Change<'a> {
    Told(&'a ServerMessage),
    Sent(Encoded),
    /// For a snapshot of so many bytes.
    Charged(usize),
    /// The connection's new generation, and the match that it now attends.
    Attends(u64, Option<Attendance>),
    Closed(Option<CloseReason>),
}

pub(crate) trait Relay: Send {
    fn id(&self) -> ConnectionId;

    fn report(&mut self, change: Change);

    fn poll_message(&mut self, _: &mut Context) -> Poll<Received> {
        Poll::Pending
    }

    /// The stamp of the message that it gave last, until that has been answered.
    fn stamp(&self) -> Option<Stamp> {
        None
    }
}
