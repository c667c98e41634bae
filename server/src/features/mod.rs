//! What the hall offers besides matches. Each folder holds one feature's queries, requests, routes
//! and pages, and this file lists where each is hooked in.

mod backups;
pub(crate) mod champions;
pub(crate) mod daily;
mod housekeeping;
pub(crate) mod moderation;
pub(crate) mod take_over;
pub(crate) mod tournaments;
pub(crate) mod villages;
pub(crate) mod webhooks;

use std::sync::Arc;

use futures_util::future::BoxFuture;
use tiltyard_protocol::Outcome;
use utoipa_axum::router::OpenApiRouter;

use crate::accounts::players;
use crate::archive::hooks::Hooks;
use crate::archive::results;
use crate::db::{Db, Result, Store, server_row};
use crate::hall::Hall;
use crate::matches::journal::Finished;
use crate::matches::{Closing, MatchHandle};
use crate::rankings::scoring;
use crate::routing::Pages;
use crate::services::{MatchHooks, Services};

pub(crate) const HOOKS: Hooks = &[
    scoring::HOOK,
    daily::HOOK,
    tournaments::HOOK,
    villages::HOOK,
    champions::HOOK,
    webhooks::HOOK,
];

pub(crate) const FOR_MATCHES: MatchHooks = MatchHooks { store_result, on_close: match_closed };

pub(crate) fn store_result<'a>(
    db: &'a mut Db,
    finished: &'a Finished,
) -> BoxFuture<'a, Result<Outcome>> {
    Box::pin(results::store(db, HOOKS, finished))
}

fn match_closed(hall: &Hall, handle: &MatchHandle, closing: &Closing) {
    tournaments::note_change(hall, handle.setup.tournament);
    villages::match_closed(hall, handle, closing);
    champions::match_closed(hall, handle, closing);
}

pub(crate) fn routes() -> OpenApiRouter<Arc<Services>> {
    daily::routes()
        .merge(tournaments::routes())
        .merge(villages::routes())
        .merge(champions::routes())
}

pub(crate) fn pages() -> Pages {
    [daily::pages(), tournaments::pages(), villages::pages()].concat()
}

/// Adds what a database needs and no migration can give it.
pub(crate) async fn prepare(store: &Store) -> Result<()> {
    let preparing = store.transact(|db, _| {
        Box::pin(async move {
            players::complete(db).await?;
            villages::queries::publish_house(db).await
        })
    });
    preparing.await
}

/// Opens the hall, once its matches are known and before anyone comes in.
pub(crate) async fn open(services: &Services) -> Result<()> {
    let Services { store, hall, catalog, .. } = services;
    let is_draining = server_row::open_hall(store).await?;
    moderation::catch_up(store, hall).await?;
    tournaments::schedule::load(store, hall, catalog).await?;
    housekeeping::open(services).await?;
    if is_draining {
        tracing::info!("a drain was cut short, and goes on");
        hall.drain();
    }
    Ok(())
}

/// Does all that the hall needs done over time, and stops the server once it has been drained.
pub(crate) async fn run(services: &Services) {
    let Services { store, hall, catalog, stopping, .. } = services;
    tokio::select! {
        () = stopping.cancelled() => {}
        () = backups::run(services) => {}
        () = hall.run() => {}
        () = moderation::run(store, hall, catalog) => stopping.cancel(),
        () = tournaments::schedule::run(services) => {}
        () = webhooks::run(services) => {}
        () = housekeeping::run(services) => {}
    }
}
