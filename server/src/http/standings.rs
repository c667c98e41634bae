//! Who is playing, and how everyone has done.

use axum::Json;
use tiltyard_protocol::http::{DailyBoard, Leaderboard, LiveMatches, Stats};
use tiltyard_protocol::server::{Error, Table};
use tiltyard_protocol::{ErrorCode, Player};

use super::archive::date_or_time;
use super::extract::{Asker, Home, Segments};
use super::hint::hint;
use super::params::{NoParams, Params};
use super::{Failure, Shared, players};
use crate::day;
use crate::hall::{Question, no_table};
use crate::services::Services;

const LISTED: u32 = 100;
const MOST_LISTED: u32 = 1000;

fn limit(mut params: Params) -> Result<u32, Error> {
    let limit = params.number("limit", 1..=MOST_LISTED)?.unwrap_or(LISTED);
    params.finish().map(|()| limit)
}

/// The player whose own entry is wanted.
async fn asked_about(services: &Services, params: &mut Params) -> Result<Option<Player>, Failure> {
    let Some(name) = params.value("player") else { return Ok(None) };
    Ok(Some(players::named(services, &name).await?.player))
}

/// The matches being played, newest first
#[utoipa::path(get, path = "/api/v1/matches", tag = "hall",
    params(("limit" = Option<u32>, Query, minimum = 1, maximum = 1000, description = "100 if left out")),
    responses((status = OK, description = "Any of them can be watched", body = LiveMatches)))]
pub(super) async fn matches(
    services: Shared,
    params: Params,
) -> Result<Json<LiveMatches>, Failure> {
    let matches = services.directory.ask(Question::LiveMatches(limit(params)? as usize)).await?;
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
    let budget = services.limiter.http_budget(address);
    let table = services
        .directory
        .ask(Question::Invitation { typed: code.clone(), home: home.url("") })
        .await?;
    let table = budget.try_code(|| table)?;
    Ok(Json(table.ok_or_else(|| Error::new(ErrorCode::NotFound, no_table(&code)))?))
}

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
    let boards = services.store.boards(mode, limit(params)?, player.as_ref()).await?;
    Ok(Json(Leaderboard { game: mode.game().into(), mode: mode.name().into(), boards }))
}

/// A day's board of the daily game
#[utoipa::path(get, path = "/api/v1/daily/{game}", tag = "hall",
    params(("game" = String, Path, example = "maze"),
        ("date" = Option<String>, Query, format = Date, description = "In UTC. Today if left out"),
        ("player" = Option<String>, Query, description = "A name, whose `own` entry and `streak` are then given"),
        ("limit" = Option<u32>, Query, minimum = 1, maximum = 1000, description = "100 if left out")),
    responses((status = OK, description = "The best first", body = DailyBoard)))]
pub(super) async fn daily(
    services: Shared,
    Segments(game): Segments<String>,
    mut params: Params,
) -> Result<Json<DailyBoard>, Failure> {
    let (mode, date) = (day::mode(&services.catalog, &game)?, params.date("date")?);
    let player = asked_about(&services, &mut params).await?.map(|player| player.id);
    let mut board =
        services.store.daily_board(date.unwrap_or_else(day::today), limit(params)?, player).await?;
    board.game = mode.game().into();
    Ok(Json(board))
}

/// Describes what `Params::stats` reads. A test holds the two together.
#[derive(utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
#[expect(dead_code, reason = "only its description is used")]
struct Filters {
    game: Option<String>,
    mode: Option<String>,
    /// Counts this player's seats alone
    player: Option<String>,
    rated: Option<bool>,
    /// Whether a house bot had a seat
    bots: Option<bool>,
    #[param(schema_with = date_or_time)]
    since: Option<String>,
    #[param(schema_with = date_or_time)]
    until: Option<String>,
}

/// Win rates by character, match-up and loadout
#[utoipa::path(get, path = "/api/v1/stats", tag = "hall", params(Filters),
    responses((status = OK, description = "For each mode that has been played", body = Stats)))]
pub(super) async fn stats(services: Shared, params: Params) -> Result<Json<Stats>, Failure> {
    Ok(Json(count(&services, params).await?))
}

pub(super) async fn count(services: &Services, mut params: Params) -> Result<Stats, Failure> {
    let search = params.stats()?;
    params.finish()?;
    let mut modes = services.store.stats(&search).await?;
    for stats in &mut modes {
        if !services.catalog.find(&stats.game, &stats.mode).is_ok_and(|mode| mode.is_versus()) {
            stats.matchups.clear();
        }
    }
    let hint = if modes.is_empty() { hint(services, &search).await? } else { None };
    Ok(Stats { modes, hint })
}
