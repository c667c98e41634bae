//! One side of the duel: its sheet, and what it is able to do.

use tiltyard_protocol::arena::classic::Entity;
use tiltyard_protocol::arena::{Armor, Class, Weapon};
use tiltyard_protocol::{EntityId, Seat};

use super::action::Action;
use crate::arena::gear;

#[derive(Clone, Default)]
pub(super) struct Character {
    pub(super) name: String,
    pub(super) class: Option<Class>,
    pub(super) health: i32,
    pub(super) spell_points: i32,
    pub(super) weapon: Weapon,
    pub(super) armor: Armor,
    pub(super) ready: bool,
    /// To the opponent.
    pub(super) damage_dealt: i32,
    /// Those that count against a limit: all in preparation, then the failures of one turn.
    pub(super) counted_actions: u32,
}

impl Character {
    pub(super) fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub(super) fn take_class(&mut self, class: Class) {
        self.class = Some(class);
        self.health = gear::max_health(class);
        self.spell_points = gear::max_spell_points(class);
    }

    /// As it stands, and as a Fighter if no class was chosen.
    pub(super) fn make_ready(&mut self) {
        if self.class.is_none() {
            self.take_class(Class::Fighter);
        }
        self.ready = true;
    }

    pub(super) fn casts(&self) -> bool {
        self.class == Some(Class::Wizard)
    }

    pub(super) fn missing_health(&self) -> i32 {
        self.class.map_or(0, gear::max_health) - self.health
    }

    pub(super) fn is_defeated(&self) -> bool {
        self.health <= 0
    }

    /// The line that the action would fail with, if it would.
    pub(super) fn failure(&self, action: Action) -> Option<&'static str> {
        let class = self.class.unwrap_or_default();
        match action {
            Action::Wield(weapon) if !gear::may_wield(class, weapon) => {
                Some("Weapon not allowed for this character class.")
            }
            Action::PutOn(armor) if !gear::may_wear(class, armor) => {
                Some("Armor not allowed for this character class.")
            }
            Action::CastUnknown(..) => Some("Unknown spell name. Spell failed."),
            Action::Cast(spell, _) if spell.cost() > self.spell_points => {
                Some("Insufficient spell points")
            }
            _ => None,
        }
    }

    pub(super) fn entity(&self, seat: Seat) -> Option<Entity> {
        let class = self.class?;
        Some(Entity {
            id: EntityId(u32::from(seat.0) + 1),
            kind: class,
            seat,
            health: self.health,
            max_health: gear::max_health(class),
            spell_points: self.spell_points,
            max_spell_points: gear::max_spell_points(class),
            weapon: self.weapon,
            armor: self.armor,
            armor_class: gear::armor_class(self.armor),
            ready: self.ready,
        })
    }
}
