//! The ways in which a replay leaves the archive. Each takes it off the totals first.

use std::num::NonZeroU32;

use jiff::Timestamp;

use super::selection::Search;
use super::stats::Tally;
use super::totals;
use crate::db::set_aside::{self, REPLAY};
use crate::db::{Db, Result, Store, query, query_as};

/// Replays deleted in one transaction, so that the journal never waits long.
const PRUNED_AT_ONCE: u32 = 100;

/// Deletes those that ended in a span of time, and counts them.
async fn delete_during(db: &mut Db, span: [i64; 2]) -> Result<u64> {
    totals::adjust(db, span, -1).await?;
    let delete = query("DELETE FROM replays WHERE ended_at >= ? AND ended_at < ?");
    delete.bind(span[0]).bind(span[1]).execute(db).await
}

pub(super) async fn delete(db: &mut Db, ended_at: i64) -> Result<()> {
    delete_during(db, [ended_at, ended_at + 1]).await.map(drop)
}

/// For one that cannot be read.
pub(crate) async fn set_aside(db: &mut Db, ended_at: i64, cause: &str) -> Result<()> {
    totals::adjust(db, [ended_at, ended_at + 1], -1).await?;
    set_aside::set_aside(db, REPLAY, ended_at, cause).await
}

async fn prune_some(db: &mut Db, before: i64) -> Result<u64> {
    let select = query_as(
        "SELECT min(ended_at), max(ended_at) + 1
         FROM (SELECT ended_at FROM replays WHERE ended_at < ? ORDER BY ended_at LIMIT ?) AS oldest",
    );
    let (Some(since), Some(until)) =
        select.bind(before).bind(PRUNED_AT_ONCE).fetch_one(&mut *db).await?
    else {
        return Ok(0);
    };
    let mut pruned = Tally::pruned(db).await?;
    pruned.add_found(db, &Search::default().during([since, until])).await?;
    pruned.store_as_pruned(db).await?;
    delete_during(db, [since, until]).await
}

/// Deletes the replays that are too old or too many, and counts them. Records and ratings stay.
pub(crate) async fn prune(
    store: &Store,
    before: Option<Timestamp>,
    beyond: Option<NonZeroU32>,
) -> Result<u64> {
    let mut oldest_kept = before.map(|time| time.as_microsecond());
    if let Some(count) = beyond {
        let select =
            query_as("SELECT ended_at FROM replays ORDER BY ended_at DESC LIMIT 1 OFFSET ?");
        oldest_kept = oldest_kept.max(select.bind(count.get() - 1).fetch_optional(store).await?);
    }
    let Some(time) = oldest_kept else { return Ok(0) };
    let mut deleted = 0;
    loop {
        match store.transact(|db, _| Box::pin(prune_some(db, time))).await? {
            0 => return Ok(deleted),
            count => deleted += count,
        }
    }
}
