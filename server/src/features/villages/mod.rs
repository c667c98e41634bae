//! The siege beyond one match: players' villages, raids on them, and stars at the built-in ones.

pub(crate) mod conquests;
mod pages;
pub(crate) mod queries;
pub(crate) mod raids;
pub(crate) mod requests;
mod routes;

use std::sync::Arc;

use axum::routing::get;
use tiltyard_protocol::server::ServerMessage;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::archive::hooks::Hook;
use crate::hall::Hall;
use crate::matches::{Closing, MatchHandle};
use crate::routing::Pages;
use crate::services::Services;

pub(super) const HOOK: Hook = Hook {
    result_stored: |db, finished, summary| {
        Box::pin(async move {
            if !finished.counts() {
                return Ok(());
            }
            conquests::count(db, summary).await?;
            raids::count(db, finished, summary).await
        })
    },
    replay_removed: None,
    player_erased: "DELETE FROM conquests WHERE player_id = ?1;
        DELETE FROM villages WHERE player_id = ?1;
        DELETE FROM raids WHERE defender_id = ?1",
};

pub(super) fn routes() -> OpenApiRouter<Arc<Services>> {
    OpenApiRouter::new().routes(routes!(routes::villages)).routes(routes!(routes::village))
}

pub(super) fn pages() -> Pages {
    vec![
        ("/villages", get(pages::list)),
        ("/villages/{name}", get(pages::village)),
        ("/raid/{name}", get(pages::raid)),
    ]
}

/// Tells the owner of a village that has been raided.
pub(super) fn match_closed(
    hall: &Hall,
    MatchHandle { setup, policy, .. }: &MatchHandle,
    closing: &Closing,
) {
    let owner = setup.defender.filter(|id| setup.people().all(|raider| raider.id != *id));
    if let Some(owner) = owner
        .filter(|_| policy.counts && closing.end.as_ref().is_some_and(|end| end.everyone_acted))
    {
        hall.send(owner, &ServerMessage::Raided);
    }
}
