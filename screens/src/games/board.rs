//! A match on screen: its state, joined to the screen of whichever game it is.

use serde::de::IgnoredAny;
use tiltyard_protocol::server::Snapshot;
use tiltyard_protocol::{Cell, Direction, Frame, Listing, Object, SeatOutcome, Tick};

use super::any_screen::{self, AnyScreen, Viewing};
use super::match_state::MatchState;
use super::{Clock, Control, Ground, Hooks, Mode, MoveState, Position, Scene, Screen, find};
use crate::ui::keys::{Binding, Key};
use crate::ui::look::prelude::*;

pub(crate) struct GameBoard {
    known: MatchState,
    /// `None` for a game from a later release.
    mode: Option<&'static Mode>,
    screen: Box<dyn AnyScreen>,
    /// The screen has not yet decoded the state as it now is.
    stale: bool,
    /// What the last drawing asked of the time, unless something else has changed since.
    drawn: Option<Clock>,
    prediction: Option<Prediction>,
}

/// How far the player's character is drawn ahead of the server's word.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Prediction {
    pub(crate) real: Position,
    pub(crate) shown: Position,
    pub(crate) bound_for: Option<Cell>,
}

impl GameBoard {
    pub(crate) fn new(known: MatchState) -> Self {
        let mode = find(&known.state.game, &known.state.mode);
        let screen = mode.map_or_else(any_screen::open::<Transcript>, |mode| (mode.screen)());
        Self { known, mode, screen, stale: true, drawn: None, prediction: None }
    }

    pub(crate) fn state(&self) -> &Snapshot {
        &self.known.state
    }

    pub(crate) fn known(&self) -> &MatchState {
        &self.known
    }

