//! A Fireball on its way.

use tiltyard_protocol::arena::tactical::{Cells, Deed, Entity, Fireball, Mark};
use tiltyard_protocol::{Cell, EntityId, Seat, Tick};

use super::aim::Aim;
use super::figures::{FIREBALL_PACE, SPELL_CELLS};
use super::ground::Ground;
use crate::ids::Ids;

#[derive(Clone)]
pub(super) struct Flight {
    id: EntityId,
    pub(super) path: Mark,
    cell: Cell,
}

pub(super) enum Fate {
    FliesOn,
    Hits,
    BurnsOut,
}

impl Flight {
    pub(super) fn new(owner: Seat, aim: Aim, floor: &Ground, now: Tick, ids: &mut Ids) -> Self {
        let cells: Cells = aim.line(SPELL_CELLS, floor).collect();
        let ends_at = now + (cells.len() as u32 * FIREBALL_PACE).saturating_sub(1);
        let (id, deed) = (ids.issue(), Deed::Fireball);
        let path = Mark { id, owner, deed, cells, lands_at: now, ends_at };
        Self { id: ids.issue(), path, cell: aim.from }
    }

    pub(super) fn entities(&self) -> [Entity; 2] {
        let ball = Fireball { id: self.id, x: self.cell.x, y: self.cell.y };
        [Entity::Mark(self.path.clone()), Entity::Fireball(ball)]
    }

    pub(super) fn fly(&mut self, target: Cell, now: Tick) -> Fate {
        let flown = now.since(self.path.lands_at) / FIREBALL_PACE;
        let next = self.path.cells.get(flown as usize).copied();
        // The cell that it leaves counts too, or a step towards it could pass through it.
        if self.cell == target || next == Some(target) {
            return Fate::Hits;
        }
        next.map_or(Fate::BurnsOut, |cell| {
            self.cell = cell;
            Fate::FliesOn
        })
    }
}
