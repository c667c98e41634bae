//! A match's view and recent events in one game's own types, kept in step with its frames.

use std::collections::BTreeSet;
use std::mem::take;

use tiltyard_protocol::{EntityId, Frame, Tick, View};

use super::Screen;
use crate::match_state::{MatchState, forget_old};

pub(super) struct Decoded<S: Screen> {
    /// One for each of `entities`.
    ids: Vec<EntityId>,
    pub(super) entities: Vec<S::Entity>,
    pub(super) status: S::Status,
    pub(super) events: Vec<(Tick, S::Event)>,
}

impl<S: Screen> Decoded<S> {
    pub(super) fn of(MatchState { state, recent, .. }: &MatchState) -> Self {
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
    pub(super) fn fold(&mut self, view: &View, frame: &Frame) {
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
