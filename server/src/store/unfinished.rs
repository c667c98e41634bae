//! Matches that are running or parked, and how they are found again.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use tiltyard_protocol::server::Parked;
use tiltyard_protocol::{MatchId, PlayerId, Tick};

use super::journal::Save;
use super::progress::{Progress, entries};
use super::set_aside::{JOURNAL_ROW, MATCH, set_aside};
use super::sql::{Db, Value, query, query_as};
use super::{Result, Store, now};
use crate::setup::MatchSetup;

/// For one player and one game.
const MOST_PARKED: u32 = 2;
/// In bytes. A match within its bound on commands has under a sixth of this.
const MOST_SAVED: u64 = 256_000_000;

/// A short match may be stored as a replay before its opening is committed.
///
/// Here and in `save`, a player's matches keep their order if the clock is set back.
pub(super) async fn insert(db: &mut Db, setup: &MatchSetup, node: &str) -> Result<()> {
    query(
        "INSERT INTO unfinished SELECT ?1, ?2, ?3, 0, FALSE,
             max(?4, (SELECT coalesce(max(saved_at), 0) + 1 FROM unfinished WHERE keeper = ?2)), ?5
         WHERE NOT EXISTS (SELECT 1 FROM replays WHERE id = ?1)
         ON CONFLICT (id) DO UPDATE SET node = ?5",
    )
    .bind(setup.id.to_string())
    .bind(setup.solo_player().map(|solo_player| solo_player.to_string()))
    .bind(serde_json::to_string(setup)?)
    .bind(now())
    .bind(node)
    .execute(db)
    .await?;
    Ok(())
}

pub(super) async fn save(db: &mut Db, save: &Save) -> Result<()> {
    let id = save.match_id.to_string();
    let update = query(
        "UPDATE unfinished AS own SET tick = ?, saved_at =
             max(?, (SELECT coalesce(max(saved_at), 0) + 1 FROM unfinished WHERE keeper = own.keeper))
         WHERE id = ?",
    );
    if update.bind(save.tick.0).bind(now()).bind(&id).execute(&mut *db).await? > 0 {
        let insert = query(
            "INSERT INTO saves VALUES (?1, ?2, ?3) ON CONFLICT (match_id, first_input) DO UPDATE SET entry = ?3",
        );
        insert.bind(&id).bind(save.first_input as i64).bind(&save.entry).execute(db).await?;
    }
    Ok(())
}

/// Why a match has no progress to give.
#[derive(Clone, Copy)]
pub(crate) enum Missing {
    Ended,
    SetAside,
}

async fn saved_progress(db: &mut Db, id: &str) -> Result<Result<Option<Progress>, String>> {
    let size = "SELECT (SELECT coalesce(sum(length(entry)), 0) FROM saves WHERE match_id = id) FROM unfinished WHERE id = ?";
    match query_as::<u64>(size).bind(id).fetch_optional(&mut *db).await? {
        None => return Ok(Ok(None)),
        Some(bytes) if bytes > MOST_SAVED => {
            return Ok(Err(format!("it has {bytes} bytes of inputs")));
        }
        Some(_) => {}
    }
    let select = "SELECT entry FROM saves WHERE match_id = ? ORDER BY first_input";
    let mut progress = Progress::default();
    for save in query_as::<Vec<u8>>(select).bind(id).fetch_all(db).await? {
        for entry in entries(&save) {
            match entry {
                Ok((heading, inputs)) => progress.add(heading, &inputs),
                Err(cause) => return Ok(Err(cause.to_string())),
            }
        }
    }
    Ok(Ok(Some(progress)))
}

/// As `saved_progress`, but what cannot be read is set aside.
async fn take_up(db: &mut Db, id: &str) -> Result<Option<Progress>> {
    match saved_progress(db, id).await? {
        Ok(progress) => Ok(progress),
        Err(cause) => set_aside(db, MATCH, id, &cause).await.map(|()| None),
    }
}

