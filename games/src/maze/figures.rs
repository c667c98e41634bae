//! Every number of the maze.

use std::ops::RangeInclusive;

use tiltyard_protocol::maze::{CreatureKind, Difficulty};

use crate::game::SECOND;

pub(super) const WALL: char = '#';
pub(crate) const FREE: char = '-';
pub(crate) const UNSEEN: char = '?';
/// Odd, so that rooms and walls alternate up to a closed border.
pub(super) const SIDE: i16 = 17;
/// Of monsters, and of goblins.
pub(super) const HEADCOUNT: usize = 5;
/// The most steps in the shortest tour of a hard maze's monsters.
pub(super) const HARD_TOUR: u32 = 70;

pub(super) const START_HEALTH: i32 = 100;
pub(super) const START_COINS: i32 = 1000;
/// The score that a point of health lost takes away.
pub(super) const HEALTH_PRICE: i32 = 5;
pub(super) const RUN_TICKS: u32 = 30 * 60 * SECOND;
/// Before a race, in which all can find their hero and read the map.
pub(super) const COUNT_DOWN_TICKS: u32 = 3 * SECOND;
pub(super) const FIRST_PRIZE: i32 = 200;
pub(super) const LAST_CALL_TICKS: u32 = 60 * SECOND;

// In the dark. Distances are steps along the corridors.
pub(super) const LIGHT: u16 = 3;
pub(super) const HEARING: u32 = 7;
pub(super) const STALKERS: usize = 4;
/// A stalker comes for a hero who is this near.
pub(super) const SCENT: u32 = 5;
/// It misses one step in this many, so a hero who has somewhere to run gets away.
pub(super) const LIMP: u32 = 4;
pub(super) const BITE: i32 = 50;
/// It begins at least this far from the heroes, and goes as far after a bite.
pub(super) const LAIR: u64 = 12;

/// Walls knocked through once the maze is dug. Each makes a loop, and so a way round a stalker.
pub(super) fn loops(difficulty: Difficulty) -> usize {
    if difficulty == Difficulty::Dark { 16 } else { 7 }
}

/// In the dark there must be time to stop at a sound.
pub(super) fn step_ticks(difficulty: Difficulty) -> u32 {
    if difficulty == Difficulty::Dark { SECOND / 5 } else { SECOND / 10 }
}

pub(super) fn step_cost(difficulty: Difficulty) -> i32 {
    i32::from(difficulty == Difficulty::Hard)
}

/// The ranges in which a kind's ability is rolled.
pub(super) struct Breed {
    pub(super) kind: CreatureKind,
    pub(super) coins: RangeInclusive<i32>,
    pub(super) health: RangeInclusive<i32>,
    pub(super) chance: Option<RangeInclusive<i32>>,
}

#[rustfmt::skip]
pub(super) const MONSTERS: [Breed; 3] = [
    Breed { kind: CreatureKind::ThiefMonster,   coins: 10..=100, health: 0..=0,    chance: Some(50..=100) },
    Breed { kind: CreatureKind::FighterMonster, coins: 0..=0,    health: 1..=30,   chance: Some(30..=60) },
    Breed { kind: CreatureKind::GamerMonster,   coins: 10..=100, health: 1..=30,   chance: None },
];

#[rustfmt::skip]
pub(super) const GOBLINS: [Breed; 3] = [
    Breed { kind: CreatureKind::WealthGoblin,   coins: 50..=200, health: 0..=0,    chance: Some(40..=70) },
    Breed { kind: CreatureKind::HealthGoblin,   coins: 0..=0,    health: 40..=100, chance: Some(60..=80) },
    Breed { kind: CreatureKind::GamerGoblin,    coins: 50..=200, health: 40..=100, chance: None },
];