    pub(crate) fn listing(&self) -> Option<&'static Listing> {
        self.mode.map(|mode| mode.listing)
    }

    pub(crate) fn guide(&self) -> &'static [&'static str] {
        self.listing().map_or(&[], |listing| listing.guide)
    }

    pub(crate) fn hooks(&self) -> &'static dyn Hooks {
        self.mode.map_or(&(), |mode| mode.hooks)
    }

    /// Takes another snapshot of the same match.
    pub(crate) fn replace(&mut self, snapshot: Snapshot) {
        self.set_known(MatchState::new(snapshot));
    }

    pub(crate) fn set_known(&mut self, known: MatchState) {
        self.known = known;
        (self.stale, self.drawn) = (true, None);
    }

    pub(crate) fn fold(&mut self, frame: &Frame) {
        self.known.fold(frame);
        self.drawn = None;
        if !self.stale && self.known.excess.is_none() {
            self.screen.fold(&self.known.state.view, frame);
        }
    }

    pub(crate) fn keys(&mut self, now: Tick, look: &Look) -> Vec<Binding<Key>> {
        self.ask(now, look, |screen, viewing| screen.keys(viewing))
    }

    pub(crate) fn press(&mut self, key: Key, now: Tick, look: &Look) -> Option<Control<Object>> {
        let (control, changed) =
            self.ask(now, look, |screen, viewing| screen.press(key, viewing))?;
        self.drawn.take_if(|_| changed);
        control
    }

    pub(crate) fn move_state(&mut self, now: Tick, look: &Look) -> Option<MoveState> {
        self.ask(now, look, |screen, viewing| screen.move_state(viewing))
    }

    pub(crate) fn ground(&mut self, cell: Cell, now: Tick, look: &Look) -> Ground {
        self.ask(now, look, |screen, viewing| screen.ground(cell, viewing))
    }

    /// It changes the drawing, and no other answer.
    pub(crate) fn set_prediction(&mut self, prediction: Option<Prediction>) {
        self.drawn.take_if(|_| self.prediction != prediction);
        self.prediction = prediction;
    }

    pub(crate) fn result_stands(&mut self, now: Tick, look: &Look) -> bool {
        self.ask(now, look, |screen, viewing| screen.result_stands(viewing))
    }

    /// Whether the match is waiting for this viewer to act. A view may not show a resignation.
    pub(crate) fn awaits_viewer(&mut self, now: Tick, look: &Look) -> bool {
        self.ask(now, look, |screen, viewing| screen.awaits_viewer(viewing))
    }

    /// The first tick from `now` on at which the drawing shows what the latest event did.
    pub(crate) fn past_suspense(&self, now: Tick) -> Tick {
        self.known.recent.last().map_or(now, |(at, _)| now.max(*at + self.screen.suspense()))
    }

    /// Whether drawing it now, in the same area and look, and asking for its keys, would give what
    /// the last drawing did.
    pub(crate) fn is_as_drawn(&self, now: Tick) -> bool {
        self.drawn.as_ref().is_some_and(|clock| clock.holds_at(now))
    }

    /// The first tick at which time alone changes what was last drawn. `None` if it never does, or
    /// if a drawing is due already for another reason.
    pub(crate) fn next_change(&self) -> Option<Tick> {
        self.drawn.as_ref()?.next_change()
    }

    pub(crate) fn draw(&mut self, now: Tick, look: &Look, area: Rect, buffer: &mut Buffer) {
        self.decode();
        let clock = &*self.drawn.insert(Clock::at(now));
        if let Some(excess) = self.known.excess {
            let inside = paint::panel(buffer, area, "This match is too large to show");
            let text =
                format!("It has {excess}, which no Tiltyard game has. Its source is at fault.");
            return paint::prose(buffer, inside, [Line::raw(text)]);
        }
        let bound_for = self.prediction.and_then(|prediction| prediction.bound_for);
        let viewing = Viewing { known: &self.known, clock, look, bound_for };
        let prediction = self.known.state.seat.zip(self.prediction);
        prediction
            .into_iter()
            .for_each(|(seat, prediction)| self.screen.place(seat, prediction.shown));
        self.screen.draw(viewing, area, buffer);
        prediction
            .into_iter()
            .for_each(|(seat, prediction)| self.screen.place(seat, prediction.real));
        // The clock must also hear whatever the keys depend on.
        self.screen.keys(viewing);
    }

    pub(crate) fn sum_up(&self, seat: &SeatOutcome) -> String {
        self.screen.sum_up(seat)
    }

    fn ask<T>(
        &mut self,
        now: Tick,
        look: &Look,
        question: impl FnOnce(&mut dyn AnyScreen, Viewing) -> T,
    ) -> T {
        self.decode();
        let clock = &Clock::at(now);
        question(&mut *self.screen, Viewing { known: &self.known, clock, look, bound_for: None })
    }

    fn decode(&mut self) {
        if std::mem::take(&mut self.stale) && self.known.excess.is_none() {
            self.screen.decode(&self.known);
        }
    }
}

/// Stands in for a game from a later release, of which only the transcript can be shown.
#[derive(Clone, Default, PartialEq)]
struct Transcript;

impl Screen for Transcript {
    type Entity = IgnoredAny;
    type Status = IgnoredAny;
    type Event = IgnoredAny;
    type Command = ();
    type Action = ();

    fn keys(&self, _: &Scene<Self>) -> Vec<Binding<Control<()>>> {
        Vec::new()
    }

    fn act(&mut self, (): (), _: &Scene<Self>) -> Option<()> {
        None
    }

    fn awaits_viewer(_: &Scene<Self>) -> bool {
        false
    }

    fn draw(&self, scene: &Scene<Self>, area: Rect, buffer: &mut Buffer) {
        let inside = paint::panel(buffer, area, "A newer client can draw this game");
        let shown = scene.log.iter().rev().take(inside.height.into()).rev();
        paint::prose(buffer, inside, shown.map(Line::raw));
    }

    fn sum_up(seat: &SeatOutcome) -> String {
        format!("score {}", seat.score)
    }
}

/// The command `move`, which every game that walks understands.
pub(crate) fn step_command(direction: Direction) -> Object {
    let direction = serde_json::json!(direction);
    Object::from_iter([("do".to_owned(), "move".into()), ("direction".to_owned(), direction)])
}
