//! The arena's figures in the form that the view carries, so that a screen needs no rules.

use std::sync::LazyLock;

use tiltyard_protocol::arena::classic::{
    ArmorFigures, Armory, ClassFigures, SpellFigures, WeaponFigures,
};
use tiltyard_protocol::build;

use crate::arena::gear::{self, ARMORS, CLASSES, Spell, WEAPONS};

pub(super) static ARMORY: LazyLock<Armory> = LazyLock::new(|| {
    let classes = CLASSES.map(|class| {
        build!(ClassFigures {
            class,
            health: gear::max_health(class),
            spell_points: gear::max_spell_points(class),
            weapons: WEAPONS.into_iter().filter(|&one| gear::may_wield(class, one)).collect(),
            armors: ARMORS.into_iter().filter(|&one| gear::may_wear(class, one)).collect(),
        })
    });
    let weapons =
        WEAPONS.map(|weapon| build!(WeaponFigures { weapon, damage: gear::damage(weapon) }));
    let armors =
        ARMORS.map(|armor| build!(ArmorFigures { armor, armor_class: gear::armor_class(armor) }));
    let spells = Spell::ALL.map(|spell| {
        build!(SpellFigures {
            spell: spell.name().to_owned(),
            cost: spell.cost(),
            power: spell.power(),
            heals: spell == Spell::Heal,
        })
    });
    build!(Armory {
        classes: classes.into(),
        weapons: weapons.into(),
        armors: armors.into(),
        spells: spells.into(),
    })
});
