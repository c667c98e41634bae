//! Players: their names, passwords, roles and sanctions.

use jiff::Timestamp;
use tiltyard_games::house_bots;
use tiltyard_protocol::moderation::{ListedPlayer, Sanction};
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{Alerts, ErrorCode, Name, Player, PlayerId, text};

use super::tombstones;
use crate::db::{Db, Executor, Query, Result, Row, Store, Value, now, query, query_as, time};

pub(crate) struct PlayerRow {
    pub(crate) player: Player,
    pub(crate) password_hash: Option<String>,
    pub(crate) created_at: Timestamp,
    pub(crate) alerts: Alerts,
    pub(crate) ban: Option<Sanction>,
    pub(crate) mute: Option<Sanction>,
    /// `online`, `seen_at` and `address` are what a server last noted, and may be out of date.
    pub(crate) online: bool,
    pub(crate) seen_at: Option<Timestamp>,
    pub(crate) address: Option<String>,
}

impl PlayerRow {
    pub(crate) fn muted_until(&self) -> Option<Timestamp> {
        self.mute.as_ref().map(|mute| mute.until.unwrap_or(Timestamp::MAX))
    }

    /// As a moderator sees it.
    pub(crate) fn listed(&self, online: bool) -> ListedPlayer {
        let (player, ban, mute) = (self.player.clone(), self.ban.clone(), self.mute.clone());
        ListedPlayer { player, created_at: self.created_at, online, ban, mute }
    }

    pub(crate) fn unless_banned(self) -> Result<Self, Error> {
        match &self.ban {
            Some(ban) => Err(Error::new(ErrorCode::Banned, ban.explain("banned"))),
            None => Ok(self),
        }
    }
}

pub(super) const COLUMNS: &str = "id, name, program, moderator,
    (SELECT string_agg(aliases.name, '/') FROM aliases
     WHERE aliases.player_id = players.id AND aliases.name_key != players.name_key),
    password_hash, created_at, bell, title,
    banned_until, ban_reason, muted_until, mute_reason, online, seen_at, players.address";

pub(super) fn read(mut row: Row) -> Result<PlayerRow> {
    let sanction = |until: i64, reason| {
        (until > now()).then(|| Sanction { until: (until < i64::MAX).then(|| time(until)), reason })
    };
    Ok(PlayerRow {
        player: Player {
            id: row.take()?,
            name: row.take()?,
            program: row.take()?,
            moderator: row.take()?,
            former_names: row
                .take::<Option<String>>()?
                .iter()
                .flat_map(|all| all.split('/'))
                .map(str::to_owned)
                .collect(),
        },
        password_hash: row.take()?,
        created_at: time(row.take()?),
        alerts: Alerts { bell: row.take()?, title: row.take()? },
        ban: sanction(row.take()?, row.take()?),
        mute: sanction(row.take()?, row.take()?),
        online: row.take()?,
        seen_at: row.take::<Option<_>>()?.map(time),
        address: row.take()?,
    })
}

/// The players that fit the end of a query, which takes one value.
pub(crate) async fn select(
    db: impl Into<Executor<'_>>,
    rest: &str,
    value: impl Into<Value>,
) -> Result<Vec<PlayerRow>> {
    let select = query(format!("SELECT {COLUMNS} FROM players {rest}"));
    select.bind(value).fetch_all(db).await?.into_iter().map(read).collect()
}

pub(crate) async fn find(db: impl Into<Executor<'_>>, id: PlayerId) -> Result<Option<PlayerRow>> {
    Ok(select(db, "WHERE id = ?", id.to_string()).await?.pop())
}

/// False if the name is taken.
pub async fn insert(db: &mut Db, id: PlayerId, name: &str) -> Result<bool> {
    let [look, lower_look] = Name::looks_of(name);
    let insert = query(
        "INSERT INTO players (id, name, name_key, created_at, look, lower_look)
         VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
    );
    let insert = insert.bind(id).bind(name).bind(Name::key_of(name)).bind(now());
    Ok(insert.bind(look).bind(lower_look).execute(db).await? > 0)
}

/// A name that this one is, or would pass for. It may be a former name, or one that is still being
/// deleted. The names of `own` do not count.
pub(crate) async fn name_like(
    db: impl Into<Executor<'_>>,
    name: &str,
    own: Option<PlayerId>,
) -> Result<Option<String>> {
    let select = query_as(
        "SELECT name FROM players
         WHERE (name_key = ?1 OR look = ?2 OR lower_look = ?3) AND id IS DISTINCT FROM ?4
         UNION ALL SELECT name FROM aliases
         WHERE (name_key = ?1 OR look = ?2 OR lower_look = ?3) AND player_id IS DISTINCT FROM ?4
         UNION ALL SELECT filed_as FROM deletions WHERE filed_as = ?1 LIMIT 1",
    );
    let [look, lower_look] = Name::looks_of(name);
    let select = select.bind(Name::key_of(name)).bind(look).bind(lower_look);
    select.bind(own).fetch_optional(db).await
}

