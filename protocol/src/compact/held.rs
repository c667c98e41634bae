//! The JSON of a view's entities and status and of the transcript, which both ends hold, and which edits start from.

use std::collections::{BTreeMap, VecDeque};

use super::text::{field, integer, items};
use crate::server::Snapshot;

/// Roughly what an entity takes besides its text.
const ENTITY_BYTES: usize = 64;
/// A longer one takes its place in the transcript, but is no word.
const LONGEST_LINE: usize = 1024;

#[derive(Clone, Debug, Default)]
pub(super) struct Held<Line> {
    entities: BTreeMap<u32, Vec<u8>>,
    pub(super) status: Vec<u8>,
    /// The newest comes first.
    pub(super) log: VecDeque<Line>,
    /// Of the entities.
    pub(super) bytes: usize,
}

pub(super) fn id_of(entity: &[u8]) -> u32 {
    integer(field(entity, br#""id""#)).unwrap_or_default()
}

impl<Line: Default + for<'a> From<&'a [u8]>> Held<Line> {
    pub(super) fn of(snapshot: &[u8]) -> Self {
        let view = field(snapshot, br#""view""#);
        let mut held = Self { status: field(view, br#""status""#).into(), ..Self::default() };
        items(field(view, br#""entities""#)).for_each(|(_, it)| held.put(id_of(it), it));
        items(field(snapshot, br#""log""#)).for_each(|(_, line)| held.add_line(line));
        held
    }

    /// Takes a frame's `events`.
    pub(super) fn add_lines(&mut self, events: &[u8]) {
        let lines = items(events).map(|(_, event)| field(event, br#""text""#));
        lines.filter(|line| !line.is_empty()).for_each(|line| self.add_line(line));
    }

    fn add_line(&mut self, line: &[u8]) {
        self.log.truncate(Snapshot::LOG_LINES - 1);
        self.log.push_front(if line.len() <= LONGEST_LINE { line.into() } else { Line::default() });
    }

    /// Empty if there is none.
    pub(super) fn entity(&self, id: u32) -> &[u8] {
        self.entities.get(&id).map_or(&[], Vec::as_slice)
    }

    pub(super) fn put(&mut self, id: u32, entity: &[u8]) {
        let held = self.entities.entry(id).or_insert_with(|| {
            self.bytes += ENTITY_BYTES;
            Vec::with_capacity(entity.len())
        });
        self.bytes = self.bytes + entity.len() - held.len();
        entity.clone_into(held);
        // A server could otherwise leave room for a huge text behind each small one.
        held.shrink_to(4 * entity.len());
    }

    /// Takes a frame's `removed`.
    pub(super) fn remove(&mut self, ids: &[u8]) {
        for id in items(ids).filter_map(|(_, id)| integer(id)) {
            self.bytes -= self.entities.remove(&id).map_or(0, |gone| ENTITY_BYTES + gone.len());
        }
    }
}
