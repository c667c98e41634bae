//! Opens the hall, and does all that it needs done over time.

use crate::services::Services;
use crate::store::StoreError;
use crate::{janitor, moderation, tournaments};

/// Once its matches are known, and before anyone comes in.
pub(crate) async fn open(services: &Services) -> Result<(), StoreError> {
    let Services { store, hall, catalog, .. } = services;
    let is_draining = store.open_hall().await?;
    moderation::catch_up(store, hall).await?;
    tournaments::load(store, hall, catalog).await?;
    if is_draining {
        tracing::info!("a drain was cut short, and goes on");
        hall.drain();
    }
    Ok(())
}

/// Stops the server once the hall has been drained.
pub(crate) async fn run(services: &Services) {
    let Services { settings, store, hall, stopping, .. } = services;
    tokio::select! {
        () = stopping.cancelled() => {}
        () = moderation::run(store, hall) => stopping.cancel(),
        () = hall.run() => {}
        () = tournaments::run(store, hall) => {}
        () = janitor::run(settings, store, &**hall) => {}
    }
}
