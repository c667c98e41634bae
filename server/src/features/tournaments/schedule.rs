//! Keeps the copy of each tournament in step with the store, and ends each in its time.

use std::time::Duration;

use tiltyard_games::Catalog;

use super::contests::Contests;
use super::queries::{self, MOST_ENTRANTS};
use crate::db::{Store, StoreError};
use crate::hall::Hall;

const STEP: Duration = Duration::from_millis(250);

/// At start, before anyone comes back.
pub(crate) async fn load(store: &Store, hall: &Hall, catalog: &Catalog) -> Result<(), StoreError> {
    for row in queries::list(store, 0).await? {
        match catalog.find(&row.about.game, &row.about.mode) {
            Ok(mode) => Contests::of(hall).add(row, mode),
            Err(_) => queries::end_tournament(store, row.about.id).await?,
        }
    }
    refresh(store, hall).await
}

async fn refresh(store: &Store, hall: &Hall) -> Result<(), StoreError> {
    for (id, version) in Contests::of(hall).stale() {
        if let Some(mut row) = queries::with_entrants(store, id, MOST_ENTRANTS).await? {
            row.mark_playing(&hall.playing_in(id));
            Contests::of(hall).refresh(row, version);
        }
    }
    Ok(())
}

async fn step(store: &Store, hall: &Hall) -> Result<(), StoreError> {
    refresh(store, hall).await?;
    for id in Contests::of(hall).step(hall) {
        queries::end_tournament(store, id).await?;
        Contests::of(hall).touch([id]);
    }
    Ok(())
}

pub(crate) async fn run(store: &Store, hall: &Hall) {
    loop {
        tokio::time::sleep(STEP).await;
        if let Err(error) = step(store, hall).await {
            tracing::warn!(%error, "the tournaments wait for the database");
            tokio::time::sleep(20 * STEP).await;
        }
    }
}
