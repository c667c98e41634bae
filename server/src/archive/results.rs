//! Stores a finished match as a replay, in one transaction with all that its result counts for.

use tiltyard_protocol::http::ReplaySummary;
use tiltyard_protocol::{Name, Outcome};

use super::hooks::Hooks;
use super::{erasure, replays, revisions, sides, totals};
use crate::db::{Db, Result, now, query, query_as, time};
use crate::matches::journal::Finished;
use crate::matches::replay::Recording;

/// Gives the outcome as it is stored, with any change of ratings.
pub(crate) async fn store(db: &mut Db, hooks: Hooks, finished: &Finished) -> Result<Outcome> {
    // No match is both unfinished and a replay, so this is all that most results need to ask.
    let is_running = query_as::<bool>("SELECT count(*) FROM unfinished WHERE id = ?");
    if !is_running.bind(finished.setup.id).fetch_one(&mut *db).await? {
        // A commit can succeed and still be reported as failed. Its retry must not rate again.
        if let Some(stored) = replays::find(&mut *db, finished.setup.id).await? {
            return Ok(stored.summary.outcome);
        }
        // Nor if its replay has gone since, with the last of its players.
        if !revisions::deleted_among(db, &finished.setup.involved()).await?.is_empty() {
            return Ok(finished.outcome.clone());
        }
    }
    record(db, hooks, finished).await
}

async fn record(db: &mut Db, hooks: Hooks, finished: &Finished) -> Result<Outcome> {
    // Paging and retention need the newest replay to be the last, even if the clock is set back.
    let later = query_as("SELECT max(?, coalesce(max(ended_at), 0) + 1) FROM replays");
    let ended_at: i64 = later.bind(now()).fetch_one(&mut *db).await?;
    let Finished { setup, ticks, outcome, rated, recording, .. } = finished;
    let Recording { chunks, packed_inputs, loadouts, rounds, unplayed, .. } = recording;
    let mut summary = ReplaySummary {
        id: setup.id,
        game: setup.game.clone(),
        mode: setup.mode.clone(),
        rated: *rated,
        started_at: setup.started_at,
        ended_at: time(ended_at),
        ticks: *ticks,
        players: setup.players.clone(),
        outcome: outcome.clone(),
        origin: setup.origin(),
        unplayed: *unplayed,
        loadouts: loadouts.clone(),
        rounds: rounds.clone(),
        from: setup.from,
        day: setup.day,
        tournament: setup.tournament,
    };
    // The name of a player who was deleted during the match may be someone else's by now, so nothing
    // is filed under it. The id is still needed for the opponent's rating.
    let deleted = revisions::deleted_among(db, &setup.involved()).await?;
    for player in summary.players.iter_mut().filter(|player| deleted.contains(&player.id)) {
        (player.name, player.deleted) = (Name::DELETED.into(), true);
    }
    for hook in hooks {
        (hook.result_stored)(db, finished, &mut summary).await?;
    }
    file(db, &summary).await?;
    let recording = query("INSERT INTO recordings VALUES (?, ?, ?)").bind(ended_at);
    recording.bind(serde_json::to_string(setup)?).bind(packed_inputs).execute(&mut *db).await?;
    revisions::insert_chunks(db, ended_at, chunks).await?;
    for player in setup.mentioned().filter(|id| !deleted.contains(id)) {
        let mention = query("INSERT INTO mentions VALUES (?, ?) ON CONFLICT DO NOTHING");
        mention.bind(ended_at).bind(player).execute(&mut *db).await?;
    }
    query("DELETE FROM unfinished WHERE id = ?").bind(setup.id).execute(&mut *db).await?;
    erasure::after_match(db, hooks, &summary, &deleted).await?;
    Ok(summary.outcome)
}

/// Files a summary for search and statistics.
pub(crate) async fn file(db: &mut Db, summary: &ReplaySummary) -> Result<()> {
    let ended_at = summary.ended_at.as_microsecond();
    query("INSERT INTO replays VALUES (?, ?, ?)")
        .bind(ended_at)
        .bind(summary.id)
        .bind(serde_json::to_string(summary)?)
        .execute(&mut *db)
        .await?;
    sides::file(db, &[(ended_at, summary)]).await?;
    // The totals are past it only if the clock has gone back.
    totals::adjust(db, [ended_at, ended_at + 1], 1).await
}
