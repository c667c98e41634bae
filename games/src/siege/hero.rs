//! The King or the Queen on the field, and how they walk.

use tiltyard_protocol::siege::{Entity, Impact};
use tiltyard_protocol::{Direction, Seat, Tick};

use super::body::Body;
use super::figures::{HERO_STEP, HeroType};
use super::town::Town;

#[derive(Clone)]
pub(super) struct Hero {
    pub(super) body: Body,
    pub(super) seat: Seat,
    pub(super) figures: HeroType,
    pub(super) facing: Direction,
    pub(super) waiting_step: Option<Direction>,
    pub(super) step_at: Tick,
    pub(super) attack_at: Tick,
    pub(super) special_at: Tick,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stroke {
    Normal,
    Special,
}

/// An attack once made. Its place and its damage no longer depend on the hero.
#[derive(Clone)]
pub(super) struct Blow {
    pub(super) stroke: Stroke,
    pub(super) impact: Impact,
    pub(super) damage: i32,
    pub(super) lands_at: Tick,
}

impl Hero {
    fn step_ticks(&self, now: Tick) -> u8 {
        HERO_STEP / self.body.fury(now)
    }

    /// Takes the waiting step if its time has come. A blocked step only turns the hero.
    pub(super) fn walk(&mut self, town: &Town, now: Tick) {
        let Some(direction) = self.waiting_step.take_if(|_| now >= self.step_at) else { return };

        let next = self.body.cell.step(direction);
        if town.is_open(next) {
            self.body.cell = next;
            self.step_at = now + self.step_ticks(now).into();
        }
    }

    pub(super) fn entity(&self, now: Tick) -> Entity {
        let mut entity = self.body.entity(now);
        entity.seat = Some(self.seat);
        entity.facing = Some(self.facing);
        entity.step_ticks = Some(self.step_ticks(now));
        entity.attack_at = Some(self.attack_at);
        entity.special_at = Some(self.special_at);
        entity
    }
}
