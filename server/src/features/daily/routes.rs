//! A day's board over HTTP.

use axum::Json;
use tiltyard_protocol::http::DailyBoard;

use super::{queries, requests};
use crate::base::day;
use crate::routing::{Failure, Params, Segments, Shared, asked_about, limit};

/// A day's board of the daily game
#[utoipa::path(get, path = "/api/v1/daily/{game}", tag = "hall",
    params(("game" = String, Path, example = "maze"),
        ("date" = Option<String>, Query, format = Date, description = "In UTC. Today if left out"),
        ("player" = Option<String>, Query, description = "A name, whose `own` entry and `streak` are then given. If it is a program's, `player_count` is of programs and not of people"),
        ("limit" = Option<u32>, Query, minimum = 1, maximum = 1000, description = "100 if left out")),
    responses((status = OK, description = "The best first", body = DailyBoard)))]
pub(super) async fn daily(
    services: Shared,
    Segments(game): Segments<String>,
    mut params: Params,
) -> Result<Json<DailyBoard>, Failure> {
    let (mode, date) = (requests::mode(&services.catalog, &game)?, params.date("date")?);
    let player = asked_about(&services, &mut params).await?;
    let mut board = queries::board(
        &services.store,
        date.unwrap_or_else(day::today),
        limit(params)?,
        player.as_ref(),
    )
    .await?;
    board.game = mode.game().into();
    Ok(Json(board))
}
