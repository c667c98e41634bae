//! Vows: other ways to play a run, which earlier runs unlock. Each costs more than it gives.

use tiltyard_protocol::quest::Details;

pub struct Vow {
    pub id: &'static str,
    pub title: &'static str,
    pub(super) text: &'static str,
    /// How to unlock it.
    pub(super) deed: &'static str,
    pub(super) is_earned: fn(&Details) -> bool,
    pub(super) terms: Terms,
}

#[derive(Clone, Copy)]
pub(super) struct Terms {
    /// Of the damage that both sides deal.
    pub(super) percent_dealt: i32,
    pub(super) percent_taken: i32,
    pub(super) percent_coins: i32,
    pub(super) percent_spare_light: i32,
    pub(super) percent_score: i32,
    /// The run begins with a choice of rare boons.
    pub(super) has_heirloom: bool,
    pub(super) rests: bool,
    pub(super) boons_offered: usize,
}

pub(super) const USUAL: Terms = Terms {
    percent_dealt: 100,
    percent_taken: 100,
    percent_coins: 100,
    percent_spare_light: 100,
    percent_score: 100,
    has_heirloom: false,
    rests: true,
    boons_offered: 3,
};

pub static VOWS: [Vow; 4] = [
    Vow {
        id: "poverty",
        title: "Vow of Poverty",
        text: "Begin with a rare boon, but never have a coin.",
        deed: "Slay the boss of the Cellars.",
        is_earned: |run| run.bosses >= 1,
        terms: Terms { percent_coins: 0, has_heirloom: true, ..USUAL },
    },
    Vow {
        id: "night",
        title: "Vow of Night",
        text: "Choose among four boons, but have a third less spare light.",
        deed: "Lay a ghost to rest.",
        is_earned: |run| run.ghosts.iter().any(|&(_, won)| won),
        terms: Terms { percent_spare_light: 67, boons_offered: 4, ..USUAL },
    },
    Vow {
        id: "glass",
        title: "Vow of Glass",
        text: "Deal 50% more, and take 80% more.",
        deed: "Slay the boss of the Crypt.",
        is_earned: |run| run.bosses >= 2,
        terms: Terms { percent_dealt: 150, percent_taken: 180, ..USUAL },
    },
    Vow {
        id: "iron",
        title: "Vow of Iron",
        text: "The stairs give no rest. Score 25% more.",
        deed: "Finish the quest.",
        is_earned: |run| run.finished,
        terms: Terms { rests: false, percent_score: 125, ..USUAL },
    },
];
