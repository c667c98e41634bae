//! The figures that all modes share: classes, weapons, armor and spells.

use tiltyard_protocol::arena::{Armor, Class, FIGHTER_HEALTH, WIZARD_HEALTH, Weapon, tactical};

pub(super) const CLASSES: [Class; 2] = [Class::Fighter, Class::Wizard];
pub(super) const WEAPONS: [Weapon; 5] =
    [Weapon::Dagger, Weapon::Axe, Weapon::Staff, Weapon::Sword, Weapon::None];
pub(super) const ARMORS: [Armor; 4] = [Armor::Plate, Armor::Chain, Armor::Leather, Armor::None];

pub(super) fn max_health(class: Class) -> i32 {
    if class == Class::Wizard { WIZARD_HEALTH } else { FIGHTER_HEALTH }
}

pub(super) fn max_spell_points(class: Class) -> i32 {
    if class == Class::Wizard { 20 } else { 0 }
}

pub(super) fn may_wield(class: Class, weapon: Weapon) -> bool {
    class == Class::Fighter || matches!(weapon, Weapon::Dagger | Weapon::Staff | Weapon::None)
}

pub(super) fn may_wear(class: Class, armor: Armor) -> bool {
    class == Class::Fighter || armor == Armor::None
}

pub(super) fn weapons_for(class: Class) -> Vec<Weapon> {
    WEAPONS.into_iter().filter(|&weapon| may_wield(class, weapon)).collect()
}

pub(super) fn armors_for(class: Class) -> Vec<Armor> {
    ARMORS.into_iter().filter(|&armor| may_wear(class, armor)).collect()
}

pub(super) fn damage(weapon: Weapon) -> i32 {
    match weapon {
        Weapon::Dagger => 4,
        Weapon::Axe | Weapon::Staff => 6,
        Weapon::Sword => 10,
        _ => 1,
    }
}

pub(super) fn armor_class(armor: Armor) -> i32 {
    match armor {
        Armor::Plate => 2,
        Armor::Chain => 5,
        Armor::Leather => 8,
        _ => 10,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spell {
    Fireball,
    LightningBolt,
    Heal,
}

impl Spell {
    pub(super) const ALL: [Self; 3] = [Self::Fireball, Self::LightningBolt, Self::Heal];

    pub(super) fn named(name: &str) -> Option<Self> {
        match tactical::Spell::named(name) {
            tactical::Spell::Fireball => Some(Self::Fireball),
            tactical::Spell::LightningBolt => Some(Self::LightningBolt),
            tactical::Spell::Heal => Some(Self::Heal),
            _ => None,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Fireball => "Fireball",
            Self::LightningBolt => "Lightning Bolt",
            Self::Heal => "Heal",
        }
    }

    pub(super) fn cost(self) -> i32 {
        match self {
            Self::Fireball => 3,
            Self::LightningBolt => 10,
            Self::Heal => 6,
        }
    }

    /// The damage it does, or for Heal the most health it restores.
    pub(super) fn power(self) -> i32 {
        match self {
            Self::Fireball => 5,
            Self::LightningBolt => 10,
            Self::Heal => 6,
        }
    }
}
