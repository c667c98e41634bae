//! The tokens and SSH keys that open an account, and when and from where each was last used.

use tiltyard_protocol::server::{Error, SignIn};
use tiltyard_protocol::{ErrorCode, Name, PlayerId};

use super::players::{self, COLUMNS, PlayerRow};
use super::tombstones;
use crate::db::{Db, Result, Store, execute_with, now, query, query_as, time};
use crate::net::caller::{Caller, Way};

/// Signing in on one machine too many drops the oldest such token, but never the first.
const LATER_TOKENS: u32 = 15;
/// The most keys of one player. The last used are kept.
const KEYS: u32 = 16;

pub(crate) enum Proof {
    /// The token's hash.
    Token(Vec<u8>),
    /// The SSH key's fingerprint.
    Key(String),
}

impl Proof {
    /// The id that it has in the SQL view `sign_ins`.
    pub(crate) fn id(&self) -> String {
        match self {
            Self::Token(hash) => hex::encode(&hash[..8]),
            Self::Key(fingerprint) => fingerprint.clone(),
        }
    }
}

/// One use of a sign-in.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Visit {
    pub(crate) player: PlayerId,
    pub(crate) sign_in: String,
    pub(crate) way: &'static str,
    pub(crate) address: String,
    pub(crate) is_relayed: bool,
}

/// A player's tokens keep their order if the clock is set back.
pub(crate) async fn add(db: &mut Db, proof: &Proof, visit: &Visit) -> Result<()> {
    let player = visit.player.to_string();
    let (insert, trim) = match proof {
        Proof::Token(hash) => (
            query(
                "INSERT INTO tokens (hash, player_id, issued_at)
                 SELECT ?1, ?2, max(?3, coalesce(max(issued_at), 0) + 1) FROM tokens WHERE player_id = ?2
                 ON CONFLICT DO NOTHING",
            )
            .bind(hash),
            query(
                "DELETE FROM tokens WHERE hash IN (
                 SELECT hash FROM tokens WHERE player_id = ?2
                   AND issued_at > (SELECT min(issued_at) FROM tokens WHERE player_id = ?2)
                 ORDER BY issued_at DESC LIMIT 1000 OFFSET ?1)",
            )
            .bind(LATER_TOKENS),
        ),
        Proof::Key(fingerprint) => (
            query("INSERT INTO ssh_keys VALUES (?1, ?2, ?3, NULL)
                 ON CONFLICT (fingerprint, player_id) DO UPDATE SET used_at = ?3").bind(fingerprint),
            query(
                "DELETE FROM ssh_keys WHERE player_id = ?2 AND fingerprint IN (
                 SELECT fingerprint FROM ssh_keys WHERE player_id = ?2
                 ORDER BY used_at DESC LIMIT 1000 OFFSET ?1)",
            )
            .bind(KEYS),
        ),
    };
    insert.bind(&player).bind(now()).execute(&mut *db).await?;
    trim.bind(&player).execute(&mut *db).await?;
    note(db, &[(visit.clone(), false)]).await
}

/// `visits` has each player once at most, with whether they are online.
async fn note(db: &mut Db, visits: &[(Visit, bool)]) -> Result<()> {
    let row = |(Visit { player, sign_in, way, address, is_relayed }, online): &(Visit, bool)| {
        let player = player.to_string();
        [
            player.into(),
            sign_in.into(),
            way.into(),
            address.into(),
            is_relayed.into(),
            online.into(),
            now().into(),
        ]
    };
    execute_with(
        db,
        "visits (player, sign_in, way, address, relayed, online, at)",
        visits.iter().map(row).collect(),
        "UPDATE players SET seen_at = at, address = visits.address, relayed = visits.relayed, online = visits.online
         FROM visits WHERE id = player;
         UPDATE tokens SET used_at = at, address = visits.address, way = visits.way
         FROM visits WHERE player_id = player AND lower(hex(substr(hash, 1, 8))) = sign_in;
         UPDATE ssh_keys SET used_at = at, address = visits.address
         FROM visits WHERE player_id = player AND fingerprint = sign_in",
    )
    .await
}

/// Ends the one with the id `only`, or all, but never the one with the id `keep`.
pub(crate) async fn end(
    db: &mut Db,
    player: PlayerId,
    only: Option<&str>,
    keep: &str,
) -> Result<()> {
    for delete in [
        "DELETE FROM tokens WHERE player_id = ?1 AND lower(hex(substr(hash, 1, 8))) != ?3
           AND (?2 IS NULL OR lower(hex(substr(hash, 1, 8))) = ?2)",
        "DELETE FROM ssh_keys
         WHERE player_id = ?1 AND fingerprint != ?3 AND (?2 IS NULL OR fingerprint = ?2)",
    ] {
        let delete = query(delete).bind(player).bind(only).bind(keep);
        delete.execute(&mut *db).await?;
    }
    Ok(())
}

