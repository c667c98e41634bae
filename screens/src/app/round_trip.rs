//! How long the line takes, there and back.

use std::collections::VecDeque;
use std::time::Duration;

const WINDOW: Duration = Duration::from_secs(12);

/// The quickest of the recent answers, since a player's waits for a tick too.
#[derive(Default)]
pub(super) struct RoundTrip {
    /// Each with when it came. They rise, as one that is slower than a later one can never count.
    answers: VecDeque<(Duration, Duration)>,
}

impl RoundTrip {
    pub(super) fn add(&mut self, time: Duration, now: Duration) {
        self.answers.retain(|(quicker, at)| *quicker < time && now < *at + WINDOW);
        self.answers.push_back((time, now));
    }

    pub(super) fn get(&self) -> Option<Duration> {
        self.answers.front().map(|(time, _)| *time)
    }
}
