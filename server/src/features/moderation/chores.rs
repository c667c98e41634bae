//! Notes who is online, drops old chat and reports, and erases deleted players' replays.

use std::time::Duration;

use tiltyard_games::Catalog;
use tokio::time::sleep;

use super::reports;
use crate::accounts::sign_ins;
use crate::archive::{erasure, revisions};
use crate::db::{Store, StoreError};
use crate::features::HOOKS;
use crate::hall::Hall;

const CHORES: Duration = Duration::from_secs(1);
/// Visits stored in one transaction. It is few, so that the journal never waits long.
const VISITS_AT_ONCE: usize = 100;
/// The pause between two such transactions, while more visits wait.
const BETWEEN_VISITS: Duration = Duration::from_millis(50);

/// So that a host's command can say who is online, and from where.
pub(super) async fn note_visits(store: &Store, hall: &Hall) {
    loop {
        let room = if store.failure().is_some() { 0 } else { VISITS_AT_ONCE };
        let visits = hall.take_visits(room);
        if !visits.is_empty() {
            // The writer logs a failure, and the next visit is noted all the same.
            let _ = sign_ins::note_visits(store, &visits).await;
        }
        sleep(if visits.len() < VISITS_AT_ONCE { CHORES } else { BETWEEN_VISITS }).await;
    }
}

pub(super) async fn expire(store: &Store, hall: &Hall) {
    loop {
        hall.forget_old_chat();
        // The writer logs a failure, and the next round tries again.
        let _ = reports::tidy(store).await;
        sleep(60 * CHORES).await;
    }
}

pub(super) async fn erase(store: &Store, catalog: &Catalog) {
    loop {
        sleep(CHORES).await;
        let erasing = async {
            erasure::erase(store, HOOKS).await?;
            // For so long at a time, so that the next deletion does not wait for this one's frames.
            let until = tokio::time::Instant::now() + CHORES;
            while tokio::time::Instant::now() < until
                && revisions::renew_frames(store, None, catalog).await?
            {}
            Ok::<_, StoreError>(())
        };
        if store.failure().is_none()
            && let Err(error) = erasing.await
        {
            tracing::warn!(%error, "erasing replays failed, and is tried again in a minute");
            sleep(60 * CHORES).await;
        }
    }
}
