//! The matches that are being played, and the table that an invitation is to.

use axum::Json;
use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::http::LiveMatches;
use tiltyard_protocol::server::{Error, Table};

use crate::hall::no_table;
use crate::routing::{Asker, Failure, Home, NoParams, Params, Segments, Shared, limit};

/// The matches being played, newest first
#[utoipa::path(get, path = "/api/v1/matches", tag = "hall",
    params(("limit" = Option<u32>, Query, minimum = 1, maximum = 1000, description = "100 if left out")),
    responses((status = OK, description = "Any of them can be watched", body = LiveMatches)))]
pub(super) async fn matches(
    services: Shared,
    params: Params,
) -> Result<Json<LiveMatches>, Failure> {
    let matches = services.directory.live_matches(limit(params)? as usize).await?;
    Ok(Json(LiveMatches { matches }))
}

/// The table that an invitation is to
#[utoipa::path(get, path = "/api/v1/tables/{code}", tag = "hall",
    params(("code" = String, Path, description = "In any case", example = "BCDFG")),
    responses((status = OK, description = "It has a free seat", body = Table)))]
pub(super) async fn table(
    services: Shared,
    Asker(address): Asker,
    Home(home): Home,
    Segments(code): Segments<String>,
    _: NoParams,
) -> Result<Json<Table>, Failure> {
    let budget = services.limiter.address_budget(address);
    let table = services.directory.invitation(code.clone(), home.url("")).await?;
    let table = budget.try_code(|| table)?;
    Ok(Json(table.ok_or_else(|| Error::new(ErrorCode::NotFound, no_table(&code)))?))
}
