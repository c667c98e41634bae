//! The journal: every running match writes into one batch, which is committed as one row.
//!
//! Now and then a match also saves its inputs under its own id. Rows older than every match's
//! last save are deleted, so the journal holds about half a minute however long the server runs.

mod match_journal;

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use slab::Slab;
use tiltyard_games::Mode;
use tiltyard_protocol::{Outcome, Tick};
use tokio::sync::{Notify, oneshot, watch};
use tokio::time::{Instant, sleep, sleep_until, timeout_at};

pub(crate) use self::match_journal::MatchJournal;
use super::progress::Save;
use super::replay::Recording;
use super::setup::MatchSetup;
use super::unfinished;
use crate::db::{Db, Result, Store, now, query};

const COMMIT_EVERY: Duration = Duration::from_millis(250);
/// An early commit waits this long after the last for each running match, up to the usual pace. So
/// a quiet server answers at once, and a busy one shares each sync of the disk among many.
const PAUSE_A_MATCH: Duration = Duration::from_micros(500);
const RESULTS_A_COMMIT: usize = 64;
/// An idle server still tries the database this often, so that `/healthz` is up to date.
const PROBE_EVERY: Duration = Duration::from_secs(2);
/// While the disk fails, a batch stops growing here. Matches keep their inputs and catch up later.
const BATCH_BYTES: usize = 16 << 20;

pub struct Finished {
    pub setup: MatchSetup,
    /// `None` if the server does not have the match's rules.
    pub mode: Option<Mode>,
    pub ticks: Tick,
    pub outcome: Outcome,
    pub rated: bool,
    pub recording: Recording,
}

impl Finished {
    pub(crate) fn counts(&self) -> bool {
        self.setup.policy(self.mode).counts
    }
}

/// Stores a result with all that it counts for, and gives its outcome as it was stored. It must do
/// nothing more if it is called again for the same match.
pub(crate) type StoreResult =
    for<'a> fn(&'a mut Db, &'a Finished) -> BoxFuture<'a, Result<Outcome>>;

/// A batch's place in the journal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position(i64);

pub(crate) struct Journal {
    store: Arc<Store>,
    store_result: StoreResult,
    pending: Mutex<Pending>,
    /// Every batch before this one is on disk.
    written: watch::Sender<Position>,
    wanted_now: Notify,
    /// The batch being committed, which stays here until that works.
    sealed: tokio::sync::Mutex<Sealed>,
}

#[derive(Default)]
struct Pending {
    batch: Batch,
    position: Position,
    /// The oldest row that each running match still needs.
    needed: Slab<Position>,
    sealed_since: Option<Instant>,
    /// Finished matches that wait to share a commit. Each is told its outcome as it was stored.
    results: Vec<(Arc<Finished>, oneshot::Sender<Outcome>)>,
    closed: bool,
}

#[derive(Default)]
struct Batch {
    since: Option<Instant>,
    opened: Vec<MatchSetup>,
    entries: Vec<u8>,
    saves: Vec<Save>,
    saved_bytes: usize,
}

#[derive(Default)]
struct Sealed {
    batch: Batch,
    position: Position,
    keep_from: Position,
    trimmed_to: Position,
}

impl Pending {
    fn batch(&mut self) -> &mut Batch {
        self.batch.since.get_or_insert_with(Instant::now);
        &mut self.batch
    }

    fn batch_with_room(&mut self) -> Option<&mut Batch> {
        Some(self.batch()).filter(|batch| batch.entries.len() + batch.saved_bytes < BATCH_BYTES)
    }
}

impl Journal {
    pub(crate) fn new(store: Arc<Store>, store_result: StoreResult) -> Arc<Self> {
        let (pending, written, wanted_now, sealed) = Default::default();
        Arc::new(Self { store, store_result, pending, written, wanted_now, sealed })
    }

    /// Records a new match. The future only tells when that is on disk.
    pub(crate) fn open(&self, setup: &MatchSetup) -> impl Future<Output = ()> + use<> {
        let position = {
            let mut pending = self.pending.lock();
            pending.batch().opened.push(setup.clone());
            pending.position
        };
        self.hurry(position);
        let mut written = self.written.subscribe();
        async move { drop(written.wait_for(|written| *written > position).await) }
    }

    /// Stores a result, however long that takes.
    pub(super) async fn finish(&self, finished: Finished) -> Outcome {
        let (store, finished) = (&self.store, Arc::new(finished));
        if store.failure().is_none()
            && let Some(outcome) = self.carry(&finished).await
        {
            return outcome;
        }
        // Its retries must hold up neither the journal nor other results.
        store.retry(|| store.transact(|db, _| (self.store_result)(db, &finished))).await
    }

    /// Stores a result in the next commit. `None` if that fails, or may have.
    async fn carry(&self, finished: &Arc<Finished>) -> Option<Outcome> {
        let (tell, stored) = oneshot::channel();
        match &mut *self.pending.lock() {
            Pending { closed: true, .. } => return None,
            pending => pending.results.push((finished.clone(), tell)),
        }
        self.wanted_now.notify_one();
        stored.await.ok()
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
        let pending = self.pending.lock();
        pending.sealed_since.or(pending.batch.since).map_or(Duration::ZERO, |since| since.elapsed())
    }

