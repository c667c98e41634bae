//! Turns presses of the steering keys into steps.
//!
//! Most terminals report only presses, and repeat a held key: each is then a step, and the server
//! keeps at most one waiting. A terminal that reports releases lets the client walk by itself.

use std::time::Duration;

use super::taps::Taps;
use crate::keys::Key;

/// Repeats closer together than a tick could only replace each other.
const SHORTEST_REPEAT: Duration = Duration::from_millis(45);
/// A tap is shorter than this, and must be one step at any pace.
const LONGEST_TAP: Duration = Duration::from_millis(170);

#[derive(Default)]
pub(super) struct Walker {
    /// The newest decides the way.
    held: Vec<Key>,
    next_step: Duration,
    last_press: Option<(Key, Duration)>,
    pub(super) taps: Taps,
}

impl Walker {
    /// Says whether to step now.
    pub(super) fn press(
        &mut self,
        key: Key,
        now: Duration,
        releases: bool,
        pace: Duration,
    ) -> bool {
        if releases {
            let repeat = self.held.contains(&key);
            if !repeat {
                self.held.push(key);
                self.next_step = now + pace.max(LONGEST_TAP);
            }
            return !repeat;
        }
        let too_soon =
            self.last_press.is_some_and(|(last, at)| last == key && now < at + SHORTEST_REPEAT);
        if !too_soon {
            self.last_press = Some((key, now));
        }
        !too_soon
    }

    pub(super) fn release(&mut self, key: Key) {
        self.held.retain(|held| *held != key);
    }

    pub(super) fn stop(&mut self) {
        self.held.clear();
        self.taps.clear();
    }

    pub(super) fn next_wake(&self) -> Option<Duration> {
        self.held.last().map(|_| self.next_step)
    }

    /// The held key whose step is due, if any.
    pub(super) fn due(&mut self, now: Duration, pace: Duration) -> Option<Key> {
        let key = *self.held.last().filter(|_| self.next_step <= now)?;
        self.next_step = (self.next_step + pace).max(now + pace / 2);
        Some(key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PACE: Duration = Duration::from_millis(200);
    const D: Key = Key::Char('d');
    const W: Key = Key::Char('w');

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    #[test]
    fn without_releases_nothing_walks_on_by_itself_and_a_burst_is_one_step() {
        let mut walker = Walker::default();
        let steps = (0..20).filter(|_| walker.press(D, ms(5), false, PACE)).count();
        assert_eq!((steps, walker.due(ms(1000), PACE)), (1, None));
        assert!(walker.press(W, ms(6), false, PACE));
    }

    #[test]
    fn a_tap_is_one_step_even_at_a_quick_pace() {
        let mut walker = Walker::default();
        assert!(walker.press(D, ms(0), true, ms(100)));
        assert_eq!(walker.due(ms(120), ms(100)), None);
        walker.release(D);
        assert_eq!(walker.due(ms(500), ms(100)), None);
    }

    #[test]
    fn a_held_key_walks_at_the_pace_and_the_newest_one_leads() {
        let mut walker = Walker::default();
        walker.press(D, ms(0), true, PACE);
        assert!(!walker.press(D, ms(30), true, PACE));
        assert_eq!(
            [199, 200, 399, 400].map(|at| walker.due(ms(at), PACE)),
            [None, Some(D), None, Some(D)]
        );
        walker.press(W, ms(450), true, PACE);
        assert_eq!(walker.due(ms(650), PACE), Some(W));
        walker.release(W);
        assert_eq!(walker.due(ms(850), PACE), Some(D));
    }
}
