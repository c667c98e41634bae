//! The socket's state, and when to try again after losing it.

use std::time::Duration;

use super::{Effect, Outbox};

const FIRST_RETRY: Duration = Duration::from_millis(250);
/// Well inside the minute that a seat is held for.
const SLOWEST_RETRY: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(crate) struct Connection {
    state: ConnectionState,
    retries: u32,
    lost: Option<String>,
    lost_at: Duration,
}

#[derive(Default, PartialEq)]
pub(crate) enum ConnectionState {
    /// This run needs no socket.
    #[default]
    Unused,
    RetryAt(Duration),
    Dialing,
    /// `hello` has been sent.
    Greeting,
    /// A private hall has no place for someone with no name, so nothing happens until one is given.
    ShutOut,
    Welcomed,
    /// The hall has closed it for good, with these words.
    Dismissed(String),
}

impl Connection {
    pub(crate) fn state(&self) -> &ConnectionState {
        &self.state
    }

    pub(crate) fn is_welcomed(&self) -> bool {
        self.state == ConnectionState::Welcomed
    }

    /// Why it is down, until the hall answers again.
    pub(crate) fn lost(&self) -> Option<&str> {
        self.lost.as_deref()
    }

    /// When it last stopped being welcomed.
    pub(crate) fn lost_at(&self) -> Duration {
        self.lost_at
    }

    pub(crate) fn dial(&mut self, outbox: &mut Outbox) {
        self.state = ConnectionState::Dialing;
        outbox.push(Effect::Connect);
    }

    pub(crate) fn greet(&mut self) {
        self.state = ConnectionState::Greeting;
    }

    /// Takes the hall's answer, which ends any run of retries.
    pub(crate) fn settle(&mut self, state: ConnectionState) {
        (self.state, self.retries, self.lost) = (state, 0, None);
    }

    pub(crate) fn lose(&mut self, cause: String, now: Duration) {
        match self.state {
            ConnectionState::Unused | ConnectionState::ShutOut | ConnectionState::Dismissed(_) => {
                return;
            }
            ConnectionState::Welcomed => self.lost_at = now,
            ConnectionState::RetryAt(_) | ConnectionState::Dialing | ConnectionState::Greeting => {}
        }
        let wait = (FIRST_RETRY * 2_u32.pow(self.retries.min(8))).min(SLOWEST_RETRY);
        // A little unevenness keeps a restarted server's clients from all calling at once.
        let wait = wait + wait * (now.subsec_micros() % 100) / 500;
        (self.state, self.lost) = (ConnectionState::RetryAt(now + wait), Some(cause));
        self.retries += 1;
    }

    pub(crate) fn retry_in(&self, now: Duration) -> Option<Duration> {
        let ConnectionState::RetryAt(at) = self.state else { return None };
        Some(at.saturating_sub(now))
    }

    /// The next try, or before that the next second of its countdown.
    pub(crate) fn next_wake(&self, now: Duration) -> Option<Duration> {
        Some(now + self.retry_in(now)?.min(Duration::from_secs(1)))
    }
}
