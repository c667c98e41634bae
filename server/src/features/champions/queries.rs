//! Each player's champion, which is the hero of their best run, and the vows that they have unlocked.

use serde::Deserialize;
use tiltyard_protocol::arena::champion::Champion;
use tiltyard_protocol::http::ReplaySummary;
use tiltyard_protocol::quest::{Details, Options, listings};
use tiltyard_protocol::{MatchId, Name, PlayerId};

use crate::db::{Db, Result, Store, Value, now, query, query_as};
use crate::matches::MatchSetup;

/// How many players' champions are listed, and how many a quest's ghosts are drawn from.
pub(super) const LATEST: u32 = 100;

pub(super) struct Stored {
    pub(super) owner_id: PlayerId,
    pub(super) owner: String,
    name: Option<String>,
    pub(super) run: Details,
    pub(super) score: i64,
    pub(super) replay: Option<MatchId>,
    pub(super) is_withheld: bool,
    pub(super) is_banned: bool,
    is_muted: bool,
}

impl Stored {
    /// With no habits. A muted or banned player's has no names.
    pub(super) fn champion(&self) -> Champion {
        let Self { run, .. } = self;
        let shown = |name: &String| (!self.is_muted && !self.is_banned).then(|| name.clone());
        Champion {
            name: shown(self.name.as_ref().unwrap_or(&run.given_name)),
            owner: shown(&self.owner),
            owner_id: Some(self.owner_id),
            class: run.class,
            colours: run.colours,
            boons: run.boons.clone(),
            coins: run.coins.try_into().unwrap_or_default(),
            habits: None,
        }
    }
}

/// The details of a quest's only seat. `None` for any other match, or one that was aborted.
pub(super) fn run_of(summary: &ReplaySummary) -> Option<Details> {
    let is_quest = listings::SOLO.is(&summary.game, &summary.mode);
    let seat = summary.outcome.seats.first().filter(|it| is_quest && !it.details.is_empty())?;
    Details::deserialize(&seat.details).ok()
}

/// Of two runs with one score, the later leaves the champion.
pub(super) async fn crown(db: &mut Db, setup: &MatchSetup, summary: &ReplaySummary) -> Result<()> {
    let (Some(run), [player], [seat]) =
        (run_of(summary), &summary.players[..], &summary.outcome.seats[..])
    else {
        return Ok(());
    };
    let id = player.id.to_string();
    let row = query_as(
        "INSERT INTO champions AS own (player_id) VALUES (?) ON CONFLICT (player_id) DO UPDATE SET vows = own.vows
         RETURNING vows, score",
    );
    let (vows, best): (String, i64) = row.bind(&id).fetch_one(&mut *db).await?;
    let mut vows =
        Vec::from_iter(vows.split_whitespace().chain(run.unlocked.iter().map(String::as_str)));
    vows.sort_unstable();
    vows.dedup();
    let unlock = query("UPDATE champions SET vows = ? WHERE player_id = ?");
    unlock.bind(vows.join(" ")).bind(&id).execute(&mut *db).await?;
    if seat.score < best {
        return Ok(());
    }
    let name =
        Options::deserialize(&setup.options).ok().and_then(|it| it.name?.parse::<Name>().ok());
    query("UPDATE champions SET name = ?, run = ?, score = ?, match_id = ?, ended_at = ? WHERE player_id = ?")
        .bind(name.map(|name| name.as_str().to_owned()))
        .bind(serde_json::to_string(&run)?)
        .bind(seat.score)
        .bind(summary.id)
        .bind(summary.ended_at.as_microsecond())
        .bind(id)
        .execute(db)
        .await
        .map(drop)
}

/// `rest` follows a condition, and takes one value as `?2`.
async fn select(store: &Store, rest: &str, value: impl Into<Value>) -> Result<Vec<Stored>> {
    let select = query_as(format!(
        "SELECT player_id, players.name, champions.name, run, score, (SELECT id FROM replays WHERE id = match_id),
             withheld, banned_until > ?1, muted_until > ?1
         FROM champions JOIN players ON players.id = player_id WHERE run IS NOT NULL AND {rest}"
    ));
    let rows: Vec<(_, _, _, String, _, _, _, _, _)> =
        select.bind(now()).bind(value).fetch_all(store).await?;
    let mut found = Vec::new();
    for (owner_id, owner, name, run, score, replay, is_withheld, is_banned, is_muted) in rows {
        let run = serde_json::from_str(&run)?;
        found.push(Stored {
            owner_id,
            owner,
            name,
            run,
            score,
            replay,
            is_withheld,
            is_banned,
            is_muted,
        });
    }
    Ok(found)
}

pub(super) async fn of_player(store: &Store, player: PlayerId) -> Result<Option<Stored>> {
    Ok(select(store, "player_id = ?2", player.to_string()).await?.pop())
}

/// Those whose ghosts can be fought, newest first: people's, or with `programs` everyone's.
pub(super) async fn latest(store: &Store, programs: bool) -> Result<Vec<Stored>> {
    let rest = "NOT withheld AND banned_until <= ?1 AND (?2 OR NOT program) ORDER BY ended_at DESC";
    select(store, &format!("{rest} LIMIT {LATEST}"), programs).await
}

pub(super) async fn vows(store: &Store, player: PlayerId) -> Result<Vec<String>> {
    let select = query_as::<String>("SELECT vows FROM champions WHERE player_id = ?");
    let vows = select.bind(player).fetch_optional(store).await?.unwrap_or_default();
    Ok(vows.split_whitespace().map(Into::into).collect())
}

/// It holds for later champions too, and so can be set before the first.
pub(super) async fn withhold(store: &Store, player: PlayerId, withheld: bool) -> Result<()> {
    let upsert = query(
        "INSERT INTO champions (player_id, withheld) SELECT id, ?2 FROM players WHERE id = ?1
         ON CONFLICT (player_id) DO UPDATE SET withheld = ?2",
    );
    store.write(upsert.bind(player).bind(withheld)).await
}
