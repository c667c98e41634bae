//! Carries out one action, and prints its lines of the transcript.

use tiltyard_protocol::Seat;
use tiltyard_protocol::arena::classic::{Event, EventKind};
use tiltyard_protocol::arena::{Armor, Weapon};

use super::action::Action;
use super::character::Character;
use crate::arena::gear::{self, Spell};
use crate::game::Moment;

pub(super) struct Exchange<'a> {
    pub(super) actor: Seat,
    pub(super) characters: &'a mut [Character; 2],
    pub(super) moment: &'a mut Moment<Event>,
}

impl Exchange<'_> {
    pub(super) fn play(mut self, action: Action) {
        match action {
            Action::Cast(spell, target) => self.announce(spell.name(), target),
            Action::CastUnknown(name, target) => self.announce(name, target),
            _ => {}
        }
        if let Some(line) = self.character().failure(action) {
            return self.moment.say(self.event(EventKind::Failed), line);
        }
        match action {
            Action::Attack => self.attack(),
            Action::Cast(spell, target) => self.cast(spell, target),
            Action::CastUnknown(..) => {}
            Action::Wield(weapon) => {
                self.character().weapon = weapon;
                self.equipped(&format!("is now wielding a(n) {weapon}"));
            }
            Action::Unwield => {
                self.character().weapon = Weapon::None;
                self.equipped("is no longer wielding anything.");
            }
            Action::PutOn(armor) => {
                self.character().armor = armor;
                self.equipped(&format!("is now wearing {armor}"));
            }
            Action::TakeOff => {
                self.character().armor = Armor::None;
                self.equipped("is no longer wearing anything.");
            }
        }
    }

    fn equipped(&mut self, change: &str) {
        let line = format!("{} {change}", self.name(self.actor));
        self.moment.say(self.event(EventKind::Equipped), line);
    }

    fn attack(&mut self) {
        let (weapon, target) = (self.character().weapon, self.actor.other());
        let (name, opponent) = (self.name(self.actor), self.name(target));
        let line = format!("{name} attacks {opponent} with a(n) {weapon}");
        self.moment.say(self.aimed(EventKind::Attacked, target, None), line);
        self.hurt(target, gear::damage(weapon), None);
    }

    fn announce(&mut self, spell: &str, target: Seat) {
        let line = format!("{} casts {spell} at {}", self.name(self.actor), self.name(target));
        self.moment.say(self.aimed(EventKind::Cast, target, Spell::named(spell)), line);
    }

    fn cast(&mut self, spell: Spell, target: Seat) {
        self.character().spell_points -= spell.cost();
        match spell {
            Spell::Heal => self.heal(target),
            Spell::Fireball | Spell::LightningBolt => self.hurt(target, spell.power(), Some(spell)),
        }
    }

    fn heal(&mut self, target: Seat) {
        let patient = &mut self.characters[target.index()];
        let restored = Spell::Heal.power().min(patient.missing_health());
        patient.health += restored;
        let (name, patient) = (self.name(self.actor), self.name(target));
        let line = format!("{name} heals {patient} for {restored} health points");
        let mut event = self.aimed(EventKind::Healed, target, Some(Spell::Heal));
        event.amount = Some(restored);
        self.moment.say(event, line);
    }

    fn hurt(&mut self, target: Seat, damage: i32, spell: Option<Spell>) {
        self.characters[target.index()].health -= damage;
        if target != self.actor {
            self.character().damage_dealt += damage;
        }
        let victim = &self.characters[target.index()];
        let Character { name, health, .. } = victim;
        let mut event = self.aimed(EventKind::Damaged, target, spell);
        event.amount = Some(damage);
        self.moment.say(event, format!("{} does {damage} damage to {name}", self.name(self.actor)));
        let event = Event {
            kind: EventKind::Wounded,
            seat: target,
            amount: Some(*health),
            ..Default::default()
        };
        self.moment.say(event, format!("{name} is now down to {health} health"));
        if victim.is_defeated() {
            let event = Event { kind: EventKind::Defeated, seat: target, ..Default::default() };
            self.moment.say(event, format!("{name} has been defeated!"));
        }
    }

    fn character(&mut self) -> &mut Character {
        &mut self.characters[self.actor.index()]
    }

    fn name(&self, seat: Seat) -> &str {
        &self.characters[seat.index()].name
    }

    fn event(&self, kind: EventKind) -> Event {
        Event { kind, seat: self.actor, ..Default::default() }
    }

    fn aimed(&self, kind: EventKind, target: Seat, spell: Option<Spell>) -> Event {
        let spell = spell.map(|spell| spell.name().into());
        Event { kind, seat: self.actor, target: Some(target), spell, ..Default::default() }
    }
}
