//! Taps that come faster than the hero walks. The server keeps only one step waiting, so each is
//! sent once the one before has been seen to land.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use tiltyard_protocol::Direction;

use crate::games::Foothold;
use crate::keys::Key;

const MOST_WAITING: usize = 128;
/// A step that has not landed by now was refused.
const PATIENCE: Duration = Duration::from_secs(2);
/// In milliseconds: how long keyboards wait before they repeat a key, and then between repeats.
const REPEAT_DELAY: Range<u128> = 180..800;
const REPEAT_GAP: Range<u128> = 5..100;

#[derive(Default)]
pub(super) struct Taps {
    waiting: VecDeque<Direction>,
    /// The hero's count of steps when the last was sent, and the time.
    sent: Option<(u32, Duration)>,
    last_press: Option<(Key, Duration)>,
    may_be_held: bool,
}

impl Taps {
    /// Where no release is reported, a held key is known by its rhythm: a pause, then a quick run.
    pub(super) fn is_tap(&mut self, key: Key, now: Duration) -> bool {
        let last = self.last_press.replace((key, now)).filter(|(last, _)| *last == key);
        let gap = last.map_or(u128::MAX, |(_, at)| now.saturating_sub(at).as_millis());
        self.may_be_held = REPEAT_DELAY.contains(&gap) || self.may_be_held && gap < REPEAT_GAP.end;
        !(self.may_be_held && REPEAT_GAP.contains(&gap))
    }

    pub(super) fn push(&mut self, direction: Direction) {
        self.waiting.push_back(direction);
        self.waiting.truncate(MOST_WAITING);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub(super) fn clear(&mut self) {
        self.waiting.clear();
    }

    /// The step to send now, if any. With no foothold the hero has been stopped, and the rest go.
    pub(super) fn next(&mut self, foothold: Option<Foothold>, now: Duration) -> Option<Direction> {
        let Some(Foothold { steps, open }) = foothold else {
            self.clear();
            return None;
        };
        if self.sent.is_some_and(|(before, at)| before == steps && now < at + PATIENCE) {
            return None;
        }
        loop {
            let direction = self.waiting.pop_front()?;
            // A step into a wall is never seen to land. The last is sent all the same, since a held
            // key may have taken the hero further than is yet known.
            self.sent = open.contains(&direction).then_some((steps, now));
            if self.sent.is_some() || self.is_empty() {
                return Some(direction);
            }
        }
    }
}
