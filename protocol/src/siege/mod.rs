//! The siege: one or two heroes and an army against a village.

mod endings;
pub mod listings;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::units::display_as_serialized;
use crate::{Cell, Direction, EntityId, Seat, Tick};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub movement: Movement,
    /// The text of a village file, which is then the only level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub village: Option<String>,
    /// One built-in village alone, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<u8>,
    /// Each of two players has half of the troops.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub split_army: bool,
    /// With `village`: seat 0 only watches its partner attack.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub onlooker: bool,
    /// In a raid: whose village it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub defender: Option<String>,
}

/// How ground troops get past walls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Movement {
    #[default]
    AvoidWalls,
    BreakWalls,
    /// A movement from a later release.
    #[serde(other)]
    Unknown,
}

/// Every hero, troop and building.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    King,
    Queen,
    Barbarian,
    Archer,
    StealthArcher,
    Dragon,
    Balloon,
    Healer,
    TownHall,
    Hut,
    Wall,
    Cannon,
    WizardTower,
    /// A kind from a later release.
    #[default]
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Spell {
    Rage,
    Heal,
    /// A spell from a later release.
    #[default]
    #[serde(other)]
    Unknown,
}

display_as_serialized!(Kind);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Command {
    Choose(Choose),
    Move(Move),
    Attack,
    Special,
    Spawn(Spawn),
    Cast(Cast),
}

impl Command {
    pub fn choose(hero: Kind) -> Self {
        Self::Choose(Choose { hero })
    }

    pub fn step(direction: Direction) -> Self {
        Self::Move(Move { direction: Some(direction) })
    }

    pub fn spawn(troop: Kind, point: u8) -> Self {
        Self::Spawn(Spawn { troop, point })
    }