/// False if the password is no longer the one that was checked.
pub(crate) async fn add_if_password_holds(
    store: &Store,
    password_hash: &str,
    proof: &Proof,
    visit: &Visit,
) -> Result<bool> {
    let adding = store.transact_surely(|db, _| {
        Box::pin(async move {
            let row = players::find(&mut *db, visit.player).await?;
            let same = row.and_then(|row| row.password_hash).as_deref() == Some(password_hash);
            if same {
                add(db, proof, visit).await?;
            }
            Ok(same)
        })
    });
    adding.await
}

/// Each with whether its player is online now.
pub(crate) async fn note_visits(store: &Store, visits: &[(Visit, bool)]) -> Result<()> {
    store.transact(|db, _| Box::pin(note(db, visits))).await
}

pub(crate) async fn with_token(store: &Store, hash: Vec<u8>) -> Result<Option<PlayerRow>> {
    let holder = "JOIN tokens ON id = player_id WHERE hash = ?";
    Ok(players::select(store, holder, hash).await?.pop())
}

/// The 16 last used, and the latest first.
pub(crate) async fn with_key(store: &Store, fingerprint: &str) -> Result<Vec<PlayerRow>> {
    let holders =
        "JOIN ssh_keys ON id = player_id WHERE fingerprint = ? ORDER BY used_at DESC LIMIT 16";
    players::select(store, holders, fingerprint.to_owned()).await
}

pub(crate) async fn of_player(
    store: &Store,
    player: PlayerId,
    current: &str,
) -> Result<Vec<SignIn>> {
    let select = query_as(
        "SELECT id, way, used_at, address, id = ?2 AS current FROM sign_ins WHERE player_id = ?1
             ORDER BY current DESC, used_at DESC",
    );
    let rows = select.bind(player).bind(current).fetch_all(store).await?;
    let sign_in = |(id, way, used_at, address, current)| SignIn {
        id,
        way,
        used_at: time(used_at),
        address,
        current,
    };
    Ok(rows.into_iter().map(sign_in).collect())
}

pub(crate) async fn end_others(
    store: &Store,
    player: PlayerId,
    only: Option<&str>,
    keep: &str,
) -> Result<()> {
    store.transact(|db, _| Box::pin(end(db, player, only, keep))).await
}

impl Visit {
    pub(crate) fn of(caller: &Caller, player: PlayerId, sign_in: String) -> Self {
        let way = match caller.way {
            Way::Client => "client",
            Way::Browser => "browser",
            Way::Ssh => "ssh",
        };
        let (address, is_relayed) = (caller.address.to_string(), caller.is_relayed);
        Self { player, sign_in, way, address, is_relayed }
    }
}

/// False if the name is taken, or would pass for one that is.
pub(crate) async fn register(
    store: &Store,
    name: &Name,
    proof: &Proof,
    visit: &Visit,
) -> Result<bool> {
    let register = store.transact_surely(|db, _| {
        Box::pin(async move {
            if players::find(&mut *db, visit.player).await?.is_some() {
                return Ok(true);
            }
            let free = players::name_like(&mut *db, name.as_str(), None).await?.is_none()
                && players::insert(db, visit.player, name.as_str()).await?;
            if free {
                tombstones::inherit(db, visit.player, name).await?;
                add(db, proof, visit).await?;
            }
            Ok(free)
        })
    });
    register.await
}

/// It does nothing if that sign-in has ended, as in the moment after a host's reset.
pub(crate) async fn set_password(store: &Store, visit: &Visit, hash: &str) -> Result<()> {
    let update = query(
        "UPDATE players SET password_hash = ?1
             WHERE id = ?2 AND EXISTS (SELECT 1 FROM sign_ins WHERE player_id = ?2 AND id = ?3)",
    );
    store.write(update.bind(hash).bind(visit.player).bind(&visit.sign_in)).await
}

/// The player as they are now, unless that sign-in has ceased to open the hall.
pub(crate) async fn current(store: &Store, visit: &Visit) -> Result<PlayerRow, Error> {
    let select = query(format!(
        "SELECT {COLUMNS} FROM players
             WHERE id = ?1 AND EXISTS (SELECT 1 FROM sign_ins WHERE player_id = ?1 AND id = ?2)"
    ));
    let select = select.bind(visit.player).bind(&visit.sign_in);
    players::read(select.fetch_optional(store).await?.ok_or_else(unknown_token)?)?.unless_banned()
}

pub(crate) fn unknown_token() -> Error {
    Error::new(ErrorCode::BadToken, "This server does not know that token.")
}
