//! The one connection that writes, and whether it can.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures_util::future::BoxFuture;
use sqlx::ConnectOptions;
use sqlx::sqlite::SqliteConnectOptions;
use tokio::sync::Mutex;
use tokio::time::{sleep, timeout};

use super::error::unusable;
use super::file_watch::FileWatch;
use super::sql::{Db, Pool, Query, query};
use super::{Result, Store, StoreError};
use crate::base::work::set_niceness;

/// How long a request waits for its turn at the database.
pub(crate) const TURN_TIMEOUT: Duration = Duration::from_secs(5);
/// A large commit takes tens of milliseconds of a core. With an equal share of it, a busy server's
/// ticks would be late. This leaves the lanes three quarters.
const NICENESS: i32 = 5;
const FIRST_RETRY: Duration = Duration::from_millis(100);
const SLOWEST_RETRY: Duration = Duration::from_secs(2);

pub(super) enum Target {
    File(Box<SqliteConnectOptions>, Box<FileWatch>),
    Remote(Box<dyn Remote>),
}

/// A database that several nodes write to.
pub(crate) trait Remote: Send + Sync + 'static {
    fn connect(&self) -> BoxFuture<'_, Result<Db>>;

    /// Begins a transaction, which fails if the node has lost its lease.
    fn begin<'a>(&self, db: &'a mut Db, node: &'a str, alone: bool) -> BoxFuture<'a, Result<()>>;

    fn end_lease<'a>(&self, readers: &'a Pool, node: &'a str) -> BoxFuture<'a, Result<()>>;
}

pub(super) struct Writer {
    /// Empty unless this is one node of several.
    pub(super) node: String,
    slot: Mutex<Slot>,
    /// Why nothing can be written until the server is restarted.
    lost: OnceLock<String>,
    /// Everyone but the journal queues here first, so the journal waits for one writer at most.
    queue: Mutex<()>,
    last_failure: parking_lot::Mutex<Failure>,
    /// Work that has failed and is being tried again.
    stalled: AtomicUsize,
}

struct Slot {
    /// Taken out during a transaction, so that one which is cancelled is dropped and rolled back.
    connection: Option<Db>,
    target: Target,
}

#[derive(Default)]
struct Failure {
    cause: String,
    current: bool,
}

/// A transaction's work. The second argument only ties its borrows to the first's lifetime.
pub(crate) trait Work<'a, T>:
    for<'c> FnOnce(&'c mut Db, &'c &'a ()) -> BoxFuture<'c, Result<T>> + Send
{
}

impl<'a, T, F> Work<'a, T> for F where
    F: for<'c> FnOnce(&'c mut Db, &'c &'a ()) -> BoxFuture<'c, Result<T>> + Send
{
}

impl Target {
    async fn connect(&self) -> Result<Db> {
        Ok(match self {
            Self::File(options, _) => {
                let mut db = options.connect().await?;
                // A hook is the one way to run code on the connection's own thread.
                db.lock_handle().await?.set_commit_hook(|| {
                    set_niceness(NICENESS);
                    true
                });
                db.into()
            }
            Self::Remote(remote) => remote.connect().await?,
        })
    }

    fn watch(&mut self) -> Option<&mut FileWatch> {
        match self {
            Self::File(_, watch) => Some(watch),
            Self::Remote(_) => None,
        }
    }
}

impl Writer {
    pub(super) fn new(target: Target, node: String) -> Self {
        Self {
            node,
            slot: Mutex::new(Slot { connection: None, target }),
            lost: OnceLock::new(),
            queue: Mutex::default(),
            last_failure: parking_lot::Mutex::default(),
            stalled: AtomicUsize::new(0),
        }
    }

