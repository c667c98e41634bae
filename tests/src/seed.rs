//! Fills a database by the path that real results take.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, query};
use tiltyard_games::{Catalog, Match, Mode, Ranked};
use tiltyard_protocol::http::ReplaySummary;
use tiltyard_protocol::{BotLevel, MatchId, Object, PlayerId, Seat, SeatedPlayer, build};
use tiltyard_server::lab::{
    Finished, MatchSetup, Recording, Store, house_bot, insert_player, insert_result,
};

const IN_A_TRANSACTION: usize = 50_000;

/// Plays a whole match with every seat filled, and stores it. `each_tick` plays for the people
/// who have the seats if no bot does.
pub async fn seed_played(
    database: &Path,
    mode: Mode,
    bot: Option<BotLevel>,
    mut each_tick: impl FnMut(&mut Match),
) -> Result<MatchId> {
    let players = Seat::first((*mode.seats().end()).into()).map(|seat| {
        let person = || {
            build!(SeatedPlayer { seat, id: PlayerId::generate(), name: format!("Seat {seat}") })
        };
        bot.and_then(|level| house_bot(level, seat.index(), seat)).unwrap_or_else(person)
    });
    let setup = MatchSetup::new(mode, Object::new(), players.collect(), false);
    let mut play = setup.start(mode)?;
    let outcome = loop {
        each_tick(&mut play);
        play.advance(&mut Vec::new());
        if let Some(outcome) = play.outcome() {
            break outcome;
        }
    };
    let (ticks, mut inputs) = (play.tick(), Vec::new());
    play.write_inputs(0, &mut inputs);
    let (id, mode) = (setup.id, Some(mode));
    let recording = Recording::of(&setup, mode, &inputs, ticks);
    let store = Store::open(database).await?;
    store.finish_alone(&Finished { setup, mode, ticks, outcome, rated: false, recording }).await?;
    store.close().await?;
    Ok(id)
}

/// Stores made-up results, which have summaries and no frames.
pub async fn seed(database: &Path, summaries: impl Iterator<Item = ReplaySummary>) -> Result<()> {
    Store::open(database).await?.close().await?;
    let mut db = SqliteConnectOptions::new()
        .filename(database)
        .disable_statement_logging()
        .connect()
        .await?;
    query("PRAGMA cache_size = -500000").execute(&mut db).await?;
    let (catalog, mut known, mut summaries) =
        (Catalog::default(), HashSet::new(), summaries.peekable());
    while summaries.peek().is_some() {
        let mut transaction = db.begin().await?;
        for mut summary in summaries.by_ref().take(IN_A_TRANSACTION) {
            for player in summary.players.iter().filter(|player| known.insert(player.id)) {
                insert_player(&mut transaction, player.id, &player.name).await?;
            }
            let mode = catalog.find(&summary.game, &summary.mode).ok();
            let board = match mode.map(|mode| mode.ranked()) {
                Some(Ranked::ByScore(boards)) => boards.first().copied(),
                _ => None,
            };
            insert_result(&mut transaction, &mut summary, mode, board).await?;
        }
        transaction.commit().await?;
    }
    Ok(db.close().await?)
}
