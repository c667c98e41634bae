//! What a seat has its hero do: walk, attack, and use its special attack.

use tiltyard_protocol::siege::{Area, Event, Impact};
use tiltyard_protocol::{Cell, Direction, ErrorCode, Seat, Tick};

use super::Moment;
use super::battle::{Battle, check_ready};
use super::body::Body;
use super::figures::{HERO_HEALTH, HeroType};
use super::hero::{Blow, Hero, Stroke};
use super::route::heading;
use crate::game::Refusal;

impl Battle {
    /// Puts a hero at the start, facing the middle of the village. A partner stands alongside.
    pub(super) fn enlist(&mut self, seat: Seat, figures: HeroType) {
        let (start, ground) = (self.village.hero_start, self.town.ground());
        let facing = heading(start, Cell::new(ground.width() / 2, ground.height() / 2));
        let mut beside = Direction::ALL.into_iter().filter(|&side| side != facing);
        let side = beside.find(|&side| seat != Seat(0) && self.town.is_open(start.step(side)));
        let cell = side.map_or(start, |side| start.step(side));
        self.heroes.push(Hero {
            body: Body::new(self.ids.issue(), figures.kind, cell, HERO_HEALTH),
            seat,
            figures,
            facing,
            waiting_step: None,
            step_at: Tick(0),
            attack_at: Tick(0),
            special_at: Tick(0),
        });
    }

    pub(super) fn steer(&mut self, seat: Seat, way: Direction, now: Tick) -> Result<(), Refusal> {
        let hero = living(&mut self.heroes, seat)?;
        // The turn does not wait for the step, so that an attack sent just after goes the new way.
        (hero.facing, hero.waiting_step) = (way, Some(way));
        hero.walk(&self.town, now);
        Ok(())
    }

    pub(super) fn walk_heroes(&mut self, now: Tick) {
        for hero in &mut self.heroes {
            hero.walk(&self.town, now);
        }
    }

    pub(super) fn attack(
        &mut self,
        seat: Seat,
        stroke: Stroke,
        moment: &mut Moment,
    ) -> Result<(), Refusal> {
        let (hero, now) = (living(&mut self.heroes, seat)?, moment.now);
        let (name, attack, ready_at) = match stroke {
            Stroke::Normal => ("Your attack", hero.figures.attack, &mut hero.attack_at),
            Stroke::Special => ("Your special attack", hero.figures.special, &mut hero.special_at),
        };
        check_ready(name, *ready_at, now)?;
        *ready_at = now + attack.cooldown;
        let area = attack.aimed(hero.body.cell, hero.facing);
        let impact = Impact { by: hero.body.id, area };
        if attack.delay > 0 {
            moment.emit(Event::Loosed(impact));
        }
        let damage = attack.damage * i32::from(hero.body.fury(now));
        self.blows.push(Blow { stroke, impact, damage, lands_at: now + attack.delay });
        Ok(())
    }

    pub(super) fn land_blows(&mut self, moment: &mut Moment) {
        let due: Vec<_> = self.blows.extract_if(.., |blow| blow.lands_at <= moment.now).collect();
        for Blow { stroke, impact, damage, .. } in due {
            moment.emit(match stroke {
                Stroke::Normal => Event::Attack(impact),
                Stroke::Special => Event::Special(impact),
            });
            self.strike_area(impact.area, damage, moment);
        }
    }

    fn strike_area(&mut self, area: Area, damage: i32, moment: &mut Moment) {
        let hit = self.town.standing().filter_map(|(site, building)| {
            area.covers(building.footprint.cell_nearest(area.middle())).then_some(site)
        });
        for site in hit.collect::<Vec<_>>() {
            self.strike(site, damage, moment);
        }
    }
}

fn living(heroes: &mut [Hero], seat: Seat) -> Result<&mut Hero, Refusal> {
    heroes.iter_mut().find(|hero| hero.seat == seat).ok_or_else(|| {
        Refusal::new(ErrorCode::NotAllowed, "Your hero has fallen. Troops and spells still obey.")
    })
}
