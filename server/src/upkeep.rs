//! Opens the hall, and does all that it needs done over time.

use std::time::Duration;

use crate::database::Database;
use crate::services::Services;
use crate::store::StoreError;
use crate::{janitor, moderation, tournaments};

/// Once its matches are known, and before anyone comes in.
pub(crate) async fn open(services: &Services) -> Result<(), StoreError> {
    let Services { store, hall, catalog, .. } = services;
    let is_draining = store.open_hall().await?;
    moderation::catch_up(store, hall).await?;
    tournaments::load(store, hall, catalog).await?;
    if !store.is_of_a_node() {
        hall.note_closed_tables(store.at_tables().await?);
        check_space(services).await;
    }
    if is_draining {
        tracing::info!("a drain was cut short, and goes on");
        hall.drain();
    }
    Ok(())
}

/// Stops the server once the hall has been drained.
pub(crate) async fn run(services: &Services) {
    let Services { settings, store, hall, catalog, stopping, .. } = services;
    tokio::select! {
            () = stopping.cancelled() => {}
            () = moderation::run(store, hall, catalog) => stopping.cancel(),
            () = hall.run() => {}
    () = watch_file(services), if !store.is_of_a_node() => {}
            () = tournaments::run(store, hall) => {}
            () = janitor::run(settings, store, &**hall) => {}
        }
}

/// For a server that is the whole hall.
async fn watch_file(services: &Services) {
    let (Services { store, hall, .. }, mut saved) = (services, None);
    loop {
        check_space(services).await;
        let at_tables = hall.at_tables();
        if saved.as_ref() != Some(&at_tables) && store.trouble().is_none() {
            saved = store.set_at_tables(&at_tables).await.ok().map(|()| at_tables);
        }
        tokio::time::sleep(Duration::from_millis(250)).await;
    }
}

async fn check_space(Services { settings, store, hall, .. }: &Services) {
    let Database::File(path) = &settings.database else { return };
    // A file that has gone is the writer's to report.
    let Ok(mut free) = fs4::available_space(path) else { return };
    let floor = 1_000_000 * u64::from(settings.limits.free_mb);
    if free < floor {
        free += store.reusable_bytes().await.unwrap_or(0);
    }
    match (hall.set_short_of_space(free < floor), free < floor) {
        (true, true) => {
            tracing::error!(free, "the disk has less room than --free-mb, so no match begins")
        }
        (true, false) => tracing::info!("the disk has room again"),
        _ => {}
    }
}
