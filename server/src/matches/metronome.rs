//! When each match ticks.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use tiltyard_protocol::TICK_RATE;
use tokio::time::Instant;

pub(super) const TICK: Duration = Duration::from_millis(1000 / TICK_RATE as u64);
/// Matches are spread over this many moments of a tick: enough that no burst is long, and few
/// enough that one wake-up serves many.
const PHASES: u32 = 3;
/// A match that has fallen further behind than this skips ahead, rather than race to catch up.
const CATCH_UP: Duration = Duration::from_millis(250);

/// Tokio rounds a deadline up by as much as this.
const TIMER_GRAIN: Duration = Duration::from_millis(1);

pub(crate) struct Metronome {
    epoch: Instant,
    matches: AtomicU32,
}

impl Metronome {
    pub(crate) fn new() -> Self {
        Self { epoch: Instant::now(), matches: AtomicU32::new(0) }
    }

    /// The number of the phase whose ticks are due or done, and the time until the next one's are.
    pub(crate) fn phase(&self) -> (u64, Duration) {
        let length = TICK.as_nanos() as u64;
        let since = (self.epoch.elapsed().saturating_sub(TIMER_GRAIN) * PHASES).as_nanos() as u64;
        (since / length, Duration::from_nanos(length - since % length) / PHASES)
    }

    pub(super) fn first_beat(&self) -> Instant {
        let phase = self.matches.fetch_add(1, Ordering::Relaxed) % PHASES;
        in_step(self.epoch + TICK / PHASES * phase, Instant::now())
    }
}

/// Deadlines are absolute, so that lateness never adds up.
pub(super) fn next_beat(beat: Instant, now: Instant) -> Instant {
    if now > beat + CATCH_UP { in_step(beat, now) } else { beat + TICK }
}

/// The first moment after `now` that is a whole number of ticks from `beat`.
fn in_step(beat: Instant, now: Instant) -> Instant {
    let Some(since) = now.checked_duration_since(beat) else { return beat };
    now + TICK - Duration::from_nanos((since.as_nanos() % TICK.as_nanos()) as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_match_catches_up_and_a_stalled_one_skips_ahead_in_phase() {
        let (beat, ms) = (Instant::now(), Duration::from_millis);
        assert_eq!(next_beat(beat, beat + ms(120)), beat + ms(50));
        assert_eq!(next_beat(beat, beat + ms(10_020)), beat + ms(10_050));
    }
}
