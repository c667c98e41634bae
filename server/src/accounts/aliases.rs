//! Renaming. A replay keeps the name that was played, and is filed under its player's first.

use std::collections::HashMap;

use tiltyard_protocol::{Name, Player};

use crate::db::{Db, Executor, Result, query, query_as};

/// The key of each name that a renamed player has had, and of that player's first.
#[derive(Clone)]
pub(crate) struct Aliases(HashMap<String, String>);

impl Aliases {
    /// Only a host renames, so they are few.
    pub(crate) async fn load(db: impl Into<Executor<'_>>) -> Result<Self> {
        let select = query_as("SELECT name_key, filed_as FROM aliases");
        Ok(Self(select.fetch_all(db).await?.into_iter().collect()))
    }

    /// The key under which a name is filed.
    pub(crate) fn key_of(&self, name: &str) -> String {
        let key = Name::key_of(name);
        self.0.get(&key).cloned().unwrap_or(key)
    }
}

pub(crate) async fn rename(db: &mut Db, player: &Player, new: &Name) -> Result<()> {
    let filed_as = Aliases::load(&mut *db).await?.key_of(&player.name);
    let keep = "DELETE FROM aliases WHERE name_key = ?1; INSERT INTO aliases VALUES (?1, ?2, ?3, ?4, ?5, ?6)";
    let take =
        "UPDATE players SET name_key = ?1, name = ?2, look = ?3, lower_look = ?4 WHERE id = ?5";
    for (statement, name) in [(keep, &player.name[..]), (keep, new.as_str()), (take, new.as_str())]
    {
        let [look, lower_look] = Name::looks_of(name);
        let statement = query(statement).bind(Name::key_of(name)).bind(name).bind(look);
        let statement = statement.bind(lower_look).bind(player.id);
        statement.bind(&filed_as).execute(&mut *db).await?;
    }
    Ok(())
}
