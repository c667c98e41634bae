//! A match on screen: its state, joined to the screen of whichever game it is.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Line;
use tiltyard_protocol::server::Snapshot;
use tiltyard_protocol::{Cell, Frame, Object, Seat, SeatOutcome, Tick, View};

use super::decoded::Decoded;
use super::{Clock, Control, Footing, Ground, Listing, Scene, Screen, Stance, find};
use crate::keys::{Binding, Key, lookup};
use crate::look::{Look, paint};
use crate::match_state::MatchState;

pub(crate) struct Board {
    known: MatchState,
    screen: Box<dyn AnyScreen>,
    /// The screen has not yet decoded the state as it now is.
    stale: bool,
    /// What the last drawing asked of the time, unless something else has changed since.
    drawn: Option<Clock>,
    lead: Option<Lead>,
}

/// How far the player's character is drawn ahead of the server's word.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Lead {
    pub(crate) real: Stance,
    pub(crate) shown: Stance,
    pub(crate) bound_for: Option<Cell>,
}

impl Board {
    pub(crate) fn new(known: MatchState) -> Self {
        let entry = find(&known.state.game, &known.state.mode);
        let screen = entry.map_or_else(|| Box::new(Transcript) as _, |entry| (entry.open)());
        Self { known, screen, stale: true, drawn: None, lead: None }
    }

    pub(crate) fn state(&self) -> &Snapshot {
        &self.known.state
    }

    pub(crate) fn known(&self) -> &MatchState {
        &self.known
    }

    pub(crate) fn listing(&self) -> Option<&'static Listing> {
        find(&self.state().game, &self.state().mode).map(|entry| entry.listing)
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

    pub(crate) fn keys(&mut self, now: Tick, look: &Look) -> Vec<Binding<()>> {
        self.ask(now, look, |screen, viewing| screen.keys(viewing))
    }

    pub(crate) fn press(&mut self, key: Key, now: Tick, look: &Look) -> Option<Control<Object>> {
        let (control, changed) =
            self.ask(now, look, |screen, viewing| screen.press(key, viewing))?;
        self.drawn.take_if(|_| changed);
        control
    }

    /// A click on something that the game drew as a `Target::Item`.
    pub(crate) fn click(&mut self, item: u16, now: Tick, look: &Look) {
        self.ask(now, look, |screen, viewing| screen.click(item, viewing));
        self.drawn = None;
    }

    pub(crate) fn footing(&mut self, now: Tick, look: &Look) -> Option<Footing> {
        self.ask(now, look, |screen, viewing| screen.footing(viewing))
    }

    pub(crate) fn ground(&mut self, cell: Cell, now: Tick, look: &Look) -> Ground {
        self.ask(now, look, |screen, viewing| screen.ground(cell, viewing))
    }

    /// It changes the drawing, and no other answer.
    pub(crate) fn set_lead(&mut self, lead: Option<Lead>) {
        self.drawn.take_if(|_| self.lead != lead);
        self.lead = lead;
    }

    pub(crate) fn result_stands(&mut self, now: Tick, look: &Look) -> bool {
        self.ask(now, look, |screen, viewing| screen.result_stands(viewing))
    }

    /// Whether the match is waiting for this viewer to act. A view may not show a resignation.
    pub(crate) fn awaits_viewer(&mut self, now: Tick, look: &Look) -> bool {
        self.ask(now, look, |screen, viewing| screen.awaits_viewer(viewing))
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
        let bound_for = self.lead.and_then(|lead| lead.bound_for);
        let viewing = Viewing { known: &self.known, clock, look, bound_for };
        let lead = self.known.state.seat.zip(self.lead);
        lead.into_iter().for_each(|(seat, lead)| self.screen.place(seat, lead.shown));
        self.screen.draw(viewing, area, buffer);
        lead.into_iter().for_each(|(seat, lead)| self.screen.place(seat, lead.real));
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

#[derive(Clone, Copy)]
pub(super) struct Viewing<'a> {
    known: &'a MatchState,
    clock: &'a Clock,
    look: &'a Look,
    bound_for: Option<Cell>,
}

impl<'a> Viewing<'a> {
    fn of<S: Screen>(self, decoded: &'a Decoded<S>) -> Scene<'a, S> {
        let Self { known: MatchState { state, players, .. }, clock, look, bound_for } = self;
        Scene {
            clock,
            seat: state.seat,
            players,
            terrain: &state.view.terrain,
            entities: &decoded.entities,
            status: &decoded.status,
            events: &decoded.events,
            log: &state.log,
            look,
            bound_for,
        }
    }
}

/// Hides which game a screen draws.
pub(super) trait AnyScreen: Send {
    fn decode(&mut self, _known: &MatchState) {}

    /// Decodes only what a frame changed, once that is folded into `view`.
    fn fold(&mut self, _view: &View, _frame: &Frame) {}

