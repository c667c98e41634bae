//! What the doors keep: the SSH host key, and visitors' mutes.

use std::collections::BTreeSet;

use tiltyard_protocol::PlayerId;

use super::sql::{query, query_as};
use super::{Result, Store, StoreError};

const MUTES: u32 = 200;

impl Store {
    /// `fresh` is stored if there is none yet.
    pub(crate) async fn ssh_seed(&self, fresh: [u8; 32]) -> Result<[u8; 32]> {
        let update = "UPDATE server SET ssh_seed = coalesce(ssh_seed, ?) RETURNING ssh_seed";
        let seed = self.writer.transact(|db, _| {
            Box::pin(
                async move { query_as::<Vec<u8>>(update).bind(&fresh[..]).fetch_one(db).await },
            )
        });
        let damaged = |_| StoreError::Unusable("its SSH host key is damaged".into());
        seed.await?.try_into().map_err(damaged)
    }

    pub(crate) async fn mutes(&self, player: PlayerId) -> Result<BTreeSet<String>> {
        let select =
            query_as("SELECT name_key FROM mutes WHERE player_id = ? AND name_key NOT LIKE '#%'");
        Ok(select.bind(player.to_string()).fetch_all(&self.readers).await?.into_iter().collect())
    }

    /// Only a name that exists is kept. False if nothing changed.
    pub(crate) async fn save_mute(
        &self,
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
        let save = self.writer.transact(|db, _| {
            Box::pin(async move {
                let change = query(change).bind(player.to_string()).bind(name_key).bind(MUTES);
                Ok(change.execute(db).await? > 0)
            })
        });
        save.await
    }
}
