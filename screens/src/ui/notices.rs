//! What calls for the player's attention: a line that takes the bar's place for a moment, and the bell.

use std::time::Duration;

use ratatui_core::text::Line;

const SHOWN_FOR: Duration = Duration::from_secs(4);
/// A key that comes sooner was already on its way, so it does not dismiss a warning.
const TIME_TO_SEE: Duration = Duration::from_millis(800);

#[derive(Default)]
pub(crate) struct Notices {
    shown: Option<Shown>,
    bells: u32,
    has_changed: bool,
}

struct Shown {
    line: Line<'static>,
    since: Duration,
    is_warning: bool,
}

impl Notices {
    pub(super) fn show(&mut self, line: Line<'static>, is_warning: bool, now: Duration) {
        (self.shown, self.has_changed) = (Some(Shown { line, since: now, is_warning }), true);
    }

    pub(super) fn ring(&mut self) {
        (self.bells, self.has_changed) = (self.bells.wrapping_add(1), true);
    }

    pub(crate) fn line(&self, only_warnings: bool) -> Option<Line<'static>> {
        self.shown.as_ref().filter(|it| it.is_warning || !only_warnings).map(|it| it.line.clone())
    }

    /// How often the bell has been rung.
    pub(crate) fn bells(&self) -> u32 {
        self.bells
    }

    pub(crate) fn clear(&mut self) {
        self.has_changed |= self.shown.take().is_some();
    }

    /// The player has moved on, and needs the keys again.
    pub(crate) fn dismiss_warning(&mut self, now: Duration) {
        if self.shown.as_ref().is_some_and(|it| it.is_warning && it.since + TIME_TO_SEE < now) {
            self.clear();
        }
    }

    /// The player has gone to another page. What was said on the way there stays, and so does a warning.
    pub(crate) fn dismiss_old_news(&mut self) {
        if !self.has_changed && self.shown.as_ref().is_some_and(|it| !it.is_warning) {
            self.clear();
        }
    }

    pub(crate) fn next_wake(&self) -> Option<Duration> {
        self.shown.as_ref().map(|it| it.since + SHOWN_FOR)
    }

    /// Says whether anything has changed since this was last called.
    pub(crate) fn pass_time(&mut self, now: Duration) -> bool {
        if self.next_wake().is_some_and(|end| end <= now) {
            self.clear();
        }
        std::mem::take(&mut self.has_changed)
    }
}
