//! What each seat wore and wielded in each round, gathered from what its game reads in the replay.

use std::collections::BTreeMap;

use tiltyard_games::Mode;
use tiltyard_protocol::http::Loadout;
use tiltyard_protocol::{Outcome, Seat};

#[derive(Default)]
pub(crate) struct Loadouts(BTreeMap<(u32, Seat), Loadout>);

impl Loadouts {
    /// Takes note of the rounds in some lines of a replay.
    pub(crate) fn read(&mut self, mode: Mode, lines: &[u8]) {
        self.add(mode.loadouts_in_frames().map(|read| read(lines)).unwrap_or_default());
    }

    fn add(&mut self, loadouts: Vec<Loadout>) {
        self.0.extend(loadouts.into_iter().map(|it| ((it.round, it.seat), it)));
    }

    pub(crate) fn finish(mut self, mode: Mode, outcome: &Outcome) -> Vec<Loadout> {
        self.add(mode.loadouts(outcome));
        self.0.into_values().collect()
    }

    /// A chunk that is damaged shows none.
    pub(crate) fn of<'a>(
        mode: Mode,
        outcome: &Outcome,
        packed_chunks: impl IntoIterator<Item = &'a [u8]>,
    ) -> Vec<Loadout> {
        let mut loadouts = Self::default();
        for packed in packed_chunks.into_iter().filter(|_| mode.loadouts_in_frames().is_some()) {
            loadouts.read(mode, &super::unpack(packed).unwrap_or_default());
        }
        loadouts.finish(mode, outcome)
    }
}
