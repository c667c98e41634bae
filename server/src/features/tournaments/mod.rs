//! Tournaments: entrants are paired again and again until time is up, and each result earns points.

mod pages;
pub(crate) mod pairing;
mod points;
pub(crate) mod queries;
pub(crate) mod requests;
pub(crate) mod routes;
pub(super) mod schedule;

use std::sync::Arc;

use axum::routing::get;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::archive::hooks::Hook;
use crate::routing::page::Pages;
use crate::services::Services;

pub(super) const HOOK: Hook = Hook {
    result_stored: |db, finished, summary| {
        Box::pin(points::count(db, summary, finished.mode, &finished.recording))
    },
    replay_removed: None,
    player_erased: "DELETE FROM entrants WHERE player_id = ?1",
};

pub(super) fn routes() -> OpenApiRouter<Arc<Services>> {
    OpenApiRouter::new().routes(routes!(routes::tournaments)).routes(routes!(routes::tournament))
}

pub(super) fn pages() -> Pages {
    vec![
        ("/tournaments", get(pages::list)),
        ("/tournaments/{id}", get(pages::tournament)),
        ("/enter/{id}", get(pages::enter)),
    ]
}
