//! The database. All SQL lives under this module.

mod backup;
mod file;
mod file_watch;
mod journal;
mod players;
mod progress;
mod replays;
mod scoring;
mod search;
mod set_aside;
mod standings;
mod unfinished;
mod writer;

use std::path::Path;
use std::sync::Arc;

use sqlx::SqlitePool;
use sqlx::sqlite::SqlitePoolOptions;
use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::server::Error;

pub(crate) use self::backup::{backup, restore};
use self::file_watch::FileWatch;
use self::journal::Journal;
pub(crate) use self::journal::{MatchJournal, Position};
pub use self::players::insert as insert_player;
pub(crate) use self::progress::Progress;
pub(crate) use self::replays::Stored;
pub use self::replays::{Finished, insert as insert_result};
pub(crate) use self::search::Search;
pub(crate) use self::unfinished::Missing;
use self::writer::Writer;

const READERS: u32 = 4;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{}", describe(.0))]
    Sql(#[from] sqlx::Error),
    #[error("it holds a row that cannot be read: {0}")]
    Json(#[from] serde_json::Error),
    #[error("{0}")]
    Io(#[from] std::io::Error),
    #[error("{0}")]
    Unusable(String),
}

/// SQLite's own words, without the wrapping that sqlx gives them.
fn describe(error: &sqlx::Error) -> String {
    error.as_database_error().map_or_else(|| error.to_string(), |error| error.message().to_owned())
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        tracing::warn!(%error, "a request failed in the database");
        Self::new(ErrorCode::StorageFailed, format!("The server's database failed: {error}."))
    }
}

type Result<T, E = StoreError> = std::result::Result<T, E>;

pub struct Store {
    pub(crate) server_id: String,
    pub(crate) journal: Arc<Journal>,
    writer: Writer,
    readers: SqlitePool,
    lock: std::fs::File,
}

impl Store {
    /// Refuses a file that is in use, damaged, foreign or newer, before changing a byte of it.
    pub async fn open(path: &Path) -> Result<Arc<Self>> {
        let lock = file::lock(path)?;
        file::inspect(path).await?;
        let writing = file::migrate(path).await?;
        let readers = SqlitePoolOptions::new()
            .max_connections(READERS)
            .test_before_acquire(false)
            .acquire_timeout(writer::PATIENCE)
            .connect_lazy_with(file::read_only(path));
        let server_id: String =
            sqlx::query_scalar("SELECT id FROM server").fetch_one(&readers).await?;
        let writer = Writer::new(writing, FileWatch::new(path, server_id.clone())?);
        let store = Self { server_id, journal: Arc::default(), writer, readers, lock };
        store.complete_players().await?;
        Ok(Arc::new(store))
    }

    /// Writes what is left of the journal, and lets go of the file.
    pub async fn close(self: &Arc<Self>) -> Result<()> {
        let saved = self.close_journal().await;
        if let Err(lost) = self.writer.check().await {
            // The last connection to close would write its log into whatever file is there now.
            std::mem::forget(self.clone());
            self.lock.unlock()?;
            return Err(lost);
        }
        self.readers.close().await;
        self.writer.close().await;
        self.lock.unlock()?;
        saved
    }
}

fn now() -> i64 {
    jiff::Timestamp::now().as_microsecond()
}

fn parse<T: std::str::FromStr>(id: &str) -> Result<T> {
    id.parse().map_err(|_| StoreError::Unusable(format!("it holds a malformed id, {id:?}")))
}
