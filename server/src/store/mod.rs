//! The database. All SQL lives under this module.

mod actions;
mod aliases;
mod backup;
mod beaten;
mod checkpoints;
mod conquests;
mod daily;
mod doors;
mod erasure;
mod facet;
mod file;
mod file_watch;
mod hall_state;
#[cfg(feature = "cluster")]
mod import;
mod journal;
#[cfg(feature = "cluster")]
mod lease;
#[cfg(feature = "cluster")]
mod nodes;
mod orders;
mod players;
#[cfg(feature = "cluster")]
mod postgres;
mod progress;
mod raids;
mod ratings;
mod replays;
mod residue;
mod revisions;
mod safety_copy;
mod scoring;
mod search;
mod set_aside;
mod sign_ins;
mod sql;
mod standings;
mod tally;
mod term;
mod tombstones;
mod tournaments;
mod unfinished;
mod upgrade;
mod villages;
mod writer;

use std::path::Path;
use std::sync::Arc;

use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions};
use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::server::Error;

pub(crate) use self::actions::{Action, Verb};
pub(crate) use self::backup::{backup, restore};
use self::file_watch::FileWatch;
use self::journal::Journal;
pub(crate) use self::journal::{MatchJournal, Position};
pub(crate) use self::orders::{Deed, HOST, Order};
pub use self::players::insert as insert_player;
pub(crate) use self::players::{PlayerRow, Sanction};
pub(crate) use self::progress::Progress;
pub(crate) use self::replays::Stored;
pub use self::replays::{Finished, insert as insert_result};
pub(crate) use self::search::{Found, Search};
pub(crate) use self::sign_ins::{Proof, Visit};
pub use self::sql::Db;
use self::sql::{Pool, query_as};
pub(crate) use self::tournaments::{Entrant, MOST_ENTRANTS, TournamentRow};
pub(crate) use self::unfinished::Missing;
use self::writer::{Target, Writer};
#[cfg(feature = "cluster")]
pub(crate) use self::{
    import::import,
    lease::{Lease, Roll},
};
use crate::database::Database;

const READERS: u32 = 4;
#[cfg(not(feature = "cluster"))]
pub(crate) const NEEDS_FEATURE: &str = "this server was built for SQLite files alone. For PostgreSQL, build it with --features cluster";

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

/// The database's own words, without the wrapping that sqlx gives them.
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
    readers: Pool,
    /// `None` beside a server, which holds it.
    lock: Option<std::fs::File>,
    cleared: tokio::sync::Mutex<residue::Cleared>,
    /// The turn at making a revised replay's frames again.
    renewing: Arc<tokio::sync::Mutex<()>>,
}

impl Store {
    /// Refuses a file that is in use, damaged, foreign or newer, before changing a byte of it.
    pub async fn open(path: &Path) -> Result<Arc<Self>> {
        Self::open_and_tell(path, |_| {}).await
    }

    /// An older file is copied before it is upgraded. `tell` is given a sentence about each step.
    pub(crate) async fn open_and_tell(path: &Path, tell: impl FnMut(String)) -> Result<Arc<Self>> {
        let lock = file::lock(path)?;
        safety_copy::migrate(path, tell).await?;
        Self::open_migrated(path, Some(lock)).await
    }

    async fn open_migrated(path: &Path, lock: Option<std::fs::File>) -> Result<Arc<Self>> {
        let store = Self::connect(path, file::writing(path), lock).await?;
        store.complete_players().await?;
        Ok(store)
    }

    /// For a host's command, whether or not a server is running on the database. Says whether one is.
    pub(crate) async fn attach(
        database: &Database,
        tell: impl FnMut(String),
    ) -> Result<(Arc<Self>, bool)> {
        let path = match database {
            Database::File(path) => path,
            #[cfg(not(feature = "cluster"))]
            Database::Url(_) => return file::unusable(NEEDS_FEATURE),
            #[cfg(feature = "cluster")]
            Database::Url(url) => {
                let store = Self::open_postgres(url, postgres::OlderHall::Upgrade).await?;
                let is_served = nodes::any_runs(&mut store.readers.acquire().await?).await?;
                return Ok((store, is_served));
            }
        };
        if let Some(writing) = file::if_up_to_date(path).await? {
            return Ok((Self::connect(path, writing, None).await?, file::is_served(path)));
        }
        let store = Self::open_and_tell(path, tell).await?;
        store.upgrade_archive(|_, _| {}).await?;
        store.unlock()?;
        Ok((store, false))
    }

    async fn connect(
        path: &Path,
        writing: SqliteConnectOptions,
        lock: Option<std::fs::File>,
    ) -> Result<Arc<Self>> {
        let readers = SqlitePoolOptions::new()
            .max_connections(READERS)
            .test_before_acquire(false)
            .acquire_timeout(writer::PATIENCE)
            .connect_lazy_with(file::read_only(path));
        let readers = Pool::Sqlite(readers);
        let server_id: String = query_as("SELECT id FROM server").fetch_one(&readers).await?;
        let writer = Writer::new(
            Target::File(writing, FileWatch::new(path, server_id.clone())?),
            String::new(),
        );
        Ok(Self::new(server_id, writer, readers, lock))
    }

    fn new(
        server_id: String,
        writer: Writer,
        readers: Pool,
        lock: Option<std::fs::File>,
    ) -> Arc<Self> {
        Arc::new(Self {
            server_id,
            journal: Arc::default(),
            writer,
            readers,
            lock,
            cleared: Default::default(),
            renewing: Arc::default(),
        })
    }

    fn unlock(&self) -> std::io::Result<()> {
        self.lock.iter().try_for_each(std::fs::File::unlock)
    }

    /// Writes what is left of the journal, and lets go of the file.
    pub async fn close(self: &Arc<Self>) -> Result<()> {
        let saved = self.close_journal().await;
        if let Err(lost) = self.writer.check().await {
            // The last connection to close would write its log into whatever file is there now.
            std::mem::forget(self.clone());
            self.unlock()?;
            return Err(lost);
        }
        #[cfg(feature = "cluster")]
        let saved = if self.is_of_a_node() { saved.and(self.end_own_lease().await) } else { saved };
        self.readers.close().await;
        self.writer.close().await;
        self.unlock()?;
        saved
    }

    pub(crate) fn is_of_a_node(&self) -> bool {
        !self.writer.node.is_empty()
    }
}

fn now() -> i64 {
    jiff::Timestamp::now().as_microsecond()
}

fn time(microseconds: i64) -> jiff::Timestamp {
    jiff::Timestamp::from_microsecond(microseconds).unwrap_or_default()
}

fn parse<T: std::str::FromStr>(id: &str) -> Result<T> {
    id.parse().map_err(|_| StoreError::Unusable(format!("it holds a malformed id, {id:?}")))
}
