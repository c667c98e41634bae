//! Cannons and wizard towers.

use tiltyard_protocol::siege::{Area, Event, Impact};

use super::Moment;
use super::battle::Battle;
use super::body::{Body, is_due};
use super::figures::{defence_damage, defence_range};
use super::town::Site;

impl Battle {
    pub(super) fn fire_defences(&mut self, moment: &mut Moment) {
        let loaded = self.town.prizes().filter(|(_, building)| is_due(building.id, 1, moment.now));
        for site in loaded.map(|(site, _)| site).collect::<Vec<_>>() {
            self.fire(site, moment);
        }
    }

    fn fire(&mut self, site: Site, moment: &mut Moment) {
        let defence = &self.town[site];
        let Some(weapon) = defence.figures.weapon else { return };
        let (by, footprint, level) = (defence.id, defence.footprint, defence.level);
        let may_shoot = |body: &Body| {
            (weapon.hits_air || !body.air) && footprint.is_within(defence_range(level), body.cell)
        };
        let distance = |cell| footprint.distance_squared(cell);
        let Some(target) = self.nearest_seen(moment.now, may_shoot, distance) else { return };
        let (target, area) = (target.id, Area::square(target.cell, weapon.splash.unwrap_or(0)));
        for body in self.bodies_mut() {
            if body.id == target || weapon.splash.is_some() && area.covers(body.cell) {
                body.hurt(defence_damage(level));
            }
        }
        moment.emit(Event::Shot(Impact { by, area }));
    }
}
