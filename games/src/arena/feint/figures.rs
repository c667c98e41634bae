//! Every figure that this mode adds to the arena's gear, or has in its place.

use std::sync::LazyLock;

use tiltyard_protocol::arena::feint::{LoadoutFacts, Move, Stances};
use tiltyard_protocol::arena::{Armor, Class, Loadout, Weapon};

use crate::arena::gear::{self, Spell};
use crate::arena::loadout::picks;
use crate::game::SECOND;

/// For the picks, and for the first turn, in which a newcomer reads the screen.
pub(super) const FIRST_TICKS: u32 = 45 * SECOND;
pub(super) const TURN_TICKS: u32 = 20 * SECOND;
pub(crate) const REVEAL_TICKS: u32 = 32;
/// Nobody falls before this turn.
pub(super) const FEWEST_TURNS: u32 = 6;
pub(super) const MOST_TURNS: u32 = 20;

/// What a stance gains in a turn in which it is held back.
pub(super) const GROWTH: i32 = 2;
/// What all three gain from a focus.
pub(super) const FOCUS_GROWTH: i32 = 7;
pub(super) const MAX_POWER: i32 = 12;

// For knacks.
pub(super) const HIGH_POWER: i32 = 8;
pub(super) const MOST_STREAK: i32 = 3;
pub(super) const MOST_WARD: i32 = 12;

/// The order of every triple of figures. Each beats the next.
pub(crate) const STANCES: [Move; 3] = [Move::Strike, Move::Feint, Move::Guard];
pub const MOVES: [Move; 7] = {
    use Move::*;
    [Strike, Feint, Guard, Focus, Fireball, LightningBolt, Heal]
};

pub(super) static ARMORY: LazyLock<Vec<LoadoutFacts>> = LazyLock::new(|| {
    let facts = |loadout: Loadout| LoadoutFacts {
        loadout,
        health: max_health(loadout.class),
        spell_points: gear::max_spell_points(loadout.class),
        damage: by_stance(damage(loadout.weapon)),
        armor_class: gear::armor_class(loadout.armor),
        percent_taken: percent_taken(loadout.armor),
        speed: speed(loadout),
    };
    picks().map(facts).collect()
});

/// More than in the other modes, where two blows fell a Wizard.
pub(super) fn max_health(class: Class) -> i32 {
    if class == Class::Wizard { 42 } else { 50 }
}

pub fn moves(class: Class) -> &'static [Move] {
    use Move::*;
    match class {
        Class::Wizard => &[Strike, Feint, Guard, Fireball, LightningBolt, Heal],
        _ => &[Strike, Feint, Guard, Focus],
    }
}

/// A spell is one of the three stances, with more added.
#[derive(Default)]
pub(crate) struct Effect {
    pub(crate) stance: Move,
    pub(crate) cost: i32,
    pub(super) heals: i32,
    pub(super) wards: i32,
    /// If it lands: damage that no armor stops, bleeding, and health for the caster.
    pub(super) damage: i32,
    pub(super) wounds: i32,
    pub(super) drains: i32,
    pub(super) words: Option<&'static str>,
}

pub(crate) fn effect(chosen: Move) -> Effect {
    use Spell::{Fireball, Heal, LightningBolt};
    let spell = |stance, cost, words| Effect { stance, cost, words, ..Effect::default() };
    let attack =
        |stance, it: Spell| Effect { damage: it.power(), ..spell(stance, it.cost(), None) };
    match chosen {
        Move::Fireball => attack(Move::Strike, Fireball),
        Move::LightningBolt => attack(Move::Feint, LightningBolt),
        Move::Heal => Effect { heals: Heal.power(), ..spell(Move::Guard, Heal.cost(), None) },
        Move::Hex => Effect { wounds: 2, ..spell(Move::Feint, 3, Some("bleed 2")) },
        Move::Aegis => Effect { damage: 4, wards: 4, ..spell(Move::Guard, 4, Some("ward 4")) },
        Move::Drain => Effect { damage: 12, drains: 4, ..spell(Move::Strike, 4, Some("drain 4")) },
        plain => spell(plain, 0, None),
    }
}

pub(crate) fn stance(chosen: Move) -> Move {
    effect(chosen).stance
}

pub(super) fn damage(weapon: Weapon) -> [i32; 3] {
    let (feint, guard) = match weapon {
        Weapon::Dagger => (7, 7),
        Weapon::Axe => (12, 4),
        Weapon::Staff => (4, 10),
        _ => (5, 4),
    };
    [gear::damage(weapon), feint, guard]
}

/// The armor class that protects is also the one that slows.
pub(super) fn speed(loadout: Loadout) -> i32 {
    let lightness = match loadout.weapon {
        Weapon::Dagger => 7,
        Weapon::Staff => 4,
        Weapon::Axe => 2,
        _ => 0,
    };
    lightness + gear::armor_class(loadout.armor)
}

pub(super) fn percent_taken(armor: Armor) -> i32 {
    75 + gear::armor_class(armor) * 5 / 2
}

pub(super) fn by_stance([strike, feint, guard]: [i32; 3]) -> Stances {
    Stances { strike, feint, guard }
}
