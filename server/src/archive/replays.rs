//! Reading a stored replay.

use tiltyard_games::Catalog;
use tiltyard_protocol::http::ReplaySummary;
use tiltyard_protocol::server::LastResult;
use tiltyard_protocol::{MatchId, Tick};

use crate::db::{Executor, Result, Store, query_as};
use crate::matches::MatchSetup;

/// A replay's summary, and the key to its other parts.
pub(crate) struct Stored {
    ended_at: i64,
    pub(crate) summary: ReplaySummary,
    /// How often it has lost a deleted player's name.
    pub(crate) revision: u32,
    /// It has just lost one, and `revisions::renew_frames` has yet to reach it.
    pub(crate) lacks_frames: bool,
}

impl Stored {
    /// Whether it says that it ended when it was filed.
    pub(crate) fn is_in_its_place(&self) -> bool {
        self.summary.ended_at.as_microsecond() == self.ended_at
    }
}

pub(crate) async fn find(db: impl Into<Executor<'_>>, id: MatchId) -> Result<Option<Stored>> {
    let select = query_as(
        "SELECT ended_at, summary, coalesce(number, 0), coalesce(lacks_frames, FALSE)
         FROM replays LEFT JOIN revisions USING (ended_at) WHERE id = ?",
    );
    let row: Option<(_, String, _, _)> = select.bind(id).fetch_optional(db).await?;
    let Some((ended_at, json, revision, lacks_frames)) = row else { return Ok(None) };
    Ok(Some(Stored { ended_at, summary: serde_json::from_str(&json)?, revision, lacks_frames }))
}

/// `None` if the match has no replay, or if that cannot be read.
pub(crate) async fn last_result(
    store: &Store,
    catalog: &Catalog,
    id: MatchId,
) -> Result<Option<LastResult>> {
    let select = query_as(
        "SELECT summary, charter FROM replays JOIN recordings USING (ended_at) WHERE id = ?",
    );
    let row: Option<(Vec<u8>, Vec<u8>)> = select.bind(id).fetch_optional(store).await?;
    Ok(row.and_then(|(summary, setup)| {
        let ReplaySummary { game, mode, players, outcome, .. } =
            serde_json::from_slice(&summary).ok()?;
        let setup: MatchSetup = serde_json::from_slice(&setup).ok()?;
        let why = catalog.explain(&game, &mode, &players, &outcome);
        Some(LastResult {
            info: setup.info(setup.rules(catalog)),
            game,
            mode,
            players,
            outcome,
            why,
        })
    }))
}

/// The setup, and the packed inputs.
pub(crate) async fn recording(store: &Store, replay: &Stored) -> Result<(MatchSetup, Vec<u8>)> {
    let select = query_as("SELECT charter, packed_inputs FROM recordings WHERE ended_at = ?");
    let (setup, inputs): (String, _) = select.bind(replay.ended_at).fetch_one(store).await?;
    Ok((serde_json::from_str(&setup)?, inputs))
}

/// The chunk that follows the one from `tick`, or the first.
pub(crate) async fn chunk_after(
    store: &Store,
    replay: &Stored,
    tick: Option<Tick>,
) -> Result<Option<(Tick, Vec<u8>)>> {
    let select = query_as(
        "SELECT tick, packed FROM reels WHERE ended_at = ? AND tick > ? ORDER BY tick LIMIT 1",
    );
    let select = select.bind(replay.ended_at).bind(tick.map_or(-1, |tick| i64::from(tick.0)));
    Ok(select.fetch_optional(store).await?.map(|(tick, packed)| (Tick(tick), packed)))
}

pub(crate) async fn chunk_at(
    store: &Store,
    replay: &Stored,
    tick: Tick,
) -> Result<Option<Vec<u8>>> {
    let select = query_as(
        "SELECT packed FROM reels WHERE ended_at = ? AND tick <= ? ORDER BY tick DESC LIMIT 1",
    );
    select.bind(replay.ended_at).bind(tick.0).fetch_optional(store).await
}
