//! One round, a tick at a time.
//!
//! Each stage of a tick is played for both duelists before the next begins, and nobody falls until
//! the last, so neither the seat nor the order in which commands came gives an edge.

use std::cmp::Ordering;

use tiltyard_protocol::arena::Loadout;
use tiltyard_protocol::arena::tactical::{Deed, Entity, Fire, RoundResult};
use tiltyard_protocol::{Cell, Seat, Tick};

use super::aim::Aim;
use super::duelist::Duelist;
use super::figures::{self, AFTERGLOW_TICKS, TO_HIT};
use super::flight::{Fate, Flight};
use super::ground::Ground;
use super::scorer::Scorer;
use super::{Moment, fire};
use crate::arena::{SEATS, gear};
use crate::ids::Ids;

#[derive(Clone)]
pub(super) struct Round {
    pub(super) floor: Ground,
    pub(super) duelists: [Duelist; 2],
    /// When the count-down ends.
    pub(super) starts_at: Tick,
    pub(super) fire: Fire,
    pub(super) result: Option<RoundResult>,
    flights: Vec<Flight>,
}

impl Round {
    pub(super) fn new(floor: Ground, loadouts: [Loadout; 2], now: Tick, ids: &mut Ids) -> Self {
        let starts_at = now + figures::COUNT_DOWN_TICKS;
        let duelists =
            SEATS.map(|seat| Duelist::new(ids.issue(), seat, loadouts[seat.index()], starts_at));
        let fire = fire::at(now, starts_at);
        Self { floor, duelists, starts_at, fire, result: None, flights: Vec::new() }
    }

    pub(super) fn entities(&self, entities: &mut Vec<Entity>) {
        entities.extend(self.duelists.iter().map(Duelist::entity));
        let marks = self.duelists.iter().filter_map(|duelist| duelist.mark.clone());
        entities.extend(marks.map(Entity::Mark));
        entities.extend(self.flights.iter().flat_map(Flight::entities));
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
            duelist.begin_deed(target, &self.floor, now, &mut scorer.ids);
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

    pub(super) fn next_change(&self, now: Tick) -> Tick {
        let burns = self.duelists.iter().any(|it| !self.fire.safe.contains(it.body.cell()));
        if burns || !self.flights.is_empty() {
            return now;
        }
        let regains_at = self.starts_at
            + ((now.since(self.starts_at) + 1).next_multiple_of(figures::SPELL_POINT_TICKS) - 1);
        let changes = self.duelists.iter().filter_map(|it| it.next_change(now, regains_at));
        changes.fold(self.fire.closes_at, Tick::min)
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
            Some(Deed::Fireball) => {
                let aim = Aim { from: self.cell(seat), at: target };
                self.flights.push(Flight::new(seat, aim, &self.floor, now, &mut scorer.ids));
            }
            Some(deed) if attacker.strikes(target) => self.strike(seat, deed, scorer, moment),
            Some(_) if attacker.mark.as_ref().is_some_and(|mark| now < mark.ends_at) => return,
            Some(deed) => {
                scorer.dodged(seat.other(), moment);
                return self.duelists[seat.index()].miss(deed, now);
            }
        }
        self.duelists[seat.index()].finish(now);
    }

    fn fly(&mut self, scorer: &mut Scorer, moment: &mut Moment) {
        let mut flights = std::mem::take(&mut self.flights);
        flights.retain_mut(|flight| {
            let owner = flight.path.owner;
            match flight.fly(self.cell(owner.other()), moment.now) {
                Fate::FliesOn => return true,
                Fate::Hits => self.strike(owner, Deed::Fireball, scorer, moment),
                Fate::BurnsOut => scorer.dodged(owner.other(), moment),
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
        if self.fire.closes_at == moment.now {
            self.fire = fire::at(moment.now, self.starts_at);
        }
        for duelist in &mut self.duelists {
            if !self.fire.safe.contains(duelist.body.cell())
                && let Some(damage) = duelist.scorch()
            {
                scorer.burned(duelist.body.seat, damage, moment);
            }
        }
    }

    /// A round ends at a fall, or when no safe ground is left. The greater share of health wins
    /// it, and between equals the greater number of attacks, so that running cannot earn a draw.
    fn judge(&mut self, now: Tick) {
        let [left, right] = &self.duelists;
        if left.body.health > 0 && right.body.health > 0 && self.fire.safe.w > 0 {
            return;
        }
        let claim = |one: &Duelist, other: &Duelist| {
            (one.body.health * other.body.max_health, one.attacks_begun)
        };
        let winner = match claim(left, right).cmp(&claim(right, left)) {
            Ordering::Greater => Some(left.body.seat),
            Ordering::Less => Some(right.body.seat),
            Ordering::Equal => None,
        };
        self.result = Some(RoundResult { winner, ended_at: now });
        self.flights.clear();
        for duelist in &mut self.duelists {
            duelist.body.doing = None;
            duelist.mark.take_if(|mark| mark.ends_at != now);
        }
    }
}
