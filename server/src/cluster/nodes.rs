//! The nodes of a hall: their leases, as each write checks them, and what a node leaves behind.
//!
//! Every transaction of a node holds its lease's row. Another node can therefore end the lease only
//! between two of them, and the next one fails. A match moves only once its node's lease has ended.

use tiltyard_migrations::POSTGRES_MIGRATIONS;

use crate::db::{Db, Result, Store, query, query_as, unusable};
use crate::matches::{MatchSetup, unfinished};

/// The key of the lock that gives writes one order, as SQLite does.
const WRITING: i64 = i32::from_be_bytes(*b"TILT") as i64;
/// Each node, and whether it has the hall. Other versions know a running node by this very text.
pub(super) const ROSTER: &str =
    "SELECT id, id IS NOT DISTINCT FROM node FROM nodes, hall ORDER BY id";

pub(super) async fn begin(db: &mut Db, node: &str, alone: bool) -> Result<()> {
    query("BEGIN").execute(db).await?;
    if alone {
        query("SELECT 1 FROM pg_advisory_xact_lock(?)").bind(WRITING).execute(db).await?;
    }
    let lease = query("SELECT 1 FROM nodes WHERE id = ? FOR KEY SHARE").bind(node);
    if node.is_empty() || lease.execute(db).await? > 0 {
        Ok(())
    } else {
        unusable("this node has lost its lease")
    }
}

/// Nodes share a hall only if this is the same.
pub(super) fn version() -> String {
    format!("{} (schema {})", env!("CARGO_PKG_VERSION"), POSTGRES_MIGRATIONS.len())
}

/// A node that cannot reach NATS does not renew its lease, but it goes on reading the roster.
pub(super) async fn running_versions(db: &mut Db) -> Result<Vec<String>> {
    let select = query_as(
        "SELECT version FROM nodes WHERE renewed_at > now() - interval '5 s' OR EXISTS (
             SELECT 1 FROM pg_stat_activity
             WHERE datname = current_database() AND query = ? AND state_change > now() - interval '5 s')",
    );
    select.bind(ROSTER).fetch_all(db).await
}

pub(super) async fn any_runs(db: &mut Db) -> Result<bool> {
    Ok(!running_versions(db).await?.is_empty())
}

/// Saves the hall's tables and queues.
pub(super) async fn keep_waiting(store: &Store, json: &str) -> Result<()> {
    let keep = query("UPDATE hall SET waiting = ? WHERE node = ?").bind(json);
    match keep.bind(store.node()).execute(&mut store.reader().await?).await? {
        0 => unusable("this node has lost the hall"),
        _ => Ok(()),
    }
}

pub(super) async fn kept_waiting(store: &Store) -> Result<Option<String>> {
    query_as("SELECT waiting FROM hall").fetch_one(store).await
}

/// The matches that no node runs any more, with all that was journalled of them now in their saves.
/// Those of an import have never had a node.
pub(super) async fn orphans(store: &Store) -> Result<Vec<MatchSetup>> {
    let gone = query_as::<String>(
        "SELECT DISTINCT node FROM journal WHERE node NOT IN (SELECT id FROM nodes)",
    );
    for node in gone.fetch_all(store).await? {
        let node = &node;
        store.transact(|db, _| Box::pin(unfinished::absorb_journal(db, node))).await?;
    }
    // A node may have gone since the journals were listed. Its matches are for the next call.
    let orphaned = "node NOT IN (SELECT id FROM nodes) AND node NOT IN (SELECT node FROM journal)
             AND (node != '' OR keeper IS NULL OR over = ?) ORDER BY id";
    let orphans = unfinished::unfinished_where(store, orphaned, true).await?;
    Ok(orphans.into_iter().map(|(setup, _)| setup).collect())
}
