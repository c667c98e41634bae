//! What every duel shows of a character's class and gear.

use tiltyard_protocol::arena::{Armor, Class, Loadout, Weapon};

use super::features::Features;

pub(super) const CLASSES: [Class; 2] = [Class::Fighter, Class::Wizard];
pub(super) const WEAPONS: [Weapon; 4] = [Weapon::Dagger, Weapon::Axe, Weapon::Staff, Weapon::Sword];
pub(super) const ARMORS: [Armor; 3] = [Armor::Plate, Armor::Chain, Armor::Leather];

pub(super) fn observe(loadout: Option<Loadout>, out: &mut Features) {
    out.one_of("class", loadout.map(|it| it.class), CLASSES.map(Some));
    out.one_of("weapon", loadout.map(|it| it.weapon), WEAPONS.map(Some));
    out.one_of("armor", loadout.map(|it| it.armor), ARMORS.map(Some));
}
