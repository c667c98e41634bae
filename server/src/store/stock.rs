//! Fills a database for tests and benchmarks, by the path that real results take.

use std::collections::HashSet;
use std::path::Path;

use sqlx::{SqliteConnection, query};
use tiltyard_games::{Catalog, Match, Mode, Ranked};
use tiltyard_protocol::http::ReplaySummary;
use tiltyard_protocol::{BotLevel, MatchId, Object, PlayerId, Seat, SeatedPlayer, build};

use super::{Finished, Result, Store, players, replays};
use crate::charter::Charter;
use crate::house_bots;
use crate::replay::{self, Rerun};

const IN_A_TRANSACTION: usize = 50_000;

/// Plays a whole match with every seat filled, and stores it. `each_tick` plays for the people
/// who have the seats if no bot does.
pub async fn stock_played(
    database: &Path,
    mode: Mode,
    bot: Option<BotLevel>,
    mut each_tick: impl FnMut(&mut Match),
) -> Result<MatchId, String> {
    let players = Seat::first((*mode.seats().end()).into()).map(|seat| {
        let person = || {
            build!(SeatedPlayer { seat, id: PlayerId::generate(), name: format!("Seat {seat}") })
        };
        bot.and_then(|level| house_bots::bot(level, seat.index(), seat)).unwrap_or_else(person)
    });
    let charter = &Charter::new(mode, Object::new(), players.collect(), false);
    let mut play = charter.start(mode).map_err(|refusal| refusal.message)?;
    let outcome = loop {
        each_tick(&mut play);
        play.advance(&mut Vec::new());
        if let Some(outcome) = play.outcome() {
            break outcome;
        }
    };
    let (ticks, mut inputs) = (play.tick(), Vec::new());
    play.write_inputs(0, &mut inputs);
    let Rerun { reels, board, .. } = Rerun::of(charter, mode, &inputs, ticks);
    let (mode, packed_inputs) = (Some(mode), replay::pack(&inputs));
    let finished = Finished {
        charter: charter.clone(),
        mode,
        ticks,
        outcome,
        rated: false,
        board,
        reels,
        packed_inputs,
    };
    let stored = async {
        let store = Store::open(database).await?;
        store.finish_alone(&finished).await?;
        store.close().await
    };
    stored.await.map(|()| charter.id).map_err(|error| error.to_string())
}

/// Stores made-up results, which have summaries and no frames.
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
