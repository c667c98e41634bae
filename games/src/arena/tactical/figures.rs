//! Every figure that this mode adds to the arena's gear. Times are in ticks.

use tiltyard_protocol::arena::tactical::Deed;
use tiltyard_protocol::arena::{Armor, Class, Loadout, Weapon};

use crate::arena::gear::{self, Spell};
use crate::game::SECOND;

pub(super) const WINS_NEEDED: u8 = 2;
pub(super) const ROUNDS: u8 = 3;
pub(super) const PICK_TICKS: u32 = 45 * SECOND;
pub(super) const COUNT_DOWN_TICKS: u32 = 3 * SECOND;
/// How long a decided round stays on show.
pub(super) const LINGER_TICKS: u32 = 3 * SECOND;

/// How long an attack or a spell waits for its busy character. Any longer, and a mashed key would
/// root a player who has since changed their mind.
pub(super) const ORDER_LAPSE_TICKS: u32 = 8;
/// How long a mark outlasts its strike, so that a screen can show it land.
pub(super) const AFTERGLOW_TICKS: u32 = 4;
/// Added to the recovery from a blow or a charge that finds nobody, so that a dodge earns a reply.
pub(super) const STUMBLE_TICKS: u32 = 12;
/// A blow lands when a d20 and the target's armor class come to this.
pub(super) const TO_HIT: i32 = 13;

pub(super) const CHARGE_CELLS: i16 = 7;
pub(super) const CHARGE_COOLDOWN_TICKS: u32 = 3 * SECOND;

pub(super) const SPELL_CELLS: i16 = 14;
/// The ticks that a Fireball spends on each cell.
pub(super) const FIREBALL_PACE: u32 = 2;
pub(super) const SPELL_POINT_TICKS: u32 = 25;

pub(super) const FIRE_STARTS_TICKS: u32 = 30 * SECOND;
pub(super) const FIRE_CLOSES_TICKS: u32 = 5 * SECOND;
/// The width and height of the safe ground, before the fire and after each time that it closes.
/// The next closing leaves none.
pub(super) const SAFE_GROUND: [(i16, i16); 7] =
    [(21, 13), (17, 11), (13, 9), (11, 7), (7, 5), (5, 3), (3, 3)];
/// The time in the fire that makes one burn, whether it is spent at once or in pieces.
pub(super) const BURN_TICKS: u32 = SECOND;
/// A burn takes one part in this many of full health, so that neither class can wait the other out.
pub(super) const BURN_PARTS: i32 = 8;

/// A character is rooted through both.
#[derive(Clone, Copy)]
pub(super) struct Timing {
    pub(super) wind_up: u32,
    pub(super) recovery: u32,
}

/// The ground that a weapon covers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// This many cells towards the opponent.
    Thrust(i16),
    /// The cell towards the opponent, and the one on either side of it.
    Arc,
    /// All eight cells round the character.
    Sweep,
}

impl Shape {
    pub(super) fn reach(self) -> u32 {
        match self {
            Self::Thrust(cells) => cells.unsigned_abs().into(),
            Self::Arc | Self::Sweep => 1,
        }
    }
}

pub(super) fn handling(weapon: Weapon) -> (Shape, Timing) {
    let (shape, wind_up, recovery) = match weapon {
        Weapon::Dagger => (Shape::Thrust(1), 9, 4),
        Weapon::Axe => (Shape::Sweep, 11, 6),
        Weapon::Staff => (Shape::Thrust(2), 11, 5),
        Weapon::Sword => (Shape::Arc, 14, 12),
        _ => (Shape::Thrust(1), 9, 4),
    };
    (shape, Timing { wind_up, recovery })
}

fn casting(spell: Spell) -> Timing {
    let (wind_up, recovery) = match spell {
        Spell::Fireball => (12, 6),
        Spell::LightningBolt => (13, 4),
        Spell::Heal => (24, 2),
    };
    Timing { wind_up, recovery }
}

/// The ticks that armor adds to a step, and to the recovery from a blow.
pub(super) fn weight(armor: Armor) -> (u32, u32) {
    match armor {
        Armor::Plate => (2, 6),
        Armor::Chain => (1, 2),
        _ => (0, 0),
    }
}

/// The ticks that a step takes without armor.
pub(super) fn pace(class: Class) -> u32 {
    if class == Class::Wizard { 3 } else { 4 }
}

pub(super) fn step_ticks(loadout: Loadout) -> u32 {
    pace(loadout.class) + weight(loadout.armor).0
}

pub(super) fn timing(loadout: Loadout, deed: Deed) -> Timing {
    if let Some(spell) = spell_of(deed) {
        return casting(spell);
    }
    let Timing { wind_up, recovery } = handling(loadout.weapon).1;
    Timing { wind_up, recovery: recovery + weight(loadout.armor).1 }
}

pub(super) fn spell_of(deed: Deed) -> Option<Spell> {
    match deed {
        Deed::Fireball => Some(Spell::Fireball),
        Deed::LightningBolt => Some(Spell::LightningBolt),
        Deed::Heal => Some(Spell::Heal),
        _ => None,
    }
}

pub(super) fn cost(deed: Deed) -> i32 {
    spell_of(deed).map_or(0, Spell::cost)
}

pub(super) fn hit_percent(armor: Armor) -> i32 {
    (21 - TO_HIT + gear::armor_class(armor)) * 5
}
