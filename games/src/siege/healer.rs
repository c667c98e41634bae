//! Healers: whom they fly to, and whom they heal.

use tiltyard_protocol::siege::{Area, Event, Group, Kind};
use tiltyard_protocol::{EntityId, Tick};

use super::Moment;
use super::battle::Battle;
use super::body::Body;
use super::figures::{HEALER_AMOUNT, HEALER_SPREAD, Seeks, TIME_BETWEEN_HEALINGS};

impl Battle {
    pub(super) fn run_healers(&mut self, moment: &mut Moment) {
        let (now, mut ids) = (moment.now, Vec::new());
        for index in 0..self.troops.len() {
            let healer = &self.troops[index];
            if healer.figures.seeks != Seeks::Wounded || !healer.may_step(now) {
                continue;
            }
            let reach = Area::disc(healer.body.cell, healer.figures.reach);
            if healer.may_strike(now) {
                self.heal_within(reach, now, &mut ids);
            }
            let distance = |cell| reach.middle().distance_squared(cell);
            let closest = self.nearest_seen(now, is_patient, distance).map(|body| body.cell);
            if let Some(cell) = closest.filter(|&cell| !reach.covers(cell)) {
                self.troops[index].fly_towards(cell);
            }
        }
        if !ids.is_empty() {
            moment.emit(Event::Healed(Group { ids }));
        }
    }

    fn heal_within(&mut self, reach: Area, now: Tick, healed: &mut Vec<EntityId>) {
        let reached = self.bodies().filter(|body| is_patient(body) && reach.covers(body.cell));
        let spread: Vec<_> = reached.map(|body| Area::square(body.cell, HEALER_SPREAD)).collect();
        for body in self.bodies_mut().filter(|body| is_patient(body) && now >= body.healable_at) {
            if spread.iter().any(|area| area.covers(body.cell)) {
                body.heal_to(body.health + HEALER_AMOUNT);
                body.healable_at = now + TIME_BETWEEN_HEALINGS;
                healed.push(body.id);
            }
        }
    }
}

fn is_patient(body: &Body) -> bool {
    body.is_wounded() && body.kind != Kind::Healer
}
