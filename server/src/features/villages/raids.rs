//! Raids: counting one, listing them, and finding a village to raid.

use tiltyard_games::house_bots;
use tiltyard_protocol::http::ReplaySummary;
use tiltyard_protocol::village::Raid;
use tiltyard_protocol::{Name, PlayerId, Reason};

use super::conquests::STARS;
use crate::base::day;
use crate::db::{Db, Result, Store, now, query, query_as, time};
use crate::matches::journal::Finished;
use crate::rankings::scoring;

/// Only the raids of those who have won this village count on the boards.
const QUALIFYING_LEVEL: u8 = 3;
const LISTED: u32 = 50;
/// A raider is matched with one of this many of the latest villages.
const MATCHED_AMONG: u32 = 200;

/// The raider gains the stars taken, and the defender those that were kept.
pub(crate) async fn count(db: &mut Db, finished: &Finished, summary: &ReplaySummary) -> Result<()> {
    let (Some(defender), [raider], [seat]) =
        (finished.setup.defender, &summary.players[..], &summary.outcome.seats[..])
    else {
        return Ok(());
    };
    // It begins with the choice of a hero.
    let has_begun = !finished.recording.acted.is_empty();
    if raider.id == defender || !has_begun || summary.outcome.reason == Reason::Aborted {
        return Ok(());
    }
    let stars = seat.details.get("stars").and_then(|stars| stars.as_i64()).unwrap_or(0);
    let today = day::today().to_string();
    let record = query(
        "UPDATE villages SET new_raids = new_raids + 1, raid_count = raid_count + first, stars_lost = stars_lost + first * ?1
         FROM (SELECT 1 - min(count(*), 1) AS first FROM raids
               WHERE defender_id = ?2 AND day = ?3 AND attacker_id || '' = ?4) AS today
         WHERE player_id = ?2",
    );
    let record = record.bind(stars).bind(defender).bind(&today).bind(raider.id);
    // The village's row has gone if its owner was deleted during the raid.
    if record.execute(&mut *db).await? == 0 {
        return Ok(());
    }
    let prune = query(
        "DELETE FROM raids WHERE defender_id = ?1 AND day != ?2 AND ended_at < (
             SELECT ended_at FROM raids WHERE defender_id = ?1 ORDER BY ended_at DESC LIMIT 1 OFFSET ?3)",
    );
    prune.bind(defender).bind(&today).bind(LISTED).execute(&mut *db).await?;
    // A raid's key is its replay's `ended_at`. If that replay was removed, this one may have the same.
    let stale = query("DELETE FROM raids WHERE defender_id = ? AND ended_at = ?").bind(defender);
    stale.bind(summary.ended_at.as_microsecond()).execute(&mut *db).await?;
    let insert = query_as(
        "INSERT INTO raids VALUES (?1, ?2, ?3, ?4, (
             SELECT ?5 FROM conquests WHERE player_id = ?3 AND level = ?6 AND stars = ?7 AND NOT EXISTS (
                 SELECT 1 FROM raids WHERE attacker_id = ?3 AND counted_on = ?5 AND defender_id = ?1)), ?5)
         RETURNING counted_on IS NOT NULL",
    );
    let insert = insert.bind(defender).bind(summary.ended_at.as_microsecond());
    let insert = insert.bind(raider.id).bind(stars).bind(today);
    let counts: bool = insert.bind(QUALIFYING_LEVEL).bind(STARS).fetch_one(&mut *db).await?;
    for (player, place) in
        [(raider.id, ("attack", stars)), (defender, ("defence", i64::from(STARS) - stars))]
    {
        if counts && place.1 > 0 && !house_bots::is_one(player) {
            scoring::rank(db, summary, player, place, false).await?;
        }
    }
    Ok(())
}

/// The newest first.
pub(crate) async fn on_village(store: &Store, defender: PlayerId) -> Result<Vec<Raid>> {
    let select = query_as(
            "SELECT (SELECT id FROM replays WHERE ended_at = raids.ended_at), coalesce(name, ?), stars, counted_on IS NOT NULL, ended_at
             FROM raids LEFT JOIN players ON id = attacker_id WHERE defender_id = ? ORDER BY ended_at DESC LIMIT ?",
        );
    let select = select.bind(Name::DELETED).bind(defender);
    let rows = select.bind(LISTED).fetch_all(store).await?;
    let raid = |(replay, attacker, stars, counted, at)| Raid {
        replay,
        attacker,
        stars,
        counted,
        at: time(at),
    };
    Ok(rows.into_iter().map(raid).collect())
}

pub(crate) async fn new_raids(store: &Store, defender: PlayerId) -> Result<Option<u32>> {
    let select = query_as("SELECT new_raids FROM villages WHERE player_id = ? AND new_raids > 0");
    select.bind(defender).fetch_optional(store).await
}

pub(crate) async fn see_raids(store: &Store, defender: PlayerId) -> Result<()> {
    if new_raids(store, defender).await?.is_none() {
        return Ok(());
    }
    let update = query("UPDATE villages SET new_raids = 0 WHERE player_id = ?");
    store.write(update.bind(defender)).await
}

/// The owner of a village for this raider: one against whom a raid would still count today, and
/// of those a player before a house bot.
pub(crate) async fn matched_owner(store: &Store, raider: PlayerId) -> Result<String> {
    let select = query_as(
            "SELECT name FROM (
                 SELECT * FROM (
                     SELECT player_id FROM villages WHERE village IS NOT NULL AND published_at > 0
                     ORDER BY published_at DESC LIMIT ?4) AS latest
                 UNION SELECT player_id FROM villages WHERE village IS NOT NULL AND published_at = 0
             ) AS found JOIN players ON id = player_id
             WHERE id != ?1 AND banned_until <= ?2
             ORDER BY EXISTS (SELECT 1 FROM raids WHERE attacker_id = ?1 AND counted_on = ?3 AND defender_id = id),
                 (SELECT published_at = 0 FROM villages WHERE player_id = found.player_id), random()
             LIMIT 1",
        );
    let select = select.bind(raider).bind(now()).bind(day::today());
    select.bind(MATCHED_AMONG).fetch_one(store).await
}
