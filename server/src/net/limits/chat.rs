//! How much may be said. A line to a crowd is sent to each of them, so it has further limits.

use std::num::NonZeroU32;
use std::time::Duration;

use tiltyard_protocol::PlayerId;
use tiltyard_protocol::server::Error;

use super::address::Address;
use super::rate::Rate;

const PERIOD: Duration = Duration::from_secs(5);
/// A line after this long a silence is a first line.
const SILENCE: Duration = Duration::from_secs(10);
pub(crate) struct ChatLimits {
    pub(crate) by_player: Rate<PlayerId>,
    pub(crate) in_hall: Rate<()>,
    silences: Rate<PlayerId>,
    /// An address has two shares, which together are less than the hall's. Its first lines have their
    /// own, so that someone who speaks now and then is heard over noisy neighbours.
    first_lines: Rate<Address>,
    further_lines: Rate<Address>,
}

impl ChatLimits {
    pub(super) fn new(lines_a_player: NonZeroU32) -> Self {
        let noisy = "Too much is being said from your address just now. Wait a moment.";
        Self {
            by_player: Rate::new(
                lines_a_player,
                PERIOD,
                "You are chatting too fast. Wait a moment.",
            ),
            in_hall: Rate::new(50_u32, PERIOD, "The hall is too loud just now. Wait a moment."),
            silences: Rate::new(1_u32, SILENCE, noisy),
            first_lines: Rate::new(30_u32, SILENCE, noisy),
            further_lines: Rate::new(15_u32, PERIOD, noisy),
        }
    }

    /// In the hall, or among spectators.
    pub(crate) fn line_to_crowd(&self, from: Address, player: PlayerId) -> Result<(), Error> {
        let first = self.silences.take(player).and_then(|()| self.first_lines.take(from));
        first.or_else(|_| self.further_lines.take(from))
    }
}
