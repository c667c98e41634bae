//! The commands whose outcome is not yet known, and where they would take the player's character.
//!
//! A step counts, on top of wherever the server last put the character, until its `ack` and then its
//! frame have come, or it is plain that no frame will.

use std::time::Duration;

use tiltyard_protocol::server::Ack;
use tiltyard_protocol::{Cell, Direction, Object, Tick};

use crate::games::{Footing, Ground, Stance};

/// Any more are sent, but not followed.
const MOST: usize = 24;
/// A frame that is this many ticks overdue is not coming.
const OVERDUE_TICKS: u32 = 2;
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(super) struct Unsettled(Vec<Sent>);

struct Sent {
    seq: u64,
    what: What,
    at: Duration,
    acked: Option<Tick>,
}

#[derive(PartialEq)]
pub(super) enum What {
    Step(Direction),
    /// A step that is blocked, and so only turns the character.
    Turn(Direction),
    Deed(Object),
    Other,
}

impl What {
    fn way(&self) -> Option<Direction> {
        if let Self::Step(way) | Self::Turn(way) = self { Some(*way) } else { None }
    }
}

impl Unsettled {
    pub(super) fn iter(&self) -> impl Iterator<Item = &What> {
        self.0.iter().map(|sent| &sent.what)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn add(&mut self, seq: u64, what: What, now: Duration) {
        self.0.push(Sent { seq, what, at: now, acked: None });
        self.0.truncate(MOST);
    }

    /// Gives the time at which it was sent.
    pub(super) fn acknowledge(&mut self, ack: Ack) -> Option<Duration> {
        let sent = self.0.iter_mut().find(|sent| sent.seq == ack.seq)?;
        sent.acked = Some(ack.tick);
        let (at, is_step) = (sent.at, sent.what.way().is_some());
        // An earlier step that has not been seen to land by now has given way to this one.
        self.0.retain(|sent| !(is_step && sent.seq < ack.seq && sent.what.way().is_some()));
        Some(at)
    }

    pub(super) fn refuse(&mut self, seq: u64) {
        self.0.retain(|sent| sent.seq != seq);
    }

    /// Takes the character as it was before a frame, and after.
    pub(super) fn see(&mut self, before: Footing, after: Footing) {
        self.0.retain(|sent| match sent.what {
            _ if sent.acked.is_none() => true,
            What::Deed(_) => before.ready_at == after.ready_at,
            _ => before.stance.cell == after.stance.cell,
        });
    }

    pub(super) fn drop_overdue(&mut self, tick: Tick, ready_at: Tick, now: Duration) {
        self.0.retain(|sent| match sent.acked {
            Some(acked) => tick < acked.max(ready_at) + OVERDUE_TICKS,
            None => now < sent.at + PATIENCE,
        });
    }

    /// When the oldest that has had no answer was sent.
    pub(super) fn unanswered_since(&self) -> Option<Duration> {
        self.0.iter().find(|sent| sent.acked.is_none()).map(|sent| sent.at)
    }

    /// Where the steps lead, and the first marked cell that they leave.
    pub(super) fn follow(
        &self,
        mut stance: Stance,
        mut ground: impl FnMut(Cell) -> Ground,
    ) -> (Stance, Option<Stance>) {
        let mut on_mark = None;
        for (what, way) in self.iter().filter_map(|what| Some((what, what.way()?))) {
            stance.facing = stance.facing.and(Some(way));
            if *what == What::Step(way) && ground(stance.cell.step(way)) != Ground::Barred {
                on_mark = on_mark.or((ground(stance.cell) == Ground::Marked).then_some(stance));
                stance.cell = stance.cell.step(way);
            }
        }
        (stance, on_mark)
    }
}