    fn keys(&self, _viewing: Viewing) -> Vec<Binding<()>> {
        Vec::new()
    }

    /// For a key in the table: what to send, and whether the screen's own state has changed.
    fn press(&mut self, _key: Key, _viewing: Viewing) -> Option<(Option<Control<Object>>, bool)> {
        None
    }

    fn click(&mut self, _item: u16, _viewing: Viewing) {}

    fn awaits_viewer(&self, _viewing: Viewing) -> bool {
        false
    }

    fn footing(&self, _viewing: Viewing) -> Option<Footing> {
        None
    }

    fn ground(&self, _cell: Cell, _viewing: Viewing) -> Ground {
        Ground::Barred
    }

    fn place(&mut self, _seat: Seat, _stance: Stance) {}

    fn result_stands(&self, _viewing: Viewing) -> bool {
        false
    }

    fn draw(&self, viewing: Viewing, area: Rect, buffer: &mut Buffer);

    fn sum_up(&self, seat: &SeatOutcome) -> String;
}

/// Stands in for a game from a later release, of which only the transcript can be shown.
struct Transcript;

impl AnyScreen for Transcript {
    fn draw(
        &self,
        Viewing { known: MatchState { state, .. }, .. }: Viewing,
        area: Rect,
        buffer: &mut Buffer,
    ) {
        let title = format!("{}/{}: a newer client can draw this game", state.game, state.mode);
        let inside = paint::panel(buffer, area, title);
        let shown = state.log.iter().rev().take(inside.height.into()).rev();
        paint::prose(buffer, inside, shown.map(Line::raw));
    }

    fn sum_up(&self, seat: &SeatOutcome) -> String {
        format!("score {}", seat.score)
    }
}

struct Typed<S: Screen> {
    screen: S,
    decoded: Decoded<S>,
}

pub(super) fn open<S: Screen>() -> Box<dyn AnyScreen> {
    Box::new(Typed {
        screen: S::default(),
        decoded: Decoded::of(&MatchState::new(Snapshot::default())),
    })
}

impl<S: Screen> AnyScreen for Typed<S> {
    fn decode(&mut self, known: &MatchState) {
        self.decoded = Decoded::of(known);
    }

    fn fold(&mut self, view: &View, frame: &Frame) {
        self.decoded.fold(view, frame);
    }

    fn keys(&self, viewing: Viewing) -> Vec<Binding<()>> {
        let seated = viewing.known.state.seat.map(|_| self.screen.keys(&viewing.of(&self.decoded)));
        seated.into_iter().flatten().map(|row| row.map(drop)).collect()
    }

    fn press(&mut self, key: Key, viewing: Viewing) -> Option<(Option<Control<Object>>, bool)> {
        viewing.known.state.seat?;
        let (scene, before) = (viewing.of(&self.decoded), self.screen.clone());
        let control = lookup(self.screen.keys(&scene), key)?;
        let mut act = |action| match serde_json::to_value(self.screen.act(action, &scene)) {
            Ok(serde_json::Value::Object(command)) => Some(command),
            _ => None,
        };
        let control = match control {
            Control::Walk(direction) => Some(Control::Walk(direction)),
            Control::Do(action) => act(action).map(Control::Do),
            Control::Deed(action) => act(action).map(Control::Deed),
        };
        Some((control, self.screen != before))
    }

    fn click(&mut self, item: u16, viewing: Viewing) {
        self.screen.click(item, &viewing.of(&self.decoded));
    }

    fn awaits_viewer(&self, viewing: Viewing) -> bool {
        viewing.known.state.seat.is_some() && S::awaits_viewer(&viewing.of(&self.decoded))
    }

    fn footing(&self, viewing: Viewing) -> Option<Footing> {
        viewing.known.state.seat.and_then(|_| S::footing(&viewing.of(&self.decoded)))
    }

    fn ground(&self, cell: Cell, viewing: Viewing) -> Ground {
        S::ground(&viewing.of(&self.decoded), cell)
    }

    fn place(&mut self, seat: Seat, stance: Stance) {
        self.decoded.entities.iter_mut().for_each(|entity| S::place(entity, seat, stance));
    }

    fn result_stands(&self, viewing: Viewing) -> bool {
        S::result_stands(&viewing.of(&self.decoded))
    }

    fn draw(&self, viewing: Viewing, area: Rect, buffer: &mut Buffer) {
        self.screen.draw(&viewing.of(&self.decoded), area, buffer);
    }

    fn sum_up(&self, seat: &SeatOutcome) -> String {
        S::sum_up(seat)
    }
}

/// The command `move`, which every game that walks understands.
pub(crate) fn step_command(direction: tiltyard_protocol::Direction) -> Object {
    let direction = serde_json::json!(direction);
    Object::from_iter([("do".to_owned(), "move".into()), ("direction".to_owned(), direction)])
}
