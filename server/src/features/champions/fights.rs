//! The fights of players' ghosts: counting one, listing them, and which are news.

use serde::Deserialize;
use tiltyard_protocol::arena::champion;
use tiltyard_protocol::arena::listings::CHAMPIONS;
use tiltyard_protocol::http::{GhostFight, ReplaySummary};
use tiltyard_protocol::{PlayerId, SeatResult, quest};

use super::queries::run_of;
use crate::db::{Db, Result, Store, query, query_as, time};
use crate::matches::MatchSetup;
use crate::matches::journal::Finished;

const KEPT: u32 = 20;

/// If the match is a duel with another player's ghost.
pub(super) fn duelled_owner(setup: &MatchSetup) -> Option<PlayerId> {
    let ([challenger], true) = (&setup.players[..], CHAMPIONS.is(&setup.game, &setup.mode)) else {
        return None;
    };
    let ghost = champion::Options::deserialize(&setup.options).ok()?.guest?;
    ghost.owner_id.filter(|owner| *owner != challenger.id)
}

/// Each ghost's owner, whether it won, and its floor.
fn fought(
    Finished { setup, recording, .. }: &Finished,
    summary: &ReplaySummary,
) -> Vec<(PlayerId, bool, Option<u8>)> {
    if let Some(run) = run_of(summary) {
        let ghosts = quest::Options::deserialize(&setup.options).unwrap_or_default().ghosts;
        let owner = |floor: u8| ghosts.get(usize::from(floor).checked_sub(1)?)?.owner_id;
        let met = run.ghosts.into_iter();
        return met.filter_map(|(floor, won)| Some((owner(floor)?, !won, Some(floor)))).collect();
    }
    let result = summary.outcome.seats.first().map(|seat| seat.result);
    let result = result.filter(|result| *result != SeatResult::None && !recording.acted.is_empty());
    Vec::from_iter(
        duelled_owner(setup).zip(result).map(|(owner, it)| (owner, it == SeatResult::Loss, None)),
    )
}

pub(super) async fn count(db: &mut Db, finished: &Finished, summary: &ReplaySummary) -> Result<()> {
    for (challenger, (owner, ghost_won, floor)) in
        summary.players.iter().cycle().zip(fought(finished, summary))
    {
        // The owner's row has gone if they were deleted during the match.
        query(
            "UPDATE champions SET new_fights = new_fights + 1 WHERE player_id = ?1;
             INSERT INTO ghost_fights SELECT player_id, ?2, ?3, ?4, ?5, ?6 FROM champions WHERE player_id = ?1;
             DELETE FROM ghost_fights WHERE owner_id = ?1 AND ended_at <= (
                 SELECT ended_at FROM ghost_fights WHERE owner_id = ?1 ORDER BY ended_at DESC LIMIT 1 OFFSET ?7)",
        )
        .bind(owner)
        .bind(summary.id)
        .bind(challenger.id)
        .bind(ghost_won)
        .bind(floor)
        .bind(summary.ended_at.as_microsecond())
        .bind(KEPT)
        .execute(&mut *db)
        .await?;
    }
    Ok(())
}

/// The newest first.
pub(super) async fn of_ghost(store: &Store, owner: PlayerId) -> Result<Vec<GhostFight>> {
    let select = query_as(
        "SELECT (SELECT id FROM replays WHERE id = match_id), name, ghost_won, floor, ended_at
         FROM ghost_fights JOIN players ON players.id = challenger_id WHERE owner_id = ? ORDER BY ended_at DESC",
    );
    let fight = |(replay, challenger, ghost_won, floor, at)| GhostFight {
        replay,
        challenger,
        ghost_won,
        floor,
        at: time(at),
    };
    Ok(select.bind(owner).fetch_all(store).await?.into_iter().map(fight).collect())
}

pub(crate) async fn unseen(store: &Store, owner: PlayerId) -> Result<Option<u32>> {
    let select =
        query_as("SELECT new_fights FROM champions WHERE player_id = ? AND new_fights > 0");
    select.bind(owner).fetch_optional(store).await
}

pub(crate) async fn see(store: &Store, owner: PlayerId) -> Result<()> {
    if unseen(store, owner).await?.is_none() {
        return Ok(());
    }
    let update = query("UPDATE champions SET new_fights = 0 WHERE player_id = ?");
    store.write(update.bind(owner)).await
}
