//! `arena/feint`: a duel by turns, in which both choose at once and unseen.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use utoipa::ToSchema;

use super::champion::{Boon, Colours};
use super::{Armor, Class, Loadout, Weapon};
use crate::units::{display_as_serialized, is_default};
use crate::{EntityId, Seat, Tick};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Options {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Command {
    Choose(Loadout),
    Play(Play),
    /// A command from a later release.
    #[serde(other)]
    Unknown,
}

impl Command {
    pub fn play(chosen: Move) -> Self {
        Self::Play(Play { chosen })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Play {
    #[serde(rename = "move")]
    pub chosen: Move,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Move {
    Strike,
    Feint,
    Guard,
    Focus,
    Fireball,
    LightningBolt,
    Heal,
    /// A spell that only a boon gives.
    Hex,
    /// A spell that only a boon gives.
    Aegis,
    /// A spell that only a boon gives.
    Drain,
    /// A move from a later release, or none at all.
    #[default]
    #[serde(other)]
    Unknown,
}

display_as_serialized!(Move);

/// A figure for each of the three moves that beat one another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Stances {
    pub strike: i32,
    pub feint: i32,
    pub guard: i32,
}

/// A duelist. Both enter the view when the picks are revealed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Entity {
    pub id: EntityId,
    pub kind: Class,
    pub seat: Seat,
    pub health: i32,
    pub max_health: i32,
    pub spell_points: i32,
    pub weapon: Weapon,
    pub armor: Armor,
    pub speed: i32,
    /// What holding back has added to the weapon's damage.
    pub power: Stances,
    pub max_power: i32,
    /// All that the class has, whether or not they can be paid for.
    pub moves: Vec<MoveFacts>,
    /// For a champion, and in the quest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<Box<Sheet>>,
}

/// Who a duelist is, and what its boons have brought about.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Sheet {
    pub name: String,
    /// A monster's id. Its sprites are `FOE.stand`, `.breathe`, `.strike` and `.guard`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub foe: Option<Cow<'static, str>>,
    /// The player whose champion or ghost it is, unless that is hidden.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    pub ghost: bool,
    /// In `arena/champions`: a ghost's strongest habit, in a sentence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub habit: Option<String>,
    pub colours: Colours,
    pub max_spell_points: i32,
    /// The damage of its moves has been scaled by this.
    pub percent_dealt: i32,
    /// The health that it loses in each turn.
    pub bleed: i32,
    /// The damage that it can take before its health does.
    pub ward: i32,
    /// The turns in a row in which its move has landed, if it has a boon that counts them.
    pub streak: i32,
    /// The stance that it last played.
    pub last: Option<Move>,
    pub boons: Vec<Boon>,
}

/// What a move would do in the coming turn.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct MoveFacts {
    #[serde(rename = "move")]
    pub name: Move,
    /// The move that it counts as: for a spell, `strike`, `feint` or `guard`.
    pub stance: Move,
    pub cost: i32,
    pub heals: i32,
    /// What else a spell of the quest does, in a few words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effect: Option<Cow<'static, str>>,
    /// Against each of the opponent's moves, in their order.
    #[schema(value_type = Vec<i32>)]
    pub damage: SmallVec<[i32; 6]>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Status {
    pub phase: Phase,
    /// From 1, and 0 before the first.
    pub turn: u32,
    pub turn_limit: u32,
    /// When the phase runs out.
    pub deadline: Tick,
    /// For each seat, every command that it may send now. It is empty once the seat has chosen.
    pub choices: [Vec<Command>; 2],
    /// What each seat did, in each turn that has been revealed.
    pub history: Vec<[PlayedMove; 2]>,
    /// In `choose`.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub armory: Cow<'static, [LoadoutFacts]>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// The seats pick their loadouts.
    #[default]
    Choose,
    /// The seats choose their moves.
    Battle,
    /// What was chosen is on show.
    Reveal,
    Over,
    /// A phase from a later release.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct PlayedMove {
    /// `None` if the seat's clock ran out.
    #[serde(rename = "move")]
    pub chosen: Option<Move>,
    /// To the opponent.
    pub damage: i32,
    pub healed: i32,
    /// The part of the opponent's `damage` that its ward took.
    #[serde(skip_serializing_if = "is_default")]
    pub warded: i32,
    /// The health that it lost by bleeding.
    #[serde(skip_serializing_if = "is_default")]
    pub bled: i32,
    /// A monster's move that was left to the dice, and so says nothing of its habit.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub wild: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct LoadoutFacts {
    pub loadout: Loadout,
    pub health: i32,
    pub spell_points: i32,
    /// With no power, and against no armor.
    pub damage: Stances,
    pub armor_class: i32,
    /// The share of a weapon's damage that gets through its armor.
    pub percent_taken: i32,
    pub speed: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Event {
    /// The picks are shown.
    Began,
    /// A turn has been added to the history.
    Revealed,
    /// It was too early for a duelist to fall.
    HeldOn,
    DuelEnded,
    /// A kind from a later release.
    #[serde(other)]
    Unknown,
}