    async fn transact<'a, T>(&self, alone: bool, work: impl Work<'a, T>) -> Result<T> {
        let slot = &mut *self.slot.lock().await;
        let result = async {
            self.check_file(slot).await?;
            let mut db = match slot.connection.take() {
                Some(db) => db,
                None => slot.target.connect().await?,
            };
            let committed = async {
                match &slot.target {
                    Target::File(..) => {
                        query("BEGIN IMMEDIATE").execute(&mut db).await.map(drop)?
                    }
                    Target::Remote(remote) => remote.begin(&mut db, &self.node, alone).await?,
                }
                let value = work(&mut db, &&()).await?;
                query("COMMIT").execute(&mut db).await?;
                Ok(value)
            };
            let committed = committed.await;
            // SQLite may have done so already.
            let is_sound = committed.is_ok() || query("ROLLBACK").execute(&mut db).await.is_ok();
            // Kept after a failure too: if the file is deleted, only this connection can rescue it.
            let watch = slot.target.watch().map(FileWatch::note_log);
            slot.connection = (is_sound || watch.is_some()).then_some(db);
            committed
        };
        let result = result.await;
        self.note(result.as_ref().err());
        result
    }

    async fn check_file(&self, Slot { connection, target }: &mut Slot) -> Result<()> {
        if self.lost.get().is_none()
            && let Some(watch) = target.watch()
            && let Some(loss) = watch.loss(connection.is_some())
        {
            self.note(Some(&StoreError::Unusable(loss.to_owned())));
            let advice = watch.salvage(connection.as_mut().and_then(Db::sqlite)).await;
            let _ = self.lost.set(format!("{loss} while the server ran. {advice}"));
        }
        self.lost.get().map_or(Ok(()), |lost| Err(StoreError::Unusable(lost.clone())))
    }

    /// For `VACUUM` and checkpoints, which SQLite refuses inside a transaction.
    pub(super) async fn outside_transaction<'a, T>(&self, work: impl Work<'a, T>) -> Result<T> {
        let slot = &mut *self.slot.lock().await;
        self.check_file(slot).await?;
        let db = match slot.connection.take() {
            Some(db) => db,
            None => slot.target.connect().await?,
        };
        let result = work(slot.connection.insert(db), &&()).await;
        slot.target.watch().into_iter().for_each(FileWatch::note_log);
        result
    }

    /// Fails if the file is not the one that was opened.
    pub(super) async fn check(&self) -> Result<()> {
        self.check_file(&mut *self.slot.lock().await).await
    }

    fn note(&self, error: Option<&StoreError>) {
        let mut failure = self.last_failure.lock();
        match (error, failure.current) {
            (Some(error), false) => tracing::error!(%error, "the database cannot be written"),
            (None, true) => tracing::info!("the database can be written again"),
            _ => {}
        }
        failure.current = error.is_some();
        if let Some(error) = error {
            failure.cause = error.to_string();
        }
    }

    pub(super) async fn close(&self) {
        if let Some(db) = self.slot.lock().await.connection.take() {
            let _ = db.close().await;
        }
    }

    pub(super) async fn end_lease(&self, readers: &Pool) -> Result<()> {
        match &self.slot.lock().await.target {
            Target::Remote(remote) if !self.node.is_empty() => {
                remote.end_lease(readers, &self.node).await
            }
            _ => Ok(()),
        }
    }
}

impl Store {
    pub(crate) async fn transact<'a, T>(&self, work: impl Work<'a, T>) -> Result<T> {
        let Ok(_turn) = timeout(TURN_TIMEOUT, self.writer.queue.lock()).await else {
            return unusable(self.failure().unwrap_or_else(|| "it is too busy".to_owned()));
        };
        self.writer.transact(true, work).await
    }

    /// For the journal, which goes ahead of the queue. Unless it must be `alone`, other nodes may
    /// write at the same time.
    pub(crate) async fn transact_first<'a, T>(
        &self,
        alone: bool,
        work: impl Work<'a, T>,
    ) -> Result<T> {
        self.writer.transact(alone, work).await
    }
    /// A transaction of one query.
    pub(crate) async fn write(&self, query: Query) -> Result<()> {
        self.transact(|db, _| Box::pin(query.execute(db))).await.map(drop)
    }

    /// For work that changes nothing more when it is done again. A COMMIT whose answer is lost on its
    /// way from PostgreSQL may have counted, so the work is then repeated until one is answered.
    pub(crate) async fn transact_surely<'a, T: Send>(
        &self,
        work: impl Work<'a, T> + Copy + Sync + 'a,
    ) -> Result<T> {
        let has_worked = Arc::new(AtomicBool::new(false));
        let worked = has_worked.clone();
        let first = self.transact(move |db, tie| {
            Box::pin(async move {
                work(db, tie).await.inspect(|_| worked.store(true, Ordering::Relaxed))
            })
        });
        match first.await {
            Err(_) if self.is_of_a_node() && has_worked.load(Ordering::Relaxed) => {
                Ok(self.retry(|| self.transact(work)).await)
            }
            result => result,
        }
    }

    /// Why the database cannot be written, if it cannot.
    pub(crate) fn failure(&self) -> Option<String> {
        let (failure, stalled) = (self.writer.last_failure.lock(), &self.writer.stalled);
        (failure.current || stalled.load(Ordering::Relaxed) > 0).then(|| failure.cause.clone())
    }

    /// Tries until it works. The server counts as unhealthy meanwhile, since on a full disk a
    /// small write may pass while this one does not.
    pub(crate) async fn retry<T, F: Future<Output = Result<T>>>(
        &self,
        attempt: impl Fn() -> F,
    ) -> T {
        let mut pause = FIRST_RETRY;
        loop {
            let result = attempt().await;
            if pause > FIRST_RETRY {
                self.writer.stalled.fetch_sub(1, Ordering::Relaxed);
            }
            match result {
                Ok(value) => return value,
                Err(error) => self.writer.last_failure.lock().cause = error.to_string(),
            }
            self.writer.stalled.fetch_add(1, Ordering::Relaxed);
            sleep(pause).await;
            pause = (2 * pause).min(SLOWEST_RETRY);
        }
    }
}
