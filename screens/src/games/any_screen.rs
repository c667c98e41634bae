//! A game's screen with its types hidden, and the match decoded into those types.

use std::collections::BTreeSet;
use std::mem::take;

use tiltyard_protocol::server::Snapshot;
use tiltyard_protocol::{Cell, EntityId, Frame, Object, Seat, SeatOutcome, Tick, View};

use super::match_state::{MatchState, forget_old};
use super::{Clock, Control, Ground, MoveState, Position, Scene, Screen};
use crate::ui::keys::{Binding, Key, lookup};
use crate::ui::look::prelude::*;

/// The parts of a scene that belong to no game.
#[derive(Clone, Copy)]
pub(super) struct Viewing<'a> {
    pub(super) known: &'a MatchState,
    pub(super) clock: &'a Clock,
    pub(super) look: &'a Look,
    pub(super) bound_for: Option<Cell>,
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

pub(super) trait AnyScreen: Send {
    fn decode(&mut self, known: &MatchState);
    /// Decodes only what a frame changed, once that is folded into `view`.
    fn fold(&mut self, view: &View, frame: &Frame);
    fn keys(&self, viewing: Viewing) -> Vec<Binding<Key>>;
    /// For a key in the table: what to send, and whether the screen's own state has changed.
    fn press(&mut self, key: Key, viewing: Viewing) -> Option<(Option<Control<Object>>, bool)>;
    fn awaits_viewer(&self, viewing: Viewing) -> bool;
    fn move_state(&self, viewing: Viewing) -> Option<MoveState>;
    fn ground(&self, cell: Cell, viewing: Viewing) -> Ground;
    fn place(&mut self, seat: Seat, position: Position);
    fn result_stands(&self, viewing: Viewing) -> bool;
    fn suspense(&self) -> u32;
    fn draw(&self, viewing: Viewing, area: Rect, buffer: &mut Buffer);
    fn sum_up(&self, seat: &SeatOutcome) -> String;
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

    fn keys(&self, viewing: Viewing) -> Vec<Binding<Key>> {
        let seated = viewing.known.state.seat.map(|_| self.screen.keys(&viewing.of(&self.decoded)));
        seated.into_iter().flatten().map(Binding::without_actions).collect()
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
            Control::Ability(action) => act(action).map(Control::Ability),
        };
        Some((control, self.screen != before))
    }

    fn awaits_viewer(&self, viewing: Viewing) -> bool {
        viewing.known.state.seat.is_some() && S::awaits_viewer(&viewing.of(&self.decoded))
    }

    fn move_state(&self, viewing: Viewing) -> Option<MoveState> {
        viewing.known.state.seat.and_then(|_| S::move_state(&viewing.of(&self.decoded)))
    }

    fn ground(&self, cell: Cell, viewing: Viewing) -> Ground {
        S::ground(&viewing.of(&self.decoded), cell)
    }

    fn place(&mut self, seat: Seat, position: Position) {
        self.decoded.entities.iter_mut().for_each(|entity| S::place(entity, seat, position));
    }

    fn result_stands(&self, viewing: Viewing) -> bool {
        S::result_stands(&viewing.of(&self.decoded))
    }

    fn suspense(&self) -> u32 {
        S::SUSPENSE
    }

    fn draw(&self, viewing: Viewing, area: Rect, buffer: &mut Buffer) {
        self.screen.draw(&viewing.of(&self.decoded), area, buffer);
    }

    fn sum_up(&self, seat: &SeatOutcome) -> String {
        S::sum_up(seat)
    }
}

/// A match's view and recent events in one game's own types, kept in step with its frames.
struct Decoded<S: Screen> {
    /// One for each of `entities`.
    ids: Vec<EntityId>,
    entities: Vec<S::Entity>,
    status: S::Status,
    events: Vec<(Tick, S::Event)>,
}

impl<S: Screen> Decoded<S> {
    fn of(MatchState { state, recent, .. }: &MatchState) -> Self {
        let entities = state.view.entities.iter();
        let (ids, entities) = entities.filter_map(|one| Some((one.id, one.decode()?))).unzip();
        Self {
            ids,
            entities,
            status: state.view.decode_status().unwrap_or_default(),
            events: recent.iter().filter_map(|(at, event)| Some((*at, event.decode()?))).collect(),
        }
    }

    /// `view` has the frame folded in already.
    fn fold(&mut self, view: &View, frame: &Frame) {
        let changed: BTreeSet<_> = frame.changed.iter().map(|entity| entity.id).collect();
        let mut old = take(&mut self.ids).into_iter().zip(take(&mut self.entities)).peekable();
        // Both lists are in order of id.
        let entities = view.entities.iter().filter_map(|entity| {
            while old.next_if(|(id, _)| *id < entity.id).is_some() {}
            match changed.contains(&entity.id) {
                true => Some((entity.id, entity.decode()?)),
                false => old.next_if(|(id, _)| *id == entity.id),
            }
        });
        (self.ids, self.entities) = entities.unzip();
        if frame.status.is_some() {
            self.status = view.decode_status().unwrap_or_default();
        }
        let events = frame.events.iter().filter_map(|event| Some((frame.tick, event.decode()?)));
        self.events.extend(events);
        forget_old(&mut self.events, frame.tick);
    }
}