/// Moves all that a node's journal holds into the saves of the matches that it ran.
pub(super) async fn absorb_journal(db: &mut Db, node: &str) -> Result<()> {
    let own = query_as("SELECT id FROM unfinished WHERE node = ?").bind(node);
    let own: HashSet<String> = own.fetch_all(&mut *db).await?.into_iter().collect();
    let rows: Vec<(i64, Vec<u8>)> =
        query_as("SELECT position, entries FROM journal WHERE node = ? ORDER BY position")
            .bind(node)
            .fetch_all(&mut *db)
            .await?;
    let mut matches = HashMap::new();
    for (position, row) in rows {
        let mut damage = None;
        for entry in entries(&row) {
            let Ok((heading, inputs)) = entry.map_err(|cause| damage = Some(cause.to_string()))
            else {
                continue;
            };
            let progress = match matches.entry(heading.match_id) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(_) if !own.contains(&heading.match_id.to_string()) => continue,
                Entry::Vacant(new) => new.insert(take_up(db, &heading.match_id.to_string()).await?),
            };
            if let Some(progress) = progress {
                progress.add(heading, &inputs);
            }
        }
        if let Some(cause) = damage {
            set_aside(db, JOURNAL_ROW, format!("{node}{position}"), &cause).await?;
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
    query("DELETE FROM journal WHERE node = ?").bind(node).execute(db).await?;
    Ok(())
}

fn read_setup(id: &str, json: &[u8], tick: i64) -> Result<(MatchSetup, Tick), String> {
    let setup: MatchSetup = serde_json::from_slice(json).map_err(|error| error.to_string())?;
    let seats = setup.players.iter().map(|player| player.seat.index());
    let sound = setup.id.to_string() == id && seats.eq(0..setup.players.len().max(1));
    let tick =
        u32::try_from(tick).ok().filter(|_| sound).ok_or("its id, seats or tick are wrong")?;
    Ok((setup, Tick(tick)))
}

impl Store {
    /// The matches that fit the end of a query, which takes one value, each with its saved tick.
    pub(super) async fn unfinished_where(
        &self,
        condition: &str,
        value: impl Into<Value>,
    ) -> Result<Vec<(MatchSetup, Tick)>> {
        let sql = format!("SELECT id, charter, tick FROM unfinished WHERE {condition}");
        let rows: Vec<(String, Vec<u8>, i64)> =
            query_as(sql).bind(value).fetch_all(&self.readers).await?;
        let mut found = Vec::new();
        for (id, json, tick) in rows {
            match read_setup(&id, &json, tick) {
                Ok(setup) => found.push(setup),
                // If the disk is full it stays where it is, and is passed over again.
                Err(cause) => drop(self.set_aside(MATCH, &id, &cause).await),
            }
        }
        Ok(found)
    }

    /// At start: gives the matches to carry on, oldest first, and the parked ones that are too many.
    pub(crate) async fn recover(&self) -> Result<(Vec<MatchSetup>, Vec<MatchSetup>)> {
        self.writer.transact(|db, _| Box::pin(absorb_journal(db, ""))).await?;
        let running = self.unfinished_where("keeper IS NULL OR over = ? ORDER BY id", true).await?;
        Ok((setups(running), self.surplus().await?))
    }

    async fn surplus(&self) -> Result<Vec<MatchSetup>> {
        // A crash parks a match without looking at the player's others.
        let crowded = "NOT over AND keeper IN (SELECT keeper FROM unfinished GROUP BY keeper HAVING count(*) > ?)
             ORDER BY saved_at DESC";
        let (mut surplus, mut counts) =
            (self.unfinished_where(crowded, MOST_PARKED).await?, HashMap::new());
        surplus.retain(|(setup, _)| {
            let count = counts.entry((setup.solo_player(), setup.save_slot())).or_insert(0);
            *count += 1;
            *count > MOST_PARKED
        });
        Ok(setups(surplus))
    }

    /// Makes a match this node's, or with `false` nobody's, however long that takes.
    pub(crate) async fn own_match(&self, id: MatchId, owns: bool) {
        let update = match owns {
            _ if !self.is_of_a_node() => return,
            true => {
                "UPDATE unfinished SET node = ?1 WHERE id = ?2 AND EXISTS (SELECT 1 FROM nodes WHERE id = ?1 FOR KEY SHARE)"
            }
            false => "UPDATE unfinished SET node = '' WHERE node = ?1 AND id = ?2",
        };
        let update = || query(update).bind(&self.writer.node).bind(id.to_string());
        self.retry(|| update().fetch_all(&self.readers)).await;
    }

    pub(crate) async fn progress(&self, id: MatchId) -> Result<Result<Progress, Missing>> {
        let id = id.to_string();
        let saved = saved_progress(&mut self.readers.acquire().await?, &id).await?;
        match saved {
            Ok(progress) => Ok(progress.ok_or(Missing::Ended)),
            Err(cause) => self.set_aside(MATCH, &id, &cause).await.map(|()| Err(Missing::SetAside)),
        }
    }

    pub(crate) async fn unfinished(&self, id: MatchId) -> Result<Option<(MatchSetup, Tick)>> {
        Ok(self.unfinished_where("id = ?", id.to_string()).await?.pop())
    }

    async fn of_player(&self, player: PlayerId) -> Result<Vec<(MatchSetup, Tick)>> {
        self.unfinished_where("keeper = ? ORDER BY saved_at DESC", player.to_string()).await
    }

    /// The latest first. It includes one that is being played.
    pub(crate) async fn parked(&self, player: PlayerId) -> Result<Vec<Parked>> {
        Ok(self.of_player(player).await?.iter().map(|(setup, tick)| setup.parked(*tick)).collect())
    }

    /// The same player's other parked matches of the same game, the latest first.
    pub(crate) async fn parked_beside(&self, setup: &MatchSetup) -> Result<Vec<MatchSetup>> {
        let mut others = setups(self.of_player(setup.solo_player().unwrap_or_default()).await?);
        others.retain(|other| other.id != setup.id && other.save_slot() == setup.save_slot());
        Ok(others)
    }

    /// A few hundred at most.
    pub(crate) async fn parked_before(&self, time: Timestamp) -> Result<Vec<MatchSetup>> {
        let old = "keeper IS NOT NULL AND node = '' AND saved_at < ? LIMIT 200";
        self.unfinished_where(old, time.as_microsecond()).await.map(setups)
    }
}

fn setups(found: Vec<(MatchSetup, Tick)>) -> Vec<MatchSetup> {
    found.into_iter().map(|(setup, _)| setup).collect()
}
