//! One match's way into the journal.

use std::sync::Arc;

use tiltyard_games::Match;
use tiltyard_protocol::{MatchId, Tick};

use super::{Journal, Position};
use crate::matches::progress::{Heading, Progress, Save};

pub(crate) struct MatchJournal {
    journal: Arc<Journal>,
    match_id: MatchId,
    /// Its place among the matches that need the journal.
    key: usize,
    /// How many inputs are in the journal, and up to which tick.
    appended: (usize, Tick),
    /// The batch that holds the last of them, unless they were read from disk.
    appended_to: Option<Position>,
    saved: usize,
    /// In all its saves since it was opened or resumed.
    pub(crate) saved_bytes: usize,
}

impl MatchJournal {
    pub(crate) fn new(journal: Arc<Journal>, match_id: MatchId, progress: &Progress) -> Self {
        let key = {
            let pending = &mut *journal.pending.lock();
            pending.needed.insert(pending.position)
        };
        let saved = progress.input_count;
        Self {
            journal,
            match_id,
            key,
            appended: (saved, progress.tick),
            appended_to: None,
            saved,
            saved_bytes: 0,
        }
    }

    pub(crate) fn append(&mut self, play: &Match, last_seq: &[u64], over: bool) {
        let reached = (play.input_count(), play.tick());
        if reached == self.appended && !over {
            return;
        }
        let mut pending = self.journal.pending.lock();
        if let Some(batch) = pending.batch_with_room() {
            self.write(play, self.appended.0, last_seq, over, &mut batch.entries);
            (self.appended, self.appended_to) = (reached, Some(pending.position));
        }
    }

    /// Says whether a crash would now lose none of the match, and hurries it there if not.
    pub(crate) fn is_on_disk(&mut self, play: &Match, last_seq: &[u64]) -> bool {
        self.append(play, last_seq, false);
        self.appended == (play.input_count(), play.tick())
            && self.appended_to.is_none_or(|batch| self.journal.hurry(batch))
    }

    /// Gives the batch that holds the save, unless there was no room for it.
    pub(crate) fn save(&mut self, play: &Match, last_seq: &[u64]) -> Option<Position> {
        let mut entry = Vec::new();
        self.write(play, self.saved, last_seq, false, &mut entry);
        let pending = &mut *self.journal.pending.lock();
        let batch = pending.batch_with_room()?;
        batch.saved_bytes += entry.len();
        self.saved_bytes += entry.len();
        batch.saves.push(Save {
            match_id: self.match_id,
            first_input: self.saved,
            tick: play.tick(),
            entry,
        });
        pending.needed[self.key] = pending.position;
        self.saved = play.input_count();
        Some(pending.position)
    }

    /// The match is stored elsewhere, as a save or a replay, and needs none of the journal.
    pub(crate) fn finish(self) {
        self.journal.pending.lock().needed.remove(self.key);
    }

    fn write(&self, play: &Match, from: usize, last_seq: &[u64], over: bool, out: &mut Vec<u8>) {
        Heading { match_id: self.match_id, from, tick: play.tick(), last_seq, over }.write(out);
        play.write_inputs(from, out);
    }
}
