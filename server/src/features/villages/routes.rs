//! Published villages, and the raids on them.

use axum::Json;
use tiltyard_games::siege;
use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::village::{Village, Villages};

use super::{queries, raids};
use crate::accounts::players;
use crate::routing::{Failure, NoParams, Segments, Shared};
use crate::services::Services;

pub(crate) async fn find(services: &Services, name: &str) -> Result<Village, Failure> {
    let owner = players::require(&services.store, name).await?.player;
    let none =
        || Error::new(ErrorCode::NotFound, format!("{} has no published village.", owner.name));
    let (listing, village) =
        queries::published(&services.store, owner.id).await?.ok_or_else(none)?;
    let plan = village.parse().map(|it: siege::Village| it.plan()).unwrap_or_default();
    let raids = raids::on_village(&services.store, owner.id).await?;
    Ok(Village { listing, village, plan, designs: siege::designs(), raids })
}

/// The 100 villages that were published last, and the house bots'
#[utoipa::path(get, path = "/api/v1/villages", tag = "hall",
    responses((status = OK, description = "The latest first", body = Villages)))]
pub(crate) async fn villages(services: Shared, _: NoParams) -> Result<Json<Villages>, Failure> {
    Ok(Json(Villages { villages: queries::list(&services.store).await? }))
}

/// A player's published village
#[utoipa::path(get, path = "/api/v1/villages/{name}", tag = "hall",
    params(("name" = String, Path, description = "Its owner's, in any case", example = "Hard Bot")),
    responses((status = OK, description = "With its text and its latest raids", body = Village)))]
pub(crate) async fn village(
    services: Shared,
    Segments(name): Segments<String>,
    _: NoParams,
) -> Result<Json<Village>, Failure> {
    Ok(Json(find(&services, &name).await?))
}
