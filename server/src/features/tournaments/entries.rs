//! Who has entered which tournament. A player is in one at a time.

use skillratings::glicko2::Glicko2Rating;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, PlayerId, TournamentId};

use super::draw;
use super::queries::{self, MOST_ENTRANTS};
use super::row::TournamentRow;
use crate::db::{Db, Result, Store, now, query, query_as};

pub(crate) fn not_open(id: TournamentId) -> Error {
    Error::new(ErrorCode::NotFound, format!("There is no open tournament {id}. It may have ended."))
}

async fn step_out_in(db: &mut Db, player: PlayerId) -> Result<()> {
    let update = query(
        "UPDATE entrants SET present = FALSE
         WHERE player_id = ? AND tournament_id IN (SELECT id FROM tournaments WHERE NOT ended)",
    );
    update.bind(player).execute(db).await.map(drop)
}

async fn refusal(db: &mut Db, row: &TournamentRow, player: PlayerId) -> Result<Option<Error>> {
    let others = query_as(
        "SELECT count(*), count(*) FILTER (WHERE present), count(*) FILTER (WHERE player_id = ?2)
         FROM entrants WHERE tournament_id = ?1",
    );
    let others = others.bind(row.about.id).bind(player);
    let (all, present, is_listed): (u32, u32, bool) = others.fetch_one(db).await?;
    let own = row.entrant(player).map(|it| &it.standing);
    let is_full = draw::largest_field(row.about.format).is_some_and(|most| present >= most)
        && own.is_none_or(|it| it.out)
        || all >= MOST_ENTRANTS && !is_listed;
    let (code, message) = if own.is_some_and(|it| it.eliminated) {
        (ErrorCode::NotAllowed, "You have been knocked out of that tournament.")
    } else if !is_listed && row.has_roster {
        (ErrorCode::NotAllowed, "That tournament is for those on its roster.")
    } else if !is_listed && row.about.closed {
        (ErrorCode::NotAllowed, "That tournament has begun, and its draw is made.")
    } else if is_full {
        (ErrorCode::LimitReached, "That tournament is full.")
    } else {
        return Ok(None);
    };
    Ok(Some(Error::new(code, message)))
}

async fn enter_in(db: &mut Db, id: TournamentId, player: PlayerId) -> Result<Result<(), Error>> {
    let Some(row) = queries::find(db, id, 0).await?.filter(|row| !row.ended) else {
        return Ok(Err(not_open(id)));
    };
    if let Some(refusal) = refusal(db, &row, player).await? {
        return Ok(Err(refusal));
    }
    step_out_in(db, player).await?;
    let upsert = query(
        "INSERT INTO entrants (tournament_id, player_id, present, reached_at) VALUES (?, ?, TRUE, ?)
         ON CONFLICT (tournament_id, player_id) DO UPDATE SET present = TRUE",
    );
    upsert.bind(id).bind(player).bind(now()).execute(db).await?;
    Ok(Ok(()))
}

pub(super) async fn enter(
    store: &Store,
    id: TournamentId,
    player: PlayerId,
) -> Result<Result<(), Error>> {
    store.transact_surely(|db, _| Box::pin(enter_in(db, id, player))).await
}

pub(super) async fn step_out(store: &Store, player: PlayerId) -> Result<()> {
    store.transact_surely(|db, _| Box::pin(step_out_in(db, player))).await
}

pub(super) async fn has_entered(store: &Store, id: TournamentId, player: PlayerId) -> Result<bool> {
    let select =
        query_as("SELECT count(*) FROM entrants WHERE tournament_id = ? AND player_id = ?");
    select.bind(id).bind(player).fetch_one(store).await
}

/// Those that have not ended, and that the player has entered.
pub(super) async fn tournaments_of(store: &Store, player: PlayerId) -> Result<Vec<TournamentId>> {
    let select = query_as(
        "SELECT id FROM entrants JOIN tournaments ON id = tournament_id WHERE player_id = ? AND NOT ended",
    );
    select.bind(player).fetch_all(store).await
}

/// The open one that the player has entered and not stepped out of.
pub(super) async fn current(store: &Store, player: PlayerId) -> Result<Option<TournamentId>> {
    let select = query_as(
        "SELECT id FROM entrants JOIN tournaments ON id = tournament_id
             WHERE player_id = ? AND present AND NOT ended",
    );
    select.bind(player).fetch_optional(store).await
}

/// Closes the entries, and seeds them: a roster in its own order, and others by rating.
pub(super) async fn make_draw(db: &mut Db, id: TournamentId) -> Result<()> {
    let Some(row) = queries::find(db, id, 0).await?.filter(|it| it.field.is_none()) else {
        return Ok(());
    };
    // A player's roster is an invitation, or anyone could pull others into matches.
    let call_in = query(
        "UPDATE entrants SET present = TRUE WHERE tournament_id = ?1 AND ?2 AND player_id NOT IN (
             SELECT player_id FROM entrants JOIN tournaments ON id = tournament_id
             WHERE present AND ended = FALSE)",
    );
    call_in.bind(id).bind(row.has_roster && row.is_official).execute(&mut *db).await?;
    let seed = query(
        "DELETE FROM entrants WHERE tournament_id = ?1 AND NOT (present OR ?2);
         UPDATE entrants SET seed = seeds.number FROM (
             SELECT entrants.player_id AS player, row_number() OVER (
                 ORDER BY coalesce(rating, ?5) DESC, reached_at, entrants.player_id) AS number
             FROM entrants LEFT JOIN ratings
                 ON ratings.player_id = entrants.player_id AND game = ?3 AND mode = ?4 AND NOT ?2
             WHERE tournament_id = ?1) AS seeds
         WHERE tournament_id = ?1 AND player_id = seeds.player;
         UPDATE tournaments SET field = (SELECT count(*) FROM entrants WHERE tournament_id = ?1)
         WHERE id = ?1",
    );
    let seed = seed.bind(id).bind(row.has_roster);
    let seed = seed.bind(&row.about.game).bind(&row.about.mode).bind(Glicko2Rating::new().rating);
    seed.execute(db).await.map(drop)
}