    /// The least time from one commit to the next. `None` if results are piling up.
    fn pause(&self) -> Option<Duration> {
        let pending = self.pending.lock();
        (pending.results.len() < RESULTS_A_COMMIT)
            .then(|| COMMIT_EVERY.min(PAUSE_A_MATCH * pending.needed.len() as u32))
    }

    fn take_results(&self) -> (Vec<Arc<Finished>>, Vec<oneshot::Sender<Outcome>>) {
        let results = &mut self.pending.lock().results;
        results.drain(..results.len().min(RESULTS_A_COMMIT)).unzip()
    }

    /// A replay may not fit on a disk that has room for the journal. Each then tries alone.
    fn turn_results_away(&self) {
        self.pending.lock().results.clear();
    }

    fn seal(&self, sealed: &mut Sealed) {
        let mut pending = self.pending.lock();
        (sealed.batch, sealed.position) = (std::mem::take(&mut pending.batch), pending.position);
        pending.position.0 += i64::from(sealed.batch.since.is_some());
        pending.sealed_since = sealed.batch.since;
        sealed.keep_from =
            pending.needed.iter().map(|(_, row)| *row).min().unwrap_or(pending.position);
    }
    /// Commits batches until it is closed.
    pub(crate) async fn run(&self) {
        let (mut last_look, mut last_tried) = (Instant::now(), Instant::now());
        loop {
            if let Some(pause) = self.pause() {
                sleep_until(last_look + pause).await;
                let _ = timeout_at(last_look + COMMIT_EVERY, self.wanted_now.notified()).await;
            }
            if self.pending.lock().closed {
                return;
            }
            last_look = Instant::now();
            match self.commit_batch(last_tried.elapsed() >= PROBE_EVERY).await {
                Ok(false) => continue,
                Ok(true) => {}
                Err(_) => {
                    self.turn_results_away();
                    sleep(COMMIT_EVERY).await;
                }
            }
            last_tried = Instant::now();
        }
    }

    /// Writes what is left.
    pub(crate) async fn close(&self) -> Result<()> {
        self.pending.lock().closed = true;
        self.turn_results_away();
        // The first may be one that failed before; the second is then the last.
        self.commit_batch(false).await?;
        self.commit_batch(false).await.map(drop)
    }

    /// Says whether it used the database.
    async fn commit_batch(&self, probe: bool) -> Result<bool> {
        let sealed = &mut *self.sealed.lock().await;
        if sealed.batch.since.is_none() {
            self.seal(sealed);
        }
        let (results, waiting) = self.take_results();
        let nothing_new = sealed.batch.since.is_none() && results.is_empty();
        if nothing_new && sealed.keep_from <= sealed.trimmed_to && !probe {
            return Ok(false);
        }
        // An empty transaction finds a lock; only a real write finds that a full disk has room.
        let (to_write, is_failing) = (&*sealed, self.store.failure().is_some());
        let outcomes = self
            .store
            .transact_first(!results.is_empty(), |db, _| {
                Box::pin(write(db, self, to_write, &results, is_failing))
            })
            .await?;
        waiting.into_iter().zip(outcomes).for_each(|(tell, outcome)| drop(tell.send(outcome)));
        if std::mem::take(&mut sealed.batch).since.is_some() {
            self.pending.lock().sealed_since = None;
            self.written.send_replace(Position(sealed.position.0 + 1));
        }
        sealed.trimmed_to = sealed.keep_from;
        Ok(true)
    }
}

async fn write(
    db: &mut Db,
    journal: &Journal,
    sealed: &Sealed,
    results: &[Arc<Finished>],
    is_failing: bool,
) -> Result<Vec<Outcome>> {
    let (Sealed { batch, position, keep_from, trimmed_to }, node) = (sealed, journal.store.node());
    for setup in &batch.opened {
        unfinished::insert(db, setup, node).await?;
    }
    if !batch.entries.is_empty() {
        let insert = query("INSERT INTO journal VALUES (?, ?, ?) ON CONFLICT DO NOTHING");
        insert.bind(position.0).bind(&batch.entries).bind(node).execute(&mut *db).await?;
    }
    for save in &batch.saves {
        unfinished::save(db, save).await?;
    }
    if keep_from > trimmed_to {
        query("DELETE FROM journal WHERE position < ? AND node = ?")
            .bind(keep_from.0)
            .bind(node)
            .execute(&mut *db)
            .await?;
    }
    if is_failing {
        query("UPDATE server SET probed_at = ?").bind(now()).execute(&mut *db).await?;
    }
    let mut outcomes = Vec::new();
    for finished in results {
        outcomes.push((journal.store_result)(db, finished).await?);
    }
    Ok(outcomes)
}
