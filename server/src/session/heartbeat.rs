//! Pings a connection that has gone quiet, and gives up on one that stays so.

use std::pin::Pin;
use std::sync::Arc;
use std::task::Context;
use std::time::Duration;

use tokio::time::{Instant, Sleep, sleep_until};

use crate::base::clock::in_step;
use crate::net::connection::{CloseReason, Closed, Connection};

/// Silence is measured in this many beats. A ping goes out on the second.
const BEATS: u32 = 5;
/// What is added for a player who may be thinking: by default the minute of the longest turn.
const BEATS_OF_THOUGHT: u32 = 6 * BEATS;
/// All connections beat at one of this many moments, rather than each wake the server alone.
const MOMENTS: u32 = 8;

pub(super) struct Heartbeat {
    epoch: Instant,
    period: Duration,
    beat: Pin<Box<Sleep>>,
    silent_beats: u32,
    pinged_at_beat: Option<u32>,
}

fn next_beat(epoch: Instant, period: Duration) -> Instant {
    let moment = period / MOMENTS;
    in_step(epoch, moment, Instant::now() + period - moment / 2)
}

impl Heartbeat {
    /// `epoch` is the same for every connection. `silence` is the most that a player is allowed.
    pub(super) fn new(epoch: Instant, silence: Duration) -> Self {
        let period = silence / BEATS;
        let beat = Box::pin(sleep_until(next_beat(epoch, period)));
        Self { epoch, period, beat, silent_beats: 0, pinged_at_beat: None }
    }

    /// Counts the beats that are due, and has the task woken for the next.
    pub(super) fn check(
        &mut self,
        connection: &Arc<Connection>,
        context: &mut Context,
    ) -> Result<(), Closed> {
        while self.beat.as_mut().poll(context).is_ready() {
            self.count_beat(connection)?;
        }
        Ok(())
    }

    /// Only a player's silence holds others up, so everyone else is pinged less often.
    fn count_beat(&mut self, connection: &Arc<Connection>) -> Result<(), Closed> {
        self.beat.as_mut().reset(next_beat(self.epoch, self.period));
        if connection.take_sign_of_life() {
            (self.silent_beats, self.pinged_at_beat) = (1, None);
            return Ok(());
        }
        self.silent_beats += 1;
        let at = connection.attendance().map(|(at, _)| at).filter(|at| at.seat.is_some());
        let stretch = if at.is_some() { 1 } else { 4 };
        let thought = if at.is_some_and(|at| at.may_think) { BEATS_OF_THOUGHT } else { 0 };
        match self.pinged_at_beat {
            None if self.silent_beats >= 2 * stretch => {
                connection.ping();
                self.pinged_at_beat = Some(self.silent_beats);
            }
            Some(pinged) if self.silent_beats - pinged >= (BEATS - 2) * stretch + thought => {
                let message = "Nothing was heard from you, not even a pong.";
                return Err(Closed(Some(CloseReason::too_slow(message))));
            }
            _ => {}
        }
        Ok(())
    }
}
