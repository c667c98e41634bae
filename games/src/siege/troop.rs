//! A troop, and how one that fights picks a building and reaches it.

use tiltyard_protocol::siege::Entity;
use tiltyard_protocol::{Cell, Tick};

use super::body::{Body, is_due};
use super::figures::{Seeks, TroopType};
use super::route::{Route, Router, heading};
use super::town::{Site, Town};

#[derive(Clone)]
pub(super) struct Troop {
    pub(super) body: Body,
    pub(super) figures: &'static TroopType,
    /// Kept until it falls: a detour that passes nearer to another building must not turn back.
    pub(super) goal: Option<Site>,
    pub(super) route: Route,
    /// The goal, or a wall on the way to it.
    pub(super) striking: Option<Site>,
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
    pub(super) fn advance(&mut self, town: &Town, router: &mut Router) -> Option<Site> {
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
