//! A match as this viewer knows it: the last snapshot, with every frame since folded in.

use tiltyard_protocol::server::Snapshot;
use tiltyard_protocol::{Event, Frame, SeatedPlayer, TICK_RATE, Tick, text, wording};

use crate::session::bounds;

/// How long, and how many, events stay at hand for animation.
const RECENT_TICKS: u32 = 3 * TICK_RATE;
const RECENT_EVENTS: usize = 1024;

#[derive(Clone, Debug)]
pub(crate) struct MatchState {
    /// Its `tick`, `view` and `log` are kept up to date.
    pub(crate) state: Snapshot,
    /// Under the names that a game draws.
    pub(crate) players: Vec<SeatedPlayer>,
    pub(crate) recent: Vec<(Tick, Event)>,
    /// What there was too much of. Nothing more is folded in, and the match is not drawn.
    pub(crate) excess: Option<&'static str>,
}

impl MatchState {
    pub(crate) fn new(mut state: Snapshot) -> Self {
        state.view.entities.sort_by_key(|entity| entity.id);
        let mut players = state.players.clone();
        for player in players.iter_mut().filter(|player| player.program) {
            // A long name must not push the mark off the screen.
            player.name = text::shorten(&player.name, 9) + wording::mark(true);
        }
        Self { excess: bounds::excess_in_snapshot(&state), state, players, recent: Vec::new() }
    }

    pub(crate) fn fold(&mut self, frame: &Frame) {
        self.excess = self.excess.or_else(|| bounds::excess_in_frame(frame, &self.state.view));
        if self.excess.is_some() {
            self.state.tick = frame.tick;
            return;
        }
        self.state.fold(frame);
        self.excess = bounds::excess_in_number(&self.state.view);
        self.recent.extend(frame.events.iter().map(|event| (frame.tick, event.clone())));
        forget_old(&mut self.recent, frame.tick);
    }
}

pub(crate) fn forget_old<E>(events: &mut Vec<(Tick, E)>, now: Tick) {
    let stale = events.partition_point(|(at, _)| now.since(*at) > RECENT_TICKS);
    events.drain(..stale.max(events.len().saturating_sub(RECENT_EVENTS)));
}
