//! A match on screen: its state, joined to the screen of whichever game it is.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Line;
use tiltyard_protocol::server::Snapshot;
use tiltyard_protocol::{Frame, Object, SeatOutcome, Tick};

use super::{Control, Foothold, Listing, Scene, Screen, find};
use crate::keys::{Binding, Key, lookup};
use crate::look::{Look, paint};
use crate::match_state::MatchState;

pub(crate) struct Board {
    known: MatchState,
    screen: Box<dyn AnyScreen>,
    /// The screen has not yet decoded the state as it now is.
    stale: bool,
}

impl Board {
    pub(crate) fn new(known: MatchState) -> Self {
        let entry = find(&known.state.game, &known.state.mode);
        let screen = entry.map_or_else(|| Box::new(Transcript) as _, |entry| (entry.open)());
        Self { known, screen, stale: true }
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
        self.stale = true;
    }

    pub(crate) fn fold(&mut self, frame: &Frame) {
        self.known.fold(frame);
        self.stale = true;
    }

    pub(crate) fn keys(&mut self, now: Tick, look: &Look) -> Vec<Binding<()>> {
        let (screen, viewing) = self.viewing(now, look);
        screen.keys(viewing)
    }

    pub(crate) fn press(&mut self, key: Key, now: Tick, look: &Look) -> Option<Control<Object>> {
        let (screen, viewing) = self.viewing(now, look);
        screen.press(key, viewing)
    }

    pub(crate) fn step_ticks(&mut self, now: Tick, look: &Look) -> u32 {
        let (screen, viewing) = self.viewing(now, look);
        screen.step_ticks(viewing)
    }

    pub(crate) fn foothold(&mut self, now: Tick, look: &Look) -> Option<Foothold> {
        let (screen, viewing) = self.viewing(now, look);
        screen.foothold(viewing)
    }

    pub(crate) fn result_stands(&mut self, now: Tick, look: &Look) -> bool {
        let (screen, viewing) = self.viewing(now, look);
        screen.result_stands(viewing)
    }

    pub(crate) fn draw(&mut self, now: Tick, look: &Look, area: Rect, buffer: &mut Buffer) {
        if let Some(excess) = self.known.excess {
            let inside = paint::panel(buffer, area, "This match is too large to show");
            let text =
                format!("It has {excess}, which no Tiltyard game has. Its source is at fault.");
            return paint::prose(buffer, inside, [Line::raw(text)]);
        }
        let (screen, viewing) = self.viewing(now, look);
        screen.draw(viewing, area, buffer);
    }

    pub(crate) fn sum_up(&self, seat: &SeatOutcome) -> String {
        self.screen.sum_up(seat)
    }

    fn viewing<'a>(
        &'a mut self,
        now: Tick,
        look: &'a Look,
    ) -> (&'a mut dyn AnyScreen, Viewing<'a>) {
        if std::mem::take(&mut self.stale) && self.known.excess.is_none() {
            self.screen.decode(&self.known);
        }
        (&mut *self.screen, Viewing { state: &self.known.state, now, look })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Viewing<'a> {
    state: &'a Snapshot,
    now: Tick,
    look: &'a Look,
}

/// Hides which game a screen draws.
pub(super) trait AnyScreen: Send {
    fn decode(&mut self, _stage: &MatchState) {}

    fn keys(&self, _viewing: Viewing) -> Vec<Binding<()>> {
        Vec::new()
    }

    fn press(&mut self, _key: Key, _viewing: Viewing) -> Option<Control<Object>> {
        None
    }

    fn step_ticks(&self, _viewing: Viewing) -> u32 {
        1
    }

    fn foothold(&self, _viewing: Viewing) -> Option<Foothold> {
        None
    }

    fn result_stands(&self, _viewing: Viewing) -> bool {
        false
    }

    fn draw(&self, viewing: Viewing, area: Rect, buffer: &mut Buffer);

    fn sum_up(&self, seat: &SeatOutcome) -> String;
}

/// Stands in for a game from a later release, of which only the transcript can be shown.
struct Transcript;

impl AnyScreen for Transcript {
    fn draw(&self, Viewing { state, .. }: Viewing, area: Rect, buffer: &mut Buffer) {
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

struct Decoded<S: Screen> {
    entities: Vec<S::Entity>,
    status: S::Status,
    events: Vec<(Tick, S::Event)>,
}

pub(super) fn open<S: Screen>() -> Box<dyn AnyScreen> {
    let decoded = Decoded { entities: Vec::new(), status: Default::default(), events: Vec::new() };
    Box::new(Typed { screen: S::default(), decoded })
}

impl<S: Screen> Decoded<S> {
    fn scene<'a>(&'a self, Viewing { state, now, look }: Viewing<'a>) -> Scene<'a, S> {
        Scene {
            now,
            seat: state.seat,
            players: &state.players,
            terrain: &state.view.terrain,
            entities: &self.entities,
            status: &self.status,
            events: &self.events,
            log: &state.log,
            look,
        }
    }
}

impl<S: Screen> AnyScreen for Typed<S> {
    fn decode(&mut self, MatchState { state, recent, .. }: &MatchState) {
        self.decoded = Decoded {
            entities: state.view.entities.iter().filter_map(|entity| entity.decode()).collect(),
            status: state.view.decode_status().unwrap_or_default(),
            events: recent.iter().filter_map(|(at, event)| Some((*at, event.decode()?))).collect(),
        };
    }

    fn keys(&self, viewing: Viewing) -> Vec<Binding<()>> {
        let seated = viewing.state.seat.map(|_| self.screen.keys(&self.decoded.scene(viewing)));
        seated.into_iter().flatten().map(|row| row.map(drop)).collect()
    }

    fn press(&mut self, key: Key, viewing: Viewing) -> Option<Control<Object>> {
        viewing.state.seat?;
        let scene = self.decoded.scene(viewing);
        match lookup(self.screen.keys(&scene), key)? {
            Control::Walk(direction) => Some(Control::Walk(direction)),
            Control::Do(action) => match serde_json::to_value(self.screen.act(action, &scene)?) {
                Ok(serde_json::Value::Object(command)) => Some(Control::Do(command)),
                _ => None,
            },
        }
    }

    fn step_ticks(&self, viewing: Viewing) -> u32 {
        S::step_ticks(&self.decoded.scene(viewing))
    }

    fn foothold(&self, viewing: Viewing) -> Option<Foothold> {
        S::foothold(&self.decoded.scene(viewing))
    }

    fn result_stands(&self, viewing: Viewing) -> bool {
        S::result_stands(&self.decoded.scene(viewing))
    }

    fn draw(&self, viewing: Viewing, area: Rect, buffer: &mut Buffer) {
        self.screen.draw(&self.decoded.scene(viewing), area, buffer);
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
