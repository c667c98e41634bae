//! The arena's `classic` mode: a duel fought turn by turn.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Armor, Class, Weapon};
use crate::{EntityId, Seat, Tick};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// Who has the first turn. Without it, the dice say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_seat: Option<Seat>,
}

/// The fields of a command are optional only so that the rules can say what a missing one may be.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Command {
    Choose(Choose),
    Wield(Wield),
    Unwield,
    PutOnArmor(PutOnArmor),
    TakeOffArmor,
    Ready,
    Attack,
    Cast(Cast),
    /// A command from a later release.
    #[serde(other)]
    Unknown,
}

impl Command {
    pub fn choose(class: Class) -> Self {
        Self::Choose(Choose { class: Some(class) })
    }

    pub fn wield(weapon: Weapon) -> Self {
        Self::Wield(Wield { weapon: Some(weapon) })
    }

    pub fn put_on(armor: Armor) -> Self {
        Self::PutOnArmor(PutOnArmor { armor: Some(armor) })
    }

    pub fn cast(spell: impl Into<Cow<'static, str>>, target: Seat) -> Self {
        Self::Cast(Cast { spell: Some(spell.into()), target: Some(target) })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Choose {
    pub class: Option<Class>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Wield {
    pub weapon: Option<Weapon>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct PutOnArmor {
    pub armor: Option<Armor>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Cast {
    /// Its printed name, in any case.
    pub spell: Option<Cow<'static, str>>,
    pub target: Option<Seat>,
}

/// A character. It enters the view when its class is chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Entity {
    pub id: EntityId,
    pub kind: Class,
    pub seat: Seat,
    /// Negative after a blow that took more than was left.
    pub health: i32,
    pub max_health: i32,
    pub spell_points: i32,
    pub max_spell_points: i32,
    pub weapon: Weapon,
    pub armor: Armor,
    pub armor_class: i32,
    pub ready: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Status {
    pub phase: Phase,
    /// The seat to act. Null outside battle.
    pub turn: Option<Seat>,
    /// Every command that would take effect for the seat to act.
    pub legal: Vec<Command>,
    /// When the preparation, or this turn, runs out.
    pub deadline: Tick,
    pub turns_played: u32,
    /// The duel is drawn after this many turns.
    pub turn_limit: u32,
    pub armory: Cow<'static, Armory>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    #[default]
    Prepare,
    Battle,
    Over,
    /// A phase from a later release.
    #[serde(other)]
    Unknown,
}

/// The figures of the mode, which never change in a match.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Armory {
    pub classes: Vec<ClassFacts>,
    pub weapons: Vec<WeaponFacts>,
    pub armors: Vec<ArmorFacts>,
    pub spells: Vec<SpellFacts>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct ClassFacts {
    pub class: Class,
    pub health: i32,
    pub spell_points: i32,
    /// What the class may wield.
    pub weapons: Vec<Weapon>,
    /// What the class may wear.
    pub armors: Vec<Armor>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct WeaponFacts {
    pub weapon: Weapon,
    pub damage: i32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct ArmorFacts {
    pub armor: Armor,
    pub armor_class: i32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct SpellFacts {
    /// Its printed name.
    pub spell: String,
    pub cost: i32,
    /// The damage it does, or the most health it restores.
    pub power: i32,
    pub heals: bool,
}

/// Something that `seat` did, or that befell it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Event {
    pub kind: EventKind,
    pub seat: Seat,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Seat>,
    /// The printed name of the spell behind it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spell: Option<Cow<'static, str>>,
    /// Health: taken, restored or left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amount: Option<i32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    /// The battle began, and `seat` has the first turn.
    Began,
    /// A weapon or armor was taken up or put away.
    Equipped,
    Attacked,
    Cast,
    Damaged,
    /// `seat` has `amount` health left.
    Wounded,
    Healed,
    Defeated,
    /// The action changed nothing, and the turn goes on.
    Failed,
    /// An event from a later release.
    #[default]
    #[serde(other)]
    Unknown,
}
