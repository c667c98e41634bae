//! How long the line takes, there and back.

use std::collections::VecDeque;
use std::time::Duration;

use super::Device;

const WINDOW: Duration = Duration::from_secs(12);

#[derive(Default)]
pub(crate) struct Latency {
    /// Each with when it came. They rise, as one that is slower than a later one can never count.
    answers: VecDeque<(Duration, Duration)>,
    /// Over SSH the screens are next to the hall, and the slow line is the player's to them.
    to_screens: Option<Duration>,
}

impl Latency {
    pub(crate) fn note_pong(&mut self, time: Duration, now: Duration, device: &Device) {
        match device.is_terminal() {
            true => self.note_answer(time, now),
            false => self.to_screens = Some(time),
        }
    }

    pub(crate) fn note_answer(&mut self, time: Duration, now: Duration) {
        self.answers.retain(|(quicker, at)| *quicker < time && now < *at + WINDOW);
        self.answers.push_back((time, now));
    }

    /// From these screens. It is the quickest recent answer, since a command's waits for a tick too.
    pub(crate) fn to_hall(&self) -> Option<Duration> {
        self.answers.front().map(|(time, _)| *time)
    }

    /// From the player, in milliseconds.
    pub(crate) fn ping(&self, device: &Device) -> Option<u128> {
        if device.is_terminal() { self.to_hall() } else { self.to_screens }.map(|it| it.as_millis())
    }
}
