//! Slow chores: parked matches that have waited too long, and whatever is past its keeping.

use std::num::NonZeroU32;
use std::time::Duration;

use jiff::Timestamp;

use crate::matches::Host;
use crate::settings::Settings;
use crate::store::{Store, StoreError};

const INTERVAL: Duration = Duration::from_secs(60);

pub(crate) async fn run(settings: &Settings, store: &Store, hall: &dyn Host) {
    loop {
        if let Err(error) = tidy(settings, store, hall).await {
            tracing::warn!(%error, "tidying failed, and is tried again in a minute");
        }
        tokio::time::sleep(INTERVAL).await;
    }
}

async fn tidy(settings: &Settings, store: &Store, hall: &dyn Host) -> Result<(), StoreError> {
    for setup in store.parked_before(days_ago(settings.limits.parked_days)).await? {
        hall.retire(setup);
    }
    store.tidy_tombstones().await?;
    let deleted = store.prune(settings.keep_days.map(days_ago), settings.keep_replays).await?;
    if deleted > 0 {
        tracing::info!(deleted, "old replays deleted");
    }
    Ok(())
}

fn days_ago(days: NonZeroU32) -> Timestamp {
    let age = Duration::from_secs(u64::from(days.get()) * 86_400);
    Timestamp::now().checked_sub(age).unwrap_or(Timestamp::MIN)
}
