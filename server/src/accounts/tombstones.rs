//! What outlasts a deleted player, so that deleting an account escapes nothing: a mute, the day's
//! try, other players' mutes, and a hold on an address. Names and addresses are kept as hashes.

use sha2::{Digest, Sha256};
use tiltyard_protocol::{Name, PlayerId};

use crate::base::day::DAY;
use crate::db::{Db, Result, Store, now, query, query_as};

/// How long other players' mutes wait for the name to be taken again.
const MUTES_KEPT: i64 = 365 * DAY;

/// It begins with `#`, as no name or address does, and differs from hall to hall.
pub(crate) async fn hash(db: &mut Db, text: &str) -> Result<String> {
    let salt: String = query_as("SELECT id FROM server").fetch_one(db).await?;
    let hash = Sha256::new().chain_update(salt).chain_update(text).finalize();
    Ok(format!("#{}", hex::encode(&hash[..16])))
}

/// For each name of a player who is about to be deleted.
pub(crate) async fn leave(db: &mut Db, player: PlayerId, name: &str) -> Result<()> {
    let key = Name::key_of(name);
    let hash = hash(db, &key).await?;
    let hide = query(
        "INSERT INTO mutes SELECT player_id, ?1 FROM mutes WHERE name_key = ?2 ON CONFLICT DO NOTHING;
         DELETE FROM mutes WHERE name_key = ?2",
    );
    let is_muted_by_others = hide.bind(&hash).bind(&key).execute(&mut *db).await? > 0;
    let insert = query(
        "DELETE FROM tombstones WHERE name_hash = ?1;
         INSERT INTO tombstones
         SELECT ?1, muted_until, (SELECT max(day) FROM daily_runs WHERE player_id = id), max(muted_until, ?3)
         FROM players WHERE id = ?2",
    );
    let until = now() + if is_muted_by_others { MUTES_KEPT } else { DAY };
    insert.bind(hash).bind(player).bind(until).execute(db).await.map(drop)
}

/// For a player who has just taken a name.
pub(crate) async fn inherit(db: &mut Db, player: PlayerId, name: &Name) -> Result<()> {
    let hash = hash(db, &name.key()).await?;
    let take =
        query_as("DELETE FROM tombstones WHERE name_hash = ? RETURNING muted_until, last_daily");
    let tombstone: Option<(i64, Option<String>)> =
        take.bind(&hash).fetch_optional(&mut *db).await?;
    let Some((muted_until, last_daily)) = tombstone else { return Ok(()) };
    let inherit = query(
        "UPDATE players SET muted_until = ?2, mute_reason = 'this name was muted when it was deleted' WHERE id = ?1;
         INSERT INTO daily_runs (player_id, day, match_id, ended_at) SELECT ?1, ?3, '', 0 WHERE ?3 IS NOT NULL;
         UPDATE mutes SET name_key = ?5 WHERE name_key = ?4",
    );
    let inherit = inherit.bind(player).bind(muted_until).bind(last_daily);
    inherit.bind(hash).bind(name.key()).execute(db).await.map(drop)
}

/// Drops what has lapsed, and hides the addresses that are held for deleted players' bans.
pub(crate) async fn tidy(db: &mut Db) -> Result<()> {
    let lapsed = query(
        "DELETE FROM mutes WHERE name_key IN (SELECT name_hash FROM tombstones WHERE until <= ?1);
         DELETE FROM tombstones WHERE until <= ?1;
         DELETE FROM address_holds WHERE until <= ?1",
    );
    lapsed.bind(now()).execute(&mut *db).await?;
    let plain = query_as::<(String, String)>(
        "SELECT address, player_id FROM address_holds JOIN deletions USING (player_id) WHERE address NOT LIKE '#%'",
    );
    for (address, player) in plain.fetch_all(&mut *db).await? {
        let hide =
            query("UPDATE address_holds SET address = ? WHERE address = ? AND player_id = ?");
        hide.bind(hash(db, &address).await?).bind(address).bind(player).execute(&mut *db).await?;
    }
    Ok(())
}

pub(crate) async fn tidy_now(store: &Store) -> Result<()> {
    store.transact(|db, _| Box::pin(tidy(db))).await
}