/// The player's places go along, to the programs' boards or back to the people's.
pub(crate) fn set_program(player: PlayerId, is_program: bool) -> Query {
    let update = query(
        "UPDATE players SET program = ?2 WHERE id = ?1; UPDATE rankings SET program = ?2 WHERE player_id = ?1",
    );
    update.bind(player).bind(is_program)
}

/// Adds the house bots, and gives their looks to the names that an older release stored. A migration
/// cannot, since SQL does not know how a name looks.
pub(crate) async fn complete(db: &mut Db) -> Result<()> {
    for bot in house_bots::all().collect::<Vec<_>>() {
        insert(db, bot.id, &bot.name).await?;
    }
    let select = query_as("SELECT id, name FROM players WHERE look IS NULL");
    let players: Vec<(String, String)> = select.fetch_all(&mut *db).await?;
    for (id, name) in players {
        let [look, lower_look] = Name::looks_of(&name);
        let update = query("UPDATE players SET look = ?, lower_look = ? WHERE id = ?");
        update.bind(look).bind(lower_look).bind(id).execute(&mut *db).await?;
    }
    Ok(())
}

/// The first few names that begin with this key.
pub(crate) async fn names_beginning(store: &Store, key: &str) -> Result<Vec<String>> {
    let select = query_as(
        "SELECT name FROM players WHERE name_key >= ?1 AND name_key < ?2
             ORDER BY name_key LIMIT 8",
    );
    select.bind(key).bind(format!("{key}{}", char::MAX)).fetch_all(store).await
}

pub(crate) async fn set_alerts(store: &Store, player: PlayerId, alerts: Alerts) -> Result<()> {
    let update = query("UPDATE players SET bell = ?, title = ? WHERE id = ?");
    store.write(update.bind(alerts.bell).bind(alerts.title).bind(player)).await
}

pub(crate) async fn mark_as_program(store: &Store, player: PlayerId) -> Result<()> {
    store.write(set_program(player, true)).await
}

pub(crate) async fn among(store: &Store, ids: &[PlayerId]) -> Result<Vec<PlayerRow>> {
    let among = "WHERE id IN (SELECT value FROM json_each(?))";
    select(store, among, serde_json::to_string(ids)?).await
}

/// A former name finds the player too.
pub(crate) async fn named(store: &Store, name_key: &str) -> Result<Option<PlayerRow>> {
    let named = "WHERE name_key = ?1 OR id = (SELECT player_id FROM aliases WHERE name_key = ?1)";
    Ok(select(store, named, name_key.to_owned()).await?.pop())
}

/// Without the house bots, and the last seen first. If `address` is given, only those from it.
pub(crate) async fn all(store: &Store, address: Option<String>) -> Result<Vec<PlayerRow>> {
    last_seen(store, "?1 IS NULL OR address = ?1", address, u32::MAX).await
}

/// As [`all`], for those with this text in their name or in a former one.
pub(crate) async fn search(store: &Store, text: &str, most: u32) -> Result<Vec<PlayerRow>> {
    let fits = "instr(name_key, ?1) > 0
        OR id IN (SELECT player_id FROM aliases WHERE instr(aliases.name_key, ?1) > 0)";
    last_seen(store, fits, Some(Name::key_of(text)), most).await
}

async fn last_seen(
    store: &Store,
    condition: &'static str,
    value: Option<String>,
    most: u32,
) -> Result<Vec<PlayerRow>> {
    let bots = Vec::from_iter(house_bots::all().map(|bot| format!("'{}'", bot.id))).join(", ");
    let rest = format!(
        "WHERE ({condition}) AND id NOT IN ({bots})
         ORDER BY online DESC, coalesce(seen_at, created_at) DESC LIMIT {most}"
    );
    select(store, &rest, value).await
}

/// When new names may again be made from an address, if they may not now.
pub(crate) async fn address_held(store: &Store, address: &str) -> Result<Option<Timestamp>> {
    let db = &mut store.reader().await?;
    let select =
        query_as("SELECT max(until) FROM address_holds WHERE address IN (?, ?) AND until > ?");
    let select = select.bind(address).bind(tombstones::hash(db, address).await?);
    let until: Option<i64> = select.bind(now()).fetch_one(db).await?;
    Ok(until.map(time))
}

pub(crate) fn deleted() -> Error {
    Error::new(ErrorCode::Deleted, "Your account has been deleted.")
}

/// For a name that someone has typed.
pub(crate) async fn require(store: &Store, name: &str) -> Result<PlayerRow, Error> {
    let nobody =
        || Error::new(ErrorCode::NotFound, format!("No player is named {}.", text::excerpt(name)));
    named(store, &Name::key_of(name)).await?.ok_or_else(nobody)
}

/// The player, if they may put words before others.
pub(crate) async fn speaker(store: &Store, id: PlayerId) -> Result<Player, Error> {
    let row = find(store, id).await?.ok_or_else(deleted)?.unless_banned()?;
    row.mute.map_or(Ok(row.player), |mute| Err(Error::new(ErrorCode::Muted, mute.explain("muted"))))
}
