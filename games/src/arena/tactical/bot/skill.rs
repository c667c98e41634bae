//! What sets the levels apart. Times are in ticks.

use tiltyard_protocol::BotLevel;

pub(super) struct Skill {
    /// It sees the opponent as the opponent was this long ago.
    pub(super) reaction: u32,
    /// It notices a mark up to this much later still.
    pub(super) jitter: u32,
    /// How often it overlooks a mark altogether.
    pub(super) lapse_percent: u32,
    /// How often it takes an opening when it sees one.
    pub(super) punish_percent: u32,
    /// How often it stands and thinks instead of acting, and for how long.
    pub(super) dither_percent: u32,
    pub(super) dither_ticks: u32,
}

impl Skill {
    pub(super) fn of(level: BotLevel) -> Self {
        let (reaction, jitter, lapse_percent, punish_percent, dither_percent, dither_ticks) =
            match level {
                BotLevel::Easy => (10, 6, 60, 10, 30, 14),
                BotLevel::Hard => (4, 3, 15, 100, 0, 0),
                _ => (6, 4, 35, 50, 8, 6),
            };
        Self { reaction, jitter, lapse_percent, punish_percent, dither_percent, dither_ticks }
    }
}
