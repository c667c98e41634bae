//! Published villages, and the raids on them.

use axum::Json;
use tiltyard_games::siege;
use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::village::{Village, Villages};

use super::extract::Segments;
use super::params::NoParams;
use super::{Failure, Shared, players};
use crate::services::Services;

pub(super) async fn find(services: &Services, name: &str) -> Result<Village, Failure> {
    let owner = players::named(services, name).await?.player;
    let none =
        || Error::new(ErrorCode::NotFound, format!("{} has no published village.", owner.name));
    let (listing, village) = services.store.village(owner.id).await?.ok_or_else(none)?;
    let plan = village.parse().map(|it: siege::Village| it.plan()).unwrap_or_default();
    let raids = services.store.raids_on(owner.id).await?;
    Ok(Village { listing, village, plan, designs: siege::designs(), raids })
}

/// The 100 villages that were published last, and the house bots'
#[utoipa::path(get, path = "/api/v1/villages", tag = "hall",
    responses((status = OK, description = "The latest first", body = Villages)))]
pub(super) async fn villages(services: Shared, _: NoParams) -> Result<Json<Villages>, Failure> {
    Ok(Json(Villages { villages: services.store.villages().await? }))
}

/// A player's published village
#[utoipa::path(get, path = "/api/v1/villages/{name}", tag = "hall",
    params(("name" = String, Path, description = "Its owner's, in any case", example = "Hard Bot")),
    responses((status = OK, description = "With its text and its latest raids", body = Village)))]
pub(super) async fn village(
    services: Shared,
    Segments(name): Segments<String>,
    _: NoParams,
) -> Result<Json<Village>, Failure> {
    Ok(Json(find(&services, &name).await?))
}
