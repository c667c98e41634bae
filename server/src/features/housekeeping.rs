//! Chores: watching the disk, totalling new replays, and removing saves and replays that are past their keeping.

use std::num::NonZeroU32;
use std::time::Duration;

use jiff::Timestamp;

use crate::accounts::tombstones;
use crate::archive::{removal, totals};
use crate::base::database::Database;
use crate::base::settings::Settings;
use crate::db::{Store, StoreError, server_row};
use crate::matches::{Host, unfinished};
use crate::services::Services;

const INTERVAL: Duration = Duration::from_secs(60);

pub(super) async fn open(services: &Services) -> Result<(), StoreError> {
    let Services { store, hall, .. } = services;
    if !store.is_of_a_node() {
        hall.restore(&server_row::places(store).await?);
        check_space(services).await;
    }
    Ok(())
}

pub(super) async fn run(services: &Services) {
    tokio::select! {
        () = watch_file(services), if !services.store.is_of_a_node() => {}
        () = keep_tidy(services) => {}
    }
}

async fn keep_tidy(Services { settings, store, hall, .. }: &Services) {
    loop {
        if let Err(error) = tidy(settings, store, &**hall).await {
            tracing::warn!(%error, "tidying failed, and is tried again in a minute");
        }
        tokio::time::sleep(INTERVAL).await;
    }
}

async fn tidy(settings: &Settings, store: &Store, hall: &dyn Host) -> Result<(), StoreError> {
    for setup in unfinished::parked_before(store, days_ago(settings.limits.parked_days)).await? {
        hall.retire(setup);
    }
    tombstones::tidy_now(store).await?;
    totals::catch_up(store).await?;
    let deleted =
        removal::prune(store, settings.keep_days.map(days_ago), settings.keep_replays).await?;
    if deleted > 0 {
        tracing::info!(deleted, "old replays deleted");
    }
    Ok(())
}

fn days_ago(days: NonZeroU32) -> Timestamp {
    let age = Duration::from_secs(u64::from(days.get()) * 86_400);
    Timestamp::now().checked_sub(age).unwrap_or(Timestamp::MIN)
}

/// For a server that is the whole hall.
async fn watch_file(services: &Services) {
    let (Services { store, hall, .. }, mut saved) = (services, None);
    loop {
        check_space(services).await;
        let places = hall.save(false);
        if saved.as_ref() != Some(&places) && store.failure().is_none() {
            saved = server_row::set_places(store, &places).await.ok().map(|()| places);
        }
        tokio::time::sleep(Duration::from_millis(250)).await;
    }
}

async fn check_space(Services { settings, store, hall, .. }: &Services) {
    let Database::File(path) = &settings.database else { return };
    // A file that has gone is the writer's to report.
    let Ok(mut free) = fs4::available_space(path) else { return };
    let floor = settings.limits.free_bytes();
    if free < floor {
        free += server_row::reusable_bytes(store).await.unwrap_or(0);
    }
    match (hall.set_short_of_space(free < floor), free < floor) {
        (true, true) => {
            tracing::error!(free, "the disk has less room than --free-mb, so no match begins")
        }
        (true, false) => tracing::info!("the disk has room again"),
        _ => {}
    }
}
