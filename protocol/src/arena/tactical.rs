//! `arena/tactical`: a real-time duel over three rounds.

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use utoipa::ToSchema;

use super::{Armor, Class, Loadout, Weapon};
use crate::units::{display_as_serialized, is_default};
use crate::{Cell, Direction, EntityId, Seat, Tick};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// Drills for seat 0, and then one round.
    #[serde(skip_serializing_if = "is_default")]
    pub lesson: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Command {
    Choose(Loadout),
    Move(Move),
    Attack,
    Charge,
    Cast(Cast),
}

impl Command {
    pub fn step(direction: Direction) -> Self {
        Self::Move(Move { direction: Some(direction) })
    }

    pub fn cast(spell: Spell) -> Self {
        Self::Cast(Cast { spell })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Move {
    pub direction: Option<Direction>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Cast {
    pub spell: Spell,
}

/// Written as its printed name, and read in any case and with any spacing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
pub enum Spell {
    Fireball,
    #[serde(rename = "Lightning Bolt")]
    LightningBolt,
    Heal,
    /// A spell from a later release, or none at all.
    #[default]
    Unknown,
}

impl Spell {
    pub fn named(name: &str) -> Self {
        match name.replace([' ', '_'], "").to_ascii_lowercase().as_str() {
            "fireball" => Self::Fireball,
            "lightningbolt" => Self::LightningBolt,
            "heal" => Self::Heal,
            _ => Self::Unknown,
        }
    }
}

impl<'de> Deserialize<'de> for Spell {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|name| Self::named(&name))
    }
}

display_as_serialized!(Spell);

/// Anything that a character winds up for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Deed {
    #[default]
    Blow,
    Charge,
    Fireball,
    LightningBolt,
    Heal,
    /// A deed from a later release.
    #[serde(other)]
    Unknown,
}

impl From<Spell> for Deed {
    fn from(spell: Spell) -> Self {
        match spell {
            Spell::Fireball => Self::Fireball,
            Spell::LightningBolt => Self::LightningBolt,
            Spell::Heal => Self::Heal,
            Spell::Unknown => Self::Unknown,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Entity {
    Fighter(Character),
    Wizard(Character),
    Mark(Mark),
    Fireball(Fireball),
    /// A kind from a later release.
    #[serde(other)]
    Unknown,
}

impl Entity {
    pub fn character(&self) -> Option<&Character> {
        match self {
            Self::Fighter(character) | Self::Wizard(character) => Some(character),
            _ => None,
        }
    }

    pub fn mark(&self) -> Option<&Mark> {
        match self {
            Self::Mark(mark) => Some(mark),
            _ => None,
        }
    }
}

/// The part of a duelist that changes in a round. The rest is in [`Status::sides`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Character {
    pub id: EntityId,
    pub seat: Seat,
    pub x: i16,
    pub y: i16,
    pub health: i32,
    pub max_health: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub spell_points: i32,
    /// When its next step or deed can begin.
    pub ready_at: Tick,
    /// When a Fighter can next charge.
    #[serde(skip_serializing_if = "is_default")]
    pub charge_at: Tick,
    #[serde(skip_serializing_if = "is_default")]
    pub doing: Option<Doing>,
}

impl Character {
    pub fn cell(&self) -> Cell {
        Cell::new(self.x, self.y)
    }
}

/// A deed that has begun and is not yet done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Doing {
    pub deed: Deed,
    pub began_at: Tick,
    pub lands_at: Tick,
}

/// The ground that an attack will strike. Whoever is off it in time is not hurt.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Mark {
    pub id: EntityId,
    pub owner: Seat,
    pub deed: Deed,
    /// A Fireball crosses its cells in order, at an even pace.
    #[schema(value_type = Vec<[i16; 2]>)]
    pub cells: Cells,
    /// The first tick on which it hurts.
    pub lands_at: Tick,
    /// The last.
    pub ends_at: Tick,
}

/// Written as `[[x, y], …]`. A clone shares the cells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cells(Arc<[Cell]>);

impl Deref for Cells {
    type Target = [Cell];

    fn deref(&self) -> &[Cell] {
        &self.0
    }
}

impl FromIterator<Cell> for Cells {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        Self(cells.into_iter().collect())
    }
}

impl Serialize for Cells {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(|cell| (cell.x, cell.y)))
    }
}

