//! The modes that this server has, as the menus list them.

use std::sync::OnceLock;

use axum::Json;
use tiltyard_games::Mode;
use tiltyard_protocol::http::{GameMode, Games};

use crate::routing::{NoParams, Shared};

/// Every mode, with its guide and the schemas of its messages
#[utoipa::path(get, path = "/api/v1/games", tag = "hall",
    responses((status = OK, description = "One entry for each mode", body = Games)))]
pub(super) async fn games(services: Shared, _: NoParams) -> Json<&'static Games> {
    // The schemas take a while to make, and a process has one catalog.
    static GAMES: OnceLock<Games> = OnceLock::new();
    let describe = |mode: &Mode| GameMode { schemas: mode.schemas(), ..mode.listing().into() };
    let modes = services.catalog.modes();
    Json(GAMES.get_or_init(|| Games { games: modes.iter().map(describe).collect() }))
}
