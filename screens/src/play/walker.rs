//! What the steering keys ask for: a step for each tap, and more for as long as one is held.
//!
//! Most terminals report only presses, so there a held key is known by its rhythm: a pause, and
//! then a quick run of repeats.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use tiltyard_protocol::Direction;

use crate::ui::keys::Key;

/// A tap is shorter than this, and must be one step at any pace.
const LONGEST_TAP: Duration = Duration::from_millis(170);
const MOST_TAPS: usize = 128;
/// In milliseconds: how long keyboards wait before they repeat a key, and then between repeats.
const REPEAT_DELAY: Range<u128> = 180..800;
const REPEAT_GAP: Range<u128> = 5..100;

#[derive(Default)]
pub(super) struct Walker {
    /// Not yet walked.
    pub(super) taps: VecDeque<Direction>,
    pub(super) tapped_at: Duration,
    /// The newest decides the way.
    held: Vec<HeldKey>,
    last_press: Option<(Key, Duration)>,
    may_be_held: bool,
}

struct HeldKey {
    key: Key,
    direction: Direction,
    /// When it counts as held.
    during: Range<Duration>,
}

impl Walker {
    /// `releases` says whether the key's release will be reported.
    pub(super) fn press(&mut self, key: Key, direction: Direction, now: Duration, releases: bool) {
        self.held.retain(|held| releases && held.during.end == Duration::MAX);
        if self.held.iter().any(|held| held.key == key) {
            return;
        } else if releases {
            self.held.push(HeldKey { key, direction, during: now + LONGEST_TAP..Duration::MAX });
        } else if let Some(gap) = self.gap_of_repeat(key, now) {
            return self.held.push(HeldKey { key, direction, during: now..now + gap * 3 / 2 });
        }
        self.tapped_at = now;
        self.taps.push_back(direction);
        self.taps.truncate(MOST_TAPS);
    }

    fn gap_of_repeat(&mut self, key: Key, now: Duration) -> Option<Duration> {
        let last = self.last_press.replace((key, now)).filter(|(last, _)| *last == key);
        let gap = last.map_or(u128::MAX, |(_, at)| now.saturating_sub(at).as_millis());
        self.may_be_held = REPEAT_DELAY.contains(&gap) || self.may_be_held && gap < REPEAT_GAP.end;
        (self.may_be_held && REPEAT_GAP.contains(&gap)).then(|| Duration::from_millis(gap as u64))
    }

    pub(super) fn release(&mut self, key: Key) {
        self.held.retain(|held| held.key != key);
    }

    pub(super) fn stop(&mut self) {
        self.held.clear();
        self.taps.clear();
    }

    /// The way of the next step, and from when it is wanted.
    pub(super) fn wish(&self, now: Duration) -> Option<(Direction, Duration)> {
        let held = self.held.last().filter(|held| now < held.during.end);
        let tap = self.taps.front().map(|direction| (*direction, now));
        tap.or(held.map(|held| (held.direction, held.during.start)))
    }
}

#[cfg(test)]
mod tests {
    use Direction::{Right, Up};

    use super::*;

    const D: Key = Key::Char('d');
    const W: Key = Key::Char('w');

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    #[test]
    fn without_releases_a_key_is_held_only_while_it_repeats() {
        let mut walker = Walker::default();
        [0, 300, 330, 360].into_iter().for_each(|at| walker.press(D, Right, ms(at), false));
        assert_eq!(walker.taps.drain(..).count(), 2);
        assert_eq!([400, 420].map(|at| walker.wish(ms(at))), [Some((Right, ms(360))), None]);
    }

    #[test]
    fn a_held_key_is_one_tap_and_then_walks_on_and_the_newest_one_leads() {
        let mut walker = Walker::default();
        [0, 30].into_iter().for_each(|at| walker.press(D, Right, ms(at), true));
        walker.press(W, Up, ms(450), true);
        assert_eq!(Vec::from_iter(walker.taps.drain(..)), [Right, Up]);
        assert_eq!(walker.wish(ms(500)), Some((Up, ms(620))));
        walker.release(W);
        assert_eq!(walker.wish(ms(500)), Some((Right, ms(170))));
        walker.release(D);
        assert_eq!(walker.wish(ms(500)), None);
    }
}
