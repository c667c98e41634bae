//! The arena's figures in the form that the view carries, so that a screen needs no rules.

use std::sync::LazyLock;

use tiltyard_protocol::arena::classic::{ArmorFacts, Armory, ClassFacts, SpellFacts, WeaponFacts};

use crate::arena::gear::{self, ARMORS, CLASSES, Spell, WEAPONS};

pub(super) static ARMORY: LazyLock<Armory> = LazyLock::new(|| {
    let classes = CLASSES.map(|class| ClassFacts {
        class,
        health: gear::max_health(class),
        spell_points: gear::max_spell_points(class),
        weapons: gear::weapons_for(class),
        armors: gear::armors_for(class),
    });
    let weapons = WEAPONS.map(|weapon| WeaponFacts { weapon, damage: gear::damage(weapon) });
    let armors = ARMORS.map(|armor| ArmorFacts { armor, armor_class: gear::armor_class(armor) });
    let spells = Spell::ALL.map(|spell| SpellFacts {
        spell: spell.name().to_owned(),
        cost: spell.cost(),
        power: spell.power(),
        heals: spell == Spell::Heal,
    });
    Armory {
        classes: classes.into(),
        weapons: weapons.into(),
        armors: armors.into(),
        spells: spells.into(),
    }
});
