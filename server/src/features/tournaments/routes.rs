//! Tournaments, and their standings.

use axum::Json;
use futures_util::future::join_all;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::tournament::{PLACES, Tournament, Tournaments};
use tiltyard_protocol::{Address, ErrorCode, TournamentId, text};

use super::queries::{self, MOST_ENTRANTS};
use super::row::TournamentRow;
use crate::net::limits;
use crate::routing::{Asker, Failure, Home, NoParams, Segments, Shared};
use crate::services::Services;

/// How many ended tournaments are listed.
pub(super) const REMEMBERED: u32 = 20;

async fn describe(
    services: &Services,
    from: limits::Address,
    mut row: TournamentRow,
    home: &Address,
    describe: fn(&TournamentRow) -> Tournament,
) -> Tournament {
    services.limiter.address_budget(from).charge_answer(row.cost() as u64);
    if !row.ended {
        let playing = services.directory.playing_in(row.about.id).await;
        row.mark_playing(&playing.unwrap_or_default());
    }
    let mut about = describe(&row);
    about.url = Some(home.url(&format!("/tournaments/{}", about.id)));
    about
}

pub(crate) async fn all(
    services: &Services,
    from: limits::Address,
    home: &Address,
    ended: u32,
) -> Result<Vec<Tournament>, Failure> {
    let rows = queries::list(&services.store, ended).await?;
    let summarise = |row: &TournamentRow| row.summarise(PLACES as usize);
    Ok(join_all(rows.into_iter().map(|row| describe(services, from, row, home, summarise))).await)
}

/// With at most so many of an arena's standings.
pub(crate) async fn find(
    services: &Services,
    from: limits::Address,
    home: &Address,
    typed: &str,
    most: u32,
) -> Result<Tournament, Failure> {
    let unknown = || {
        Error::new(ErrorCode::NotFound, format!("There is no tournament {}.", text::excerpt(typed)))
    };
    let id: TournamentId = typed.parse().map_err(|_| unknown())?;
    let row = queries::with_entrants(&services.store, id, most).await?.ok_or_else(unknown)?;
    Ok(describe(services, from, row, home, |row| row.describe(usize::MAX)).await)
}

/// The tournaments that are open, and the last 20 that have ended
#[utoipa::path(get, path = "/api/v1/tournaments", tag = "hall",
    responses((status = OK, description = "Each with its best three", body = Tournaments)))]
pub(crate) async fn tournaments(
    services: Shared,
    Asker(from): Asker,
    Home(home): Home,
    _: NoParams,
) -> Result<Json<Tournaments>, Failure> {
    Ok(Json(Tournaments { tournaments: all(&services, from, &home, REMEMBERED).await? }))
}

/// A tournament
#[utoipa::path(get, path = "/api/v1/tournaments/{id}", tag = "hall", params(("id" = TournamentId, Path)),
    responses((status = OK, description = "With all its standings and pairings", body = Tournament)))]
pub(crate) async fn tournament(
    services: Shared,
    Asker(from): Asker,
    Home(home): Home,
    Segments(id): Segments<String>,
    _: NoParams,
) -> Result<Json<Tournament>, Failure> {
    Ok(Json(find(&services, from, &home, &id, MOST_ENTRANTS).await?))
}
