//! The commands whose outcome is not yet known, and where they would take the player's character.
//!
//! A step counts, on top of wherever the server last put the character, until its `ack` and then its
//! frame have come, or it is plain that no frame will.

use std::time::Duration;

use tiltyard_protocol::server::Ack;
use tiltyard_protocol::{Cell, Direction, Object, Tick};

use crate::games::{Ground, MoveState, Position};

/// Commands beyond this many are sent, but not predicted.
const MOST: usize = 24;
/// A frame that is this many ticks overdue is not coming.
const OVERDUE_TICKS: u32 = 2;
const ANSWER_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(super) struct PendingCommands(Vec<Sent>);

struct Sent {
    seq: u64,
    kind: CommandKind,
    at: Duration,
    acked: Option<Tick>,
}

#[derive(PartialEq)]
pub(super) enum CommandKind {
    Step(Direction),
    /// A step that is blocked, and so only turns the character.
    Turn(Direction),
    Ability(Object),
    Other,
}

impl CommandKind {
    fn way(&self) -> Option<Direction> {
        if let Self::Step(way) | Self::Turn(way) = self { Some(*way) } else { None }
    }
}

impl PendingCommands {
    pub(super) fn iter(&self) -> impl Iterator<Item = &CommandKind> {
        self.0.iter().map(|sent| &sent.kind)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn add(&mut self, seq: u64, kind: CommandKind, now: Duration) {
        self.0.push(Sent { seq, kind, at: now, acked: None });
        self.0.truncate(MOST);
    }

    /// Gives the time at which it was sent.
    pub(super) fn acknowledge(&mut self, ack: Ack) -> Option<Duration> {
        let sent = self.0.iter_mut().find(|sent| sent.seq == ack.seq)?;
        sent.acked = Some(ack.tick);
        let (at, is_step) = (sent.at, sent.kind.way().is_some());
        // An earlier step that has not been seen to land by now has given way to this one.
        self.0.retain(|sent| !(is_step && sent.seq < ack.seq && sent.kind.way().is_some()));
        Some(at)
    }

    pub(super) fn refuse(&mut self, seq: u64) {
        self.0.retain(|sent| sent.seq != seq);
    }

    /// Takes the character as it was before a frame, and after.
    pub(super) fn see(&mut self, before: MoveState, after: MoveState) {
        self.0.retain(|sent| match sent.kind {
            _ if sent.acked.is_none() => true,
            CommandKind::Ability(_) => before.ready_at == after.ready_at,
            _ => before.position.cell == after.position.cell,
        });
    }

    pub(super) fn drop_overdue(&mut self, tick: Tick, ready_at: Tick, now: Duration) {
        self.0.retain(|sent| match sent.acked {
            Some(acked) => tick < acked.max(ready_at) + OVERDUE_TICKS,
            None => now < sent.at + ANSWER_TIMEOUT,
        });
    }

    /// When the oldest that has had no answer was sent.
    pub(super) fn unanswered_since(&self) -> Option<Duration> {
        self.0.iter().find(|sent| sent.acked.is_none()).map(|sent| sent.at)
    }

    /// Where the steps lead, and the first marked cell that they leave.
    pub(super) fn follow(
        &self,
        mut position: Position,
        mut ground: impl FnMut(Cell) -> Ground,
    ) -> (Position, Option<Position>) {
        let mut on_mark = None;
        for (kind, way) in self.iter().filter_map(|kind| Some((kind, kind.way()?))) {
            position.facing = position.facing.and(Some(way));
            if *kind == CommandKind::Step(way) && ground(position.cell.step(way)) != Ground::Barred
            {
                on_mark = on_mark.or((ground(position.cell) == Ground::Marked).then_some(position));
                position.cell = position.cell.step(way);
            }
        }
        (position, on_mark)
    }
}
