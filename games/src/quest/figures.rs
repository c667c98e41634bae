//! The numbers of a run. Those of a foe or a boon lie with it.

use crate::game::SECOND;

pub(super) struct Level {
    pub(super) id: &'static str,
    pub(super) title: &'static str,
    /// For a monster. A fierce one, a ghost and a boss give twice as many.
    pub(super) coins: i32,
    /// How many of its boons a ghost keeps here.
    pub(super) ghost_boons: usize,
    /// In percent of a monster's.
    pub(super) ghost_health: i32,
}

pub(super) const LEVELS: [Level; 3] = [
    Level { id: "cellars", title: "the Cellars", coins: 8, ghost_boons: 3, ghost_health: 110 },
    Level { id: "crypt", title: "the Crypt", coins: 10, ghost_boons: 7, ghost_health: 55 },
    Level { id: "forge", title: "the Forge", coins: 12, ghost_boons: 12, ghost_health: 40 },
];

// A floor. Its sides are odd, so that rooms and walls alternate up to a closed border.
pub(super) const WIDTH: i16 = 15;
pub(super) const HEIGHT: i16 = 11;
pub(super) const LOOPS: usize = 4;
/// Besides the fierce one.
pub(super) const MONSTERS: usize = 5;
/// The light that a floor gives, beyond the steps to its boss.
pub(super) const SPARE_LIGHT: i32 = 30;
/// The health that the stairs give, besides a point for each two of the light that is left. Those
/// points are coins to a hero who is whole.
pub(super) const REST: i32 = 16;

pub(super) const START_COINS: i32 = 15;
pub(super) const FIERCE_HEALTH: i32 = 130;
pub(super) const FIERCE_DAMAGE: i32 = 125;
/// After this turn of a duel the hero bleeds more in each, so that every duel ends.
pub(super) const TIRING_TURN: usize = 20;
/// For laying a ghost to rest.
pub(super) const GHOST_HEALING: i32 = 15;
pub(super) const RISEN_HEALTH: i32 = 8;
/// The chance that a boon on offer is rare, where that is not certain.
pub(super) const RARE_PERCENT: u32 = 8;

// The score.
pub(super) const FOR_A_WIN: i32 = 20;
pub(super) const FOR_A_HARD_WIN: i32 = 50;
pub(super) const FOR_A_BOSS: i32 = 150;
/// For each point of health at the finish. A coin counts 1.
pub(super) const FOR_HEALTH: i32 = 5;

pub(super) const STEP_TICKS: u32 = 2;
/// A player who sends nothing for this long has the run saved, so that its time does not run out.
pub(super) const IDLE_TICKS: u32 = 5 * 60 * SECOND;
pub(super) const RUN_TICKS: u32 = 120 * 60 * SECOND;
