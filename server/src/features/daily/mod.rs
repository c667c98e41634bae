//! The daily game: the same dice for everyone, one try each, and a board for the day.

mod pages;
pub(crate) mod queries;
pub(crate) mod requests;
mod routes;

use std::sync::Arc;

use axum::routing::get;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::archive::hooks::Hook;
use crate::routing::Pages;
use crate::services::Services;

pub(super) const HOOK: Hook = Hook {
    result_stored: |db, _, summary| Box::pin(queries::count(db, summary)),
    replay_removed: Some(
        "UPDATE daily_runs SET score = NULL WHERE player_id = ?1 AND match_id = ?2",
    ),
    player_erased: "DELETE FROM daily_runs WHERE player_id = ?1",
};

pub(super) fn routes() -> OpenApiRouter<Arc<Services>> {
    OpenApiRouter::new().routes(routes!(routes::daily))
}

pub(super) fn pages() -> Pages {
    vec![("/daily", get(pages::daily)), ("/play/daily", get(pages::play))]
}
