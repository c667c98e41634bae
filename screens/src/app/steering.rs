//! Sends a player's commands when they can take effect, and shows each step before the server has.
//!
//! The server keeps one step waiting, and a newer one takes its place. So steps go out at the
//! character's own pace, which the server restores if the line bunches them.

use std::time::Duration;

use tiltyard_protocol::client::{ClientMessage, Command};
use tiltyard_protocol::server::Ack;
use tiltyard_protocol::{Direction, Frame, Object, Tick};

use super::context::Context;
use super::unsettled::{Unsettled, What};
use crate::games::{Board, Footing, Ground, Lead, Stance, step_command};
use crate::look::Look;

/// With an answer this overdue the line has stalled, and the character waits for it. Walking on would
/// keep the server that far behind for good.
const STALL: Duration = Duration::from_millis(200);
/// As long as the server would keep a deed waiting.
const DEED_PATIENCE: Duration = Duration::from_millis(400);

pub(super) struct Steering {
    /// A tick, and when it was heard of.
    pub(super) heard: (Tick, Duration),
    pub(super) seq: u64,
    pub(super) unsettled: Unsettled,
    /// One that is not yet sent, and when it lapses.
    deed: Option<(Object, Duration)>,
    /// The pace allows the next step then.
    free_at: Duration,
    /// When the character was last seen to move.
    moved_at: Option<Tick>,
    /// When there may next be something to send or to settle.
    pub(super) wake: Option<Duration>,
}

impl Steering {
    pub(super) fn new(tick: Tick, seq: u64, now: Duration) -> Self {
        Self {
            heard: (tick, now),
            seq,
            unsettled: Unsettled::default(),
            deed: None,
            free_at: now,
            moved_at: None,
            wake: None,
        }
    }

    /// For a command that nothing holds back.
    pub(super) fn order(&mut self, command: Object, board: &Board, context: &mut Context) {
        self.send(command, What::Other, None, board, context);
    }

    pub(super) fn order_deed(
        &mut self,
        deed: Object,
        at: Tick,
        board: &mut Board,
        context: &mut Context,
    ) {
        let footing = board.footing(at, &context.look);
        if footing.is_some_and(|footing| footing.deeds_root) {
            self.deed = Some((deed, context.now + DEED_PATIENCE));
            return;
        }
        // The deed goes the way that the character is shown to face.
        if let Some((footing, &way)) = footing.zip(context.walker.taps.front())
            && self.stance(footing, at, board, &context.look).0.facing.is_some_and(|old| old != way)
        {
            self.step(way, footing, false, at, board, context);
        }
        let what = What::Deed(deed.clone());
        if self.unsettled.iter().all(|sent| *sent != what) {
            self.send(deed, what, None, board, context);
        }
    }

    fn send(
        &mut self,
        command: Object,
        what: What,
        pace: Option<u32>,
        board: &Board,
        context: &mut Context,
    ) {
        self.seq = self.seq.saturating_add(1);
        let (seq, match_id) = (self.seq, Some(board.state().match_id));
        let pace = pace.map(|ticks| ticks as u8);
        context.send(ClientMessage::Command(Command { command, seq: Some(seq), match_id, pace }));
        // A server of release 0.1.0 could not settle it.
        if context.session.has_acks {
            self.unsettled.add(seq, what, context.now);
        }
    }

    pub(super) fn acknowledged(&mut self, ack: Ack, context: &mut Context) {
        self.heard = (ack.tick, context.now);
        if let Some(sent_at) = self.unsettled.acknowledge(ack) {
            context.note_answer(context.now - sent_at);
        }
    }

    pub(super) fn fold(&mut self, frame: &Frame, board: &mut Board, context: &Context) {
        self.heard = (frame.tick, context.now);
        let before = board.footing(frame.tick, &context.look);
        board.fold(frame);
        if let Some((before, after)) = before.zip(board.footing(frame.tick, &context.look)) {
            self.unsettled.see(before, after);
            if before.stance.cell != after.stance.cell {
                self.moved_at = Some(frame.tick);
            }
        }
    }

