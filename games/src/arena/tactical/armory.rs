//! What can be picked: the loadouts that the rules allow, and what a pick screen says of them.

use std::fmt::Display;
use std::sync::LazyLock;

use tiltyard_protocol::arena::tactical::{
    ArmorFacts, Armory, ClassFacts, Deed, Loadout, Spell, SpellFacts, WeaponFacts,
};
use tiltyard_protocol::arena::{Armor, Class, Weapon};
use tiltyard_protocol::{Cell, Direction, ErrorCode, build};

use super::aim::Aim;
use super::figures;
use super::ground::{CENTRE, Ground};
use crate::arena::gear::{self, ARMORS, CLASSES, WEAPONS};
use crate::game::{Refusal, list};

pub(super) const SPELLS: [Spell; 3] = [Spell::Fireball, Spell::LightningBolt, Spell::Heal];

pub(super) static ARMORY: LazyLock<Armory> = LazyLock::new(|| {
    build!(Armory {
        classes: CLASSES.map(class_facts).into(),
        weapons: WEAPONS.map(weapon_facts).into(),
        armors: ARMORS.map(armor_facts).into(),
    })
});

pub(super) static SPELL_FACTS: LazyLock<[SpellFacts; 3]> = LazyLock::new(|| {
    SPELLS.map(|spell| {
        let power = figures::spell_of(spell.into()).map_or(0, gear::Spell::power);
        build!(SpellFacts { spell, cost: figures::cost(Deed::from(spell)), power })
    })
});

/// Every loadout that the rules allow.
pub fn loadouts() -> impl Iterator<Item = Loadout> + Clone {
    ARMORY.classes.iter().flat_map(|facts| {
        facts.weapons.iter().flat_map(move |&weapon| {
            facts.armors.iter().map(move |&armor| Loadout::new(facts.class, weapon, armor))
        })
    })
}

/// Whether it has a weapon, and armor if its class can wear any.
pub fn is_fully_equipped(loadout: Loadout) -> bool {
    loadout.weapon != Weapon::None
        && (loadout.armor != Armor::None || loadout.class == Class::Wizard)
}

pub(super) fn check(loadout: Loadout) -> Result<(), Refusal> {
    let Loadout { class, weapon, armor, .. } = loadout;
    let facts = ARMORY.classes.iter().find(|facts| facts.class == class);
    let facts = facts.ok_or_else(|| Refusal::lacking("class", &CLASSES))?;
    check_part(class, "weapon", weapon, &WEAPONS, &facts.weapons)?;
    check_part(class, "armor", armor, &ARMORS, &facts.armors)
}

fn check_part<T: Display + PartialEq>(
    class: Class,
    field: &str,
    part: T,
    known: &[T],
    allowed: &[T],
) -> Result<(), Refusal> {
    if !known.contains(&part) {
        Err(Refusal::lacking(field, known))
    } else if !allowed.contains(&part) {
        let message = format!("A {class}'s {field} must be one of: {}.", list(allowed));
        Err(Refusal::new(ErrorCode::NotAllowed, message))
    } else {
        Ok(())
    }
}

fn class_facts(class: Class) -> ClassFacts {
    let note = match class {
        Class::Wizard => "Frail but fast. Keep your distance, and cast when the foe is rooted.",
        _ => "Tough, and deadly up close. Charge to reach a foe who keeps away.",
    };
    build!(ClassFacts {
        class,
        health: gear::max_health(class),
        spell_points: gear::max_spell_points(class),
        step_ticks: figures::pace(class),
        weapons: gear::weapons_for(class),
        armors: gear::armors_for(class),
        note: note.to_owned(),
    })
}

fn weapon_facts(weapon: Weapon) -> WeaponFacts {
    let note = match weapon {
        Weapon::Dagger => "Quick in and quick out. Punishes every slow swing.",
        Weapon::Axe => "Sweeps all round you, so no side-step escapes it.",
        Weapon::Staff => "Reaches two cells. Strike from where they cannot.",
        Weapon::Sword => "Slow, but two blows fell a Wizard. A miss leaves you open.",
        _ => "Bare hands, for making a point.",
    };
    let (shape, timing) = figures::handling(weapon);
    let around = (-2..=2).flat_map(|dy| (-2..=2).map(move |dx| CENTRE.offset(dx, dy)));
    let aim = Aim { from: CENTRE, at: CENTRE.step(Direction::Right) };
    let cells = aim.blow(shape, &around.collect::<Ground>());
    build!(WeaponFacts {
        weapon,
        damage: gear::damage(weapon),
        wind_up_ticks: timing.wind_up,
        recovery_ticks: timing.recovery,
        cells: cells.iter().map(|cell| Cell::new(cell.x - CENTRE.x, cell.y - CENTRE.y)).collect(),
        note: note.to_owned(),
    })
}

fn armor_facts(armor: Armor) -> ArmorFacts {
    let note = match armor {
        Armor::Plate => "Wins a trade of blows, but is slow, and spells go through it.",
        Armor::Chain => "Turns a fair share of blows, and still lets you dodge.",
        Armor::Leather => "Weighs nothing. The armor for running down a Wizard.",
        _ => "Nothing to slow you, and nothing to save you.",
    };
    let (step_ticks, recovery_ticks) = figures::weight(armor);
    build!(ArmorFacts {
        armor,
        armor_class: gear::armor_class(armor),
        hit_percent: figures::hit_percent(armor),
        step_ticks,
        recovery_ticks,
        note: note.to_owned(),
    })
}
