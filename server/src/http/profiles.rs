//! One player: the record, the rating over time, and the results against another.

use axum::Json;
use tiltyard_games::Mode;
use tiltyard_protocol::http::{HeadToHead, PlayerPage, RatingHistory, RatingPoint};
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{Player, PlayerId};

use super::archive::Asked;
use super::reading::Reading;
use crate::accounts::players::{self, PlayerRow};
use crate::archive::column::Column;
use crate::archive::selection::Search;
use crate::archive::{habits, insights};
use crate::base::day;
use crate::features::villages::conquests;
use crate::features::{champions, daily, tournaments};
use crate::rankings::boards;
use crate::routing::{Failure, NoParams, Params, Segments, Shared};
use crate::services::Services;

const MOST_POINTS: u32 = 1000;

/// A player's record, ratings and best scores
#[utoipa::path(get, path = "/api/v1/players/{name}", tag = "hall",
    params(("name" = String, Path, description = "In any case", example = "Hard Bot")),
    responses((status = OK, description = "The player's page", body = PlayerPage)))]
pub(super) async fn player(
    services: Shared,
    reading: Reading,
    Segments(name): Segments<String>,
    _: NoParams,
) -> Result<Json<PlayerPage>, Failure> {
    Ok(Json(page_of(&services, &reading, players::require(&services.store, &name).await?).await?))
}

pub(super) async fn page_of(
    services: &Services,
    reading: &Reading,
    row: PlayerRow,
) -> Result<PlayerPage, Failure> {
    let (store, id) = (&services.store, row.player.id);
    let (player, catalog) = (row.player.clone(), services.catalog.clone());
    let (habits, champion) = reading
        .run(async move |store| {
            let habits = habits::of_player(&store, &player.name, catalog.modes()).await?;
            Ok((habits, champions::routes::page_of(&store, &player).await?))
        })
        .await?;
    Ok(PlayerPage {
        id,
        name: row.player.name,
        created_at: row.created_at,
        program: row.player.program,
        moderator: row.player.moderator,
        online: services.directory.is_online(id).await.unwrap_or(false),
        records: boards::records(store, id).await?,
        ratings: boards::ratings(store, id, services.catalog.modes()).await?,
        daily_streak: daily::queries::streak(store, id, day::today()).await?,
        conquests: conquests::of_player(store, id).await?,
        podiums: tournaments::queries::podiums(store, id).await?,
        best_scores: boards::best_scores(store, id).await?,
        habits,
        champion,
    })
}

/// A player's results against another
#[utoipa::path(get, path = "/api/v1/players/{name}/versus/{other}", tag = "hall",
    params(("name" = String, Path, example = "Hard Bot"), ("other" = String, Path, example = "Easy Bot")),
    responses((status = OK, description = "As the first of the two sees them", body = HeadToHead)))]
pub(super) async fn versus(
    services: Shared,
    reading: Reading,
    Segments((name, other)): Segments<(String, String)>,
    _: NoParams,
) -> Result<Json<HeadToHead>, Failure> {
    let (own, other) = (
        players::require(&services.store, &name).await?,
        players::require(&services.store, &other).await?,
    );
    Ok(Json(head_to_head(&reading, own.player.name, other.player).await?))
}

pub(super) async fn head_to_head(
    reading: &Reading,
    player: String,
    Player { name: opponent, program, .. }: Player,
) -> Result<HeadToHead, Failure> {
    let (own, other) = (player.clone(), opponent.clone());
    let modes =
        reading.run(async move |store| insights::head_to_head(&store, &own, &other).await).await?;
    let (wins, losses, draws) = modes.iter().fold((0, 0, 0), |(wins, losses, draws), mode| {
        (wins + mode.wins, losses + mode.losses, draws + mode.draws)
    });
    Ok(HeadToHead { player, opponent, wins, losses, draws, modes, program })
}

/// A player's rating after each rated match
#[utoipa::path(get, path = "/api/v1/players/{name}/ratings/{game}/{mode}", tag = "hall",
    params(("name" = String, Path, example = "Hard Bot"), ("game" = String, Path, example = "arena"),
        ("mode" = String, Path, example = "tactical"),
        ("limit" = Option<u32>, Query, minimum = 1, maximum = 1000, description = "1,000 if left out"),
        ("cursor" = Option<String>, Query, pattern = r"^\s*(c[0-9a-f]{16})?\s*$", description = "The `next_cursor` of the points that came later")),
    responses((status = OK, description = "The latest points, oldest first", body = RatingHistory)))]
pub(super) async fn ratings(
    services: Shared,
    reading: Reading,
    Segments((name, game, mode)): Segments<(String, String, String)>,
    mut params: Params,
) -> Result<Json<RatingHistory>, Failure> {
    let (limit, until) = (params.number("limit", 1..=MOST_POINTS)?, params.cursor()?);
    params.finish()?;
    let mode = services.catalog.find(&game, &mode).map_err(Error::from)?;
    let player = players::require(&services.store, &name).await?.player;
    Ok(Json(
        history(&reading, player.id, &player.name, mode, limit.unwrap_or(MOST_POINTS), until)
            .await?,
    ))
}

pub(super) async fn history(
    reading: &Reading,
    id: PlayerId,
    name: &str,
    mode: Mode,
    limit: u32,
    until: Option<i64>,
) -> Result<RatingHistory, Failure> {
    let search = Search::default()
        .with(Column::Player, name)
        .with(Column::Game, mode.game())
        .with(Column::Mode, mode.name())
        .with(Column::Rated, true);
    let (rows, next_cursor) = Asked { search, cursor: until, limit }.page(reading).await?;
    let history = rows.iter().rev().map(|row| &row.summary).filter_map(|replay| {
        let mut seats = replay.players.iter().zip(&replay.outcome.seats);
        let rating = seats.find(|(seated, _)| seated.id == id)?.1.rating?.after;
        Some(RatingPoint { at: replay.ended_at, rating, replay: replay.id })
    });
    Ok(RatingHistory { history: history.collect(), next_cursor })
}
