//! What sets the levels apart. Times are in ticks.

use tiltyard_protocol::BotLevel;

#[derive(Clone)]
pub(super) struct Skill {
    /// It sees the opponent as the opponent was this long ago.
    pub(super) reaction: u32,
    /// It notices a mark up to this much later still.
    pub(super) jitter: u32,
    /// How often it overlooks a mark altogether.
    pub(super) lapse_percent: u32,
    /// How often it takes an opening when it sees one.
    pub(super) punish_percent: u32,
    /// How many times as often as a patient player it attacks without an opening.
    pub(super) rashness: u32,
    /// How often it stands and thinks instead of acting.
    pub(super) dither_percent: u32,
}

impl Skill {
    pub(super) fn of(level: BotLevel) -> Self {
        let (reaction, jitter, lapse_percent, punish_percent, rashness, dither_percent) =
            match level {
                BotLevel::Easy => (10, 6, 60, 10, 2, 30),
                BotLevel::Hard => (4, 2, 6, 100, 1, 0),
                _ => (7, 3, 8, 50, 6, 1),
            };
        Self { reaction, jitter, lapse_percent, punish_percent, rashness, dither_percent }
    }
}
