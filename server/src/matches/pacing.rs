//! Spreads out steps that a line has bunched together, since a game keeps only the newest.

use std::collections::VecDeque;

use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, Tick};

use crate::net::connection::inbound::RawCommand;

const MOST_HELD: usize = 32;

/// The commands that one seat has waiting for their turn.
#[derive(Default)]
pub(super) struct Pacing {
    /// In order, so a command with no pace of its own waits behind one that has.
    held: VecDeque<RawCommand>,
    free_at: Tick,
}

impl Pacing {
    /// Gives the command back if it is for this tick.
    pub(super) fn admit(
        &mut self,
        command: RawCommand,
        now: Tick,
    ) -> Result<Option<RawCommand>, Error> {
        if self.held.is_empty() && (command.pace.is_none() || self.free_at <= now) {
            return Ok(Some(command));
        }
        if self.held.len() == MOST_HELD {
            let message = format!("At most {MOST_HELD} commands may wait for their pace.");
            return Err(command.refused(Error::new(ErrorCode::LimitReached, message)));
        }
        self.held.push_back(command);
        Ok(None)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.held.is_empty()
    }

    pub(super) fn next(&mut self, now: Tick) -> Option<RawCommand> {
        self.held.pop_front_if(|command| command.pace.is_none() || self.free_at <= now)
    }

    pub(super) fn accepted(&mut self, command: &RawCommand, now: Tick) {
        self.free_at = command.pace.map_or(self.free_at, |pace| now + pace.into());
    }
}
