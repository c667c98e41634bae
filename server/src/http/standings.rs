//! Leaderboards and win rates.

use axum::Json;
use tiltyard_protocol::http::{Leaderboard, Stats};
use tiltyard_protocol::server::Error;

use super::filters::StatsFilters;
use super::hint::hint;
use super::reading::Reading;
use crate::archive::stats;
use crate::rankings::boards;
use crate::routing::{Failure, Params, Segments, Shared, asked_about, limit};
use crate::services::Services;

/// A mode's leaderboards
#[utoipa::path(get, path = "/api/v1/leaderboards/{game}/{mode}", tag = "hall",
    params(("game" = String, Path, example = "arena"), ("mode" = String, Path, example = "tactical"),
        ("player" = Option<String>, Query, description = "A name, whose entry each board then has as `own`"),
        ("limit" = Option<u32>, Query, minimum = 1, maximum = 1000, description = "100 if left out")),
    responses((status = OK, description = "One board for each variant that is ranked apart", body = Leaderboard)))]
pub(super) async fn leaderboard(
    services: Shared,
    Segments((game, mode)): Segments<(String, String)>,
    mut params: Params,
) -> Result<Json<Leaderboard>, Failure> {
    let mode = services.catalog.find(&game, &mode).map_err(Error::from)?;
    let player = asked_about(&services, &mut params).await?;
    let boards = boards::of_mode(&services.store, mode, limit(params)?, player.as_ref()).await?;
    Ok(Json(Leaderboard { game: mode.game().into(), mode: mode.name().into(), boards }))
}

/// Win rates by character, match-up and loadout
#[utoipa::path(get, path = "/api/v1/stats", tag = "hall", params(StatsFilters),
    responses((status = OK, description = "For each mode that has been played", body = Stats)))]
pub(super) async fn stats(
    services: Shared,
    reading: Reading,
    params: Params,
) -> Result<Json<Stats>, Failure> {
    Ok(Json(count(&services, &reading, params).await?))
}

pub(super) async fn count(
    services: &Services,
    reading: &Reading,
    mut params: Params,
) -> Result<Stats, Failure> {
    let search = StatsFilters::read(&mut params)?;
    params.finish()?;
    let counted = search.clone();
    let mut modes = reading.run(async move |store| stats::of(&store, &counted).await).await?;
    for stats in &mut modes {
        if !services.catalog.find(&stats.game, &stats.mode).is_ok_and(|mode| mode.is_versus()) {
            stats.matchups.clear();
        }
    }
    let hint = if modes.is_empty() { hint(services, &search).await? } else { None };
    Ok(Stats { modes, hint })
}
