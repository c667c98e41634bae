//! Lets a busy server sleep through the gaps between its matches' ticks.
//!
//! A command does nothing until its match next ticks, so waking for each one as it arrives buys no
//! latency, and costs a system call and cold caches. Dozing reads them all just before the tick.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use crate::server::Services;

/// Below this there is little to save, and HTTP answers would be delayed for nothing.
const BUSY_MATCHES: usize = 100;

#[derive(Default)]
pub(crate) struct Doze {
    services: OnceLock<Weak<Services>>,
    /// The phase in which the sockets and timers were last looked at.
    polled_in: AtomicU64,
}

impl Doze {
    pub(crate) fn watch(&self, services: &Arc<Services>) {
        let _ = self.services.set(Arc::downgrade(services));
    }

    /// For a runtime's thread that has nothing left to run, before it polls for more.
    pub(crate) fn before_park(&self) {
        let Some(services) = self.services.get().and_then(Weak::upgrade) else { return };
        // A transaction wakes this thread for each statement, and must not wait each time.
        if services.match_tasks.len() < BUSY_MATCHES || services.store.is_in_use() {
            return;
        }
        let (phase, time_left) = services.metronome.phase();
        // If a phase has begun since the last poll, its ticks are due now.
        if self.polled_in.fetch_max(phase, Ordering::Relaxed) >= phase {
            std::thread::sleep(time_left);
            self.polled_in.fetch_max(phase + 1, Ordering::Relaxed);
        }
    }
}
