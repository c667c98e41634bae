//! Deadlines on a grid, so that many things that fall due wake the server once.

use std::time::Duration;

use tiltyard_protocol::Tick;
use tokio::time::Instant;

/// A lane that has fallen further behind than this skips ahead, rather than race to catch up.
const CATCH_UP: Duration = Duration::from_millis(250);

/// Deadlines are absolute, so that lateness never adds up.
pub(crate) fn next_beat(beat: Instant, now: Instant) -> Instant {
    if now > beat + CATCH_UP { in_step(beat, Tick::LENGTH, now) } else { beat + Tick::LENGTH }
}

/// The first moment after `now` that is a whole number of steps from `beat`.
pub(crate) fn in_step(beat: Instant, step: Duration, now: Instant) -> Instant {
    let Some(since) = now.checked_duration_since(beat) else { return beat };
    now + step - Duration::from_nanos((since.as_nanos() % step.as_nanos()) as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_lane_catches_up_and_a_stalled_one_skips_ahead_in_phase() {
        let (beat, ms) = (Instant::now(), Duration::from_millis);
        assert_eq!(next_beat(beat, beat + ms(120)), beat + ms(50));
        assert_eq!(next_beat(beat, beat + ms(10_020)), beat + ms(10_050));
    }
}
