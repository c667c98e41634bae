//! What heroes and troops have in common: a place, health, and the spells that are on them.

use tiltyard_protocol::siege::{Entity, Kind};
use tiltyard_protocol::{Cell, EntityId, Tick};

use super::figures::{BEAT, RAGE_FACTOR};

#[derive(Clone)]
pub(super) struct Body {
    pub(super) id: EntityId,
    pub(super) kind: Kind,
    pub(super) cell: Cell,
    pub(super) health: i32,
    pub(super) air: bool,
    pub(super) hidden_until: Tick,
    pub(super) raging_until: Tick,
    /// When a healer can next heal it.
    pub(super) healable_at: Tick,
    max_health: i32,
}

impl Body {
    pub(super) fn new(id: EntityId, kind: Kind, cell: Cell, health: i32) -> Self {
        Self {
            id,
            kind,
            cell,
            health,
            air: false,
            hidden_until: Tick(0),
            raging_until: Tick(0),
            healable_at: Tick(0),
            max_health: health,
        }
    }

    pub(super) fn lives(&self) -> bool {
        self.health > 0
    }

    pub(super) fn is_wounded(&self) -> bool {
        self.health < self.max_health
    }

    pub(super) fn is_hidden(&self, now: Tick) -> bool {
        now < self.hidden_until
    }

    /// What its damage and its speed are multiplied by.
    pub(super) fn fury(&self, now: Tick) -> u8 {
        if now < self.raging_until { RAGE_FACTOR } else { 1 }
    }

    pub(super) fn hurt(&mut self, damage: i32) {
        self.health = (self.health - damage).max(0);
    }

    pub(super) fn heal_to(&mut self, health: i32) {
        self.health = health.min(self.max_health);
    }

    pub(super) fn entity(&self, now: Tick) -> Entity {
        Entity {
            id: self.id,
            kind: self.kind,
            x: self.cell.x,
            y: self.cell.y,
            health: self.health,
            max_health: self.max_health,
            air: self.air,
            hidden: self.is_hidden(now),
            raging: self.fury(now) > 1,
            ..Default::default()
        }
    }
}

/// Whether something that acts `times` a beat does so on this tick.
///
/// Odd and even ids are half a beat apart. An army then does not march as one, yet most ticks
/// are quiet and send nothing.
pub(super) fn is_due(id: EntityId, times: u8, now: Tick) -> bool {
    let into_beat = (now.0 % BEAT + id.0 % 2 * BEAT / 2) % BEAT;
    into_beat * u32::from(times) % BEAT < u32::from(times)
}