    /// Sends what is due, and settles what is overdue. `is_stopped` is for a pause.
    pub(super) fn pass_time(
        &mut self,
        at: Tick,
        is_stopped: bool,
        board: &mut Board,
        context: &mut Context,
    ) {
        let (now, wish) = (context.now, context.walker.wish(context.now));
        self.deed.take_if(|(_, lapses)| *lapses < now);
        let is_busy = wish.is_some() || self.deed.is_some() || !self.unsettled.is_empty();
        self.wake = (is_busy && !is_stopped).then_some(now + Tick::LENGTH);
        if !is_busy {
            return;
        }
        let footing = board.footing(at, &context.look).filter(|_| !is_stopped);
        let ready_at = footing.map_or(Tick(0), |it| it.ready_at.unwrap_or(self.rested_at(it)));
        self.unsettled.drop_overdue(at, ready_at, now);
        let Some(footing) = footing else {
            self.deed = None;
            return context.walker.taps.clear();
        };
        let taps = &mut context.walker.taps;
        if !footing.keeps_taps {
            taps.drain(..taps.len().saturating_sub(1));
        }
        while let Some(due) = self.due(footing, at, board, context) {
            let wish = context.walker.wish(now);
            let Some(wanted) = self.deed.as_ref().map(|_| now).or(wish.map(|(_, from)| from))
            else {
                return;
            };
            if now < due.max(wanted) {
                self.wake = self.wake.min(Some(due.max(wanted)));
                return;
            }
            if let Some((deed, _)) = self.deed.take() {
                // A step that was meant for before the deed would come as a surprise after it.
                context.walker.taps.clear();
                self.free_at = now + Tick::LENGTH * footing.step_ticks;
                return self.send(deed.clone(), What::Deed(deed), Some(0), board, context);
            }
            let was_tap = !context.walker.taps.is_empty();
            if wish.is_none_or(|(way, _)| {
                !self.step(way, footing, true, at, board, context) && !was_tap
            }) {
                return;
            }
        }
    }

    fn rested_at(&self, footing: Footing) -> Tick {
        self.moved_at.map_or(Tick(0), |tick| tick + footing.step_ticks)
    }

    /// When a command must leave, to come in the middle of the first tick that can carry it out.
    /// `None` if that cannot be told until the server has answered.
    fn due(
        &self,
        footing: Footing,
        at: Tick,
        board: &mut Board,
        context: &Context,
    ) -> Option<Duration> {
        let steps = self.unsettled.iter().filter(|what| matches!(what, What::Step(_))).count();
        let is_rooted =
            footing.deeds_root && self.unsettled.iter().any(|what| matches!(what, What::Deed(_)));
        let is_halted = steps > 0 && {
            let cell = self.stance(footing, at, board, &context.look).0.cell;
            board.ground(cell, at, &context.look) == Ground::Halting
        };
        let line = context.line.get().unwrap_or_default();
        let is_stalled =
            self.unsettled.unanswered_since().is_some_and(|at| at + line + STALL < context.now);
        if is_rooted || is_halted || is_stalled {
            return None;
        }
        // The server's view of a walk is late by however long the line held it up.
        let Some(ready_at) = footing.ready_at.filter(|at| *at != self.rested_at(footing)) else {
            return Some(self.free_at);
        };
        let ((tick, heard_at), ready_at) =
            (self.heard, ready_at + steps as u32 * footing.step_ticks);
        // A key that has just been pressed need not wait for the middle.
        let margin = Tick::LENGTH / if context.walker.tapped_at == context.now { 1 } else { 2 };
        let lead = line + margin;
        Some(
            (heard_at + Tick::LENGTH * ready_at.since(tick)).saturating_sub(lead).max(self.free_at),
        )
    }

    /// Takes the walker's wish, and says whether it could do anything.
    fn step(
        &mut self,
        way: Direction,
        footing: Footing,
        is_paced: bool,
        at: Tick,
        board: &mut Board,
        context: &mut Context,
    ) -> bool {
        context.walker.taps.pop_front();
        let (stance, _) = self.stance(footing, at, board, &context.look);
        let is_open = board.ground(stance.cell.step(way), at, &context.look) != Ground::Barred;
        // With no acks, the character may be further on than is known.
        let (what, ticks) = match stance.facing {
            _ if is_open || !context.session.has_acks => (What::Step(way), footing.step_ticks),
            Some(old) if old != way => (What::Turn(way), 0),
            _ => return false,
        };
        // A timer that is a little late must not slow a walk.
        let is_walking_on = context.now.abs_diff(self.free_at) < Tick::LENGTH / 5;
        let start = if is_walking_on { self.free_at } else { context.now };
        self.free_at = start + Tick::LENGTH * ticks;
        self.send(step_command(way), what, is_paced.then_some(ticks), board, context);
        true
    }

    fn stance(
        &self,
        from: Footing,
        at: Tick,
        board: &mut Board,
        look: &Look,
    ) -> (Stance, Option<Stance>) {
        self.unsettled.follow(from.stance, |cell| board.ground(cell, at, look))
    }

    /// Tells the board where to draw the character. Only the server can say that a dodge was in time.
    pub(super) fn show(&self, at: Tick, board: &mut Board, context: &Context) {
        let tap = context.walker.taps.front().copied().filter(|_| context.session.has_acks);
        let is_ahead = tap.is_some() || !self.unsettled.is_empty();
        let footing = is_ahead.then(|| board.footing(at, &context.look)).flatten();
        let lead = footing.and_then(|footing| {
            let (mut stance, on_mark) = self.stance(footing, at, board, &context.look);
            stance.facing = stance.facing.map(|facing| tap.unwrap_or(facing));
            let (shown, bound_for) = (on_mark.unwrap_or(stance), on_mark.map(|_| stance.cell));
            (stance != footing.stance).then_some(Lead { real: footing.stance, shown, bound_for })
        });
        board.set_lead(lead);
    }
}
