//! The opponent: one of the load's duelists, with no delay. What it hears is the truth.

use std::time::Duration;

use parking_lot::Mutex;
use tiltyard_protocol::{Cell, Frame, Tick};
use tokio::time::Instant;
use tokio_tungstenite::tungstenite::Message;

use crate::load::{Driver, Duelist, Tally};

/// Of the player, who has the second seat.
#[derive(Clone, Default)]
pub(super) struct Truth {
    /// Each cell that it has entered, and when.
    pub(super) path: Vec<(Cell, Instant)>,
    /// When it can next step, while a round is on.
    pub(super) ready_at: Option<Instant>,
    pub(super) round_ends: Vec<Instant>,
}

pub(super) struct Rival<'a> {
    pub(super) duelist: Duelist,
    pub(super) truth: &'a Mutex<Truth>,
}

impl Driver for Rival<'_> {
    fn due(&self) -> Option<Instant> {
        self.duelist.due()
    }

    fn command(&mut self, now: Instant, tally: &mut Tally) -> Option<Message> {
        self.duelist.command(now, tally)
    }

    fn hear(&mut self, message: &[u8], now: Instant, tally: &mut Tally) -> Option<Message> {
        let answer = self.duelist.hear(message, now, tally);
        let (truth, (cell, ready_at)) = (&mut *self.truth.lock(), self.duelist.characters[1]);
        if truth.path.last().is_none_or(|(last, _)| *last != cell) {
            truth.path.push((cell, now));
        }
        if !self.duelist.is_fighting {
            truth.round_ends.extend(truth.ready_at.take().map(|_| now));
        } else if let Ok(Frame { tick, .. }) = serde_json::from_slice(message) {
            let wait: Duration = Tick::LENGTH * ready_at.since(tick);
            truth.ready_at = truth.ready_at.filter(|_| wait.is_zero()).or(Some(now + wait));
        }
        answer
    }
}
