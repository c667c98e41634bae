//! `quest/solo`: three floors of maze, in which each monster is a feint duel.

pub mod listings;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::arena::Class;
use crate::arena::champion::{Champion, Colours};
use crate::arena::feint::{self, Move, Play, PlayedMove};
use crate::{Cell, EntityId, Tick};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub class: Class,
    /// The hero's, under the rules for a player's name. The dice give one if it is left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Likewise left to the dice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub colours: Option<Colours>,
    /// Set by the server: the ids of the vows that the player has unlocked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub vows: Vec<String>,
    /// Set by the server: one for each floor, from the first. Other floors have the house's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ghosts: Vec<Champion>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Command {
    /// Walks to a stop.
    Go {
        to: EntityId,
    },
    Play(Play),
    Take {
        offer: Cow<'static, str>,
    },
    /// A command from a later release.
    #[serde(other)]
    Unknown,
}

impl Command {
    pub fn play(chosen: Move) -> Self {
        Self::Play(Play { chosen })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum Entity {
    Stop(Stop),
    /// The hero has seat 0. A foe has seat 1, and is there while it is fought or looked over.
    Duelist(feint::Entity),
}

impl Entity {
    pub fn stop(&self) -> Option<&Stop> {
        if let Self::Stop(stop) = self { Some(stop) } else { None }
    }

    pub fn duelist(&self) -> Option<&feint::Entity> {
        if let Self::Duelist(duelist) = self { Some(duelist) } else { None }
    }
}

/// Something on the floor that has been seen, and not yet met.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Stop {
    pub id: EntityId,
    pub kind: StopKind,
    #[serde(flatten)]
    pub cell: Cell,
    /// A foe's id, or else the same as `kind`. Its sprite is `FIGURE.small`.
    pub figure: Cow<'static, str>,
}

/// A monster, a fierce one and a boss bar the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum StopKind {
    Monster,
    /// A stronger monster, with a better reward.
    Fierce,
    Boss,
    Ghost,
    Trader,
    Healer,
    Gambler,
    Chest,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Status {
    pub phase: Phase,
    /// When the phase began.
    pub since: Tick,
    /// When `walk` or `reveal` ends. Otherwise it is when the run's time is up.
    pub deadline: Tick,
    /// From 1.
    pub floor: u8,
    /// `cellars`, `crypt` or `forge`.
    pub place: Cow<'static, str>,
    /// The hero's cell. In `walk` it is where `path` starts from.
    pub at: Cell,
    /// In `walk`: each cell that the hero steps onto.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<Cell>,
    /// The steps that the torch has left. Each step after those costs health.
    pub light: i32,
    pub coins: i32,
    pub score: i32,
    /// What is being asked, or who is being fought.
    pub prompt: Prompt,
    /// In `route` and `offer`: what there is to choose from. One that `choices` lacks is out of reach.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub offers: Vec<Offer>,
    /// Every command that may be sent now.
    pub choices: [Vec<Command>; 1],
    /// In a duel: what the hero and the foe did, in each turn that has been revealed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub history: Vec<[PlayedMove; 2]>,
    /// What the foe is seen to do before this turn's move, if its kind gives anything away, or
    /// the warning that this turn is wild.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tell: Option<Cow<'static, str>>,
    /// `tell` is that warning.
    pub wild: bool,
    /// The foe's latest three moves after that same tell, in earlier turns of this duel.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub told: Vec<Move>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// The hero chooses where to go.
    #[default]
    Route,
    Walk,
    /// The hero chooses a move.
    Battle,
    /// Both moves are on show.
    Reveal,
    /// The hero chooses a vow, a boon, or what a goblin, a chest or a ghost offers.
    Offer,
    Over,
    /// A phase from a later release.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Prompt {
    pub title: String,
    /// At most 150 columns. In a duel it hints at the foe's habit, or states one that is known.
    pub text: String,
    /// A sprite's name, for whoever is asking.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<Cow<'static, str>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Offer {
    pub command: Command,
    /// At most 20 columns.
    pub title: Cow<'static, str>,
    /// At most 64 columns.
    pub text: Cow<'static, str>,
    /// A sprite's name.
    pub picture: Cow<'static, str>,
    /// A few words, such as `rare spell`, or the boon that it goes well with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<Cow<'static, str>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rare: bool,
    /// In coins.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub price: Option<i32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub way: Option<Way>,
}

/// The way to a stop.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Way {
    /// A cell for each step.
    pub path: Vec<Cell>,
    /// The health that those of them cost for which there is no light.
    pub toll: i32,
    /// The fewest steps from there to the boss.
    pub onward: i32,
}

/// What befell the hero. Each has a `text`, but for `walked`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Event {
    pub kind: EventKind,
    /// What the hero gained, or if negative lost, other than in a duel.
    #[serde(skip_serializing_if = "crate::units::is_default")]
    pub coins: i32,
    #[serde(skip_serializing_if = "crate::units::is_default")]
    pub health: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    /// The hero comes to a floor.
    Descended,
    Walked,
    /// The hero has walked without light.
    Stumbled,
    /// A duel begins.
    Began,
    /// A turn has been added to the history.
    Revealed,
    /// The hero fell, and a boon has undone it.
    Rose,
    /// The foe has fallen.
    Won,
    /// An offer has been taken.
    Took,
    /// A wager has been lost.
    Lost,
    Died,
    Finished,
    /// A kind from a later release.
    #[default]
    #[serde(other)]
    Unknown,
}

/// A seat's `details` in the outcome. They hold nobody's words, so no deletion need change them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    pub floor: u8,
    pub finished: bool,
    /// How many have been slain.
    pub bosses: u8,
    pub health: i32,
    pub coins: i32,
    /// Duels won.
    pub wins: u32,
    pub turns: u32,
    pub class: Class,
    pub colours: Colours,
    /// The name that the dice gave, which is the hero's unless the options have one.
    pub given_name: String,
    pub boons: Vec<String>,
    pub vow: Option<String>,
    /// The ids of the vows that this run has earned, and the player did not have.
    pub unlocked: Vec<String>,
    /// Each floor whose ghost was fought, and whether the hero won.
    pub ghosts: Vec<(u8, bool)>,
    /// The run in lines of at most 70 columns. The first says how it ended.
    pub story: Vec<String>,
    /// `unlocked` in words. Only a run that counts unlocks anything.
    pub news: Option<String>,
    /// The habit of the monster that slew the hero.
    pub lesson: Option<String>,
    /// A word for each duel, with two letters a turn: the first of the hero's stance, and the foe's.
    /// A Focus is `o`.
    pub moves: String,
}
