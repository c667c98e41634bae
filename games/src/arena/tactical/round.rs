//! One round, a tick at a time.
//!
//! Each stage of a tick is played for both duelists before the next begins, and nobody falls until
//! the last, so neither the seat nor the order in which commands came gives an edge.

use std::cmp::Ordering;

use tiltyard_protocol::arena::tactical::{
    Deed, Entity, Fire, Fireball, Loadout, Mark, RoundResult,
};
use tiltyard_protocol::{Cell, EntityId, Seat, Tick, build};

use super::aim::Aim;
use super::duelist::Duelist;
use super::figures::{self, AFTERGLOW_TICKS, BURN_PARTS, BURN_TICKS, SPELL_CELLS, TO_HIT};
use super::ground::Ground;
use super::scorer::Scorer;
use super::{Moment, fire};
use crate::arena::gear;

pub(super) const SEATS: [Seat; 2] = [Seat(0), Seat(1)];

pub(super) struct Round {
    pub(super) floor: Ground,
    pub(super) duelists: [Duelist; 2],
    /// When the count-down ends.
    pub(super) starts_at: Tick,
    pub(super) fire: Fire,
    pub(super) result: Option<RoundResult>,
    flights: Vec<Flight>,
}

/// A Fireball on its way along its mark.
struct Flight {
    id: EntityId,
    path: Mark,
    flown: usize,
}

impl Round {
    pub(super) fn new(floor: Ground, loadouts: [Loadout; 2], now: Tick, by: &mut Scorer) -> Self {
        let starts_at = now + figures::COUNT_DOWN_TICKS;
        let duelists =
            SEATS.map(|seat| Duelist::new(by.new_id(), seat, loadouts[seat.index()], starts_at));
        let fire = fire::at(now, starts_at);
        Self { floor, duelists, starts_at, fire, result: None, flights: Vec::new() }
    }

    pub(super) fn entities(&self, entities: &mut Vec<Entity>) {
        entities.extend(self.duelists.iter().map(Duelist::entity));
        let marks = self.duelists.iter().filter_map(|duelist| duelist.mark.clone());
        entities.extend(marks.map(Entity::Mark));
        for Flight { id, path, flown } in &self.flights {
            entities.push(Entity::Mark(path.clone()));
            let place = path.cells.get(flown.saturating_sub(1));
            entities.extend(
                place.map(|&Cell { x, y }| Entity::Fireball(build!(Fireball { id: *id, x, y }))),
            );
        }
    }

    pub(super) fn tick(&mut self, scorer: &mut Scorer, moment: &mut Moment) {
        let now = moment.now;
        if now < self.starts_at {
            return;
        }
        for seat in SEATS {
            let target = self.cell(seat.other());
            let duelist = &mut self.duelists[seat.index()];
            duelist.mark.take_if(|mark| now >= mark.ends_at + AFTERGLOW_TICKS);
            duelist.begin_deed(target, &self.floor, now, scorer);
        }
        self.walk(moment);
        for seat in SEATS {
            self.land_attack(seat, scorer, moment);
        }
        self.fly(scorer, moment);
        for seat in SEATS {
            self.recover(seat, scorer, moment);
        }
        self.burn(scorer, moment);
        self.judge(now);
    }

    fn cell(&self, seat: Seat) -> Cell {
        self.duelists[seat.index()].body.cell()
    }

    fn walk(&mut self, moment: &mut Moment) {
        let mut headings = SEATS.map(|seat| {
            let opponent = self.cell(seat.other());
            let heading = self.duelists[seat.index()].heading(opponent, moment.now);
            heading.filter(|&cell| cell != opponent && self.floor.contains(cell))
        });
        if headings[0].is_some() && headings[0] == headings[1] {
            headings[moment.dice.below(2) as usize] = None;
        }
        for (duelist, heading) in self.duelists.iter_mut().zip(headings) {
            if let Some(cell) = heading {
                duelist.enter(cell, moment.now);
            }
        }
    }

    fn land_attack(&mut self, seat: Seat, scorer: &mut Scorer, moment: &mut Moment) {
        let (now, target) = (moment.now, self.cell(seat.other()));
        let attacker = &self.duelists[seat.index()];
        match attacker.landing(now) {
            None | Some(Deed::Heal) => return,
            Some(Deed::Fireball) => self.throw_fireball(seat, now, scorer),
            Some(deed) if attacker.strikes(target) => self.strike(seat, deed, scorer, moment),
            Some(_) if attacker.mark.as_ref().is_some_and(|mark| now < mark.ends_at) => return,
            Some(deed) => {
                scorer.dodged(seat.other(), moment);
                return self.duelists[seat.index()].miss(deed, now);
            }
        }
        self.duelists[seat.index()].finish(now);
    }

