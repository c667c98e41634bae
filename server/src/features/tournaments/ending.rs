//! A tournament's end: its podium and its successor, or its cancelling.

use tiltyard_protocol::TournamentId;
use tiltyard_protocol::tournament::PLACES;

use super::making::Plan;
use super::queries;
use crate::db::{Db, Result, now, query, query_as};

/// The next of those that repeat is made in the same transaction, and so only once.
pub(super) async fn end(db: &mut Db, id: TournamentId) -> Result<()> {
    let Some(row) = queries::find(db, id, PLACES).await?.filter(|row| !row.ended) else {
        return Ok(());
    };
    for it in row.entrants.iter().filter(|it| it.standing.rank <= PLACES && it.standing.points > 0)
    {
        let place =
            query("UPDATE entrants SET place = ? WHERE tournament_id = ? AND player_id = ?");
        let place = place.bind(it.standing.rank).bind(id);
        place.bind(it.player).execute(&mut *db).await?;
    }
    let end = query(
        "UPDATE tournaments SET ended = TRUE, maker_address = NULL, ends_at = ? WHERE id = ?",
    );
    let ends_at = row.about.ends_at.as_microsecond().min(now());
    end.bind(ends_at).bind(id).execute(&mut *db).await?;
    match Plan::after(db, &row).await? {
        Some(next) => next.insert(db, None).await,
        None => Ok(()),
    }
}

/// One that has ended loses its podium, and one that has not is never repeated. Gives its name, or
/// `None` if there is none left to cancel.
pub(crate) async fn cancel(db: &mut Db, id: TournamentId) -> Result<Option<String>> {
    let unplace = query("UPDATE entrants SET place = NULL WHERE tournament_id = ?");
    unplace.bind(id).execute(&mut *db).await?;
    let cancel = query_as(
        "UPDATE tournaments SET ended = TRUE, cancelled = TRUE, maker_address = NULL
         WHERE id = ? AND NOT cancelled RETURNING name",
    );
    cancel.bind(id).fetch_optional(db).await
}