impl<'de> Deserialize<'de> for Cells {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let pairs = Vec::<(i16, i16)>::deserialize(deserializer)?;
        Ok(pairs.into_iter().map(|(x, y)| Cell::new(x, y)).collect())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Fireball {
    pub id: EntityId,
    pub x: i16,
    pub y: i16,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Status {
    pub phase: Phase,
    /// From 1.
    pub round: u8,
    pub wins_needed: u8,
    pub map: Cow<'static, str>,
    /// In `choose`, when the picks close. In `battle`, when the count-down ends.
    pub deadline: Tick,
    /// In order of seat.
    pub sides: [Side; 2],
    pub spells: Cow<'static, [SpellFacts]>,
    /// In `choose`.
    #[serde(skip_serializing_if = "is_default")]
    pub armory: Option<Cow<'static, Armory>>,
    /// In `battle`.
    #[serde(skip_serializing_if = "is_default")]
    pub fire: Option<Fire>,
    /// In `battle`, once the round is decided.
    #[serde(skip_serializing_if = "is_default")]
    pub result: Option<RoundResult>,
    #[serde(skip_serializing_if = "is_default")]
    pub lesson: Option<Lesson>,
}

/// How far a lesson has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Lesson {
    pub drill: Drill,
    /// How often it has been done, and how often it is to be.
    pub done: u8,
    pub needed: u8,
    pub began_at: Tick,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Drill {
    #[default]
    Walk,
    Strike,
    Dodge,
    /// A dodge, and then a blow.
    Answer,
    Charge,
    /// The round that ends the lesson.
    Fight,
    /// A drill from a later release.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    #[default]
    Choose,
    Battle,
    /// A phase from a later release.
    #[serde(other)]
    Unknown,
}

/// What holds of a seat for a whole round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Side {
    pub wins: u8,
    pub picked: bool,
    /// In `choose` this is never the new pick, but what the seat gets if it makes none.
    pub loadout: Loadout,
    pub step_ticks: u32,
    pub max_spell_points: i32,
    /// A charge's cooldown, or 0 for a class that has none.
    pub charge_ticks: u32,
}

/// All ground outside `safe` burns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Fire {
    pub safe: Area,
    /// What will be safe from `closes_at` on. If that is nothing, the round ends then.
    pub next: Area,
    pub closes_at: Tick,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Area {
    pub x: i16,
    pub y: i16,
    pub w: i16,
    pub h: i16,
}

impl Area {
    pub fn contains(self, cell: Cell) -> bool {
        (self.x..self.x.saturating_add(self.w)).contains(&cell.x)
            && (self.y..self.y.saturating_add(self.h)).contains(&cell.y)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct RoundResult {
    /// `None` for a draw.
    pub winner: Option<Seat>,
    pub ended_at: Tick,
}

/// All that can be picked, with its figures.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Armory {
    pub classes: Vec<ClassFacts>,
    pub weapons: Vec<WeaponFacts>,
    pub armors: Vec<ArmorFacts>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct ClassFacts {
    pub class: Class,
    pub health: i32,
    pub spell_points: i32,
    /// Without armor.
    pub step_ticks: u32,
    pub weapons: Vec<Weapon>,
    pub armors: Vec<Armor>,
    pub note: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct WeaponFacts {
    pub weapon: Weapon,
    pub damage: i32,
    pub wind_up_ticks: u32,
    pub recovery_ticks: u32,
    /// What a blow to the right marks, from a character at `[0, 0]`.
    #[schema(value_type = Vec<[i16; 2]>)]
    pub cells: Cells,
    pub note: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct ArmorFacts {
    pub armor: Armor,
    pub armor_class: i32,
    /// How many blows in 100 get through.
    pub hit_percent: i32,
    /// Added to each step.
    pub step_ticks: u32,
    /// Added to the recovery from each blow.
    pub recovery_ticks: u32,
    pub note: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct SpellFacts {
    pub spell: Spell,
    pub cost: i32,
    /// Damage done, or health restored.
    pub power: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Event {
    /// Both picks are shown, and the count-down starts.
    RoundBegan,
    Hit(Effect),
    /// Armor turned a blow.
    Blocked(Effect),
    /// An attack found nobody on its mark.
    Dodged(Effect),
    Burned(Effect),
    Healed(Effect),
    /// A hit broke off a Heal.
    Interrupted(Effect),
    RoundEnded(RoundResult),
    /// The match is decided.
    DuelEnded,
    /// A kind from a later release.
    #[serde(other)]
    Unknown,
}

/// Something that befell a character.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Effect {
    /// Whom it befell.
    pub seat: Seat,
    /// Health lost or restored.
    #[serde(skip_serializing_if = "is_default")]
    pub amount: i32,
    /// In a hit, from version 2 of the rules: what dealt it.
    #[serde(skip_serializing_if = "is_default")]
    pub deed: Option<Deed>,
    /// In a hit by a blow or a charge, likewise.
    #[serde(skip_serializing_if = "is_default")]
    pub weapon: Option<Weapon>,
}

/// A seat's `details` in the outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Details {
    pub rounds_won: u8,
    pub damage_dealt: i32,
    /// Blows, charges and harmful spells that were carried through.
    pub attacks: u32,
    pub hits: u32,
}
