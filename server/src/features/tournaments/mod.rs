//! Tournaments: an arena, which pairs its entrants until time is up, a round robin or a knockout.

mod calendar;
mod contests;
mod draw;
pub(crate) mod ending;
pub(crate) mod entries;
pub(crate) mod making;
mod message;
mod pages;
mod pairing;
mod points;
pub(crate) mod queries;
pub(crate) mod requests;
mod rounds;
pub(crate) mod routes;
mod row;
pub(super) mod schedule;
mod when;

use std::sync::Arc;

use axum::routing::get;
use tiltyard_protocol::{PlayerId, TournamentId};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use self::contests::Contests;
use crate::archive::hooks::Hook;
use crate::db::{Result, Store};
use crate::hall::{Hall, Visitor};
use crate::routing::Pages;
use crate::services::Services;

pub(super) const HOOK: Hook = Hook {
    result_stored: |db, finished, summary| {
        Box::pin(points::count(db, summary, finished.mode, &finished.recording))
    },
    replay_removed: None,
    player_erased: "DELETE FROM entrants WHERE player_id = ?1",
};

pub(super) fn routes() -> OpenApiRouter<Arc<Services>> {
    OpenApiRouter::new().routes(routes!(routes::tournaments)).routes(routes!(routes::tournament))
}

pub(super) fn pages() -> Pages {
    vec![
        ("/tournaments", get(pages::list)),
        ("/tournaments.ics", get(calendar::feed)),
        ("/tournaments/{id}", get(pages::tournament)),
        ("/enter/{id}", get(pages::enter)),
    ]
}

/// A player who comes back follows the tournament that they are in.
pub(crate) fn greet(visitor: &Visitor) {
    Contests::of(&visitor.hall).follow_own(visitor);
}

/// For when the database has news of a tournament, or one of its matches has ended.
pub(super) fn note_change(hall: &Hall, id: Option<TournamentId>) {
    Contests::of(hall).touch(id);
}

/// For after an order about a player. Standings leave out a banned entrant, and a deleted one.
pub(super) async fn note_order(store: &Store, hall: &Hall, player: PlayerId) -> Result<()> {
    let (contests, entered) = (Contests::of(hall), entries::tournaments_of(store, player).await?);
    contests.touch(entered.into_iter().chain(contests.naming(player)));
    Ok(())
}
