//! Clears SQLite's files of what has been erased.
//!
//! SQLite overwrites a deleted row, but its write-ahead log keeps the old pages, and a page that was
//! once split may keep a stray copy of a row in its unused part.

use std::time::Duration;

use tokio::time::Instant;

use super::sql::{Db, query, query_as};
use super::{Result, Store};

/// Nothing else is written while a file is rewritten, so a larger one is left as it is.
const LARGEST_REWRITTEN: u64 = 64 << 20;
/// Rewriting takes at most one part in so many of the time, however many delete their accounts.
const REWRITING_SHARE: u32 = 100;

/// The count of erasures when each was last done.
#[derive(Default)]
pub(super) struct Cleared {
    log: i64,
    file: i64,
    next_rewrite: Option<Instant>,
}

async fn rewrite(db: &mut Db) -> Result<()> {
    let size =
        query_as::<u64>("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size");
    if size.fetch_one(&mut *db).await? <= LARGEST_REWRITTEN {
        query("VACUUM").execute(db).await?;
    }
    Ok(())
}

/// False if a reader, such as a backup, still needs the log.
async fn empty_log(db: &mut Db) -> Result<bool> {
    // The second waits for readers, and the journal with it, so the first looks for a long one.
    for mode in ["PASSIVE", "TRUNCATE"] {
        let checkpoint = query_as::<(bool, i64, i64)>(format!("PRAGMA wal_checkpoint({mode})"));
        let (is_busy, pages, moved) = checkpoint.fetch_one(&mut *db).await?;
        if is_busy || moved < pages {
            return Ok(false);
        }
    }
    Ok(true)
}

impl Store {
    /// What cannot be done now is left for the next call.
    pub(crate) async fn clear_residue(&self) -> Result<()> {
        if !matches!(self.readers, super::Pool::Sqlite(_)) {
            return Ok(());
        }
        let cleared = &mut *self.cleared.lock().await;
        let erasures = query_as("SELECT erasures FROM server").fetch_one(&self.readers).await?;
        let start = Instant::now();
        if cleared.file != erasures && cleared.next_rewrite.is_none_or(|at| at <= start) {
            let pause = match self.writer.outside_transaction(|db, _| Box::pin(rewrite(db))).await {
                Ok(()) => {
                    (cleared.file, cleared.log) = (erasures, 0);
                    REWRITING_SHARE * start.elapsed()
                }
                Err(error) => {
                    tracing::warn!(%error, "rewriting the file after a deletion failed, and is tried again");
                    Duration::from_mins(10)
                }
            };
            cleared.next_rewrite = Some(start + pause);
        }
        if cleared.log != erasures
            && self.writer.outside_transaction(|db, _| Box::pin(empty_log(db))).await?
        {
            cleared.log = erasures;
        }
        Ok(())
    }
}
