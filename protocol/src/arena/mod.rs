//! The arena: the classes and gear that all its modes use.

pub mod champion;
pub mod classic;
mod endings;
pub mod feint;
pub mod listings;
pub mod tactical;

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::units::display_as_serialized;

pub const FIGHTER_HEALTH: i32 = 40;
pub const WIZARD_HEALTH: i32 = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    #[default]
    Fighter,
    Wizard,
    /// A class from a later release.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Weapon {
    Dagger,
    Axe,
    Staff,
    Sword,
    #[default]
    None,
    /// A weapon from a later release.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Armor {
    Plate,
    Chain,
    Leather,
    #[default]
    None,
    /// Armor from a later release.
    #[serde(other)]
    Unknown,
}

display_as_serialized!(Class, Weapon, Armor);

/// What a seat fights one round with. A part that is left out reads as `Unknown`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(default = "Loadout::unknown")]
pub struct Loadout {
    pub class: Class,
    pub weapon: Weapon,
    pub armor: Armor,
}

impl Loadout {
    pub const fn new(class: Class, weapon: Weapon, armor: Armor) -> Self {
        Self { class, weapon, armor }
    }

    fn unknown() -> Self {
        Self::new(Class::Unknown, Weapon::Unknown, Armor::Unknown)
    }
}

/// Such as `fighter, sword, chain`, leaving out what is not carried.
impl fmt::Display for Loadout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.class)?;
        if self.weapon != Weapon::None {
            write!(f, ", {}", self.weapon)?;
        }
        if self.armor != Armor::None {
            write!(f, ", {}", self.armor)?;
        }
        Ok(())
    }
}
