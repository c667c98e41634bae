//! Tournaments, and their standings.

use axum::Json;
use futures_util::future::join_all;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::tournament::{Tournament, Tournaments};
use tiltyard_protocol::{ErrorCode, TournamentId, build, text};
use tiltyard_screens::Address;

use super::extract::{Home, Segments};
use super::params::NoParams;
use super::{Failure, Shared};
use crate::hall::Question;
use crate::services::Services;
use crate::store::TournamentRow;

/// Of those that have ended.
const REMEMBERED: u32 = 20;

async fn describe(services: &Services, mut row: TournamentRow, home: &Address) -> Tournament {
    if !row.ended {
        let playing = services.directory.ask(Question::PlayingIn(row.about.id)).await;
        row.mark_playing(&playing.unwrap_or_default());
    }
    let mut about = row.describe(usize::MAX);
    about.url = Some(home.url(&format!("/tournaments/{}", about.id)));
    about
}

pub(super) async fn all(
    services: &Services,
    home: &Address,
    ended: u32,
) -> Result<Vec<Tournament>, Failure> {
    let rows = services.store.tournaments(ended.min(REMEMBERED)).await?;
    Ok(join_all(rows.into_iter().map(|row| describe(services, row, home))).await)
}

pub(super) async fn find(
    services: &Services,
    home: &Address,
    typed: &str,
) -> Result<Tournament, Failure> {
    let unknown = || {
        Error::new(ErrorCode::NotFound, format!("There is no tournament {}.", text::excerpt(typed)))
    };
    let id: TournamentId = typed.parse().map_err(|_| unknown())?;
    Ok(describe(services, services.store.tournament(id).await?.ok_or_else(unknown)?, home).await)
}

/// The tournaments that are open, and the last 20 that have ended
#[utoipa::path(get, path = "/api/v1/tournaments", tag = "hall",
    responses((status = OK, description = "Each with its best three", body = Tournaments)))]
pub(super) async fn tournaments(
    services: Shared,
    Home(home): Home,
    _: NoParams,
) -> Result<Json<Tournaments>, Failure> {
    Ok(Json(build!(Tournaments { tournaments: all(&services, &home, REMEMBERED).await? })))
}

/// A tournament
#[utoipa::path(get, path = "/api/v1/tournaments/{id}", tag = "hall", params(("id" = TournamentId, Path)),
    responses((status = OK, description = "With all its standings", body = Tournament)))]
pub(super) async fn tournament(
    services: Shared,
    Home(home): Home,
    Segments(id): Segments<String>,
    _: NoParams,
) -> Result<Json<Tournament>, Failure> {
    Ok(Json(find(&services, &home, &id).await?))
}
