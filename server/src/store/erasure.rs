//! Removes a replay, or a player with all of theirs. Other players keep their records and ratings.

use tiltyard_protocol::http::ReplaySummary;
use tiltyard_protocol::{Player, SeatedPlayer};
use tokio::time::{Instant, sleep};

use super::aliases::Aliases;
use super::facet::Facet;
use super::search::{self, Search};
use super::sql::{Db, query, query_as};
use super::{Result, Store, checkpoints, sign_ins, term};
use crate::setup::MatchSetup;

/// In one transaction, so that the journal never waits long.
const AT_ONCE: u32 = 50;

/// A best score that it made goes with it.
pub(super) async fn remove(db: &mut Db, summary: &ReplaySummary) -> Result<()> {
    search::unfile(db, summary, &Facet::of(summary)).await?;
    for player in &summary.players {
        let unrank = query(
            "DELETE FROM rankings WHERE player_id = ?1 AND replay_id = ?2;
             UPDATE daily_runs SET score = NULL WHERE player_id = ?1 AND match_id = ?2",
        );
        unrank.bind(player.id.to_string()).bind(summary.id.to_string()).execute(&mut *db).await?;
    }
    query("DELETE FROM replays WHERE id = ?")
        .bind(summary.id.to_string())
        .execute(&mut *db)
        .await?;
    checkpoints::uncount(db, summary).await
}

async fn deleted_among(db: &mut Db, players: &[SeatedPlayer]) -> Result<Vec<String>> {
    let select = query_as(
        "SELECT player_id FROM deletions WHERE player_id IN (SELECT value FROM json_each(?))",
    );
    let ids = Vec::from_iter(players.iter().map(|player| player.id));
    select.bind(serde_json::to_string(&ids)?).fetch_all(db).await
}

/// Whether a match has been counted, and its replay removed with one of its players.
pub(super) async fn has_removed(db: &mut Db, setup: &MatchSetup) -> Result<bool> {
    let running = query_as::<bool>("SELECT count(*) FROM unfinished WHERE id = ?");
    Ok(!running.bind(setup.id.to_string()).fetch_one(&mut *db).await?
        && !deleted_among(db, &setup.players).await?.is_empty())
}

/// For a replay that has just been stored, since a player may be deleted in the middle of a match.
pub(super) async fn remove_if_of_deleted(db: &mut Db, summary: &ReplaySummary) -> Result<()> {
    let deleted = deleted_among(db, &summary.players).await?;
    for player in &deleted {
        forget_play(db, player).await?;
    }
    if deleted.is_empty() { Ok(()) } else { remove(db, summary).await }
}

async fn forget_play(db: &mut Db, player_id: &str) -> Result<()> {
    for delete in [
        "DELETE FROM records WHERE player_id = ?",
        "DELETE FROM rankings WHERE player_id = ?",
        "DELETE FROM unfinished WHERE keeper = ?",
        "DELETE FROM daily_runs WHERE player_id = ?",
        "DELETE FROM entrants WHERE player_id = ?",
        "DELETE FROM conquests WHERE player_id = ?",
        "DELETE FROM villages WHERE player_id = ?",
        "DELETE FROM raids WHERE attacker_id = ?1 OR defender_id = ?1",
        // An opponent who is in the middle of a match is still to be rated against this.
        "DELETE FROM ratings
         WHERE player_id = ?1 AND NOT EXISTS (SELECT 1 FROM unfinished WHERE instr(charter, ?1) > 0)",
    ] {
        query(delete).bind(player_id).execute(&mut *db).await?;
    }
    Ok(())
}

/// The first few replays go at once, and [`Store::erase`] removes any others.
pub(super) async fn delete(db: &mut Db, player: &Player) -> Result<()> {
    let (id, filed_as) =
        (player.id.to_string(), Aliases::load(&mut *db).await?.key_of(&player.name));
    sign_ins::end(db, player.id, None, "").await?;
    forget_play(db, &id).await?;
    for statement in [
        "DELETE FROM mutes WHERE player_id = ?1 OR name_key = (SELECT name_key FROM players WHERE id = ?1)",
        "DELETE FROM players WHERE id = ?1",
        "INSERT INTO deletions VALUES (?1, ?2)",
    ] {
        query(statement).bind(&id).bind(&filed_as).execute(&mut *db).await?;
    }
    remove_some(db, &id, &filed_as).await
}

/// The player's names are free again once the last replay has gone.
async fn remove_some(db: &mut Db, player_id: &str, filed_as: &str) -> Result<()> {
    let term = term::played(filed_as);
    let rows = search::rows(&mut *db, (term, None), &Search::default(), AT_ONCE).await?;
    for (ended_at, json) in &rows {
        match serde_json::from_slice(json) {
            Ok(summary) => remove(db, &summary).await?,
            Err(_) => {
                query("DELETE FROM postings WHERE ended_at = ?")
                    .bind(ended_at)
                    .execute(&mut *db)
                    .await?;
            }
        }
        // One that cannot be read, or that is filed under another time than it says.
        query("DELETE FROM replays WHERE ended_at = ?").bind(ended_at).execute(&mut *db).await?;
    }
    if rows.len() < AT_ONCE as usize {
        for statement in [
            "DELETE FROM aliases WHERE player_id = ?",
            "UPDATE deletions SET filed_as = NULL WHERE player_id = ?",
        ] {
            query(statement).bind(player_id).execute(&mut *db).await?;
        }
    }
    Ok(())
}

async fn next_batch(db: &mut Db) -> Result<()> {
    let select =
        query_as("SELECT player_id, filed_as FROM deletions WHERE filed_as IS NOT NULL LIMIT 1");
    let deleting: Option<(String, String)> = select.fetch_optional(&mut *db).await?;
    if let Some((player_id, filed_as)) = deleting {
        return remove_some(db, &player_id, &filed_as).await;
    }
    for _ in 0..AT_ONCE {
        if !checkpoints::carry_correction(db).await? {
            break;
        }
    }
    Ok(())
}

impl Store {
    /// Removes what is left of deleted players' replays. If `thorough`, it goes on to correct the
    /// checkpoints, which changes no answer.
    pub(crate) async fn erase(&self, thorough: bool) -> Result<()> {
        let is_left = "SELECT EXISTS (SELECT 1 FROM deletions WHERE filed_as IS NOT NULL)
                           OR (? AND EXISTS (SELECT 1 FROM corrections))";
        while query_as(is_left).bind(thorough).fetch_one(&self.readers).await? {
            let start = Instant::now();
            self.writer.transact(|db, _| Box::pin(next_batch(db))).await?;
            // SQLite has no queue, so another process gets a turn only if there is a gap.
            sleep(start.elapsed()).await;
        }
        Ok(())
    }
}
