//! Sends a player's commands when they can take effect, and shows each step before the server has.
//!
//! The server keeps one step waiting, and a newer one takes its place. So steps go out at the
//! character's own pace, which the server restores if the line bunches them.

use tiltyard_protocol::client::Command;
use tiltyard_protocol::server::Ack;
use tiltyard_protocol::{Direction, Frame, Object, Tick};

use super::pending::{CommandKind, PendingCommands};
use super::walker::Walker;
use crate::games::{Control, GameBoard, Ground, MoveState, Position, Prediction, step_command};
use crate::ui::prelude::*;

/// With an answer this overdue the line has stalled, and the character waits for it. Walking on would
/// keep the server that far behind for good.
const STALL: Duration = Duration::from_millis(200);
/// As long as the server would keep an ability waiting.
const ABILITY_TIMEOUT: Duration = Duration::from_millis(400);

/// A tick, and when it was heard of.
#[derive(Clone, Copy, Default)]
pub(super) struct Heard {
    pub(super) tick: Tick,
    pub(super) at: Duration,
}

impl Heard {
    pub(super) fn tick_after(self, passed: Duration) -> Tick {
        self.tick + (passed.as_millis() / Tick::LENGTH.as_millis()) as u32
    }

    /// When a later tick will be heard of.
    pub(super) fn time_of(self, tick: Tick) -> Duration {
        self.at + Tick::LENGTH * tick.since(self.tick)
    }
}

#[derive(Default)]
pub(super) struct Steering {
    pub(super) heard: Heard,
    pub(super) seq: u64,
    pending: PendingCommands,
    walker: Walker,
    /// An ability that is not yet sent, and when it lapses.
    ability: Option<(Object, Duration)>,
    /// When the character's pace allows the next step.
    free_at: Duration,
    /// When the character was last seen to move.
    moved_at: Option<Tick>,
    /// When there may next be something to send or to settle.
    pub(super) wake: Option<Duration>,
}

impl Steering {
    /// Goes on from a snapshot. A key that is held stays held.
    pub(super) fn restart(&mut self, tick: Tick, seq: u64, now: Duration) {
        let (seq, walker) = (self.seq.max(seq), std::mem::take(&mut self.walker));
        *self =
            Self { heard: Heard { tick, at: now }, seq, walker, free_at: now, ..Self::default() };
    }

    pub(super) fn press(
        &mut self,
        key: Key,
        at: Tick,
        board: &mut GameBoard,
        context: &mut Context,
    ) {
        match board.press(key, at, &context.look) {
            Some(Control::Do(order)) => self.send(order, CommandKind::Other, None, board, context),
            Some(Control::Ability(ability)) => self.order_ability(ability, at, board, context),
            Some(Control::Walk(way)) => {
                self.walker.press(key, way, context.now, context.device.reports_releases())
            }
            None => {}
        }
    }

    /// With no key, all are let go.
    pub(super) fn release(&mut self, key: Option<Key>) {
        match key {
            Some(key) => self.walker.release(key),
            None => self.walker.stop(),
        }
    }

    pub(super) fn refused(&mut self, seq: u64) {
        self.pending.refuse(seq);
    }

    fn order_ability(
        &mut self,
        ability: Object,
        at: Tick,
        board: &mut GameBoard,
        context: &mut Context,
    ) {
        let state = board.move_state(at, &context.look);
        if state.is_some_and(|state| state.abilities_block) {
            self.ability = Some((ability, context.now + ABILITY_TIMEOUT));
            return;
        }
        // The ability goes the way that the character is shown to face.
        if let Some((state, &way)) = state.zip(self.walker.taps.front())
            && self.position(state, at, board, &context.look).0.facing.is_some_and(|old| old != way)
        {
            self.step(way, state, false, at, board, context);
        }
        let kind = CommandKind::Ability(ability.clone());
        if self.pending.iter().all(|sent| *sent != kind) {
            self.send(ability, kind, None, board, context);
        }
    }

    fn send(
        &mut self,
        command: Object,
        kind: CommandKind,
        pace: Option<u32>,
        board: &GameBoard,
        context: &mut Context,
    ) {
        self.seq = self.seq.saturating_add(1);
        let (seq, match_id) = (self.seq, Some(board.state().match_id));
        let pace = pace.map(|ticks| ticks as u8);
        context.send(ClientMessage::Command(Command { command, seq: Some(seq), match_id, pace }));
        self.pending.add(seq, kind, context.now);
    }

    pub(super) fn acknowledged(&mut self, ack: Ack, context: &mut Context) {
        self.heard = Heard { tick: ack.tick, at: context.now };
        if let Some(sent_at) = self.pending.acknowledge(ack) {
            context.latency.note_answer(context.now - sent_at, context.now);
        }
    }

    pub(super) fn fold(&mut self, frame: &Frame, board: &mut GameBoard, context: &Context) {
        self.heard = Heard { tick: frame.tick, at: context.now };
        let before = board.move_state(frame.tick, &context.look);
        board.fold(frame);
        if let Some((before, after)) = before.zip(board.move_state(frame.tick, &context.look)) {
            self.pending.see(before, after);
            if before.position.cell != after.position.cell {
                self.moved_at = Some(frame.tick);
            }
        }
    }

