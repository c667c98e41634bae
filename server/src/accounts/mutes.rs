//! Whom each visitor through a door has muted. A client keeps its own list.

use std::collections::BTreeSet;

use tiltyard_protocol::PlayerId;

use crate::db::{Result, Store, query, query_as};

const MUTES: u32 = 200;

pub(crate) async fn of_player(store: &Store, player: PlayerId) -> Result<BTreeSet<String>> {
    let select =
        query_as("SELECT name_key FROM mutes WHERE player_id = ? AND name_key NOT LIKE '#%'");
    Ok(select.bind(player.to_string()).fetch_all(store).await?.into_iter().collect())
}

/// Only a name that exists is kept. False if nothing changed.
pub(crate) async fn save_mute(
    store: &Store,
    player: PlayerId,
    name_key: &str,
    muted: bool,
) -> Result<bool> {
    let add = "INSERT INTO mutes SELECT ?1, name_key FROM players
                   WHERE name_key = ?2 AND (SELECT count(*) FROM mutes WHERE player_id = ?1 AND name_key NOT LIKE '#%') < ?3
                   ON CONFLICT (player_id, name_key) DO UPDATE SET name_key = ?2";
    let change = match muted {
        true => add,
        false => "DELETE FROM mutes WHERE player_id = ?1 AND name_key = ?2",
    };
    let save = store.transact(|db, _| {
        Box::pin(async move {
            let change = query(change).bind(player.to_string()).bind(name_key).bind(MUTES);
            Ok(change.execute(db).await? > 0)
        })
    });
    save.await
}
