//! Who is playing, and how everyone has done.

use axum::Json;
use tiltyard_protocol::http::{Leaderboard, LiveMatches, PlayerPage, Stats};
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, Name, build, text};

use super::extract::Segments;
use super::hint::hint;
use super::params::{NoParams, Params};
use super::{Failure, Shared};
use crate::store::Search;

const LISTED: u32 = 100;
const MOST_LISTED: u32 = 1000;

fn limit(mut params: Params) -> Result<u32, Error> {
    let limit = params.number("limit", 1..=MOST_LISTED)?.unwrap_or(LISTED);
    params.finish().map(|()| limit)
}

/// The matches being played, newest first
#[utoipa::path(get, path = "/api/v1/matches", tag = "hall",
    params(("limit" = Option<u32>, Query, minimum = 1, maximum = 1000, description = "100 if left out")),
    responses((status = OK, description = "Any of them can be watched", body = LiveMatches)))]
pub(super) async fn matches(
    services: Shared,
    params: Params,
) -> Result<Json<LiveMatches>, Failure> {
    Ok(Json(build!(LiveMatches { matches: services.hall.live_matches(limit(params)? as usize) })))
}

/// A player's record, ratings and best scores
#[utoipa::path(get, path = "/api/v1/players/{name}", tag = "hall",
    params(("name" = String, Path, description = "In any case", example = "Hard Bot")),
    responses((status = OK, description = "The player's page", body = PlayerPage)))]
pub(super) async fn player(
    services: Shared,
    Segments(name): Segments<String>,
    _: NoParams,
) -> Result<Json<PlayerPage>, Failure> {
    let store = &services.store;
    let nobody =
        || Error::new(ErrorCode::NotFound, format!("No player is named {}.", text::excerpt(&name)));
    let row = store.player_named(&Name::key_of(&name)).await?.ok_or_else(nobody)?;
    let id = row.player.id;
    Ok(Json(build!(PlayerPage {
        id,
        name: row.player.name,
        created_at: row.created_at,
        online: services.hall.is_online(id),
        records: store.records(id).await?,
        ratings: store.ratings(id).await?,
        best_scores: store.best_scores(id).await?,
    })))
}

/// A mode's leaderboards
#[utoipa::path(get, path = "/api/v1/leaderboards/{game}/{mode}", tag = "hall",
    params(("game" = String, Path, example = "arena"), ("mode" = String, Path, example = "tactical"),
        ("limit" = Option<u32>, Query, minimum = 1, maximum = 1000, description = "100 if left out")),
    responses((status = OK, description = "One board for each variant that is ranked apart", body = Leaderboard)))]
pub(super) async fn leaderboard(
    services: Shared,
    Segments((game, mode)): Segments<(String, String)>,
    params: Params,
) -> Result<Json<Leaderboard>, Failure> {
    let mode = services.catalog.find(&game, &mode).map_err(Error::from)?;
    let boards = services.store.boards(mode, limit(params)?).await?;
    Ok(Json(build!(Leaderboard { game: mode.game().into(), mode: mode.name().into(), boards })))
}

/// Win rates by character and match-up
#[utoipa::path(get, path = "/api/v1/stats", tag = "hall",
    params(("game" = Option<String>, Query), ("mode" = Option<String>, Query)),
    responses((status = OK, description = "For each mode that has been played", body = Stats)))]
pub(super) async fn stats(services: Shared, mut params: Params) -> Result<Json<Stats>, Failure> {
    let (game, mode) = (params.word("game"), params.word("mode"));
    params.finish()?;
    let mut modes = services.store.stats().await?;
    let fits = |wanted: &Option<String>, actual: &str| {
        wanted.as_ref().is_none_or(|wanted| wanted == actual)
    };
    modes.retain(|stats| fits(&game, &stats.game) && fits(&mode, &stats.mode));
    let search = Search { game, mode, ..Search::default() };
    let hint = if modes.is_empty() { hint(&services, &search).await? } else { None };
    Ok(Json(build!(Stats { modes, hint })))
}
