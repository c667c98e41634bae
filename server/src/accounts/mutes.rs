//! Whom each player has muted. A row holds the name that was muted, which may since have changed.

use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, Name, Player, PlayerId};

use crate::db::{Executor, Result, Store, query, query_as};

const MOST: usize = 200;

/// By the names that they have now.
pub(crate) async fn of_player(
    db: impl Into<Executor<'_>>,
    player: PlayerId,
) -> Result<Vec<String>> {
    let select = query_as(
        "SELECT name FROM mutes JOIN players USING (name_key) WHERE player_id = ?1
         UNION SELECT players.name FROM mutes JOIN aliases USING (name_key)
         JOIN players ON players.id = aliases.player_id WHERE mutes.player_id = ?1
         ORDER BY 1",
    );
    select.bind(player).fetch_all(db).await
}

pub(crate) async fn add(store: &Store, player: PlayerId, other: &Player) -> Result<(), Error> {
    let adding = store.transact(|db, _| {
        Box::pin(async move {
            let names = of_player(&mut *db, player).await?;
            let has_room = names.len() < MOST || names.contains(&other.name);
            if has_room {
                let insert = query("INSERT INTO mutes VALUES (?, ?) ON CONFLICT DO NOTHING");
                insert.bind(player).bind(Name::key_of(&other.name)).execute(db).await?;
            }
            Ok(has_room)
        })
    });
    if !adding.await? {
        let message = format!("You can mute {MOST} players at most. Unmute someone first.");
        return Err(Error::new(ErrorCode::LimitReached, message));
    }
    Ok(())
}

pub(crate) async fn remove(store: &Store, player: PlayerId, other: &Player) -> Result<()> {
    let delete = query(
        "DELETE FROM mutes WHERE player_id = ?1
         AND (name_key = ?2 OR name_key IN (SELECT name_key FROM aliases WHERE player_id = ?3))",
    );
    let delete = delete.bind(player).bind(Name::key_of(&other.name));
    store.write(delete.bind(other.id)).await
}
