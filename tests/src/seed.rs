//! Fills a database by the path that real results take.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, query};
use tiltyard_games::{Catalog, Match, Mode};
use tiltyard_protocol::http::{Origin, ReplaySummary};
use tiltyard_protocol::{BotLevel, MatchId, Object, PlayerId, Ranked, Seat, SeatedPlayer};
use tiltyard_server::{
    Db, Finished, MatchSetup, Recording, insert_player, insert_result, open_store, store_result,
};

const IN_A_TRANSACTION: usize = 50_000;

/// Plays a whole match with every seat filled, and stores it. `each_tick` plays for the people
/// who have the seats if no bot does. Its dice are the same on every run.
pub async fn seed_played(
    database: &Path,
    mode: Mode,
    options: Object,
    bot: Option<BotLevel>,
    mut each_tick: impl FnMut(&mut Match),
) -> Result<MatchId> {
    let players = Seat::first((*mode.seats().end()).into()).map(|seat| {
        let person = || SeatedPlayer {
            seat,
            id: PlayerId::generate(),
            name: format!("Seat {seat}"),
            ..Default::default()
        };
        bot.and_then(|level| tiltyard_games::house_bots::bot(level, seat.index(), seat))
            .unwrap_or_else(person)
    });
    let mut setup = MatchSetup::new(mode, options, players.collect(), Origin::Table);
    setup.seed = "0123456789abcdef".repeat(2);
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
    let store = open_store(database, drop).await?;
    store_result(&store, &Finished { setup, mode, ticks, outcome, rated: false, recording })
        .await?;
    store.close().await?;
    Ok(id)
}

/// Stores made-up results, which have summaries and no frames.
pub async fn seed(database: &Path, summaries: impl Iterator<Item = ReplaySummary>) -> Result<()> {
    open_store(database, drop).await?.close().await?;
    let mut db = SqliteConnectOptions::new()
        .filename(database)
        .disable_statement_logging()
        .connect()
        .await?;
    query("PRAGMA cache_size = -500000").execute(&mut db).await?;
    let mut db = Db::from(db);
    let (catalog, mut known, mut summaries) =
        (Catalog::default(), HashSet::new(), summaries.peekable());
    while summaries.peek().is_some() {
        query("BEGIN").execute(db.sqlite().context("not SQLite")?).await?;
        for mut summary in summaries.by_ref().take(IN_A_TRANSACTION) {
            for player in summary.players.iter().filter(|player| known.insert(player.id)) {
                insert_player(&mut db, player.id, &player.name).await?;
            }
            let mode = catalog.find(&summary.game, &summary.mode).ok();
            let board = match mode.map(|mode| mode.ranked()) {
                Some(Ranked::ByScore(boards)) => boards.first().copied(),
                _ => None,
            };
            insert_result(&mut db, &mut summary, mode, board).await?;
        }
        query("COMMIT").execute(db.sqlite().context("not SQLite")?).await?;
    }
    Ok(db.close().await?)
}

/// Makes `database` a copy of the archive in `source`, as release 0.1.0 would have stored it. One
/// duel in `one_in` gets the frames of the longest that `source` has.
pub async fn seed_as_released(database: &Path, source: &Path, one_in: u32) -> Result<()> {
    let released = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/releases/0.1.0/hall.db");
    std::fs::write(database, std::fs::read(released)?)?;
    let options = SqliteConnectOptions::new().filename(database).disable_statement_logging();
    let mut db = options.pragma("cache_size", "-500000").connect().await?;
    query("ATTACH ? AS today").bind(source.to_string_lossy()).execute(&mut db).await?;
    let copy = "
        DELETE FROM main.replays; DELETE FROM main.postings; DELETE FROM shelves; DELETE FROM tallies;
        INSERT OR IGNORE INTO main.players SELECT id, name, name_key, NULL, created_at FROM today.players;
        INSERT INTO main.replays
        SELECT ended_at, id, json_remove(summary, '$.origin', '$.unplayed', '$.loadouts', '$.rounds') FROM today.replays;
        INSERT INTO shelves
        SELECT NULL, game, mode, rated = 'true', characters, count(*)
        FROM sides JOIN kinds ON id = kind WHERE number = 0 GROUP BY game, mode, rated, characters;
        INSERT INTO main.postings
        SELECT '', 1, ended_at FROM sides UNION SELECT '=' || player, 1, ended_at FROM sides WHERE player NOT NULL";
    sqlx::raw_sql(copy).execute(&mut db).await?;
    let frames = "
        INSERT INTO main.reels
        SELECT ended_at, 0, (SELECT packed FROM today.reels ORDER BY length(packed) DESC)
        FROM (SELECT ended_at, row_number() OVER () AS number FROM main.replays
              WHERE summary ->> 'game' = 'arena')
        WHERE number % ? = 0";
    query(frames).bind(one_in).execute(&mut db).await?;
    Ok(db.close().await?)
}
