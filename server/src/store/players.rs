//! Players, their tokens and their passwords.

use jiff::Timestamp;
use sqlx::{SqliteConnection, SqliteExecutor, query, query_as, query_scalar};
use tiltyard_protocol::{Name, Player, PlayerId, build};

use super::{Result, Store, now, parse};
use crate::house_bots;

/// Signing in on one machine too many drops the oldest such token, but never the first.
const LATER_TOKENS: u32 = 15;

pub(crate) struct PlayerRow {
    pub(crate) player: Player,
    pub(crate) password_hash: Option<String>,
    pub(crate) created_at: Timestamp,
}

/// False if the name is taken.
pub async fn insert(db: &mut SqliteConnection, id: PlayerId, name: &str) -> Result<bool> {
    let [look, lower_look] = Name::looks_of(name);
    let insert = query(
        "INSERT OR IGNORE INTO players (id, name, name_key, created_at, look, lower_look)
         VALUES (?, ?, ?, ?, ?, ?)",
    );
    let insert = insert.bind(id.to_string()).bind(name).bind(Name::key_of(name)).bind(now());
    Ok(insert.bind(look).bind(lower_look).execute(db).await?.rows_affected() > 0)
}

/// A stored name that this one would pass for.
async fn name_like(db: impl SqliteExecutor<'_>, name: &str) -> Result<Option<String>> {
    let [look, lower_look] = Name::looks_of(name);
    let select = query_scalar("SELECT name FROM players WHERE look = ? OR lower_look = ? LIMIT 1");
    Ok(select.bind(look).bind(lower_look).fetch_optional(db).await?)
}

/// A migration cannot do this, since SQL does not know how a name looks.
async fn fill_in_looks(db: &mut SqliteConnection) -> Result<()> {
    let select = query_as("SELECT id, name FROM players WHERE look IS NULL");
    let players: Vec<(String, String)> = select.fetch_all(&mut *db).await?;
    for (id, name) in players {
        let [look, lower_look] = Name::looks_of(&name);
        let update = query("UPDATE players SET look = ?, lower_look = ? WHERE id = ?");
        update.bind(look).bind(lower_look).bind(id).execute(&mut *db).await?;
    }
    Ok(())
}

/// A player's tokens keep their order if the clock is set back.
async fn insert_token(db: &mut SqliteConnection, player: PlayerId, hash: &[u8]) -> Result<()> {
    let insert = query(
        "INSERT INTO tokens
         SELECT ?1, ?2, max(?3, ifnull(max(issued_at), 0) + 1) FROM tokens WHERE player_id = ?2",
    );
    insert.bind(hash).bind(player.to_string()).bind(now()).execute(db).await?;
    Ok(())
}

impl Store {
    /// Adds the house bots, and gives their looks to the names that an older release stored.
    pub(super) async fn complete_players(&self) -> Result<()> {
        self.writer
            .transact(|db, _| {
                Box::pin(async move {
                    for bot in house_bots::all().collect::<Vec<_>>() {
                        insert(db, bot.id, &bot.name).await?;
                    }
                    fill_in_looks(db).await
                })
            })
            .await
    }

    pub(crate) async fn name_like(&self, name: &Name) -> Result<Option<String>> {
        name_like(&self.readers, name.as_str()).await
    }

    /// False if the name is taken, or would pass for one that is.
    pub(crate) async fn register(&self, player: &Player, token_hash: &[u8]) -> Result<bool> {
        self.writer
            .transact(|db, _| {
                Box::pin(async move {
                    let free = name_like(&mut *db, &player.name).await?.is_none()
                        && insert(db, player.id, &player.name).await?;
                    if free {
                        insert_token(db, player.id, token_hash).await?;
                    }
                    Ok(free)
                })
            })
            .await
    }

    pub(crate) async fn add_token(&self, player: PlayerId, token_hash: &[u8]) -> Result<()> {
        self.writer
            .transact(|db, _| {
                Box::pin(async move {
                    insert_token(db, player, token_hash).await?;
                    let trim = query(
                        "DELETE FROM tokens WHERE hash IN (
                     SELECT hash FROM tokens WHERE player_id = ?1
                       AND issued_at > (SELECT min(issued_at) FROM tokens WHERE player_id = ?1)
                     ORDER BY issued_at DESC LIMIT -1 OFFSET ?2)",
                    );
                    trim.bind(player.to_string()).bind(LATER_TOKENS).execute(db).await?;
                    Ok(())
                })
            })
            .await
    }

    pub(crate) async fn set_password(&self, player: PlayerId, hash: &str) -> Result<()> {
        self.writer
            .transact(|db, _| {
                Box::pin(async move {
                    let update = query("UPDATE players SET password_hash = ? WHERE id = ?");
                    update.bind(hash).bind(player.to_string()).execute(db).await?;
                    Ok(())
                })
            })
            .await
    }

    pub(crate) async fn player_with_token(&self, token_hash: &[u8]) -> Result<Option<Player>> {
        let select =
            query_as("SELECT id, name FROM tokens JOIN players ON id = player_id WHERE hash = ?");
        let row: Option<(String, String)> =
            select.bind(token_hash).fetch_optional(&self.readers).await?;
        row.map(|(id, name)| Ok(build!(Player { id: parse(&id)?, name }))).transpose()
    }

    pub(crate) async fn player_named(&self, name_key: &str) -> Result<Option<PlayerRow>> {
        let select =
            query_as("SELECT id, name, password_hash, created_at FROM players WHERE name_key = ?");
        let row: Option<(String, String, _, _)> =
            select.bind(name_key).fetch_optional(&self.readers).await?;
        row.map(|(id, name, password_hash, created_at)| {
            let created_at = Timestamp::from_microsecond(created_at).unwrap_or_default();
            Ok(PlayerRow {
                player: build!(Player { id: parse(&id)?, name }),
                password_hash,
                created_at,
            })
        })
        .transpose()
    }
}
