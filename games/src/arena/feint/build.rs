//! What a duelist brings to a duel. In the plain one that follows from its loadout, and elsewhere
//! boons change it.

use tiltyard_protocol::arena::Loadout;
use tiltyard_protocol::arena::feint::Move;

use super::figures::{self, FOCUS_GROWTH, GROWTH, MAX_POWER};
use crate::arena::gear;

/// As many as a screen has room for.
pub(crate) const MOST_MOVES: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Build {
    pub(crate) loadout: Loadout,
    pub(crate) max_health: i32,
    pub(crate) max_spell_points: i32,
    moves: [Move; MOST_MOVES],
    /// The weapon's figure for each stance.
    pub(crate) blows: [i32; 3],
    pub(crate) speed: i32,
    pub(crate) percent_taken: i32,
    pub(crate) percent_dealt: i32,
    pub(crate) growth: i32,
    pub(crate) focus_growth: i32,
    pub(crate) max_power: i32,
    pub(crate) knacks: Knacks,
}

/// Changes to how moves work. The default changes nothing.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Knacks {
    /// What it has, or makes its foe bleed, as a duel begins.
    pub(crate) opening_power: i32,
    pub(crate) opening_ward: i32,
    pub(crate) opening_wound: i32,

    /// Added to a blow: against a foe who bleeds, or is under half health.
    pub(crate) against_bleeding: i32,
    pub(crate) against_weak: i32,
    /// Added to a blow while it is under half health itself.
    pub(crate) rage: i32,
    /// Added to a blow: for each turn of its streak, for a new stance, and for the same again.
    pub(crate) momentum: i32,
    pub(crate) for_change: i32,
    pub(crate) for_repeat: i32,
    /// Added to a blow that has high power.
    pub(crate) crescendo: i32,
    /// A blow adds its ward.
    pub(crate) bashes: bool,
    pub(crate) spell_damage: i32,
    /// A Feint lands on a Feint too.
    pub(crate) bluffs_twice: bool,
    /// The share of a Feint that its Guard stops, and of a Strike that its Focus does.
    pub(crate) percent_glanced: i32,
    pub(crate) percent_braced: i32,
    /// The power that every move gains when it is hit.
    pub(crate) vengeance: i32,
    /// Dealt to whoever lands a blow on it.
    pub(crate) thorns: i32,

    /// When a move lands: the bleeding that each stance adds, and the ward that each gives.
    pub(crate) wounds: [i32; 3],
    pub(crate) wards: [i32; 3],
    /// The health that it gains by landing a Strike or a Feint on a foe who bleeds.
    pub(crate) leech: i32,
    /// The spell points that it gains by landing a plain move.
    pub(crate) siphon: i32,
    /// The share of a move's power that stays, if it lands and if it does not.
    pub(crate) percent_kept_on_hit: i32,
    pub(crate) percent_kept_on_miss: i32,
    /// A spell that attacks and does not land is free.
    pub(crate) echoes: bool,
    pub(crate) focus_ward: i32,
}

impl Build {
    pub(crate) fn of(loadout: Loadout) -> Self {
        let build = Self {
            loadout,
            max_health: figures::max_health(loadout.class),
            max_spell_points: gear::max_spell_points(loadout.class),
            moves: Default::default(),
            blows: figures::damage(loadout.weapon),
            speed: figures::speed(loadout),
            percent_taken: figures::percent_taken(loadout.armor),
            percent_dealt: 100,
            growth: GROWTH,
            focus_growth: FOCUS_GROWTH,
            max_power: MAX_POWER,
            knacks: Knacks::default(),
        };
        build.with_moves(figures::moves(loadout.class))
    }

    pub(crate) fn with_moves(mut self, moves: &[Move]) -> Self {
        self.moves = Default::default();
        moves.iter().for_each(|&known| self.learn(known));
        self
    }

    /// Does nothing if there is no room for it.
    pub(crate) fn learn(&mut self, new: Move) {
        if let Some(free) = self.moves.iter_mut().find(|known| **known == Move::Unknown) {
            *free = new;
        }
    }

    /// Any damage that it deals, or bleeding that it causes.
    pub(super) fn scaled(&self, amount: i32) -> i32 {
        (amount * self.percent_dealt + 50) / 100
    }

    pub(crate) fn moves(&self) -> impl Iterator<Item = Move> + Clone + use<> {
        self.moves.into_iter().take_while(|&known| known != Move::Unknown)
    }
}
