//! The sockets of a lane's players, which it looks at once a tick.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use mio::{Events, Poll, Registry, Token};
use tiltyard_protocol::Seat;

use super::{MatchHandle, Request};
use crate::net::connection::{Registration, Viewer};

const SOCKETS_A_LOOK: usize = 1024;
/// The most that is read from one player in a tick; any more is left to the connection's task.
const BYTES_A_READ: usize = 2048;

pub(super) struct Poller {
    sockets: Poll,
    registry: Arc<Registry>,
    readable: Events,
}

/// Where one match's players are registered.
pub(super) struct PollSlot {
    registry: Arc<Registry>,
    slot: usize,
}

impl PollSlot {
    pub(super) fn registration(&self, seat: Seat) -> Registration {
        let token = Token(self.slot << u8::BITS | seat.index());
        Registration { registry: self.registry.clone(), token }
    }
}

fn slot_and_seat(Token(token): Token) -> (usize, Seat) {
    (token >> u8::BITS, Seat(token as u8))
}

impl Poller {
    pub(super) fn new() -> io::Result<Self> {
        let sockets = Poll::new()?;
        let registry = sockets.registry().try_clone()?.into();
        Ok(Self { sockets, registry, readable: Events::with_capacity(SOCKETS_A_LOOK) })
    }

    pub(super) fn poll_slot(&self, slot: usize) -> PollSlot {
        PollSlot { registry: self.registry.clone(), slot }
    }

    /// Posts the commands that have come to their matches, socket by socket in the order of their first bytes.
    /// True if a connection's task was left a message to deal with.
    pub(super) fn read_commands<'a>(
        &mut self,
        matches: usize,
        player: impl Fn(usize, Seat) -> Option<(&'a MatchHandle, &'a Viewer)>,
    ) -> bool {
        let mut for_tasks = false;
        let mut buffer = [0; BYTES_A_READ];
        // Enough looks for four seats a match. Any socket beyond them is read on the next tick.
        for _ in 0..=4 * matches / SOCKETS_A_LOOK {
            if self.sockets.poll(&mut self.readable, Some(Duration::ZERO)).is_err() {
                break;
            }
            for report in &self.readable {
                let (slot, seat) = slot_and_seat(report.token());
                let Some((handle, player)) = player(slot, seat) else { continue };
                // Only Unix reports a socket again that has not been read until it would block.
                let last = report.is_read_closed() || report.is_error() || !cfg!(unix);
                for_tasks |= player.read_commands(&mut buffer, last, |command| {
                    handle.request(seat, player.clone(), Request::Command(command))
                });
            }
            if self.readable.iter().count() < SOCKETS_A_LOOK {
                break;
            }
        }
        for_tasks
    }
}
