//! When a client sends, so that its command comes in the tick that it is meant for.

use std::time::Duration;

use tiltyard_games::Dice;
use tiltyard_protocol::Tick;
use tokio::time::Instant;

/// A tick, and when it was heard of.
#[derive(Clone, Copy)]
pub(super) struct Beat(pub(super) Tick, pub(super) Instant);

impl Beat {
    /// At any moment of the tick before, since people's keys are not in step with the server.
    pub(super) fn time_for(self, tick: Tick, dice: &mut Dice) -> Instant {
        let before = self.1 + Tick::LENGTH * tick.since(self.0).saturating_sub(1);
        before + Duration::from_millis(dice.below(48).into())
    }
}