    /// Sends what is due, and settles what is overdue. `is_stopped` is for a pause.
    pub(super) fn pass_time(
        &mut self,
        at: Tick,
        is_stopped: bool,
        board: &mut GameBoard,
        context: &mut Context,
    ) {
        let (now, wish) = (context.now, self.walker.wish(context.now));
        self.ability.take_if(|(_, lapses)| *lapses < now);
        let is_busy = wish.is_some() || self.ability.is_some() || !self.pending.is_empty();
        self.wake = (is_busy && !is_stopped).then_some(now + Tick::LENGTH);
        if !is_busy {
            return;
        }
        let state = board.move_state(at, &context.look).filter(|_| !is_stopped);
        let ready_at = state.map_or(Tick(0), |it| it.ready_at.unwrap_or(self.rested_at(it)));
        self.pending.drop_overdue(at, ready_at, now);
        let Some(state) = state else {
            self.ability = None;
            return self.walker.taps.clear();
        };
        let taps = &mut self.walker.taps;
        if !state.keeps_taps {
            taps.drain(..taps.len().saturating_sub(1));
        }
        while let Some(due) = self.due(state, at, board, context) {
            let wish = self.walker.wish(now);
            let Some(wanted) = self.ability.as_ref().map(|_| now).or(wish.map(|(_, from)| from))
            else {
                return;
            };
            if now < due.max(wanted) {
                self.wake = self.wake.min(Some(due.max(wanted)));
                return;
            }
            if let Some((ability, _)) = self.ability.take() {
                // A step that was meant for before the ability would come as a surprise after it.
                self.walker.taps.clear();
                self.free_at = now + Tick::LENGTH * state.step_ticks;
                let kind = CommandKind::Ability(ability.clone());
                return self.send(ability, kind, Some(0), board, context);
            }
            let was_tap = !self.walker.taps.is_empty();
            if wish
                .is_none_or(|(way, _)| !self.step(way, state, true, at, board, context) && !was_tap)
            {
                return;
            }
        }
    }

    fn rested_at(&self, state: MoveState) -> Tick {
        self.moved_at.map_or(Tick(0), |tick| tick + state.step_ticks)
    }

    /// When a command must leave, to come in the middle of the first tick that can carry it out.
    /// `None` if that cannot be told until the server has answered.
    fn due(
        &self,
        state: MoveState,
        at: Tick,
        board: &mut GameBoard,
        context: &Context,
    ) -> Option<Duration> {
        let steps = self.pending.iter().filter(|kind| matches!(kind, CommandKind::Step(_))).count();
        let is_rooted = state.abilities_block
            && self.pending.iter().any(|kind| matches!(kind, CommandKind::Ability(_)));
        let is_halted = steps > 0 && {
            let cell = self.position(state, at, board, &context.look).0.cell;
            board.ground(cell, at, &context.look) == Ground::Uncertain
        };
        let line = context.latency.to_hall().unwrap_or_default();
        let is_stalled =
            self.pending.unanswered_since().is_some_and(|at| at + line + STALL < context.now);
        if is_rooted || is_halted || is_stalled {
            return None;
        }
        // The server's view of a walk is late by however long the line held it up.
        let Some(ready_at) = state.ready_at.filter(|at| *at != self.rested_at(state)) else {
            return Some(self.free_at);
        };
        let ready_at = ready_at + steps as u32 * state.step_ticks;
        // A key that has just been pressed need not wait for the middle.
        let margin = Tick::LENGTH / if self.walker.tapped_at == context.now { 1 } else { 2 };
        let lead = line + margin;
        Some(self.heard.time_of(ready_at).saturating_sub(lead).max(self.free_at))
    }

    /// Sends the step that the keys ask for, and says whether it could do anything.
    fn step(
        &mut self,
        way: Direction,
        state: MoveState,
        is_paced: bool,
        at: Tick,
        board: &mut GameBoard,
        context: &mut Context,
    ) -> bool {
        self.walker.taps.pop_front();
        let (position, _) = self.position(state, at, board, &context.look);
        let is_open = board.ground(position.cell.step(way), at, &context.look) != Ground::Barred;
        let (kind, ticks) = match position.facing {
            _ if is_open => (CommandKind::Step(way), state.step_ticks),
            Some(old) if old != way => (CommandKind::Turn(way), 0),
            _ => return false,
        };
        // A timer that is a little late must not slow a walk.
        let is_walking_on = context.now.abs_diff(self.free_at) < Tick::LENGTH / 5;
        let start = if is_walking_on { self.free_at } else { context.now };
        self.free_at = start + Tick::LENGTH * ticks;
        self.send(step_command(way), kind, is_paced.then_some(ticks), board, context);
        true
    }

    fn position(
        &self,
        from: MoveState,
        at: Tick,
        board: &mut GameBoard,
        look: &Look,
    ) -> (Position, Option<Position>) {
        self.pending.follow(from.position, |cell| board.ground(cell, at, look))
    }

    /// Tells the board where to draw the character. Only the server can say that a dodge was in time.
    pub(super) fn show(&self, at: Tick, board: &mut GameBoard, context: &Context) {
        let tap = self.walker.taps.front().copied();
        let is_ahead = tap.is_some() || !self.pending.is_empty();
        let state = is_ahead.then(|| board.move_state(at, &context.look)).flatten();
        let prediction = state.and_then(|state| {
            let (mut position, on_mark) = self.position(state, at, board, &context.look);
            position.facing = position.facing.map(|facing| tap.unwrap_or(facing));
            let (shown, bound_for) = (on_mark.unwrap_or(position), on_mark.map(|_| position.cell));
            (position != state.position).then_some(Prediction {
                real: state.position,
                shown,
                bound_for,
            })
        });
        board.set_prediction(prediction);
    }
}
