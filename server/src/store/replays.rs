//! Finished matches: storing one with all that follows from its result, reading it, deleting it.

use std::num::NonZeroU32;
use std::sync::Arc;

use jiff::Timestamp;
use tiltyard_games::Mode;
use tiltyard_protocol::http::{Origin, ReplaySummary};
use tiltyard_protocol::{MatchId, Name, Outcome, Tick};

use super::aliases::Aliases;
use super::facet::Facet;
use super::set_aside::{REPLAY, set_aside};
use super::sql::{Db, query, query_as};
use super::{
    Result, Store, checkpoints, daily, erasure, now, raids, revisions, scoring, search, tournaments,
};
use crate::replay::Recording;
use crate::setup::MatchSetup;

/// Replays deleted in one transaction, so that the journal never waits long.
const PRUNED_AT_ONCE: u32 = 100;

pub struct Finished {
    pub setup: MatchSetup,
    /// `None` if the server does not have the match's rules.
    pub mode: Option<Mode>,
    pub ticks: Tick,
    pub outcome: Outcome,
    pub rated: bool,
    pub recording: Recording,
}

/// A replay's summary, and the key to its other parts.
pub(crate) struct Stored {
    ended_at: i64,
    pub(crate) summary: ReplaySummary,
    /// How often it has lost a deleted player's name.
    pub(crate) revision: u32,
    /// It has just lost one, and [`Store::renew_frames`] has yet to reach it.
    pub(crate) lacks_frames: bool,
}

impl Stored {
    /// Whether it says that it ended when it was filed.
    pub(crate) fn is_in_its_place(&self) -> bool {
        self.summary.ended_at.as_microsecond() == self.ended_at
    }
}

pub(super) async fn find(db: &mut Db, id: MatchId) -> Result<Option<Stored>> {
    let select = query_as(
        "SELECT ended_at, summary, coalesce(number, 0), coalesce(lacks_frames, FALSE)
         FROM replays LEFT JOIN revisions USING (ended_at) WHERE id = ?",
    );
    let row: Option<(_, String, _, _)> = select.bind(id.to_string()).fetch_optional(db).await?;
    let Some((ended_at, json, revision, lacks_frames)) = row else { return Ok(None) };
    Ok(Some(Stored { ended_at, summary: serde_json::from_str(&json)?, revision, lacks_frames }))
}

async fn record_once(db: &mut Db, finished: &Finished) -> Result<Outcome> {
    // A commit can succeed and still be reported as failed. Its retry must not rate again.
    if let Some(stored) = find(db, finished.setup.id).await? {
        return Ok(stored.summary.outcome);
    }
    // Nor if its replay has gone since, with the last of its players.
    let is_running = query_as::<bool>("SELECT count(*) FROM unfinished WHERE id = ?");
    if !is_running.bind(finished.setup.id.to_string()).fetch_one(&mut *db).await?
        && !revisions::deleted_among(db, &finished.setup.involved()).await?.is_empty()
    {
        return Ok(finished.outcome.clone());
    }
    record(db, finished).await
}

/// Fails if the match is stored already.
pub(super) async fn record(db: &mut Db, finished: &Finished) -> Result<Outcome> {
    // Paging and retention need the newest replay to be the last, even if the clock is set back.
    let later = query_as("SELECT max(?, coalesce(max(ended_at), 0) + 1) FROM replays");
    let ended_at: i64 = later.bind(now()).fetch_one(&mut *db).await?;
    let Finished { setup, mode, ticks, outcome, rated, recording } = finished;
    let Recording { chunks, packed_inputs, board, loadouts, unplayed, .. } = recording;
    let mut summary = ReplaySummary {
        id: setup.id,
        game: setup.game.clone(),
        mode: setup.mode.clone(),
        rated: *rated,
        started_at: setup.started_at,
        ended_at: Timestamp::from_microsecond(ended_at).unwrap_or_default(),
        ticks: *ticks,
        players: setup.players.clone(),
        outcome: outcome.clone(),
        origin: setup.origin(),
        unplayed: *unplayed,
        loadouts: loadouts.clone(),
        day: setup.day,
        tournament: setup.tournament,
    };
    // The name of a player who was deleted during the match may be someone else's by now, so nothing
    // is filed under it. The id is still needed for the opponent's rating.
    let deleted = revisions::deleted_among(db, &setup.involved()).await?;
    for player in summary.players.iter_mut().filter(|player| deleted.contains(&player.id)) {
        (player.name, player.deleted) = (Name::DELETED.into(), true);
    }
    insert(db, &mut summary, mode.filter(|mode| setup.is_scored(*mode)), *board).await?;
    daily::count(db, &summary).await?;
    if let Some(defender) = setup.defender.filter(|_| summary.origin == Origin::Raid) {
        raids::count(db, &summary, defender).await?;
    }
    tournaments::count(db, &summary, *mode, recording).await?;
    let recording = query("INSERT INTO recordings VALUES (?, ?, ?)").bind(ended_at);
    recording.bind(serde_json::to_string(setup)?).bind(packed_inputs).execute(&mut *db).await?;
    revisions::insert_chunks(db, ended_at, chunks).await?;
    if let Some(defender) = setup.defender.filter(|id| !deleted.contains(id)) {
        let mention = query("INSERT INTO mentions VALUES (?, ?)").bind(ended_at);
        mention.bind(defender.to_string()).execute(&mut *db).await?;
    }
    query("DELETE FROM unfinished WHERE id = ?")
        .bind(setup.id.to_string())
        .execute(&mut *db)
        .await?;
    erasure::after_match(db, &summary, &deleted).await?;
    Ok(summary.outcome)
}

