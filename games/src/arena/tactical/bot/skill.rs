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
        match level {
            BotLevel::Easy => Self {
                reaction: 10,
                jitter: 6,
                lapse_percent: 60,
                punish_percent: 10,
                rashness: 2,
                dither_percent: 30,
            },
            BotLevel::Hard => Self {
                reaction: 4,
                jitter: 2,
                lapse_percent: 6,
                punish_percent: 100,
                rashness: 1,
                dither_percent: 0,
            },
            _ => Self {
                reaction: 7,
                jitter: 3,
                lapse_percent: 8,
                punish_percent: 50,
                rashness: 6,
                dither_percent: 1,
            },
        }
    }
}
