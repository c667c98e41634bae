//! Brings the replays that an earlier release stored up to date: their rounds, sides and totals.
//!
//! Each batch commits with its own progress, so it can be stopped at any moment.

use std::time::{Duration, Instant};

use tiltyard_games::{Catalog, Mode};
use tiltyard_migrations::SIDES_INDEXES;
use tiltyard_protocol::http::ReplaySummary;

use super::first_release;
use crate::archive::stats::Tally;
use crate::archive::{removal, sides, totals};
use crate::db::{Db, Result, Store, query, query_as};
use crate::matches::replay;

const BATCH: u32 = 2000;
/// The more there are, the more of them share a row of the totals.
const TOTALLED_AT_ONCE: u32 = 30_000;

const LOGGED_EVERY: Duration = Duration::from_secs(5);

/// `report` is told how far it is before each batch, in words.
pub(crate) async fn upgrade_archive(store: &Store, mut report: impl FnMut(String)) -> Result<()> {
    let select = query_as::<(u64, u64)>(
        "SELECT (SELECT count(*) FROM replays WHERE ended_at <= done),
                    (SELECT count(*) FROM replays WHERE ended_at <= last) FROM archive_upgrade",
    );
    let Some((mut done, all)) = select.fetch_optional(store).await? else {
        return Ok(());
    };
    let mut next_log = Instant::now();
    loop {
        if done < all {
            let progress = format!("upgrading the archive: {done} of {all} replays done");
            if Instant::now() >= next_log {
                tracing::info!(
                    "{progress}. It is safe to stop, and goes on from here at the next start"
                );
                next_log = Instant::now() + LOGGED_EVERY;
            }
            report(progress);
        }
        match store.transact(|db, _| Box::pin(next_batch(db))).await? {
            0 => break,
            count => done += count,
        }
    }
    if all > 0 {
        let progress = "upgrading the archive: totalling and indexing its replays";
        tracing::info!("{progress}");
        report(progress.into());
    }
    while store.transact(|db, _| Box::pin(next_totals(db))).await? {}
    store.transact(|db, _| Box::pin(finish(db))).await
}

async fn next_batch(db: &mut Db) -> Result<u64> {
    db.allow_pauses().await?;
    // Another node may have finished it.
    let progress = query_as("SELECT done, last, first_done, first_last FROM archive_upgrade");
    let progress: Option<(i64, i64, Option<i64>, Option<i64>)> =
        progress.fetch_optional(&mut *db).await?;
    let Some((done, last, first_done, first_last)) = progress else { return Ok(0) };
    let select = query_as(
        "SELECT ended_at, summary FROM replays WHERE ended_at > ? AND ended_at <= ? ORDER BY ended_at LIMIT ?",
    );
    let rows: Vec<(i64, Vec<u8>)> =
        select.bind(done).bind(last).bind(BATCH).fetch_all(&mut *db).await?;
    let Some(&(done, _)) = rows.last() else { return Ok(0) };
    let (mut pruned, mut summaries) = (Tally::pruned(db).await?, Vec::new());
    for &(ended_at, ref json) in &rows {
        let mut summary: ReplaySummary = match serde_json::from_slice(json) {
            Ok(summary) => summary,
            Err(cause) => {
                removal::set_aside(db, ended_at, &cause.to_string()).await?;
                continue;
            }
        };
        let (stored, mode) =
            (summary.clone(), Catalog::default().find(&summary.game, &summary.mode).ok());
        if Some(ended_at) <= first_last {
            first_release::take_off(&mut pruned, &summary);
            if Some(ended_at) > first_done {
                first_release::describe(db, ended_at, &mut summary, mode).await?;
            }
        }
        if let Some(mode) = mode.filter(|mode| mode.duel().is_some()) {
            read_rounds(db, ended_at, &mut summary, mode).await?;
        }
        if summary != stored {
            let update = query("UPDATE replays SET summary = ? WHERE ended_at = ?");
            update.bind(serde_json::to_string(&summary)?).bind(ended_at).execute(&mut *db).await?;
        }
        summaries.push((ended_at, summary));
    }
    pruned.store_as_pruned(db).await?;
    sides::file(db, &Vec::from_iter(summaries.iter().map(|(time, summary)| (*time, summary))))
        .await?;
    query("UPDATE archive_upgrade SET done = ?").bind(done).execute(db).await?;
    Ok(rows.len() as u64)
}

/// If its frames are damaged, the summary keeps the loadouts that it has.
async fn read_rounds(
    db: &mut Db,
    ended_at: i64,
    summary: &mut ReplaySummary,
    mode: Mode,
) -> Result<()> {
    let select = query_as("SELECT packed FROM reels WHERE ended_at = ? ORDER BY tick");
    let chunks: Vec<Vec<u8>> = select.bind(ended_at).fetch_all(db).await?;
    let (loadouts, rounds) =
        replay::rounds(mode, &summary.outcome, chunks.iter().map(Vec::as_slice));
    summary.rounds = rounds;
    if summary.loadouts.is_empty() {
        summary.loadouts = loadouts;
    }
    Ok(())
}

async fn next_totals(db: &mut Db) -> Result<bool> {
    db.allow_pauses().await?;
    totals::add_next(db, TOTALLED_AT_ONCE).await
}

async fn finish(db: &mut Db) -> Result<()> {
    let end = query_as("DELETE FROM archive_upgrade RETURNING first_last IS NOT NULL");
    let Some(is_from_first_release) = end.fetch_optional(&mut *db).await? else { return Ok(()) };
    if is_from_first_release {
        first_release::finish(db).await?;
    }
    if db.sqlite().is_some() {
        query(SIDES_INDEXES).execute(db).await?;
    }
    Ok(())
}
