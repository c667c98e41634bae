//! What outlasts a round: the names, each seat's tally, the entity ids, and the transcript's words.

use std::fmt::Display;

use tiltyard_protocol::arena::tactical::{Deed, Details, Effect, Event, RoundResult};
use tiltyard_protocol::arena::{Armor, Loadout, Weapon};
use tiltyard_protocol::{Reason, Seat};

use super::{Moment, figures};
use crate::game::Verdict;
use crate::ids::Ids;

#[derive(Clone)]
pub(super) struct Scorer {
    names: [String; 2],
    tallies: [Details; 2],
    pub(super) ids: Ids,
    /// Under version 1 of the rules, only a hit's text says what dealt it.
    names_deeds: bool,
}

impl Scorer {
    pub(super) fn new(names: [String; 2], version: u32) -> Self {
        Self { names, tallies: Default::default(), ids: Ids::default(), names_deeds: version > 1 }
    }

    pub(super) fn tally(&self, seat: Seat) -> Details {
        self.tallies[seat.index()]
    }

    pub(super) fn round_began(&self, round: u8, loadouts: [Loadout; 2], moment: &mut Moment) {
        let ([left, right], [first, second]) = (&self.names, loadouts);
        let line = format!("Round {round}: {left} ({first}) against {right} ({second})");
        moment.say(Event::RoundBegan, line);
    }

    pub(super) fn hit(
        &mut self,
        by: Seat,
        deed: Deed,
        with: Weapon,
        damage: i32,
        moment: &mut Moment,
    ) {
        let tally = &mut self.tallies[by.index()];
        tally.attacks += 1;
        tally.hits += 1;
        tally.damage_dealt += damage;
        let spell = figures::spell_of(deed).map(|spell| spell.name());
        let means: &dyn Display = match &spell {
            Some(spell) => spell,
            None if deed == Deed::Charge => &"charge",
            None if with == Weapon::None => &"fist",
            None => &with,
        };
        let (attacker, target) = (self.name(by), self.name(by.other()));
        let line = format!("{attacker}'s {means} hits {target} for {damage}");
        let mut hit = effect(by.other(), damage);
        if self.names_deeds {
            (hit.deed, hit.weapon) = (Some(deed), spell.is_none().then_some(with));
        }
        moment.say(Event::Hit(hit), line);
    }

    pub(super) fn blocked(&mut self, target: Seat, armor: Armor, moment: &mut Moment) {
        self.tallies[target.other().index()].attacks += 1;
        let name = self.name(target);
        let line = match armor {
            Armor::None => format!("A blow glances off {name}"),
            _ => format!("{name}'s {armor} turns a blow"),
        };
        moment.say(Event::Blocked(effect(target, 0)), line);
    }

    pub(super) fn dodged(&mut self, target: Seat, moment: &mut Moment) {
        self.tallies[target.other().index()].attacks += 1;
        moment.emit(Event::Dodged(effect(target, 0)));
    }

    pub(super) fn burned(&self, seat: Seat, damage: i32, moment: &mut Moment) {
        let line = format!("{} burns for {damage}", self.name(seat));
        moment.say(Event::Burned(effect(seat, damage)), line);
    }

    pub(super) fn healed(&self, seat: Seat, restored: i32, moment: &mut Moment) {
        let line = format!("{} heals {restored}", self.name(seat));
        moment.say(Event::Healed(effect(seat, restored)), line);
    }

    pub(super) fn interrupted(&self, seat: Seat, moment: &mut Moment) {
        let line = format!("{}'s Heal is interrupted", self.name(seat));
        moment.say(Event::Interrupted(effect(seat, 0)), line);
    }

    pub(super) fn round_ended(&mut self, round: u8, result: RoundResult, moment: &mut Moment) {
        let line = match result.winner {
            Some(winner) => {
                self.tallies[winner.index()].rounds_won += 1;
                format!("{} wins round {round}", self.name(winner))
            }
            None => format!("Round {round} is drawn"),
        };
        moment.say(Event::RoundEnded(result), line);
    }

    pub(super) fn duel_ended(&self, verdict: &Verdict, moment: &mut Moment) {
        let line = verdict.winners.first().map_or("The duel is drawn".to_owned(), |&seat| {
            let (winner, loser) = (self.name(seat), self.name(seat.other()));
            let [won, lost] = [seat, seat.other()].map(|seat| self.tally(seat).rounds_won);
            match verdict.reason {
                Reason::PlayedOut => format!("{winner} wins the duel {won}-{lost}"),
                reason => format!("{winner} wins the duel: {loser} {reason}"),
            }
        });
        moment.say(Event::DuelEnded, line);
    }

    fn name(&self, seat: Seat) -> &str {
        &self.names[seat.index()]
    }
}

fn effect(seat: Seat, amount: i32) -> Effect {
    Effect { seat, amount, ..Effect::default() }
}
