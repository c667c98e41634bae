//! Which modes a player has played, and which house bots they have beaten.

use tiltyard_games::house_bots::LEVELS;
use tiltyard_protocol::http::{Origin, ReplaySummary};
use tiltyard_protocol::server::Progress;

use crate::accounts::aliases::Aliases;
use crate::db::{Db, Result, Store, Value, execute_with, query_as};

pub(super) async fn note(
    db: &mut Db,
    replays: &[(i64, &ReplaySummary)],
    aliases: &Aliases,
) -> Result<()> {
    let mut rows = Vec::<[Value; 4]>::new();
    for (_, ReplaySummary { game, mode, players, outcome, origin, .. }) in replays {
        for own in players.iter().filter(|it| it.bot.is_none() && !it.deleted) {
            let has_won = outcome.winners.contains(&own.seat) && *origin != Origin::Practice;
            let beaten = players.iter().filter_map(|it| it.bot.filter(|_| has_won));
            for level in beaten.map(|level| level.to_string()).chain([String::new()]) {
                rows.push([
                    aliases.key_of(&own.name).into(),
                    game.into(),
                    mode.into(),
                    level.into(),
                ]);
            }
        }
    }
    let insert = "INSERT INTO progress SELECT * FROM new WHERE TRUE ON CONFLICT DO NOTHING";
    execute_with(db, "new (player, game, mode, beaten)", rows, insert).await
}

/// In a mode that is played together, a bot that won beside the player is listed.
pub(crate) async fn of_player(store: &Store, name: &str) -> Result<Vec<Progress>> {
    let db = &mut store.reader().await?;
    let key = Aliases::load(&mut *db).await?.key_of(name);
    let select =
        query_as("SELECT game, mode, beaten FROM progress WHERE player = ? ORDER BY game, mode");
    let rows: Vec<(String, String, String)> = select.bind(key).fetch_all(db).await?;
    let modes = rows.chunk_by(|one, next| (&one.0, &one.1) == (&next.0, &next.1));
    let progress = modes.map(|rows| {
        let (game, mode, _) = rows[0].clone();
        let levels = LEVELS.into_iter().map(|(level, _)| level);
        let beaten = levels.filter(|level| rows.iter().any(|row| row.2 == level.to_string()));
        Progress { game, mode, beaten: beaten.collect() }
    });
    Ok(progress.collect())
}
