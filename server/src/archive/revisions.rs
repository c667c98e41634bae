//! Changes a stored replay: removes it, or takes deleted players' names out of it.
//!
//! The frames hold the names too. They go at once, and are made again by running the match under
//! its new names, so that the replay still verifies.

use tiltyard_games::{Catalog, house_bots};
use tiltyard_protocol::http::ReplaySummary;
use tiltyard_protocol::{MatchId, PlayerId, Tick};

use super::hooks::Hooks;
use super::removal;
use super::replays::Stored;
use crate::base::work::give_way;
use crate::db::{Db, Result, Store, query, query_as};
use crate::matches::replay::{self, Chunk, Recording};
use crate::matches::{MatchSetup, setup};

/// A best score that it made goes with it.
pub(crate) async fn remove(db: &mut Db, hooks: Hooks, summary: &ReplaySummary) -> Result<()> {
    for player in &summary.players {
        for statement in hooks.iter().filter_map(|hook| hook.replay_removed) {
            let undo = query(statement).bind(player.id);
            undo.bind(summary.id).execute(&mut *db).await?;
        }
    }
    let filed = query_as("SELECT ended_at FROM replays WHERE id = ?").bind(summary.id);
    match filed.fetch_optional(&mut *db).await? {
        Some(ended_at) => removal::delete(db, ended_at).await,
        None => Ok(()),
    }
}

pub(crate) async fn deleted_among(db: &mut Db, players: &[PlayerId]) -> Result<Vec<PlayerId>> {
    let select = query_as(
        "SELECT player_id FROM deletions WHERE player_id IN (SELECT value FROM json_each(?))",
    );
    select.bind(serde_json::to_string(players)?).fetch_all(db).await
}

/// The replay is removed if no player is left who had a part in it, or if its setup is damaged.
pub(crate) async fn drop_names(db: &mut Db, hooks: Hooks, summary: &ReplaySummary) -> Result<()> {
    let ended_at = summary.ended_at.as_microsecond();
    let select = query_as::<Vec<u8>>("SELECT charter FROM recordings WHERE ended_at = ?");
    let stored = select.bind(ended_at).fetch_optional(&mut *db).await?;
    let Ok(mut setup) = stored.map(|json| serde_json::from_slice::<MatchSetup>(&json)).transpose()
    else {
        return remove(db, hooks, summary).await;
    };
    let seated = summary.players.iter().filter(|it| it.bot.is_none()).map(|player| player.id);
    let mut involved = Vec::from_iter(seated.chain(setup.iter().flat_map(MatchSetup::mentioned)));
    involved.retain(|id| *id != PlayerId::default() && !house_bots::is_one(*id));
    let deleted = deleted_among(db, &involved).await?;
    if involved.iter().all(|id| deleted.contains(id)) {
        return remove(db, hooks, summary).await;
    }

    let mut revised = summary.clone();
    setup::forget_seats(&mut revised.players, &deleted);
    setup.iter_mut().for_each(|setup| setup.forget(&deleted, &Catalog::default()));
    let revise = query(
        "UPDATE replays SET summary = ?2 WHERE ended_at = ?1;
         UPDATE recordings SET charter = ?3 WHERE ended_at = ?1;
         DELETE FROM reels WHERE ended_at = ?1;
         INSERT INTO revisions AS own VALUES (?1, 1, TRUE)
         ON CONFLICT (ended_at) DO UPDATE SET number = own.number + 1, lacks_frames = TRUE",
    );
    revise
        .bind(ended_at)
        .bind(serde_json::to_string(&revised)?)
        .bind(serde_json::to_string(&setup)?)
        .execute(db)
        .await
        .map(drop)
}

pub(crate) async fn insert_chunks(db: &mut Db, ended_at: i64, chunks: &[Chunk]) -> Result<()> {
    for Chunk { tick, packed } in chunks {
        let insert = query("INSERT INTO reels VALUES (?, ?, ?)").bind(ended_at);
        insert.bind(tick.0).bind(packed).execute(&mut *db).await?;
    }
    Ok(())
}

/// A replay whose stored parts are damaged gets none.
fn frames_of(
    summary: &[u8],
    setup: Option<Vec<u8>>,
    packed: Option<Vec<u8>>,
    catalog: &Catalog,
) -> Option<Vec<Chunk>> {
    let ticks: Tick = serde_json::from_slice::<ReplaySummary>(summary).ok()?.ticks;
    let setup: MatchSetup = serde_json::from_slice(&setup?).ok()?;
    Some(Recording::of(&setup, setup.rules(catalog), &replay::unpack(&packed?).ok()?, ticks).chunks)
}

pub(crate) async fn ensure_frames(store: &Store, replay: &Stored, catalog: &Catalog) -> Result<()> {
    if replay.lacks_frames {
        renew_frames(store, Some(replay.summary.id), catalog).await?;
    }
    Ok(())
}

/// Makes the frames of a replay that lacks them: that one, or any. False if there is none such.
pub(crate) async fn renew_frames(
    store: &Store,
    of: Option<MatchId>,
    catalog: &Catalog,
) -> Result<bool> {
    static TURN: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
    let turn = TURN.lock().await;
    let select = query_as(
            "SELECT ended_at, number, summary, charter, packed_inputs
             FROM revisions JOIN replays USING (ended_at) LEFT JOIN recordings USING (ended_at)
             WHERE lacks_frames AND (?1 IS NULL OR ended_at = (SELECT ended_at FROM replays WHERE id = ?1))
             LIMIT 1",
        );
    let row: Option<(i64, i64, Vec<u8>, _, _)> = select.bind(of).fetch_optional(store).await?;
    let Some((ended_at, number, summary, setup, packed)) = row else { return Ok(false) };
    let catalog = catalog.clone();
    // The work keeps the turn, since it runs on when its caller has hung up.
    let running = tokio::task::spawn_blocking(move || {
        give_way();
        let chunks = frames_of(&summary, setup, packed, &catalog);
        (chunks.unwrap_or_default(), turn)
    });
    let (chunks, _turn) = &running.await.map_err(std::io::Error::other)?;
    let storing = store.transact(|db, _| {
            Box::pin(async move {
                // Another name may have gone meanwhile, or another node may have been quicker.
                let claim = query(
                    "UPDATE revisions SET lacks_frames = FALSE WHERE ended_at = ? AND number = ? AND lacks_frames",
                );
                if claim.bind(ended_at).bind(number).execute(&mut *db).await? > 0 {
                    insert_chunks(db, ended_at, chunks).await?;
                }
                Ok(true)
            })
        });
    storing.await
}
