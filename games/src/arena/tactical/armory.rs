//! What a pick screen says of the classes, gear and spells.

use std::sync::LazyLock;

use tiltyard_protocol::arena::tactical::{
    ArmorFacts, Armory, ClassFacts, Deed, Spell, SpellFacts, WeaponFacts,
};
use tiltyard_protocol::arena::{Armor, Class, Weapon};
use tiltyard_protocol::{Cell, Direction};

use super::aim::Aim;
use super::figures;
use super::ground::{CENTRE, Ground};
use super::maps::MAPS;
use crate::arena::gear::{self, ARMORS, CLASSES, WEAPONS};

pub(super) const SPELLS: [Spell; 3] = [Spell::Fireball, Spell::LightningBolt, Spell::Heal];

pub(super) static ARMORY: LazyLock<Armory> = LazyLock::new(|| Armory {
    classes: CLASSES.map(class_facts).into(),
    weapons: WEAPONS.map(weapon_facts).into(),
    armors: ARMORS.map(armor_facts).into(),
});

pub(super) static SPELL_FACTS: LazyLock<[SpellFacts; 3]> = LazyLock::new(|| {
    SPELLS.map(|spell| {
        let power = figures::spell_of(spell.into()).map_or(0, gear::Spell::power);
        SpellFacts { spell, cost: figures::cost(Deed::from(spell)), power }
    })
});

/// The JSON of what every round's snapshot repeats.
pub(super) fn constants() -> impl Iterator<Item = String> {
    let rows = MAPS.iter().map(|map| serde_json::to_string(&map.rows));
    rows.chain([serde_json::to_string(&*ARMORY), serde_json::to_string(&*SPELL_FACTS)]).flatten()
}

fn class_facts(class: Class) -> ClassFacts {
    let note = match class {
        Class::Wizard => "Frail but fast. Keep your distance, and cast when the foe is rooted.",
        _ => "Tough, and deadly up close. Charge to reach a foe who keeps away.",
    };
    ClassFacts {
        class,
        health: gear::max_health(class),
        spell_points: gear::max_spell_points(class),
        step_ticks: figures::pace(class),
        weapons: gear::weapons_for(class),
        armors: gear::armors_for(class),
        note: note.to_owned(),
    }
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
    WeaponFacts {
        weapon,
        damage: gear::damage(weapon),
        wind_up_ticks: timing.wind_up,
        recovery_ticks: timing.recovery,
        cells: cells.iter().map(|cell| Cell::new(cell.x - CENTRE.x, cell.y - CENTRE.y)).collect(),
        note: note.to_owned(),
    }
}

fn armor_facts(armor: Armor) -> ArmorFacts {
    let note = match armor {
        Armor::Plate => "Wins a trade of blows, but is slow, and spells go through it.",
        Armor::Chain => "Turns a fair share of blows, and still lets you dodge.",
        Armor::Leather => "Weighs nothing. The armor for running down a Wizard.",
        _ => "Nothing to slow you, and nothing to save you.",
    };
    let (step_ticks, recovery_ticks) = figures::weight(armor);
    ArmorFacts {
        armor,
        armor_class: gear::armor_class(armor),
        hit_percent: figures::hit_percent(armor),
        step_ticks,
        recovery_ticks,
        note: note.to_owned(),
    }
}
