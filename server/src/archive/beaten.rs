//! Which modes a player has played and which house bots they have beaten, read from the search index.

use tiltyard_protocol::BotLevel;
use tiltyard_protocol::server::Progress;

use super::term;
use crate::accounts::aliases::Aliases;
use crate::db::{Result, Store, query_as};
use crate::matches::house_bots::LEVELS;

/// In a mode that is played together, a bot that won beside the player is listed.
pub(crate) async fn of_player(store: &Store, name: &str) -> Result<Vec<Progress>> {
    let db = &mut store.reader().await?;
    let aliases = Aliases::load(&mut *db).await?;
    let key = aliases.key_of(name);
    let mut terms = vec![term::played(&key)];
    terms.extend(LEVELS.map(|(_, bot)| term::won(&key, &aliases.key_of(bot))));
    // With `EXISTS`, PostgreSQL reads every posting.
    let select = query_as(
            "SELECT DISTINCT game, mode, terms.key FROM facets, json_each(?) AS terms
             WHERE (terms.key = 0 OR origin != 'practice')
               AND (SELECT 1 FROM postings WHERE term = terms.value AND shelf = facets.id LIMIT 1) = 1
             ORDER BY game, mode, terms.key",
        );
    let rows: Vec<(String, String, u32)> =
        select.bind(serde_json::to_string(&terms)?).fetch_all(db).await?;
    let level = |row: &(_, _, u32)| -> Option<BotLevel> {
        Some(LEVELS.get(row.2.checked_sub(1)? as usize)?.0)
    };
    let modes = rows.chunk_by(|one, next| (&one.0, &one.1) == (&next.0, &next.1));
    let progress = modes.map(|rows| {
        let (game, mode, _) = rows[0].clone();
        Progress { game, mode, beaten: rows.iter().filter_map(level).collect() }
    });
    Ok(progress.collect())
}
