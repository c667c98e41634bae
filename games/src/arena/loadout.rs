//! A class with its weapon and armor, picked in one command.

use std::fmt::Display;
use std::sync::LazyLock;

use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::arena::{Armor, Class, Loadout, Weapon};

use super::gear::{self, ARMORS, CLASSES, WEAPONS};
use crate::game::{Refusal, list};

/// For a seat that makes no pick.
pub(super) const FIRST_LOADOUT: Loadout = Loadout::new(Class::Fighter, Weapon::Sword, Armor::Chain);

/// Every loadout that a class may use.
pub fn loadouts() -> impl Iterator<Item = Loadout> + Clone {
    CLASSES.into_iter().flat_map(|class| {
        gear::weapons_for(class).into_iter().flat_map(move |weapon| {
            gear::armors_for(class).into_iter().map(move |armor| Loadout::new(class, weapon, armor))
        })
    })
}

/// Those that are fully equipped.
pub fn picks() -> impl Iterator<Item = Loadout> + Clone {
    static PICKS: LazyLock<Vec<Loadout>> =
        LazyLock::new(|| loadouts().filter(|&loadout| is_fully_equipped(loadout)).collect());
    PICKS.iter().copied()
}

/// Whether it has a weapon, and armor if its class can wear any.
pub fn is_fully_equipped(loadout: Loadout) -> bool {
    loadout.weapon != Weapon::None
        && (loadout.armor != Armor::None || loadout.class == Class::Wizard)
}

pub(super) fn check(loadout: Loadout) -> Result<(), Refusal> {
    let Loadout { class, weapon, armor, .. } = loadout;
    if !CLASSES.contains(&class) {
        return Err(Refusal::lacking("class", &CLASSES));
    }
    check_part(class, "weapon", weapon, &WEAPONS, &gear::weapons_for(class))?;
    check_part(class, "armor", armor, &ARMORS, &gear::armors_for(class))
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
