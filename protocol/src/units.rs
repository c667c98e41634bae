//! The measures that every game shares: seats, ticks, times, cells and directions.

use std::fmt;
use std::ops::Add;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize, Serializer};
use utoipa::ToSchema;

/// Ticks a second, in every game.
pub const TICK_RATE: u32 = 20;

/// Displays each of these enums by its name on the wire.
macro_rules! display_as_serialized {
    ($($name:ty),+) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                serde::Serialize::serialize(self, f)
            }
        }
    )+};
}
pub(crate) use display_as_serialized;

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Always six decimals, so that times sort as text.
pub(crate) fn fixed_width<S: Serializer>(
    time: &Timestamp,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{time:.6}"))
}

/// A player's place in a match, from 0.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    ToSchema,
)]
pub struct Seat(pub u8);

impl Seat {
    /// The first `count` seats.
    pub fn first(count: usize) -> impl Iterator<Item = Self> {
        (0..=u8::MAX).take(count).map(Self)
    }

    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    /// The other seat of a match for two.
    pub fn other(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A moment in a match, counted in ticks from its start.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    ToSchema,
)]
pub struct Tick(pub u32);

impl Tick {
    /// How long one lasts.
    pub const LENGTH: Duration = Duration::from_millis(1000 / TICK_RATE as u64);

    /// Later than any match lasts.
    pub const NEVER: Self = Self(u32::MAX);

    /// The ticks from `earlier` to this one, or 0 if `earlier` is later.
    pub fn since(self, earlier: Self) -> u32 {
        self.0.saturating_sub(earlier.0)
    }
}

impl Add<u32> for Tick {
    type Output = Self;

    fn add(self, ticks: u32) -> Self {
        Self(self.0.saturating_add(ticks))
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Names an entity. A match never uses an id twice.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    ToSchema,
)]
pub struct EntityId(pub u32);

/// One of the four ways across a grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Up,
    #[default]
    Down,
    Left,
    Right,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    pub fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

/// A column and a row, from 0 at the top left.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    ToSchema,
)]
pub struct Cell {
    pub x: i16,
    pub y: i16,
}

impl Cell {
    pub const fn new(x: i16, y: i16) -> Self {
        Self { x, y }
    }

    pub fn offset(self, dx: i16, dy: i16) -> Self {
        Self::new(self.x.saturating_add(dx), self.y.saturating_add(dy))
    }

    /// The cell `count` steps away.
    pub fn ahead(self, direction: Direction, count: i16) -> Self {
        match direction {
            Direction::Up => self.offset(0, count.saturating_neg()),
            Direction::Down => self.offset(0, count),
            Direction::Left => self.offset(count.saturating_neg(), 0),
            Direction::Right => self.offset(count, 0),
        }
    }

    pub fn step(self, direction: Direction) -> Self {
        self.ahead(direction, 1)
    }

    /// The steps between two cells on open ground.
    pub fn steps_to(self, other: Self) -> u32 {
        let (dx, dy) = self.gaps(other);
        dx + dy
    }

    /// The radius of the smallest square round this cell that holds the other.
    pub fn rings_to(self, other: Self) -> u32 {
        let (dx, dy) = self.gaps(other);
        dx.max(dy)
    }

    /// The square of the Euclidean distance, which compares ranges without floats.
    pub fn distance_squared(self, other: Self) -> u32 {
        let (dx, dy) = self.gaps(other);
        (dx * dx).saturating_add(dy * dy)
    }

    fn gaps(self, other: Self) -> (u32, u32) {
        (self.x.abs_diff(other.x).into(), self.y.abs_diff(other.y).into())
    }
}
