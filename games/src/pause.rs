//! The time that a house bot seems to think before a choice.

use tiltyard_protocol::Tick;

use crate::dice::Dice;

/// When it is over, once it has begun.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pause(Option<Tick>);

impl Pause {
    /// It begins when the bot first has a choice, and lasts less than `longest` ticks.
    pub(crate) fn is_over(
        &mut self,
        has_choice: bool,
        now: Tick,
        longest: u32,
        dice: &mut Dice,
    ) -> bool {
        self.0 = has_choice.then(|| self.0.unwrap_or_else(|| now + dice.below(longest)));
        self.0.is_some_and(|end| end <= now)
    }

    /// For [`crate::Bot::idle_until`].
    pub(crate) fn idle_until(self, has_choice: bool) -> Tick {
        match (has_choice, self.0) {
            (true, Some(end)) => end,
            (false, None) => Tick::NEVER,
            _ => Tick(0),
        }
    }
}
