//! The time, as a game's screen may know it.
//!
//! A screen cannot read the tick. It asks questions, and the clock notes the first tick at which any
//! answer would differ. Until then the drawing stands, so a coarser question saves drawings.

use std::cell::Cell;

use tiltyard_protocol::{TICK_RATE, Tick};

use crate::ui::look::paint;

pub(crate) struct Clock {
    now: Tick,
    next_change: Cell<Option<Tick>>,
}

impl Clock {
    pub(super) fn at(now: Tick) -> Self {
        Self { now, next_change: Cell::new(None) }
    }

    /// `None` if every answer so far holds for ever.
    pub(super) fn next_change(&self) -> Option<Tick> {
        self.next_change.get()
    }

    /// Whether every answer so far would be the same at this tick.
    pub(super) fn holds_at(&self, tick: Tick) -> bool {
        self.now <= tick && self.next_change().is_none_or(|change| tick < change)
    }

    pub(super) fn has_reached(&self, tick: Tick) -> bool {
        if self.now < tick {
            self.changes_at(tick);
        }
        self.now >= tick
    }

    /// Whether `tick` is past, or at most `ticks` away.
    pub(super) fn is_within(&self, ticks: u32, tick: Tick) -> bool {
        self.has_reached(Tick(tick.0.saturating_sub(ticks)))
    }

    /// 0 until it is past.
    pub(super) fn ticks_since(&self, tick: Tick) -> u32 {
        self.changes_at(self.now.max(tick) + 1);
        self.now.since(tick)
    }

    /// Rounded up, so that it is 0 only once the tick is reached.
    pub(super) fn seconds_until(&self, tick: Tick) -> u32 {
        let seconds = tick.since(self.now).div_ceil(TICK_RATE);
        if let Some(fewer) = seconds.checked_sub(1) {
            self.changes_at(Tick(tick.0 - fewer * TICK_RATE));
        }
        seconds
    }

    /// The time left, as `m:ss`.
    pub(super) fn countdown(&self, tick: Tick) -> String {
        paint::clock(self.seconds_until(tick).saturating_mul(TICK_RATE))
    }

    /// A count that rises by one in each `period` ticks.
    pub(super) fn beat(&self, period: u32) -> u32 {
        self.changes_at(self.now + (period - self.now.0 % period));
        self.now.0 / period
    }

    fn changes_at(&self, tick: Tick) {
        // A server can name the last tick of all, and none follows that.
        if self.now < tick && self.holds_at(tick) {
            self.next_change.set(Some(tick));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_change_is_the_first_tick_with_another_answer() {
        let questions: [fn(&Clock) -> u32; 5] = [
            |clock| clock.has_reached(Tick(45)).into(),
            |clock| clock.is_within(7, Tick(45)).into(),
            |clock| clock.ticks_since(Tick(45)),
            |clock| clock.seconds_until(Tick(45)),
            |clock| clock.beat(6),
        ];
        for (number, ask) in questions.into_iter().enumerate() {
            for now in 0..60 {
                let clock = Clock::at(Tick(now));
                let answer = ask(&clock);
                let change = (now..100).map(Tick).find(|&later| ask(&Clock::at(later)) != answer);
                assert_eq!(clock.next_change(), change, "question {number} at {now}");
            }
            let last = Clock::at(Tick(u32::MAX));
            ask(&last);
            assert_eq!(last.next_change(), None, "question {number}");
        }
    }
}
