//! The maze, in both of its modes: `solo` and `race`.

mod endings;
pub mod listings;

use serde::{Deserialize, Serialize};
use utoipa::openapi::{AllOfBuilder, ObjectBuilder, OneOfBuilder, RefOr, Schema, Type};
use utoipa::{PartialSchema, ToSchema};

use crate::units::{display_as_serialized, is_default};
use crate::{Cell, Direction, EntityId, Seat, Tick};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub difficulty: Difficulty,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Difficulty {
    #[default]
    Classic,
    /// Each step costs health.
    Hard,
    /// Only what has been seen is sent, and stalkers roam unseen.
    Dark,
    /// A difficulty from a later release.
    #[serde(other)]
    Unknown,
}

/// The fields of a command are optional only so that the rules can say what a missing one may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Command {
    Move(Move),
    Throw(Throw),
}

impl Command {
    pub fn step(direction: Direction) -> Self {
        Self::Move(Move { direction: Some(direction) })
    }

    pub fn throw(hand: Hand) -> Self {
        Self::Throw(Throw { hand: Some(hand) })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Move {
    pub direction: Option<Direction>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Throw {
    pub hand: Option<Hand>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Hand {
    Rock,
    Paper,
    Scissors,
    /// A hand from a later release.
    #[serde(other)]
    Unknown,
}

display_as_serialized!(Hand);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Entity {
    Hero(Hero),
    /// It has a `kind` of its own.
    #[serde(untagged)]
    Creature(Creature),
}

/// A derived schema would tag a creature too.
impl PartialSchema for Entity {
    fn schema() -> RefOr<Schema> {
        let kind = ObjectBuilder::new().schema_type(Type::String).enum_values(Some(["hero"]));
        let tag = ObjectBuilder::new().property("kind", kind).required("kind");
        let hero = AllOfBuilder::new().item(Hero::schema()).item(tag);
        OneOfBuilder::new().item(hero).item(Creature::schema()).into()
    }
}

impl ToSchema for Entity {
    fn schemas(schemas: &mut Vec<(String, RefOr<Schema>)>) {
        Hero::schemas(schemas);
        Creature::schemas(schemas);
    }
}

impl Entity {
    pub fn id(&self) -> EntityId {
        match self {
            Self::Hero(hero) => hero.id,
            Self::Creature(creature) => creature.id,
        }
    }

    pub fn hero(&self) -> Option<&Hero> {
        match self {
            Self::Hero(hero) => Some(hero),
            Self::Creature(_) => None,
        }
    }

    pub fn creature(&self) -> Option<&Creature> {
        match self {
            Self::Hero(_) => None,
            Self::Creature(creature) => Some(creature),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Hero {
    pub id: EntityId,
    pub seat: Seat,
    #[serde(flatten)]
    pub cell: Cell,
    pub health: i32,
    /// The most he has had. It is no ceiling.
    pub max_health: i32,
    pub coins: i32,
    pub steps: u32,
    /// To blows and steps alike. Healing does not lower it.
    pub health_lost: i32,
    /// What he would score if he finished now.
    pub score: i32,
    /// The creatures he has met, in the order of their first meetings.
    pub met: Vec<EntityId>,
    /// A gamer waits for his hand.
    pub playing: bool,
    pub state: HeroState,
    /// In the dark. The nearest comes first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hears: Vec<Sound>,
}

/// Something near that cannot be seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Sound {
    pub source: Source,
    /// The first step of the shortest way to it.
    pub direction: Direction,
    pub steps: u32,
}

impl Sound {
    pub fn new(source: Source, direction: Direction, steps: u32) -> Self {
        Self { source, direction, steps }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// One of those that are to be met.
    Monster,
    Stalker,
    /// A source from a later release.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum HeroState {
    #[default]
    Exploring,
    /// He met every monster and lived.
    Finished,
    Dead,
    /// His player resigned or forfeited.
    Withdrawn,
    /// A state from a later release.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Creature {
    pub id: EntityId,
    pub kind: CreatureKind,
    #[serde(flatten)]
    pub cell: Cell,
    pub ability: Ability,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum CreatureKind {
    ThiefMonster,
    FighterMonster,
    GamerMonster,
    WealthGoblin,
    HealthGoblin,
    GamerGoblin,
    /// A kind from a later release.
    #[default]
    #[serde(other)]
    Unknown,
}

impl CreatureKind {
    pub fn is_monster(self) -> bool {
        matches!(self, Self::ThiefMonster | Self::FighterMonster | Self::GamerMonster)
    }
}

/// What a monster takes, or a goblin gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Ability {
    pub coins: i32,
    pub health: i32,
    /// In percent. A gamer has none: its game decides.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chance: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Status {
    pub phase: Phase,
    pub difficulty: Difficulty,
    /// When a race's count-down ends. A step ordered sooner waits for it.
    pub starts_at: Tick,
    /// When the match ends, whoever is still exploring.
    pub deadline: Tick,
    /// The fewest ticks from one step to the next.
    pub step_ticks: u32,
    /// The health that a step costs.
    pub step_cost: i32,
    /// The goblins that have vanished, as they were.
    pub gone: Vec<Creature>,
    /// In the dark: how many monsters nobody has seen yet.
    #[serde(skip_serializing_if = "is_default")]
    pub unseen_monsters: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    #[default]
    Explore,
    /// A racer has finished, and the others have until the deadline.
    LastCall,
    Over,
    /// A phase from a later release.
    #[serde(other)]
    Unknown,
}

/// Something that befell the hero of `seat`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Event {
    pub kind: EventKind,
    pub seat: Seat,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub creature: Option<EntityId>,
    /// What he gained, or if negative lost.
    #[serde(skip_serializing_if = "is_default")]
    pub coins: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub health: i32,
    /// His hand, in a gamer's game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hand: Option<Hand>,
    /// The gamer's hand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against: Option<Hand>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    MeetingBegan,
    /// Both threw the same hand, and the gamer waits for another.
    Tied,
    MeetingEnded,
    Died,
    Finished,
    /// By a stalker.
    Bitten,
    /// An event from a later release.
    #[default]
    #[serde(other)]
    Unknown,
}
