//! The journal: every running match writes into one batch, which is committed as one row.
//!
//! Now and then a match also saves its inputs under its own id. Rows older than every match's
//! last save are deleted, so the journal holds about half a minute however long the server runs.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use sqlx::{SqliteConnection, query};
use tiltyard_games::Match;
use tiltyard_protocol::{MatchId, Tick};
use tokio::sync::{Notify, watch};

use super::progress::{Heading, Progress};
use super::{Result, Store, now, unfinished};
use crate::charter::Charter;

const COMMIT_EVERY: Duration = Duration::from_millis(250);
/// An idle server still tries the database this often, so that `/healthz` is up to date.
const PROBE_EVERY: Duration = Duration::from_secs(2);
/// While the disk fails, a batch stops growing here. Matches keep their inputs and catch up later.
const BATCH_BYTES: usize = 16 << 20;

/// A batch's place in the journal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position(i64);

#[derive(Default)]
pub(crate) struct Journal {
    desk: Mutex<Desk>,
    /// Every batch before this one is on disk.
    written: watch::Sender<Position>,
    wanted_now: Notify,
    /// The batch being committed, which stays here until that works.
    sealed: tokio::sync::Mutex<Sealed>,
}

#[derive(Default)]
struct Desk {
    batch: Batch,
    position: Position,
    /// The oldest row that each running match still needs.
    needed: HashMap<MatchId, Position>,
    sealed_since: Option<Instant>,
    closed: bool,
}

#[derive(Default)]
struct Batch {
    since: Option<Instant>,
    opened: Vec<Charter>,
    entries: Vec<u8>,
    saves: Vec<Save>,
    saved_bytes: usize,
}

pub(super) struct Save {
    pub(super) match_id: MatchId,
    pub(super) first_input: usize,
    pub(super) tick: Tick,
    pub(super) entry: Vec<u8>,
}

#[derive(Default)]
struct Sealed {
    batch: Batch,
    position: Position,
    keep_from: Position,
    trimmed_to: Position,
}

impl Desk {
    fn batch(&mut self) -> &mut Batch {
        self.batch.since.get_or_insert_with(Instant::now);
        &mut self.batch
    }

    fn batch_with_room(&mut self) -> Option<&mut Batch> {
        Some(self.batch()).filter(|batch| batch.entries.len() + batch.saved_bytes < BATCH_BYTES)
    }
}

impl Journal {
    /// Records a new match. The future only tells when that is on disk.
    pub(crate) fn open(&self, charter: &Charter) -> impl Future<Output = ()> + use<> {
        let position = {
            let mut desk = self.desk.lock();
            desk.batch().opened.push(charter.clone());
            desk.position
        };
        self.hurry(position);
        let mut written = self.written.subscribe();
        async move { drop(written.wait_for(|written| *written > position).await) }
    }

    /// Says whether a batch is on disk, and has it committed early if not.
    pub(crate) fn hurry(&self, position: Position) -> bool {
        let written = *self.written.borrow() > position;
        if !written {
            self.wanted_now.notify_one();
        }
        written
    }

    pub(crate) fn lag(&self) -> Duration {
        let desk = self.desk.lock();
        desk.sealed_since.or(desk.batch.since).map_or(Duration::ZERO, |since| since.elapsed())
    }

    fn seal(&self, sealed: &mut Sealed) {
        let mut desk = self.desk.lock();
        (sealed.batch, sealed.position) = (std::mem::take(&mut desk.batch), desk.position);
        desk.position.0 += i64::from(sealed.batch.since.is_some());
        desk.sealed_since = sealed.batch.since;
        sealed.keep_from = desk.needed.values().copied().min().unwrap_or(desk.position);
    }
}

/// One match's way into the journal.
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

impl Store {
    /// Commits batches until the store is closed.
    pub(crate) async fn keep_journal(&self) {
        let mut last_tried = Instant::now();
        loop {
            let _ = tokio::time::timeout(COMMIT_EVERY, self.journal.wanted_now.notified()).await;
            if self.journal.desk.lock().closed {
                return;
            }
            match self.commit_batch(last_tried.elapsed() >= PROBE_EVERY).await {
                Ok(false) => continue,
                Ok(true) => {}
                Err(_) => tokio::time::sleep(COMMIT_EVERY).await,
            }
            last_tried = Instant::now();
        }
    }

    pub(super) async fn close_journal(&self) -> Result<()> {
        self.journal.desk.lock().closed = true;
        // The first may be one that failed before; the second is then the last.
        self.commit_batch(false).await?;
        self.commit_batch(false).await.map(drop)
    }

    /// Says whether it used the database.
    async fn commit_batch(&self, probe: bool) -> Result<bool> {
        let sealed = &mut *self.journal.sealed.lock().await;
        if sealed.batch.since.is_none() {
            self.journal.seal(sealed);
        }
        if sealed.batch.since.is_none() && sealed.keep_from <= sealed.trimmed_to && !probe {
            return Ok(false);
        }
        // An empty transaction finds a lock; only a real write finds that a full disk has room.
        let (to_write, troubled) = (&*sealed, self.trouble().is_some());
        self.writer.transact_first(|db, _| Box::pin(write(db, to_write, troubled))).await?;
        if std::mem::take(&mut sealed.batch).since.is_some() {
            self.journal.desk.lock().sealed_since = None;
            self.journal.written.send_replace(Position(sealed.position.0 + 1));
        }
        sealed.trimmed_to = sealed.keep_from;
        Ok(true)
    }
}

async fn write(db: &mut SqliteConnection, sealed: &Sealed, troubled: bool) -> Result<()> {
    let Sealed { batch, position, keep_from, trimmed_to } = sealed;
    for charter in &batch.opened {
        unfinished::insert(db, charter).await?;
    }
    if !batch.entries.is_empty() {
        let insert = query("INSERT OR REPLACE INTO journal VALUES (?, ?)");
        insert.bind(position.0).bind(&batch.entries).execute(&mut *db).await?;
    }
    for save in &batch.saves {
        unfinished::save(db, save).await?;
    }
    if keep_from > trimmed_to {
        query("DELETE FROM journal WHERE position < ?").bind(keep_from.0).execute(&mut *db).await?;
    }
    if troubled {
        query("UPDATE server SET probed_at = ?").bind(now()).execute(db).await?;
    }
    Ok(())
}
