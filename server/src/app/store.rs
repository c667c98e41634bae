//! Opens the database, for a server, a host's command, or a test that fills an archive.

use std::path::Path;
use std::sync::Arc;

use tiltyard_games::Mode;
use tiltyard_protocol::Outcome;
use tiltyard_protocol::http::ReplaySummary;

use crate::archive::results;
use crate::base::database::Database;
use crate::db::{Db, Result, Store, file};
use crate::features;
use crate::matches::journal::Finished;
use crate::rankings::{scoring, upgrade};

#[cfg(not(feature = "cluster"))]
pub(super) const NEEDS_FEATURE: &str = "this server was built for SQLite files alone. For PostgreSQL, build it with --features cluster";

/// As a server does. `tell` is given a sentence about each step of an upgrade.
pub async fn open_store(path: &Path, tell: impl FnMut(String)) -> Result<Arc<Store>> {
    let store = Store::open(path, tell).await?;
    features::prepare(&store).await.map(|()| store)
}

/// It works whether or not a server is running on the database, and says whether one is.
pub(super) async fn attach(
    database: &Database,
    tell: impl FnMut(String),
) -> Result<(Arc<Store>, bool)> {
    let path = match database {
        Database::File(path) => path,
        #[cfg(not(feature = "cluster"))]
        Database::Url(_) => return crate::db::unusable(NEEDS_FEATURE),
        #[cfg(feature = "cluster")]
        Database::Url(url) => return crate::cluster::attach(url).await,
    };
    if let Some(writing) = file::if_up_to_date(path).await? {
        return Ok((Store::on_file(path, writing, None).await?, file::is_served(path)));
    }
    let store = open_store(path, tell).await?;
    upgrade::upgrade_archive(&store, drop).await?;
    store.unlock()?;
    Ok((store, false))
}

pub async fn store_result(store: &Store, finished: &Finished) -> Result<Outcome> {
    store.transact(|db, _| features::store_result(db, finished)).await
}

/// Files a summary that has no frames. With a `mode` it counts for records and boards too.
pub async fn insert_result(
    db: &mut Db,
    summary: &mut ReplaySummary,
    mode: Option<Mode>,
    board: Option<&str>,
) -> Result<()> {
    if let Some(mode) = mode {
        scoring::count(db, summary, mode, board).await?;
    }
    results::file(db, summary).await
}
