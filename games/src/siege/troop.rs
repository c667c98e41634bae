//! Troops: spawning them, and how those that fight pick a building, reach it and strike it.

use tiltyard_protocol::siege::{Entity, Event, Group, Spawn};
use tiltyard_protocol::{Cell, ErrorCode, Seat, Tick};

use super::Moment;
use super::battle::{Battle, is_due};
use super::body::Body;
use super::figures::{Seeks, TROOPS, TroopType};
use super::route::{Route, Router, heading};
use super::town::{Site, Town};
use crate::game::Refusal;

pub(super) struct Troop {
    pub(super) body: Body,
    pub(super) figures: &'static TroopType,
    /// Kept until it falls: a detour that passes nearer to another building must not turn back.
    goal: Option<Site>,
    route: Route,
    /// The goal, or a wall on the way to it.
    striking: Option<Site>,
}

impl Troop {
    pub(super) fn may_step(&self, now: Tick) -> bool {
        self.body.lives() && is_due(self.body.id, self.figures.speed * self.body.fury(now), now)
    }

    pub(super) fn may_strike(&self, now: Tick) -> bool {
        self.body.lives() && is_due(self.body.id, 1, now)
    }

    pub(super) fn fly_towards(&mut self, cell: Cell) {
        self.body.cell = self.body.cell.step(heading(self.body.cell, cell));
    }

    pub(super) fn forget_route(&mut self) {
        self.route.clear();
    }

    fn choose_goal(&self, town: &Town) -> Option<Site> {
        let nearest = town.prizes().min_by_key(|(_, building)| {
            let can_wait =
                self.figures.seeks == Seeks::DefencesFirst && building.figures.weapon.is_none();
            (can_wait, building.footprint.distance_squared(self.body.cell), building.id)
        });
        nearest.map(|(site, _)| site)
    }

    /// Takes a step towards its goal, or else names the building that it has to strike.
    fn advance(&mut self, town: &Town, router: &mut Router) -> Option<Site> {
        self.goal =
            self.goal.filter(|&goal| town[goal].stands()).or_else(|| self.choose_goal(town));
        let (goal, cell, reach) = (self.goal?, self.body.cell, self.figures.reach);
        let footprint = town[goal].footprint;
        if footprint.is_within(reach, cell) {
            return Some(goal);
        }
        if self.body.air {
            self.fly_towards(footprint.cell_nearest(cell));
            return None;
        }
        if self.route.is_empty() {
            self.route = router.plan(town, cell, goal, reach);
        }
        // Archers stop short and shoot a wall from afar, which can keep them clear of its blast.
        let wall = self.route.iter().take(reach.into()).find_map(|&ahead| town.site_at(ahead));
        if wall.is_none() {
            self.body.cell = self.route.pop_front()?;
        }
        wall
    }

    pub(super) fn entity(&self, town: &Town, now: Tick) -> Entity {
        let mut entity = self.body.entity(now);
        let target = self.striking.map(|site| &town[site]).filter(|building| building.stands());
        entity.target = target.map(|building| building.id);
        entity
    }
}

impl Battle {
    pub(super) fn spawn(&mut self, seat: Seat, order: &Spawn, now: Tick) -> Result<(), Refusal> {
        let mut roster = TROOPS.iter().zip(&mut self.reserves);
        let Some((figures, reserve)) = roster.find(|(troop, _)| troop.kind == order.troop) else {
            let kinds = TROOPS.each_ref().map(|troop| troop.kind.to_string()).join(", ");
            let message = format!("The troop must be one of {kinds}.");
            return Err(Refusal::new(ErrorCode::BadCommand, message));
        };
        let Some(&cell) = self.village.spawn_points.get(usize::from(order.point).wrapping_sub(1))
        else {
            return Err(Refusal::new(ErrorCode::BadCommand, "The point must be 1, 2 or 3."));
        };
        if reserve.left_for(seat) == 0 {
            let message = match reserve.left {
                0 => format!("All {} {}s of this level are out.", figures.limit, figures.name),
                _ => format!("The {}s that are left are your partner's.", figures.name),
            };
            return Err(Refusal::new(ErrorCode::NotAllowed, message));
        }
        reserve.left -= 1;
        reserve.shares.iter_mut().for_each(|shares| shares[seat.index()] -= 1);
        let mut body = Body::new(self.ids.issue(), figures.kind, cell, figures.health);
        body.air = figures.air;
        body.hidden_until = now + figures.stealth;
        self.troops.push(Troop { body, figures, goal: None, route: Route::new(), striking: None });
        Ok(())
    }

    pub(super) fn run_troops(&mut self, moment: &mut Moment) {
        let (now, mut ids) = (moment.now, Vec::new());
        for index in 0..self.troops.len() {
            let troop = &mut self.troops[index];
            if troop.figures.seeks == Seeks::Wounded || !troop.may_step(now) {
                continue;
            }
            troop.striking = troop.advance(&self.town, &mut self.router);
            if let Some(site) = troop.striking.filter(|_| troop.may_strike(now)) {
                ids.push(troop.body.id);
                let damage = troop.figures.damage * i32::from(troop.body.fury(now));
                self.strike(site, damage, moment);
            }
        }
        if !ids.is_empty() {
            moment.emit(Event::Volley(Group { ids }));
        }
    }
}
