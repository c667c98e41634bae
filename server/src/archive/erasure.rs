//! Takes a deleted player out of the archive. A replay in which someone else had a part stays, without
//! the name.

use std::collections::BTreeMap;

use tiltyard_protocol::PlayerId;
use tiltyard_protocol::http::ReplaySummary;
use tokio::time::{Instant, sleep};

use super::hooks::Hooks;
use super::{removal, revisions};
use crate::db::{Db, Result, Store, query, query_as};

/// Replays revised in one transaction. It is few, so that the journal never waits long.
const AT_ONCE: u32 = 50;

/// For a replay that has just been stored, since a player may be deleted in the middle of a match.
pub(crate) async fn after_match(
    db: &mut Db,
    hooks: Hooks,
    summary: &ReplaySummary,
    deleted: &[PlayerId],
) -> Result<()> {
    if deleted.is_empty() {
        return Ok(());
    }
    for player in deleted {
        forget_play(db, hooks, &player.to_string()).await?;
    }
    revisions::drop_names(db, hooks, summary).await?;
    query("UPDATE server SET erasures = erasures + 1").execute(db).await.map(drop)
}

pub(crate) async fn forget_play(db: &mut Db, hooks: Hooks, player_id: &str) -> Result<()> {
    let own = "DELETE FROM unfinished WHERE keeper = ?1";
    for statement in [own].into_iter().chain(hooks.iter().map(|hook| hook.player_erased)) {
        query(statement).bind(player_id).execute(&mut *db).await?;
    }
    Ok(())
}

/// The player's names are free again once no replay is filed under them.
pub(crate) async fn revise_some(
    db: &mut Db,
    hooks: Hooks,
    player_id: &str,
    filed_as: &str,
) -> Result<()> {
    let seated = query_as(
        "SELECT ended_at, summary FROM replays WHERE ended_at IN (
             SELECT DISTINCT ended_at FROM sides WHERE player = ? ORDER BY ended_at DESC LIMIT ?)",
    );
    let seated: Vec<(i64, Vec<u8>)> =
        seated.bind(filed_as).bind(AT_ONCE).fetch_all(&mut *db).await?;
    let mentioned = query_as(
        "SELECT ended_at, summary FROM mentions JOIN replays USING (ended_at) WHERE player_id = ? LIMIT ?",
    );
    let mentioned = mentioned.bind(player_id).bind(AT_ONCE).fetch_all(&mut *db).await?;
    // A raid on the player's own village is in both lists.
    let rows = BTreeMap::from_iter(seated.into_iter().chain(mentioned));
    for (ended_at, json) in rows.iter().rev() {
        match serde_json::from_slice::<ReplaySummary>(json) {
            Ok(summary) if summary.ended_at.as_microsecond() == *ended_at => {
                revisions::drop_names(db, hooks, &summary).await?
            }
            // A damaged summary cannot be rid of the name.
            _ => removal::delete(db, *ended_at).await?,
        }
        // Whatever the replay says of its players, the next batch must not find it again.
        let unfile = query(
            "UPDATE sides SET player = nullif(player, ?1), opponent = nullif(opponent, ?1) WHERE ended_at = ?2;
             DELETE FROM mentions WHERE ended_at = ?2 AND player_id = ?3",
        );
        unfile.bind(filed_as).bind(ended_at).bind(player_id).execute(&mut *db).await?;
    }
    if rows.len() < AT_ONCE as usize {
        let free = query(
            "DELETE FROM aliases WHERE player_id = ?1;
             DELETE FROM progress WHERE player = ?2;
             UPDATE deletions SET filed_as = NULL WHERE player_id = ?1",
        );
        free.bind(player_id).bind(filed_as).execute(&mut *db).await?;
    }
    query("UPDATE server SET erasures = erasures + 1").execute(db).await.map(drop)
}

async fn next_batch(db: &mut Db, hooks: Hooks) -> Result<()> {
    let select =
        query_as("SELECT player_id, filed_as FROM deletions WHERE filed_as IS NOT NULL LIMIT 1");
    let deleting: Option<(String, String)> = select.fetch_optional(&mut *db).await?;
    let Some((player_id, filed_as)) = deleting else { return Ok(()) };
    revise_some(db, hooks, &player_id, &filed_as).await
}

/// Takes deleted players' names out of the replays that still have them.
pub(crate) async fn erase(store: &Store, hooks: Hooks) -> Result<()> {
    let is_left = "SELECT EXISTS (SELECT 1 FROM deletions WHERE filed_as IS NOT NULL)";
    while query_as(is_left).fetch_one(store).await? {
        let start = Instant::now();
        store.transact(|db, _| Box::pin(next_batch(db, hooks))).await?;
        // SQLite has no queue, so another process gets a turn only if there is a gap.
        sleep(start.elapsed()).await;
    }
    store.clear_residue().await
}
