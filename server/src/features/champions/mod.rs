//! The quest beyond one run: each player's champion and vows, and their ghost's fights.

pub(crate) mod fights;
mod ghosts;
mod queries;
pub(crate) mod requests;
pub(crate) mod routes;

use std::sync::Arc;

use tiltyard_protocol::server::ServerMessage;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::archive::hooks::Hook;
use crate::hall::Hall;
use crate::matches::{Closing, MatchHandle};
use crate::services::Services;

pub(super) const HOOK: Hook = Hook {
    result_stored: |db, finished, summary| {
        Box::pin(async move {
            if !finished.counts() {
                return Ok(());
            }
            queries::crown(db, &finished.setup, summary).await?;
            fights::count(db, finished, summary).await
        })
    },
    // A replay may have been removed for its hero's name.
    replay_removed: Some("UPDATE champions SET name = NULL WHERE player_id = ?1 AND match_id = ?2"),
    player_erased: "DELETE FROM champions WHERE player_id = ?1;
        DELETE FROM ghost_fights WHERE owner_id = ?1 OR challenger_id = ?1",
};

pub(super) fn routes() -> OpenApiRouter<Arc<Services>> {
    OpenApiRouter::new().routes(routes!(routes::champions))
}

/// Tells the owner of a ghost that has been duelled. One met in a quest is news at the next welcome.
pub(super) fn match_closed(
    hall: &Hall,
    MatchHandle { setup, policy, .. }: &MatchHandle,
    closing: &Closing,
) {
    let is_fought = policy.counts && closing.end.as_ref().is_some_and(|end| end.everyone_acted);
    if let Some(owner) = fights::duelled_owner(setup).filter(|_| is_fought) {
        hall.send(owner, &ServerMessage::GhostFought);
    }
}
