//! Deadlines on a grid, so that many things that fall due wake the server once, and the time that
//! players are charged for.

use std::time::Duration;

use parking_lot::Mutex;
use tiltyard_protocol::Tick;
use tokio::time::Instant;

/// A lane that has fallen further behind than this skips ahead, rather than race to catch up.
const CATCH_UP: Duration = Duration::from_millis(250);

/// A running server looks at its clock this often. Four times as long is taken for a stall.
const WATCH: Duration = Duration::from_millis(250);

const BACKLOG: Duration = Duration::from_secs(10);

/// Stands still while the server does, as when it is suspended, or starved of the processor.
pub(crate) struct Clock(Mutex<Watch>);

struct Watch {
    last_look: Instant,
    stalled: Duration,
    last_stall_ended: Instant,
    is_halted: bool,
}

impl Clock {
    pub(crate) fn new() -> Self {
        Self(Mutex::new(Watch {
            last_look: Instant::now(),
            stalled: Duration::ZERO,
            last_stall_ended: Instant::now(),
            is_halted: false,
        }))
    }

    pub(crate) fn now(&self) -> Instant {
        let (now, stalled) = self.look();
        now - stalled
    }

    /// All the time that the server has lost.
    pub(crate) fn stalled(&self) -> Duration {
        self.look().1
    }

    /// Whether what piled up during a stall may still be arriving.
    pub(crate) fn is_catching_up(&self) -> bool {
        self.0.lock().last_stall_ended.elapsed() < BACKLOG
    }

    /// For a node that is cut off from the others.
    pub(crate) fn halt(&self, is_halted: bool) {
        self.look();
        self.0.lock().is_halted = is_halted;
    }

    fn look(&self) -> (Instant, Duration) {
        let mut watch = self.0.lock();
        let now = Instant::now();
        let gap = now - std::mem::replace(&mut watch.last_look, now);
        if gap > 4 * WATCH {
            (watch.stalled, watch.last_stall_ended) = (watch.stalled + gap, now);
        } else if watch.is_halted {
            watch.stalled += gap;
        }
        (now, watch.stalled)
    }

    pub(crate) async fn sleep_until(&self, deadline: Instant) {
        while let Some(left) = deadline.checked_duration_since(self.now()).filter(|d| !d.is_zero())
        {
            tokio::time::sleep(left).await;
        }
    }

    pub(crate) async fn run(&self) {
        loop {
            self.look();
            tokio::time::sleep(WATCH).await;
        }
    }
}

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

    #[tokio::test(start_paused = true)]
    async fn the_clock_counts_the_time_in_which_the_server_ran_and_no_other() {
        let (clock, second) = (Clock::new(), Duration::from_secs(1));
        let start = clock.now();
        let _ = tokio::time::timeout(5 * second, clock.run()).await;
        tokio::time::advance(70 * second).await;
        assert_eq!((clock.now() - start + second / 2).as_secs(), 5);
        assert_eq!((clock.stalled().as_secs(), clock.is_catching_up()), (70, true));
        let _ = tokio::time::timeout(11 * second, clock.run()).await;
        assert!(!clock.is_catching_up());
    }

    #[test]
    fn a_late_lane_catches_up_and_a_stalled_one_skips_ahead_in_phase() {
        let (beat, ms) = (Instant::now(), Duration::from_millis);
        assert_eq!(next_beat(beat, beat + ms(120)), beat + ms(50));
        assert_eq!(next_beat(beat, beat + ms(10_020)), beat + ms(10_050));
    }
}
