//! Keeps the copy of each tournament in step with the store, and does what each is due for.

use std::time::Duration;

use tiltyard_games::Catalog;
use tiltyard_protocol::TournamentId;

use super::contests::{Chore, Contests};
use super::queries::{self, MOST_ENTRANTS};
use super::rounds::Pace;
use super::row::TournamentRow;
use super::{ending, entries, points};
use crate::db::{Db, Result, Store};
use crate::hall::Hall;
use crate::services::Services;

const STEP: Duration = Duration::from_millis(250);
/// A pairing waits for a player so many times `--show-up-seconds`.
const WAIT_IN_SHOW_UPS: u32 = 3;

/// At start, before anyone comes back.
pub(crate) async fn load(store: &Store, hall: &Hall, catalog: &Catalog) -> Result<()> {
    for row in queries::list(store, 0).await? {
        add(store, hall, catalog, row).await?;
    }
    refresh(store, hall, catalog).await
}

/// Gives the hall a tournament that is open in the store, unless it has that one.
pub(crate) async fn take_up(
    store: &Store,
    hall: &Hall,
    catalog: &Catalog,
    id: TournamentId,
) -> Result<()> {
    if Contests::of(hall).open(id).is_none()
        && let Some(row) = queries::with_entrants(store, id, 0).await?.filter(|row| !row.ended)
    {
        add(store, hall, catalog, row).await?;
    }
    Ok(())
}

/// One whose mode this server does not have is ended.
async fn add(store: &Store, hall: &Hall, catalog: &Catalog, row: TournamentRow) -> Result<()> {
    let id = row.about.id;
    match catalog.find(&row.about.game, &row.about.mode) {
        Ok(mode) => Contests::of(hall).add(row, mode),
        Err(_) => store.transact(|db, _| Box::pin(ending::end(db, id))).await?,
    }
    Ok(())
}

async fn refresh(store: &Store, hall: &Hall, catalog: &Catalog) -> Result<()> {
    for (id, version) in Contests::of(hall).stale() {
        if let Some(mut row) = queries::with_entrants(store, id, MOST_ENTRANTS).await? {
            if let Some(next) = row.about.next {
                take_up(store, hall, catalog, next).await?;
            }
            row.mark_playing(&hall.playing_in(id));
            Contests::of(hall).refresh(hall, row, version);
        }
    }
    Ok(())
}

async fn perform(db: &mut Db, id: TournamentId, chore: Chore) -> Result<()> {
    match chore {
        Chore::Draw => entries::make_draw(db, id).await,
        Chore::Give(walkovers) => points::give_walkovers(db, id, &walkovers).await,
        Chore::End => ending::end(db, id).await,
    }
}

async fn step(Services { store, hall, catalog, settings, .. }: &Services) -> Result<()> {
    refresh(store, hall, catalog).await?;
    let wait_for_player = WAIT_IN_SHOW_UPS * settings.limits.show_up_seconds;
    for (id, chore) in Contests::of(hall).step(hall, Pace { step: STEP, wait_for_player }) {
        let done = store.transact(|db, _| Box::pin(perform(db, id, chore))).await;
        // A commit that is reported as failed may have counted.
        Contests::of(hall).touch([id]);
        done?;
    }
    Ok(())
}

pub(crate) async fn run(services: &Services) {
    loop {
        tokio::time::sleep(STEP).await;
        if let Err(error) = step(services).await {
            tracing::warn!(%error, "the tournaments wait for the database");
            Contests::of(&services.hall).restart_waits();
            tokio::time::sleep(20 * STEP).await;
        }
    }
}
