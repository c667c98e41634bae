//! The database, whether SQLite or PostgreSQL. Each query lies with the part that it serves.

pub(crate) mod backup;
pub(crate) mod backup_folder;
mod error;
pub(crate) mod file;
mod file_watch;
mod residue;
pub(crate) mod safety_copy;
pub(crate) mod server_row;
pub(crate) mod set_aside;
mod sql;
mod writer;

use std::path::Path;
use std::sync::Arc;

use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions};

pub(crate) use self::error::{Result, StoreError, unusable};
use self::file_watch::FileWatch;
pub use self::sql::Db;
pub(crate) use self::sql::{
    Executor, FromRow, Pool, Query, Row, Value, execute_with, query, query_as,
};
pub(crate) use self::writer::{Remote, TURN_TIMEOUT};
use self::writer::{Target, Writer};

pub(crate) const READERS: u32 = 4;
/// At most 8 MB, which holds a large archive's `kinds` while a query looks each up.
const READER_CACHE: &str = "-8000";

/// Many connections that read, and one that writes. A query that is run on it reads.
pub struct Store {
    pub(crate) server_id: String,
    writer: Writer,
    readers: Pool,
    /// `None` beside a server, which holds it.
    lock: Option<std::fs::File>,
    cleared: tokio::sync::Mutex<residue::Cleared>,
}

impl<'a> From<&'a Store> for Executor<'a> {
    fn from(store: &'a Store) -> Self {
        Self::Pool(&store.readers)
    }
}

impl<'a> From<&'a Arc<Store>> for Executor<'a> {
    fn from(store: &'a Arc<Store>) -> Self {
        Self::Pool(&store.readers)
    }
}

impl Store {
    /// Refuses a file that is in use, damaged, foreign or newer, before changing a byte of it. An
    /// older one is copied before it is upgraded, and `tell` is given a sentence about each step.
    pub(crate) async fn open(path: &Path, tell: impl FnMut(String)) -> Result<Arc<Self>> {
        let lock = file::lock(path)?;
        safety_copy::migrate(path, tell).await?;
        Self::on_file(path, file::writing(path), Some(lock)).await
    }

    /// For a file whose schema is up to date.
    pub(crate) async fn on_file(
        path: &Path,
        writing: SqliteConnectOptions,
        lock: Option<std::fs::File>,
    ) -> Result<Arc<Self>> {
        let readers = SqlitePoolOptions::new()
            .max_connections(READERS)
            .test_before_acquire(false)
            .acquire_timeout(TURN_TIMEOUT)
            .connect_lazy_with(file::read_only(path).pragma("cache_size", READER_CACHE));
        let readers = Pool::Sqlite(readers);
        let server_id: String = query_as("SELECT id FROM server").fetch_one(&readers).await?;
        let target = Target::File(writing.into(), FileWatch::new(path, server_id.clone())?.into());
        let writer = Writer::new(target, String::new());
        Ok(Self { server_id, writer, readers, lock, cleared: Default::default() }.into())
    }

    /// `node` is empty for a process that is no node, such as a host's command.
    pub(crate) async fn on_remote(
        remote: impl Remote,
        readers: Pool,
        node: String,
    ) -> Result<Arc<Self>> {
        let server_id = query_as("SELECT id FROM server").fetch_one(&readers).await?;
        let writer = Writer::new(Target::Remote(Box::new(remote)), node);
        Ok(Self { server_id, writer, readers, lock: None, cleared: Default::default() }.into())
    }

    /// For several reads on one connection.
    pub(crate) async fn reader(&self) -> Result<Db> {
        self.readers.acquire().await
    }

    /// All its queries see the database as it was at the first.
    pub(crate) async fn snapshot(&self) -> Result<Db> {
        self.readers.snapshot().await
    }

    pub(crate) fn unlock(&self) -> std::io::Result<()> {
        self.lock.iter().try_for_each(std::fs::File::unlock)
    }

    /// Lets go of the file, or of the node's lease.
    pub async fn close(self: &Arc<Self>) -> Result<()> {
        if let Err(lost) = self.writer.check().await {
            // The last connection to close would write its log into whatever file is there now.
            std::mem::forget(self.clone());
            self.unlock()?;
            return Err(lost);
        }
        let closed = self.writer.end_lease(&self.readers).await;
        self.readers.close().await;
        // The last connection to close moves the log into the file, which only the writer can.
        self.writer.close().await;
        self.unlock()?;
        closed
    }

    /// The id of the node that this is. It is empty on a server that is the whole hall.
    pub(crate) fn node(&self) -> &str {
        &self.writer.node
    }

    pub(crate) fn is_of_a_node(&self) -> bool {
        !self.node().is_empty()
    }
}

pub(crate) fn now() -> i64 {
    jiff::Timestamp::now().as_microsecond()
}

pub(crate) fn time(microseconds: i64) -> jiff::Timestamp {
    jiff::Timestamp::from_microsecond(microseconds).unwrap_or_default()
}

pub(crate) fn parse<T: std::str::FromStr>(id: &str) -> Result<T> {
    id.parse().map_err(|_| StoreError::Unusable(format!("it holds a malformed id, {id:?}")))
}
