//! The sockets of a lane's players, which it looks at once a tick.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use mio::{Events, Poll, Registry, Token};
use tiltyard_protocol::Seat;

use super::MatchHandle;
use crate::link::inbound::RawCommand;
use crate::link::{Berth, Viewer};

const SOCKETS_A_LOOK: usize = 1024;
/// The most that is read from one player in a tick; any more is left to the connection's task.
const BYTES_A_READ: usize = 2048;

pub(super) struct Harbour {
    sockets: Poll,
    registry: Arc<Registry>,
    readable: Events,
    commands: Vec<(usize, Seat, RawCommand)>,
}

/// Where one match's players have their berths.
pub(super) struct Mooring {
    registry: Arc<Registry>,
    slot: usize,
}

impl Mooring {
    pub(super) fn berth(&self, seat: Seat) -> Berth {
        let token = Token(self.slot << u8::BITS | seat.index());
        Berth { registry: self.registry.clone(), token }
    }
}

fn slot_and_seat(Token(token): Token) -> (usize, Seat) {
    (token >> u8::BITS, Seat(token as u8))
}

impl Harbour {
    pub(super) fn new() -> io::Result<Self> {
        let sockets = Poll::new()?;
        let registry = sockets.registry().try_clone()?.into();
        Ok(Self {
            sockets,
            registry,
            readable: Events::with_capacity(SOCKETS_A_LOOK),
            commands: Vec::new(),
        })
    }

    pub(super) fn mooring(&self, slot: usize) -> Mooring {
        Mooring { registry: self.registry.clone(), slot }
    }

    /// Reads the commands that have come, socket by socket in the order of their first bytes.
    /// True if a connection's task was left a message to deal with.
    pub(super) fn hear<'a>(
        &mut self,
        matches: usize,
        player: impl Fn(usize, Seat) -> Option<(&'a MatchHandle, &'a Viewer)>,
    ) -> bool {
        let mut recalled = false;
        let (commands, mut room) = (&mut self.commands, [0; BYTES_A_READ]);
        // Enough looks for four seats a match. Any socket beyond them is heard on the next tick.
        for _ in 0..=4 * matches / SOCKETS_A_LOOK {
            if self.sockets.poll(&mut self.readable, Some(Duration::ZERO)).is_err() {
                break;
            }
            let reports = self.readable.iter().filter_map(|report| {
                let (slot, seat) = slot_and_seat(report.token());
                Some((report, slot, seat, player(slot, seat)?))
            });
            for (.., (handle, player)) in reports.clone() {
                handle.prefetch();
                player.prefetch();
            }
            for (report, slot, seat, (handle, player)) in reports {
                // Only Unix reports a socket again that has not been read until it would block.
                let last = report.is_read_closed() || report.is_error() || !cfg!(unix);
                recalled |= player.hear(&mut room, last, |command| {
                    // These are applied before the mail, so one that comes after some mail joins it.
                    if handle.has_mail() {
                        handle.forward(seat, player.clone(), command);
                    } else {
                        commands.push((slot, seat, command));
                    }
                });
            }
            if self.readable.iter().count() < SOCKETS_A_LOOK {
                break;
            }
        }
        recalled
    }

    /// Each with its match's slot and its seat.
    pub(super) fn take_commands(&mut self) -> impl Iterator<Item = (usize, Seat, RawCommand)> {
        self.commands.drain(..)
    }
}
