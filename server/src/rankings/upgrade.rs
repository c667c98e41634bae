//! Brings the replays that release 0.1.0 stored up to date: their origins, loadouts, facets and
//! checkpoints, and the ratings that they prove.
//!
//! Each batch commits with its own progress, so it can be stopped at any moment.

use tiltyard_games::{Catalog, Mode};
use tiltyard_protocol::http::{Origin, ReplaySummary};

use super::ratings;
use crate::archive::facet::Facet;
use crate::archive::tally::{Kind, Subject, Tally};
use crate::archive::{checkpoints, search, term};
use crate::db::set_aside::{REPLAY, set_aside};
use crate::db::{Db, Result, Store, query, query_as};
use crate::matches::replay::{Loadouts, has_play, is_given_up};

const BATCH: u32 = 2000;

/// `report` is told how many replays are done, and of how many, before each batch.
pub(crate) async fn upgrade_archive(store: &Store, mut report: impl FnMut(u64, u64)) -> Result<()> {
    let select = query_as(
        "SELECT (SELECT count(*) FROM replays WHERE ended_at <= done),
                    (SELECT count(*) FROM replays WHERE ended_at <= last) FROM archive_upgrade",
    );
    let Some((mut done, all)) = select.fetch_optional(store).await? else {
        return Ok(());
    };
    loop {
        if done < all {
            report(done, all);
        }
        match store.transact(|db, _| Box::pin(next_batch(db))).await? {
            0 => return Ok(()),
            count => done += count,
        }
    }
}

async fn next_batch(db: &mut Db) -> Result<u64> {
    let (done, last): (i64, i64) =
        query_as("SELECT done, last FROM archive_upgrade").fetch_one(&mut *db).await?;
    // Only the queue has ever rated a match, and only a rated mode's setup tells that it was queued.
    let select = query_as(
        r#"SELECT ended_at, summary, coalesce(instr(charter, '"rated":true'), 0) > 0
           FROM replays LEFT JOIN recordings USING (ended_at)
           WHERE ended_at > ? AND ended_at <= ? ORDER BY ended_at LIMIT ?"#,
    );
    let rows: Vec<(i64, Vec<u8>, bool)> =
        select.bind(done).bind(last).bind(BATCH).fetch_all(&mut *db).await?;
    for (ended_at, json, queued) in &rows {
        match serde_json::from_slice(json) {
            Ok(summary) => upgrade(db, *ended_at, summary, *queued).await?,
            Err(cause) => set_aside(db, REPLAY, *ended_at, &cause.to_string()).await?,
        }
    }
    match rows.last() {
        Some((done, ..)) => {
            query("UPDATE archive_upgrade SET done = ?").bind(done).execute(db).await?;
        }
        None => finish(db, last).await?,
    }
    Ok(rows.len() as u64)
}

async fn upgrade(
    db: &mut Db,
    ended_at: i64,
    mut summary: ReplaySummary,
    queued: bool,
) -> Result<()> {
    let mode = Catalog::default().find(&summary.game, &summary.mode).ok();
    if let Some(mode) = mode {
        describe_play(db, ended_at, &mut summary, mode).await?;
    }
    let origin = |queued| if queued { Origin::Queue } else { Origin::Table };
    summary.origin = origin(queued || summary.rated);
    let update = query("UPDATE replays SET summary = ? WHERE ended_at = ?");
    update.bind(serde_json::to_string(&summary)?).bind(ended_at).execute(&mut *db).await?;
    if let Some(mode) = mode
        && summary.rated
        && mode.was_contested(&summary.outcome)
    {
        ratings::prove(db, &summary, mode).await?;
    }

    // As the migration has filed it.
    let mut former = Facet::of(&summary);
    (former.origin, former.bots, former.played) = (origin(summary.rated), false, true);
    if former != Facet::of(&summary) {
        search::unfile(db, &summary, &former).await?;
        search::file(db, &summary).await?;
    }
    // One that says that it ended at another time is not found under that.
    match summary.ended_at.as_microsecond() == ended_at {
        true => checkpoints::mark(db, &summary).await,
        false => Ok(()),
    }
}

async fn describe_play(
    db: &mut Db,
    ended_at: i64,
    summary: &mut ReplaySummary,
    mode: Mode,
) -> Result<()> {
    let mut chunks: Vec<Vec<u8>> = Vec::new();
    if mode.loadouts_in_frames().is_some() {
        let select = query_as("SELECT packed FROM reels WHERE ended_at = ? ORDER BY tick");
        chunks = select.bind(ended_at).fetch_all(&mut *db).await?;
    }
    summary.loadouts = Loadouts::of(mode, &summary.outcome, chunks.iter().map(Vec::as_slice));
    if is_given_up(summary.outcome.reason) {
        let select = query_as("SELECT packed_inputs FROM recordings WHERE ended_at = ?");
        let inputs = select.bind(ended_at).fetch_optional(db).await?;
        summary.unplayed =
            inputs.and_then(|it| has_play(mode, &summary.players, it)) == Some(false);
    }
    Ok(())
}

/// The old tables have counted every replay there ever was. What they hold beyond the replays that
/// are left is what retention has deleted.
async fn finish(db: &mut Db, last: i64) -> Result<()> {
    let select = query_as(
        "SELECT game, mode, character, nullif(against, ''), wins, losses, draws FROM tallies
         UNION ALL SELECT game, mode, NULL, NULL, matches, 0, 0 FROM shelves",
    );
    let rows: Vec<(_, _, Option<String>, _, _, _, _)> = select.fetch_all(&mut *db).await?;
    let mut pruned = Tally::default();
    for (game, mode, character, against, wins, losses, draws) in rows {
        let subject = character.map_or(Subject::Matches, |own| Subject::Character(own, against));
        pruned.add(Kind { game, mode, ..Kind::default() }, subject, [wins, losses, draws]);
    }
    pruned.merge(checkpoints::tally(db, term::EVERYONE, [i64::MIN, last + 1]).await?, -1);
    pruned.retain(|_, subject| !matches!(subject, Subject::Loadout(..)));
    checkpoints::set_pruned(db, &pruned).await?;
    query("DROP TABLE tallies; DROP TABLE shelves; DELETE FROM archive_upgrade")
        .execute(db)
        .await?;
    Ok(())
}
