//! A connection's own task at its link: waits for messages, notices silence, and says goodbye.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use tiltyard_protocol::server::{Error, ServerMessage};
use tokio::time::{Instant, Sleep, sleep_until, timeout};

use crate::link::inbound::Inbound;
use crate::link::{Closed, Farewell, Heard, Link};
use crate::metronome::in_step;
use crate::server::Services;

const GOODBYE: Duration = Duration::from_secs(1);
/// Silence is measured in this many beats. A ping goes out on the second.
const BEATS: u32 = 5;
/// All connections beat at one of this many moments, rather than each wake the server alone.
const MOMENTS: u32 = 8;

pub(super) struct Wire {
    pub(super) link: Arc<Link>,
    services: Arc<Services>,
    beat: Pin<Box<Sleep>>,
    silent_beats: u32,
    pinged_at_beat: Option<u32>,
}

fn next_beat(services: &Services) -> Instant {
    let beat = services.settings.limits.silence_seconds / BEATS;
    let moment = beat / MOMENTS;
    in_step(services.started, moment, Instant::now() + beat - moment / 2)
}

impl Wire {
    pub(super) fn new(link: Arc<Link>, services: Arc<Services>) -> Self {
        let beat = Box::pin(sleep_until(next_beat(&services)));
        Self { link, services, beat, silent_beats: 0, pinged_at_beat: None }
    }

    pub(super) fn refuse(&self, error: Error) {
        self.services.metrics.refused(error.code);
        self.link.send(&ServerMessage::Error(error));
    }

    /// The next well-formed message. All else that the socket needs is done while waiting for it.
    pub(super) async fn next(&mut self) -> Result<Inbound, Closed> {
        loop {
            match poll_fn(|context| self.poll_message(context)).await? {
                Ok(message) => return Ok(message),
                Err(error) => self.refuse(error),
            }
        }
    }

    fn poll_message(&mut self, context: &mut Context) -> Poll<Heard> {
        while self.beat.as_mut().poll(context).is_ready() {
            self.count_beat()?;
        }
        self.link.poll_message(context)
    }

    /// Only a player's silence holds others up, so everyone else is pinged less often.
    fn count_beat(&mut self) -> Result<(), Closed> {
        self.beat.as_mut().reset(next_beat(&self.services));
        if self.link.take_sign_of_life() {
            (self.silent_beats, self.pinged_at_beat) = (1, None);
            return Ok(());
        }
        self.silent_beats += 1;
        let seated = self.link.attendance().is_some_and(|at| at.seat.is_some());
        let patience = if seated { 1 } else { 4 };
        match self.pinged_at_beat {
            None if self.silent_beats >= 2 * patience => {
                self.link.ping();
                self.pinged_at_beat = Some(self.silent_beats);
            }
            Some(pinged) if self.silent_beats - pinged >= (BEATS - 2) * patience => {
                let message = "Nothing was heard from you, not even a pong.";
                return Err(Closed(Some(Farewell::too_slow(message))));
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) async fn close(&mut self, Closed(farewell): Closed) {
        if let Some(farewell) = &farewell {
            self.services.metrics.refused(farewell.error.code);
        }
        let _ = timeout(GOODBYE, self.link.part(farewell)).await;
    }
}

impl Drop for Wire {
    fn drop(&mut self) {
        self.link.sever();
    }
}
