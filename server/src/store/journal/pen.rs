//! One match's way into the journal.

use std::sync::Arc;

use tiltyard_games::Match;
use tiltyard_protocol::{MatchId, Tick};

use super::{Journal, Position, Save};
use crate::store::progress::{Heading, Progress};

pub(crate) struct Pen {
    journal: Arc<Journal>,
    match_id: MatchId,
    /// How many inputs are in the journal, and up to which tick.
    appended: (usize, Tick),
    saved: usize,
}

impl Pen {
    pub(crate) fn new(journal: Arc<Journal>, match_id: MatchId, progress: &Progress) -> Self {
        {
            let desk = &mut *journal.desk.lock();
            desk.needed.insert(match_id, desk.position);
        }
        let saved = progress.input_count;
        Self { journal, match_id, appended: (saved, progress.tick), saved }
    }

    pub(crate) fn append(&mut self, play: &Match, last_seq: &[u64], over: bool) {
        let reached = (play.input_count(), play.tick());
        if (reached != self.appended || over)
            && let Some(batch) = self.journal.desk.lock().batch_with_room()
        {
            self.write(play, self.appended.0, last_seq, over, &mut batch.entries);
            self.appended = reached;
        }
    }

    /// Gives the batch that holds the save, unless there was no room for it.
    pub(crate) fn save(&mut self, play: &Match, last_seq: &[u64]) -> Option<Position> {
        let mut entry = Vec::new();
        self.write(play, self.saved, last_seq, false, &mut entry);
        let desk = &mut *self.journal.desk.lock();
        let batch = desk.batch_with_room()?;
        batch.saved_bytes += entry.len();
        batch.saves.push(Save {
            match_id: self.match_id,
            first_input: self.saved,
            tick: play.tick(),
            entry,
        });
        desk.needed.insert(self.match_id, desk.position);
        self.saved = play.input_count();
        Some(desk.position)
    }

    /// The match is stored elsewhere, as a save or a replay, and needs none of the journal.
    pub(crate) fn finish(&self) {
        self.journal.desk.lock().needed.remove(&self.match_id);
    }

    fn write(&self, play: &Match, from: usize, last_seq: &[u64], over: bool, out: &mut Vec<u8>) {
        Heading { match_id: self.match_id, from, tick: play.tick(), last_seq, over }.write(out);
        play.write_inputs(from, out);
    }
}