    fn throw_fireball(&mut self, owner: Seat, now: Tick, scorer: &mut Scorer) {
        let aim = Aim { from: self.cell(owner), at: self.cell(owner.other()) };
        let cells = aim.line(SPELL_CELLS, &self.floor).collect();
        let mut path =
            build!(Mark { id: scorer.new_id(), owner, deed: Deed::Fireball, cells, lands_at: now });
        path.ends_at = now + path.cells.len().saturating_sub(1) as u32;
        self.flights.push(Flight { id: scorer.new_id(), path, flown: 0 });
    }

    fn fly(&mut self, scorer: &mut Scorer, moment: &mut Moment) {
        let mut flights = std::mem::take(&mut self.flights);
        flights.retain_mut(|Flight { path, flown, .. }| {
            // The cell that it leaves counts too, or a step towards it could pass through it.
            let crossed = path.cells.get(flown.saturating_sub(1)..=*flown);
            *flown += 1;
            match crossed.map(|cells| cells.contains(&self.cell(path.owner.other()))) {
                Some(false) => return true,
                Some(true) => self.strike(path.owner, Deed::Fireball, scorer, moment),
                None => scorer.dodged(path.owner.other(), moment),
            }
            false
        });
        self.flights = flights;
    }

    /// The attack has found its target, and only armor can stop it now.
    fn strike(&mut self, by: Seat, deed: Deed, scorer: &mut Scorer, moment: &mut Moment) {
        let weapon = self.duelists[by.index()].loadout.weapon;
        let target = &mut self.duelists[by.other().index()];
        let armor = target.loadout.armor;
        let damage = match figures::spell_of(deed) {
            Some(spell) => spell.power(),
            None if moment.dice.roll(1..=20) + gear::armor_class(armor) >= TO_HIT => {
                gear::damage(weapon)
            }
            None => return scorer.blocked(by.other(), armor, moment),
        };
        target.body.health -= damage;
        scorer.hit(by, deed, weapon, damage, moment);
        if target.body.doing.is_some_and(|doing| doing.deed == Deed::Heal) {
            target.finish(moment.now);
            scorer.interrupted(by.other(), moment);
        }
    }

    fn recover(&mut self, seat: Seat, scorer: &Scorer, moment: &mut Moment) {
        let duelist = &mut self.duelists[seat.index()];
        if duelist.landing(moment.now) == Some(Deed::Heal) {
            duelist.finish(moment.now);
            scorer.healed(seat, duelist.heal(), moment);
        }
        if (moment.now.since(self.starts_at) + 1).is_multiple_of(figures::SPELL_POINT_TICKS) {
            duelist.regain_spell_point();
        }
    }

    fn burn(&mut self, scorer: &Scorer, moment: &mut Moment) {
        if self.fire.closes_at == Some(moment.now) {
            self.fire = fire::at(moment.now, self.starts_at);
        }
        // On the last tick of each period, which leaves time to get out of newly lit ground.
        if (moment.now.since(self.starts_at) + 1).is_multiple_of(BURN_TICKS) {
            for Duelist { body, .. } in &mut self.duelists {
                if !self.fire.safe.contains(body.cell()) {
                    let damage = body.max_health / BURN_PARTS;
                    body.health -= damage;
                    scorer.burned(body.seat, damage, moment);
                }
            }
        }
    }

    /// If both fall together, the one with the greater share of its health left wins.
    fn judge(&mut self, now: Tick) {
        let [left, right] = self.duelists.each_ref().map(|duelist| &duelist.body);
        if left.health > 0 && right.health > 0 {
            return;
        }
        let winner = match (left.health * right.max_health).cmp(&(right.health * left.max_health)) {
            Ordering::Greater => Some(left.seat),
            Ordering::Less => Some(right.seat),
            Ordering::Equal => None,
        };
        self.result = Some(build!(RoundResult { winner, ended_at: now }));
        self.flights.clear();
        for duelist in &mut self.duelists {
            duelist.body.doing = None;
            duelist.mark.take_if(|mark| mark.ends_at != now);
        }
    }
}
