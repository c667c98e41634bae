//! Fills a database with made-up results, by the path that real ones take, for tests and
//! benchmarks of search. They have summaries and no frames.

use std::collections::HashSet;
use std::path::Path;

use sqlx::{SqliteConnection, query};
use tiltyard_games::{Catalog, Ranked};
use tiltyard_protocol::PlayerId;
use tiltyard_protocol::http::ReplaySummary;

use super::{Result, Store, players, replays};

const IN_A_TRANSACTION: usize = 50_000;

pub async fn stock(
    database: &Path,
    mut summaries: impl Iterator<Item = ReplaySummary>,
) -> Result<(), String> {
    let fill = async {
        let store = Store::open(database).await?;
        let mut known = HashSet::new();
        loop {
            let batch: Vec<_> = summaries.by_ref().take(IN_A_TRANSACTION).collect();
            if batch.is_empty() {
                return store.close().await;
            }
            let known = &mut known;
            store.writer.transact(|db, _| Box::pin(insert(db, batch, known))).await?;
        }
    };
    fill.await.map_err(|error| error.to_string())
}

async fn insert(
    db: &mut SqliteConnection,
    batch: Vec<ReplaySummary>,
    known: &mut HashSet<PlayerId>,
) -> Result<()> {
    query("PRAGMA cache_size = -500000").execute(&mut *db).await?;
    let catalog = Catalog::default();
    for mut summary in batch {
        for player in &summary.players {
            if known.insert(player.id) {
                players::insert(db, player.id, &player.name).await?;
            }
        }
        let mode = catalog.find(&summary.game, &summary.mode).ok();
        let board = match mode.map(|mode| mode.ranked()) {
            Some(Ranked::ByScore(boards)) => boards.first().copied(),
            _ => None,
        };
        replays::insert(db, &mut summary, mode, board).await?;
    }
    Ok(())
}
