//! One building of a village under siege.

use tiltyard_protocol::EntityId;
use tiltyard_protocol::siege::{Entity, Kind};

use super::figures::{BLAST_RADIUS, BuildingType, EXPLOSIVE_LEVEL, defence_range};
use super::footprint::Footprint;

#[derive(Clone)]
pub(super) struct Building {
    pub(super) id: EntityId,
    pub(super) figures: &'static BuildingType,
    pub(super) footprint: Footprint,
    pub(super) level: u8,
    pub(super) health: i32,
    max_health: i32,
}

impl Building {
    pub(super) fn new(
        id: EntityId,
        figures: &'static BuildingType,
        footprint: Footprint,
        level: u8,
    ) -> Self {
        let (base, each_level) = figures.health;
        let max_health = base + each_level * i32::from(level);
        Self { id, figures, footprint, level, health: max_health, max_health }
    }

    pub(super) fn stands(&self) -> bool {
        self.health > 0
    }

    pub(super) fn is_wall(&self) -> bool {
        self.figures.kind == Kind::Wall
    }

    pub(super) fn is_explosive(&self) -> bool {
        self.is_wall() && self.level >= EXPLOSIVE_LEVEL
    }

    pub(super) fn entity(&self) -> Entity {
        let (width, height) = self.figures.size;
        Entity {
            id: self.id,
            kind: self.figures.kind,
            x: self.footprint.top_left.x,
            y: self.footprint.top_left.y,
            w: (width > 1).then_some(width),
            h: (height > 1).then_some(height),
            level: Some(self.level),
            health: self.health,
            max_health: self.max_health,
            range: self.figures.weapon.map(|_| defence_range(self.level)),
            blast: self.is_explosive().then_some(BLAST_RADIUS),
            ..Default::default()
        }
    }
}
