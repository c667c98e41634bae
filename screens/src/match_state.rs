//! A match as this viewer knows it: the last snapshot, with every frame since folded in.

use std::collections::VecDeque;

use tiltyard_protocol::server::Snapshot;
use tiltyard_protocol::{Event, Frame, TICK_RATE, Tick};

use crate::bounds;

/// How long, and how many, events stay at hand for animation.
const RECENT_TICKS: u32 = 3 * TICK_RATE;
const RECENT_EVENTS: usize = 1024;

#[derive(Clone, Debug)]
pub(crate) struct MatchState {
    /// Its `tick`, `view` and `log` are kept up to date.
    pub(crate) state: Snapshot,
    pub(crate) recent: VecDeque<(Tick, Event)>,
    /// What there was too much of. Nothing more is folded in, and the match is not drawn.
    pub(crate) excess: Option<&'static str>,
}

impl MatchState {
    pub(crate) fn new(mut state: Snapshot) -> Self {
        state.view.entities.sort_by_key(|entity| entity.id);
        Self { excess: bounds::in_snapshot(&state), state, recent: VecDeque::new() }
    }

    pub(crate) fn fold(&mut self, frame: &Frame) {
        self.excess = self.excess.or_else(|| bounds::in_frame(frame));
        if self.excess.is_some() {
            self.state.tick = frame.tick;
            return;
        }
        self.state.fold(frame);
        self.excess = bounds::in_number(&self.state.view);
        self.recent.extend(frame.events.iter().map(|event| (frame.tick, event.clone())));
        let stale = self.recent.partition_point(|(at, _)| frame.tick.since(*at) > RECENT_TICKS);
        self.recent.drain(..stale.max(self.recent.len().saturating_sub(RECENT_EVENTS)));
    }
}