/// Files a result for search. With a `mode` it is counted too, which adds any rating changes to it.
pub async fn insert(
    db: &mut Db,
    summary: &mut ReplaySummary,
    mode: Option<Mode>,
    board: Option<&str>,
) -> Result<()> {
    if let Some(mode) = mode {
        scoring::count(db, summary, mode, board).await?;
    }
    query("INSERT INTO replays VALUES (?, ?, ?)")
        .bind(summary.ended_at.as_microsecond())
        .bind(summary.id.to_string())
        .bind(serde_json::to_string(summary)?)
        .execute(&mut *db)
        .await?;
    search::file(db, summary).await?;
    checkpoints::mark(db, summary).await
}

async fn delete_before(db: &mut Db, time: i64) -> Result<usize> {
    let oldest =
        "SELECT ended_at, summary FROM replays WHERE ended_at < ? ORDER BY ended_at LIMIT ?";
    let rows: Vec<(i64, Vec<u8>)> =
        query_as(oldest).bind(time).bind(PRUNED_AT_ONCE).fetch_all(&mut *db).await?;
    if rows.is_empty() {
        return Ok(0);
    }
    let (mut pruned, aliases) = (checkpoints::pruned(db).await?, Aliases::load(&mut *db).await?);
    for (ended_at, json) in &rows {
        match serde_json::from_slice(json) {
            Ok(summary) => {
                pruned.count(&summary, &[], &aliases);
                search::unfile(db, &summary, &Facet::of(&summary)).await?
            }
            Err(cause) => set_aside(db, REPLAY, *ended_at, &cause.to_string()).await?,
        }
        query("DELETE FROM replays WHERE ended_at = ?").bind(ended_at).execute(&mut *db).await?;
    }
    checkpoints::set_pruned(db, &pruned).await?;
    Ok(rows.len())
}

impl Store {
    /// Stores the replay, the records and the ratings in one transaction, however long that takes.
    pub(crate) async fn finish(&self, finished: Finished) -> Outcome {
        let finished = Arc::new(finished);
        if self.trouble().is_none()
            && let Some(outcome) = self.journal.carry(&finished).await
        {
            return outcome;
        }
        // Its retries must hold up neither the journal nor other results.
        self.retry(|| self.finish_alone(&finished)).await
    }

    pub async fn finish_alone(&self, finished: &Finished) -> Result<Outcome> {
        self.writer.transact(|db, _| Box::pin(record_once(db, finished))).await
    }

    pub(crate) async fn replay(&self, id: MatchId) -> Result<Option<Stored>> {
        find(&mut self.readers.acquire().await?, id).await
    }

    /// The setup, and the packed inputs.
    pub(crate) async fn recording(&self, replay: &Stored) -> Result<(MatchSetup, Vec<u8>)> {
        let select = query_as("SELECT charter, packed_inputs FROM recordings WHERE ended_at = ?");
        let (setup, inputs): (String, _) =
            select.bind(replay.ended_at).fetch_one(&self.readers).await?;
        Ok((serde_json::from_str(&setup)?, inputs))
    }

    /// The chunk that follows the one from `tick`, or the first.
    pub(crate) async fn chunk_after(
        &self,
        replay: &Stored,
        tick: Option<Tick>,
    ) -> Result<Option<(Tick, Vec<u8>)>> {
        let select = query_as(
            "SELECT tick, packed FROM reels WHERE ended_at = ? AND tick > ? ORDER BY tick LIMIT 1",
        );
        let select = select.bind(replay.ended_at).bind(tick.map_or(-1, |tick| i64::from(tick.0)));
        Ok(select.fetch_optional(&self.readers).await?.map(|(tick, packed)| (Tick(tick), packed)))
    }

    pub(crate) async fn chunk_at(&self, replay: &Stored, tick: Tick) -> Result<Option<Vec<u8>>> {
        let select = query_as(
            "SELECT packed FROM reels WHERE ended_at = ? AND tick <= ? ORDER BY tick DESC LIMIT 1",
        );
        select.bind(replay.ended_at).bind(tick.0).fetch_optional(&self.readers).await
    }

    /// Deletes the replays that are too old or too many, and counts them. Records and ratings stay.
    pub(crate) async fn prune(
        &self,
        before: Option<Timestamp>,
        beyond: Option<NonZeroU32>,
    ) -> Result<usize> {
        let mut oldest_kept = before.map(|time| time.as_microsecond());
        if let Some(count) = beyond {
            let select =
                query_as("SELECT ended_at FROM replays ORDER BY ended_at DESC LIMIT 1 OFFSET ?");
            oldest_kept =
                oldest_kept.max(select.bind(count.get() - 1).fetch_optional(&self.readers).await?);
        }
        let Some(time) = oldest_kept else { return Ok(0) };
        let mut deleted = 0;
        loop {
            match self.writer.transact(|db, _| Box::pin(delete_before(db, time))).await? {
                0 => return Ok(deleted),
                count => deleted += count,
            }
        }
    }
}