    pub fn cast(spell: Spell) -> Self {
        Self::Cast(Cast { spell })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Choose {
    pub hero: Kind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Move {
    pub direction: Option<Direction>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Spawn {
    pub troop: Kind,
    /// From 1, as the terrain numbers them.
    pub point: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Cast {
    pub spell: Spell,
}

/// A hero, a troop or a building. The fields that do not apply to it are not sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Entity {
    // What seldom changes follows the id, so that a stored replay can quote it in one piece.
    pub id: EntityId,
    pub kind: Kind,
    pub max_health: i32,
    /// A building's, from 1 to 5.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub w: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub h: Option<u8>,
    /// How far a defence shoots.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<u8>,
    /// The radius of the square in which this wall will explode.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blast: Option<u8>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub air: bool,
    /// No defence or healer can choose it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub raging: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seat: Option<Seat>,
    /// The ticks that a hero's step takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step_ticks: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub facing: Option<Direction>,
    /// When a hero's normal attack is ready.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attack_at: Option<Tick>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub special_at: Option<Tick>,
    /// The building that a troop stands striking.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<EntityId>,
    pub x: i16,
    pub y: i16,
    pub health: i32,
}

impl Entity {
    /// Its top left.
    pub fn cell(&self) -> Cell {
        Cell::new(self.x, self.y)
    }

    /// The cell of this entity from which distances to `other` are measured.
    pub fn cell_nearest(&self, other: Cell) -> Cell {
        let beyond = |size: Option<u8>| i16::from(size.unwrap_or(1).saturating_sub(1));
        let last = self.cell().offset(beyond(self.w), beyond(self.h));
        Cell::new(other.x.clamp(self.x, last.x), other.y.clamp(self.y, last.y))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Status {
    pub phase: Phase,
    /// From 1.
    pub level: u8,
    pub levels: u8,
    /// The name of this level's village.
    pub village: String,
    pub movement: Movement,
    /// What can be chosen.
    pub heroes: Vec<Hero>,
    /// When the phase ends by itself.
    pub deadline: Tick,
    /// The percentage of this level's buildings, walls aside.
    pub destroyed: u8,
    /// Those of each level so far.
    pub stars: Vec<u8>,
    pub score: u32,
    pub spells: Vec<Cooldown>,
    pub reserves: Vec<Reserve>,
    /// The option `level`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<u8>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub onlooker: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub defender: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    #[default]
    Choose,
    Battle,
    /// The level is won. The next follows at the deadline, if there is one.
    Won,
    Lost,
    /// A phase from a later release.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Hero {
    pub kind: Kind,
    pub attack: Attack,
    pub special: Attack,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Attack {
    pub damage: i32,
    /// In ticks.
    pub cooldown: u32,
    /// The cells from the hero to the middle of the area.
    pub ahead: u8,
    pub radius: u8,
    pub round: bool,
    /// The ticks that it takes to land.
    pub delay: u32,
}

impl Attack {
    /// Where it would land.
    pub fn aimed(&self, from: Cell, facing: Direction) -> Area {
        Area {
            round: self.round,
            ..Area::square(from.ahead(facing, self.ahead.into()), self.radius)
        }
    }
}

/// A spell, and when it can be cast.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Cooldown {
    pub spell: Spell,
    /// In ticks.
    pub cooldown: u32,
    pub ready_at: Tick,
}

/// The troops of one kind that are still to be spawned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Reserve {
    pub troop: Kind,
    pub limit: u8,
    pub left: u8,
    /// If the army is split: how many of those left are each seat's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shares: Option<[u8; 2]>,
}

impl Reserve {
    /// How many this seat may still spawn.
    pub fn left_for(&self, seat: Seat) -> u8 {
        self.shares.and_then(|shares| shares.get(seat.index()).copied()).unwrap_or(self.left)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Event {
    Chose(Notice),
    Began(Notice),
    /// A hero's normal attack lands.
    Attack(Impact),
    /// An attack that takes time to land is on its way.
    Loosed(Impact),
    /// A hero's special attack lands.
    Special(Impact),
    /// These troops strike their targets.
    Volley(Group),
    /// A defence fires.
    Shot(Impact),
    Explosion(Impact),
    /// Healers heal these heroes and troops.
    Healed(Group),
    Cast(Cast),
    /// A building falls. This is the last that is seen of it.
    Destroyed(Loss),
    Died(Loss),
    Star(Notice),
    Withdrew(Notice),
    Won(Notice),
    Lost(Notice),
    /// An event from a later release.
    #[serde(other)]
    Unknown,
}

/// An event whose `text` says it all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Notice {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seat: Option<Seat>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Impact {
    pub by: EntityId,
    pub area: Area,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Group {
    pub ids: Vec<EntityId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Loss {
    pub entity: Entity,
}

/// The cells within `radius` of a middle one: a square, or a disc if `round`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Area {
    pub radius: u8,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub round: bool,
    pub x: i16,
    pub y: i16,
}

impl Area {
    pub fn square(Cell { x, y }: Cell, radius: u8) -> Self {
        Self { radius, round: false, x, y }
    }

    pub fn disc(Cell { x, y }: Cell, radius: u8) -> Self {
        Self { radius, round: true, x, y }
    }

    pub fn middle(&self) -> Cell {
        Cell::new(self.x, self.y)
    }

    pub fn covers(&self, cell: Cell) -> bool {
        let radius = u32::from(self.radius);
        if self.round {
            self.middle().distance_squared(cell) <= radius * radius
        } else {
            self.middle().rings_to(cell) <= radius
        }
    }

    /// Whether it covers any cell of the entity.
    pub fn touches(&self, entity: &Entity) -> bool {
        self.covers(entity.cell_nearest(self.middle()))
    }
}

/// A seat's `details` in the outcome. Partners have the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Details {
    pub stars: u8,
    pub levels: u8,
    pub levels_won: u8,
    /// Summed over the levels won.
    pub seconds_left: u32,
    /// The percentage of the last village played.
    pub destroyed: u8,
    /// The option `level`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<u8>,
}
