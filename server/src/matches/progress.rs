//! How far a match has come, and the entries in which that is written.
//!
//! An entry is a line of [`Heading`], then the match's inputs from number `from` on, a line each.
//! Entries may overlap, since a save repeats what the journal has.

use serde::{Deserialize, Serialize};
use tiltyard_protocol::{MatchId, Tick};

use crate::db::Result;

#[derive(Serialize, Deserialize)]
pub(crate) struct Heading<S> {
    /// First, so that a heading can be told from an input by how its line begins.
    #[serde(rename = "match")]
    pub(crate) match_id: MatchId,
    pub(crate) from: usize,
    pub(crate) tick: Tick,
    pub(crate) last_seq: S,
    /// The match has ended or failed, and only waits to be stored.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) over: bool,
}

impl<S: Serialize> Heading<S> {
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        // Numbers and an id, into memory: nothing here can fail.
        let _ = serde_json::to_writer(&mut *out, self);
        out.push(b'\n');
    }
}

/// A heading, and its lines of input.
type Entry<'a> = (Heading<Vec<u64>>, Vec<&'a [u8]>);

/// Each entry in a run of them.
pub(crate) fn entries(text: &[u8]) -> impl Iterator<Item = Result<Entry<'_>>> {
    let mut lines = text.split_inclusive(|&byte| byte == b'\n').peekable();
    std::iter::from_fn(move || {
        let heading = serde_json::from_slice(lines.next()?);
        let inputs = std::iter::from_fn(|| lines.next_if(|line| !line.starts_with(br#"{"match""#)));
        Some(heading.map(|heading| (heading, inputs.collect())).map_err(Into::into))
    })
}

pub(crate) struct Save {
    pub(crate) match_id: MatchId,
    pub(crate) first_input: usize,
    pub(crate) tick: Tick,
    pub(crate) entry: Vec<u8>,
}

#[derive(Default)]
pub(crate) struct Progress {
    pub(crate) tick: Tick,
    pub(crate) last_seq: Vec<u64>,
    pub(crate) inputs: Vec<u8>,
    pub(crate) input_count: usize,
    pub(crate) over: bool,
}

impl Progress {
    /// Adds what is new in an entry. One that follows a gap is of no use, and is passed over.
    pub(crate) fn add(&mut self, (heading, inputs): Entry) {
        let Some(known) = self.input_count.checked_sub(heading.from) else { return };
        for input in inputs.iter().skip(known) {
            self.inputs.extend_from_slice(input);
            self.input_count += 1;
        }
        if heading.tick >= self.tick {
            (self.tick, self.last_seq) = (heading.tick, heading.last_seq);
        }
        self.over |= heading.over;
    }

    /// The save of what those entries add, and whether the match is then over.
    pub(crate) fn save_of(mut self, match_id: MatchId, news: Vec<Entry>) -> (Save, bool) {
        let (from, mut entry) = (self.input_count, Vec::new());
        self.inputs.clear();
        news.into_iter().for_each(|entry| self.add(entry));
        let Self { tick, last_seq, over, inputs, .. } = self;
        Heading { match_id, from, tick, last_seq, over }.write(&mut entry);
        entry.extend(inputs);
        (Save { match_id, first_input: from, tick, entry }, over)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlapping_entries_give_each_input_once_and_a_gap_gives_none() {
        let mut text = Vec::new();
        for (from, tick, inputs) in
            [(0, 9, "a\nb\nc\n"), (1, 5, "b\n"), (2, 12, "c\nd\n"), (6, 20, "g\n")]
        {
            let match_id = MatchId::default();
            Heading { match_id, from, tick: Tick(tick), last_seq: [tick], over: false }
                .write(&mut text);
            text.extend(inputs.bytes());
        }
        let mut progress = Progress::default();
        entries(&text).for_each(|entry| progress.add(entry.unwrap()));
        assert_eq!(progress.inputs, b"a\nb\nc\nd\n");
        assert_eq!((progress.tick, progress.last_seq), (Tick(12), vec![12]));
    }
}
