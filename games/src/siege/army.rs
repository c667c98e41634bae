//! Spawning troops, and each tick of those that fight.

use tiltyard_protocol::siege::{Event, Group, Spawn};
use tiltyard_protocol::{ErrorCode, Seat, Tick};

use super::Moment;
use super::battle::Battle;
use super::body::Body;
use super::figures::{Seeks, TROOPS};
use super::route::Route;
use super::troop::Troop;
use crate::game::Refusal;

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
