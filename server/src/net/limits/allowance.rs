//! An amount that can be spent at once, and comes back evenly.
//!
//! It can be overdrawn, so work whose cost is known only afterwards can be charged in full.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

pub(crate) struct Allowance {
    seconds_a_unit: f64,
    /// How far ahead `full_at` may be while a unit is left. A little more covers rounding.
    slack: Duration,
    full_at: Mutex<Instant>,
}

impl Allowance {
    pub(crate) fn new(a_second: u64, at_once: u64) -> Self {
        Self::with(1.0 / a_second.max(1) as f64, at_once, Instant::now())
    }

    /// One unit comes back in each `interval`.
    pub(super) fn over(interval: Duration, at_once: u64, now: Instant) -> Self {
        Self::with(interval.as_secs_f64(), at_once, now)
    }

    fn with(seconds_a_unit: f64, at_once: u64, now: Instant) -> Self {
        let slack = Duration::from_secs_f64(seconds_a_unit * (at_once.max(1) as f64 - 0.99));
        Self { seconds_a_unit, slack, full_at: Mutex::new(now) }
    }

    /// How long it is until there is something to spend.
    pub(crate) fn wait(&self, now: Instant) -> Duration {
        self.full_at.lock().duration_since(now + self.slack)
    }

    /// Returns once there is something to spend.
    pub(super) async fn refill(&self) {
        let wait = self.wait(Instant::now());
        if !wait.is_zero() {
            tokio::time::sleep(wait).await;
        }
    }

    pub(crate) fn charge(&self, units: u64, now: Instant) {
        let mut full_at = self.full_at.lock();
        *full_at = now.max(*full_at) + Duration::from_secs_f64(self.seconds_a_unit * units as f64);
    }

    /// Spends one unit, if there is one.
    pub(crate) fn take(&self, now: Instant) -> bool {
        let allowed = self.wait(now).is_zero();
        if allowed {
            self.charge(1, now);
        }
        allowed
    }

    pub(super) fn is_full(&self, now: Instant) -> bool {
        *self.full_at.lock() <= now
    }
}

/// Has those who find an allowance spent wait in turn, so that no program has to try again.
pub(super) struct Throttle {
    pub(super) allowance: Allowance,
    queue: tokio::sync::Mutex<()>,
}

impl Throttle {
    pub(super) fn new(allowance: Allowance) -> Self {
        Self { allowance, queue: tokio::sync::Mutex::default() }
    }

    pub(super) async fn pass(&self, units: u64) {
        let _turn = self.queue.lock().await;
        self.allowance.refill().await;
        self.allowance.charge(units, Instant::now());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_spent_at_once_comes_back_evenly_and_remembers_a_debt() {
        let (allowance, start) = (Allowance::new(4, 12), Instant::now());
        let taken_at = |second| {
            (0..).take_while(|_| allowance.take(start + Duration::from_secs(second))).count()
        };
        assert_eq!([0, 0, 1, 60].map(taken_at), [12, 0, 4, 12]);
        allowance.charge(40, start + Duration::from_secs(60));
        assert_eq!([70, 71].map(taken_at), [0, 4]);
    }
}
