//! What a viewer knows of a match, and how a frame changes it.
//!
//! These types hold any game. Each game's module has the typed form, reached through `decode`.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{EntityId, Object, Tick};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct View {
    /// Rows of text, one character a cell. A frame changes it only by its `revealed`.
    pub terrain: Vec<String>,
    /// In order of id.
    pub entities: Vec<Entity>,
    /// `phase`, and the game's own fields.
    #[schema(value_type = Object)]
    pub status: Object,
}

impl View {
    /// Brings the view up to the frame's tick.
    pub fn fold(&mut self, frame: &Frame) {
        // Entities come and go in one pass each, since a frame can name any number in any order.
        let mut added = BTreeMap::new();
        for entity in &frame.changed {
            match self.entities.binary_search_by_key(&entity.id, |known| known.id) {
                Ok(place) => self.entities[place].clone_from(entity),
                Err(_) => drop(added.insert(entity.id, entity)),
            }
        }
        if !added.is_empty() {
            self.entities.extend(added.into_values().cloned());
            self.entities.sort_by_key(|entity| entity.id);
        }
        if !frame.removed.is_empty() {
            let removed = BTreeSet::from_iter(&frame.removed);
            self.entities.retain(|entity| !removed.contains(&entity.id));
        }
        if let Some(status) = &frame.status {
            self.status.clone_from(status);
        }
        frame.revealed.iter().for_each(|revealed| revealed.fill_in(&mut self.terrain));
    }

    /// The status as one game's type, if it has that shape.
    pub fn decode_status<T: DeserializeOwned>(&self) -> Option<T> {
        T::deserialize(&self.status).ok()
    }
}

/// What one tick changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Frame {
    pub tick: Tick,
    /// Entities that are new or different, whole.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changed: Vec<Entity>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<EntityId>,
    /// The whole status, if any of it changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>)]
    pub status: Option<Object>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<Event>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub revealed: Vec<Revealed>,
}

/// A cell of the terrain that was not known until now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Revealed {
    pub x: i16,
    pub y: i16,
    pub cell: char,
}

impl Revealed {
    /// A cell that is outside the terrain changes nothing.
    pub fn fill_in(self, terrain: &mut [String]) {
        if let (Ok(x), Ok(y)) = (usize::try_from(self.x), usize::try_from(self.y))
            && let Some(row) = terrain.get_mut(y)
            && let Some((start, old)) = row.char_indices().nth(x)
        {
            row.replace_range(start..start + old.len_utf8(), self.cell.encode_utf8(&mut [0; 4]));
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Entity {
    pub id: EntityId,
    pub kind: String,
    /// `x`, `y`, `health`, `seat` and the game's own fields, where they apply.
    #[serde(flatten)]
    #[schema(value_type = std::collections::HashMap<String, Value>)]
    pub fields: Object,
}

impl Entity {
    /// The entity as one game's type, if it has that shape.
    pub fn decode<T: DeserializeOwned>(&self) -> Option<T> {
        decode(self)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Event {
    pub kind: String,
    /// The event's line in the transcript, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(flatten)]
    #[schema(value_type = std::collections::HashMap<String, Value>)]
    pub fields: Object,
}

impl Event {
    /// The event as one game's type, if it has that shape.
    pub fn decode<T: DeserializeOwned>(&self) -> Option<T> {
        decode(self)
    }
}

fn decode<T: DeserializeOwned>(loose: &impl Serialize) -> Option<T> {
    serde_json::to_value(loose).and_then(serde_json::from_value).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entity(id: u32, kind: &str) -> Entity {
        Entity { id: EntityId(id), kind: kind.into(), fields: Object::new() }
    }

    #[test]
    fn the_last_change_to_an_entity_counts_and_removal_comes_after_it() {
        let mut view = View { entities: vec![entity(2, "a"), entity(4, "a")], ..View::default() };
        let changed = [(3, "a"), (4, "b"), (1, "a"), (3, "b"), (5, "a")];
        view.fold(&Frame {
            changed: changed.map(|(id, kind)| entity(id, kind)).into(),
            removed: [5, 9, 2].map(EntityId).into(),
            ..Frame::default()
        });
        assert_eq!(view.entities, [entity(1, "a"), entity(3, "b"), entity(4, "b")]);
    }

    #[test]
    fn a_revealed_cell_is_counted_in_characters_and_one_outside_is_ignored() {
        let mut view = View { terrain: vec!["é??".into()], ..View::default() };
        let revealed = [(1, 0), (3, 0), (0, 1), (-1, 0)].map(|(x, y)| Revealed { x, y, cell: '#' });
        view.fold(&Frame { revealed: revealed.into(), ..Frame::default() });
        assert_eq!(view.terrain, ["é#?"]);
    }

    /// Moving the rest along for each of these would take many minutes.
    #[test]
    fn a_huge_frame_folds_in_the_worst_order() {
        let (ids, mut view) = (0..300_000, View::default());
        let changed = ids.clone().rev().map(|id| entity(id, "")).collect();
        view.fold(&Frame { changed, ..Frame::default() });
        assert!(view.entities.iter().map(|entity| entity.id.0).eq(ids.clone()));
        view.fold(&Frame { removed: ids.map(EntityId).collect(), ..Frame::default() });
        assert_eq!(view.entities, []);
    }
}
