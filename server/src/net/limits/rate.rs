//! How often something may be done, for each address or player, or with `()` in all.

use std::collections::HashMap;
use std::hash::Hash;
use std::time::Duration;

use parking_lot::Mutex;
use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::server::Error;
use tokio::time::Instant;

use super::allowance::Allowance;

pub(crate) struct Rate<K> {
    count: u32,
    period: Duration,
    refusal: &'static str,
    allowances: Mutex<HashMap<K, Allowance>>,
}

impl<K: Eq + Hash> Rate<K> {
    /// `count` at once, coming back evenly over `period`.
    pub(crate) fn new(count: impl Into<u32>, period: Duration, refusal: &'static str) -> Self {
        Self { count: count.into(), period, refusal, allowances: Mutex::default() }
    }

    pub(crate) fn take(&self, key: K) -> Result<(), Error> {
        let (mut allowances, now) = (self.allowances.lock(), Instant::now());
        // Before it grows, it forgets those whose allowances are full again.
        if allowances.len() == allowances.capacity() {
            allowances.retain(|_, allowance| !allowance.is_full(now));
            let room = 2 * allowances.len();
            allowances.shrink_to(room);
            allowances.reserve(room / 2);
        }
        let fresh = || Allowance::over(self.period / self.count, self.count.into(), now);
        match allowances.entry(key).or_insert_with(fresh).take(now) {
            true => Ok(()),
            false => Err(Error::new(ErrorCode::RateLimited, self.refusal)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_crowd_of_keys_resets_nobody_and_is_forgotten_once_idle() {
        let rate = Rate::new(2_u32, Duration::from_secs(60), "");
        let taken = |key| (0..).take_while(|_| rate.take(key).is_ok()).count();
        assert!((0..1000).all(|key| taken(key) == 2));
        tokio::time::advance(Duration::from_secs(29)).await;
        assert_eq!(taken(0), 0);
        tokio::time::advance(Duration::from_secs(1)).await;
        assert_eq!(taken(0), 1);
        for key in 1000..5000 {
            tokio::time::advance(Duration::from_secs(60)).await;
            assert_eq!(taken(key), 2);
        }
        assert!(rate.allowances.lock().len() < 10);
    }
}
