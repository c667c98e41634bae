//! Matches that are running or parked, and how they are found again.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use jiff::Timestamp;
use sqlx::{SqliteConnection, query, query_as, query_scalar};
use tiltyard_protocol::server::Parked;
use tiltyard_protocol::{MatchId, PlayerId, Tick};

use super::journal::Save;
use super::progress::{Progress, entries};
use super::{Result, Store, now};
use crate::setup::MatchSetup;

/// The most parked matches that are retired in one round of tidying.
const RETIRED_AT_ONCE: u32 = 200;

/// A short match may be stored as a replay before its opening is committed.
pub(super) async fn insert(db: &mut SqliteConnection, setup: &MatchSetup) -> Result<()> {
    query(
        "INSERT OR IGNORE INTO unfinished SELECT ?1, ?2, ?3, 0, 0, ?4
         WHERE NOT EXISTS (SELECT 1 FROM replays WHERE id = ?1)",
    )
    .bind(setup.id.to_string())
    .bind(setup.solo_player().map(|solo_player| solo_player.to_string()))
    .bind(serde_json::to_string(setup)?)
    .bind(now())
    .execute(db)
    .await?;
    Ok(())
}

pub(super) async fn save(db: &mut SqliteConnection, save: &Save) -> Result<()> {
    let id = save.match_id.to_string();
    let update = query("UPDATE unfinished SET tick = ?, saved_at = ? WHERE id = ?");
    if update.bind(save.tick.0).bind(now()).bind(&id).execute(&mut *db).await?.rows_affected() > 0 {
        let insert = query("INSERT OR REPLACE INTO saves VALUES (?, ?, ?)");
        insert.bind(&id).bind(save.first_input as i64).bind(&save.entry).execute(db).await?;
    }
    Ok(())
}

async fn saved_progress(db: &mut SqliteConnection, id: MatchId) -> Result<Option<Progress>> {
    let saves: Vec<Option<Vec<u8>>> = query_scalar(
        "SELECT entry FROM unfinished LEFT JOIN saves ON match_id = id
         WHERE id = ? ORDER BY first_input",
    )
    .bind(id.to_string())
    .fetch_all(db)
    .await?;
    let mut progress = Progress::default();
    for entry in saves.iter().flatten().flat_map(|save| entries(save)) {
        let (heading, inputs) = entry?;
        progress.add(heading, &inputs);
    }
    Ok((!saves.is_empty()).then_some(progress))
}

/// Moves all that the journal holds into its matches' saves.
async fn absorb_journal(db: &mut SqliteConnection) -> Result<()> {
    let rows: Vec<Vec<u8>> =
        query_scalar("SELECT entries FROM journal ORDER BY position").fetch_all(&mut *db).await?;
    let mut matches = HashMap::new();
    for row in rows {
        for entry in entries(&row) {
            let (heading, inputs) = entry?;
            let progress = match matches.entry(heading.match_id) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(saved_progress(db, heading.match_id).await?),
            };
            if let Some(progress) = progress {
                progress.add(heading, &inputs);
            }
        }
    }
    for (match_id, progress) in matches {
        let Some(progress) = progress else { continue };
        let id = match_id.to_string();
        query("DELETE FROM saves WHERE match_id = ?").bind(&id).execute(&mut *db).await?;
        let mark = query("UPDATE unfinished SET over = ? WHERE id = ?");
        mark.bind(progress.over).bind(&id).execute(&mut *db).await?;
        let entry = progress.to_entry(match_id);
        save(db, &Save { match_id, first_input: 0, tick: progress.tick, entry }).await?;
    }
    query("DELETE FROM journal").execute(db).await?;
    Ok(())
}

fn setups(rows: &[String]) -> Result<Vec<MatchSetup>> {
    rows.iter().map(|json| Ok(serde_json::from_str(json)?)).collect()
}

impl Store {
    /// At start: gives the matches to carry on, oldest first. The rest stay parked.
    pub(crate) async fn recover(&self) -> Result<Vec<MatchSetup>> {
        self.writer.transact(|db, _| Box::pin(absorb_journal(db))).await?;
        let running =
            query_scalar("SELECT charter FROM unfinished WHERE keeper IS NULL OR over ORDER BY id");
        setups(&running.fetch_all(&self.readers).await?)
    }

    /// `None` if the match has ended.
    pub(crate) async fn progress(&self, id: MatchId) -> Result<Option<Progress>> {
        saved_progress(&mut *self.readers.acquire().await?, id).await
    }

    pub(crate) async fn unfinished_setup(&self, id: MatchId) -> Result<Option<MatchSetup>> {
        let select =
            query_scalar("SELECT charter FROM unfinished WHERE id = ?").bind(id.to_string());
        Ok(setups(&select.fetch_all(&self.readers).await?)?.pop())
    }

    /// The latest first. It includes one that is being played.
    pub(crate) async fn parked(&self, solo_player: PlayerId) -> Result<Vec<Parked>> {
        let select = query_as(
            "SELECT charter, tick FROM unfinished WHERE keeper = ? ORDER BY saved_at DESC",
        );
        let rows: Vec<(String, u32)> =
            select.bind(solo_player.to_string()).fetch_all(&self.readers).await?;
        let parked = |(json, tick): (String, _)| {
            Ok(serde_json::from_str::<MatchSetup>(&json)?.parked(Tick(tick)))
        };
        rows.into_iter().map(parked).collect()
    }

    /// The same player's other parked matches of the same game, the latest first.
    pub(crate) async fn parked_beside(&self, setup: &MatchSetup) -> Result<Vec<MatchSetup>> {
        let select = query_scalar(
            "SELECT charter FROM unfinished WHERE keeper = ? AND id != ? AND charter ->> 'game' = ?
             ORDER BY saved_at DESC",
        )
        .bind(setup.solo_player().map(|solo_player| solo_player.to_string()))
        .bind(setup.id.to_string())
        .bind(&setup.game);
        setups(&select.fetch_all(&self.readers).await?)
    }

    pub(crate) async fn parked_before(&self, time: Timestamp) -> Result<Vec<MatchSetup>> {
        let select = query_scalar(
            "SELECT charter FROM unfinished WHERE keeper IS NOT NULL AND saved_at < ? LIMIT ?",
        );
        setups(
            &select
                .bind(time.as_microsecond())
                .bind(RETIRED_AT_ONCE)
                .fetch_all(&self.readers)
                .await?,
        )
    }
}
