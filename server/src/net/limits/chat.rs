//! How much may be said. A line to a crowd is sent to each of them, so it has further limits.

use std::num::NonZeroU32;
use std::time::Duration;

use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, RateLimiter};
use tiltyard_protocol::PlayerId;
use tiltyard_protocol::server::Error;

use super::{Address, allow, forget_idle, quota};

const PERIOD: Duration = Duration::from_secs(5);
const HALL_LINES: NonZeroU32 = NonZeroU32::new(50).unwrap();
/// A line after this long a silence is a first line.
const SILENCE: Duration = Duration::from_secs(10);
/// An address has two shares, which together are less than the hall's. Its first lines have their
/// own, so that someone who speaks now and then is heard over noisy neighbours.
const FIRST_LINES_A_SILENCE: NonZeroU32 = NonZeroU32::new(30).unwrap();
const FURTHER_LINES: NonZeroU32 = NonZeroU32::new(15).unwrap();

pub(crate) struct ChatLimits {
    by_player: DefaultKeyedRateLimiter<PlayerId>,
    silences: DefaultKeyedRateLimiter<PlayerId>,
    first_lines: DefaultKeyedRateLimiter<Address>,
    further_lines: DefaultKeyedRateLimiter<Address>,
    hall: DefaultDirectRateLimiter,
}

impl ChatLimits {
    pub(super) fn new(lines_a_player: NonZeroU32) -> Self {
        Self {
            by_player: RateLimiter::keyed(quota(lines_a_player, PERIOD)),
            silences: RateLimiter::keyed(quota(NonZeroU32::MIN, SILENCE)),
            first_lines: RateLimiter::keyed(quota(FIRST_LINES_A_SILENCE, SILENCE)),
            further_lines: RateLimiter::keyed(quota(FURTHER_LINES, PERIOD)),
            hall: RateLimiter::direct(quota(HALL_LINES, PERIOD)),
        }
    }

    pub(crate) fn line(&self, player: PlayerId) -> Result<(), Error> {
        allow(self.by_player.check_key(&player), "You are chatting too fast. Wait a moment.")
    }

    /// In the hall, or among spectators.
    pub(crate) fn line_to_crowd(&self, from: Address, player: PlayerId) -> Result<(), Error> {
        let first =
            self.silences.check_key(&player).and_then(|()| self.first_lines.check_key(&from));
        let message = "Too much is being said from your address just now. Wait a moment.";
        allow(first.or_else(|_| self.further_lines.check_key(&from)), message)
    }

    pub(crate) fn line_in_hall(&self) -> Result<(), Error> {
        allow(self.hall.check(), "The hall is too loud just now. Wait a moment.")
    }

    pub(super) fn sweep(&self) {
        forget_idle([&self.by_player, &self.silences]);
        forget_idle([&self.first_lines, &self.further_lines]);
    }
}
