//! Matches that are running or parked, and how they are found again.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use tiltyard_games::Catalog;
use tiltyard_protocol::server::Parked;
use tiltyard_protocol::{MatchId, PlayerId, Tick};

use super::progress::{Progress, Save, entries};
use super::setup::MatchSetup;
use crate::db::set_aside::{self, JOURNAL_ROW, MATCH, set_aside};
use crate::db::{Db, Result, Store, Value, execute_with, now, parse, query, query_as};

/// For one player and one game.
const MOST_PARKED: u32 = 2;
/// In bytes. A match within its bound on commands has under a sixth of this.
const MOST_SAVED: u64 = 256_000_000;
const ABSORBED_AT_ONCE: usize = 100;

/// A short match may be stored as a replay before its opening is committed.
///
/// Here and in `save`, a player's matches keep their order if the clock is set back.
pub(crate) async fn insert(db: &mut Db, setup: &MatchSetup, node: &str) -> Result<()> {
    query(
        "INSERT INTO unfinished SELECT ?1, ?2, ?3, 0, FALSE,
             max(?4, (SELECT coalesce(max(saved_at), 0) + 1 FROM unfinished WHERE keeper = ?2)), ?5
         WHERE NOT EXISTS (SELECT 1 FROM replays WHERE id = ?1)
         ON CONFLICT (id) DO UPDATE SET node = ?5",
    )
    .bind(setup.id)
    .bind(setup.solo_player())
    .bind(serde_json::to_string(setup)?)
    .bind(now())
    .bind(node)
    .execute(db)
    .await?;
    Ok(())
}

pub(crate) async fn save(db: &mut Db, save: &Save) -> Result<()> {
    let id = save.match_id;
    let update = query(
        "UPDATE unfinished AS own SET tick = ?, saved_at =
             max(?, (SELECT coalesce(max(saved_at), 0) + 1 FROM unfinished WHERE keeper = own.keeper))
         WHERE id = ?",
    );
    if update.bind(save.tick.0).bind(now()).bind(id).execute(&mut *db).await? > 0 {
        let insert = query(
            "INSERT INTO saves VALUES (?1, ?2, ?3) ON CONFLICT (match_id, first_input) DO UPDATE SET entry = ?3",
        );
        insert.bind(id).bind(save.first_input as i64).bind(&save.entry).execute(db).await?;
    }
    Ok(())
}

/// Takes a deleted player's words out of the matches that others have saved.
pub(crate) async fn forget(db: &mut Db, player: PlayerId) -> Result<()> {
    let select = query_as::<Vec<u8>>(
        "SELECT charter FROM unfinished WHERE keeper IS NOT NULL AND instr(charter, ?) > 0",
    );
    for json in select.bind(player).fetch_all(&mut *db).await? {
        // One that cannot be read is set aside when it is next looked for.
        let Ok(mut setup) = serde_json::from_slice::<MatchSetup>(&json) else { continue };
        setup.forget(&[player], &Catalog::default());
        let update = query("UPDATE unfinished SET charter = ? WHERE id = ?");
        let update = update.bind(serde_json::to_string(&setup)?).bind(setup.id);
        update.execute(&mut *db).await?;
    }
    Ok(())
}

/// Why a match has no progress to give.
#[derive(Clone, Copy)]
pub(crate) enum Missing {
    Ended,
    SetAside,
}

/// The saved progress of each of those matches that is unfinished, or why it cannot be read.
async fn saved_progress(
    db: &mut Db,
    ids: &[MatchId],
) -> Result<HashMap<String, Result<Progress, String>>> {
    let sizes = query_as::<(String, u64)>(
        "SELECT id, (SELECT coalesce(sum(length(entry)), 0) FROM saves WHERE match_id = id)
         FROM unfinished WHERE id IN (SELECT value FROM json_each(?))",
    );
    let sizes = sizes.bind(serde_json::to_string(ids)?).fetch_all(&mut *db).await?;
    let mut found = HashMap::from_iter(sizes.into_iter().map(|(id, bytes)| match bytes {
        ..=MOST_SAVED => (id, Ok(Progress::default())),
        _ => (id, Err(format!("it has {bytes} bytes of inputs"))),
    }));
    let sound = Vec::from_iter(found.iter().filter(|(_, it)| it.is_ok()).map(|(id, _)| id));
    let saves = query_as::<(String, Vec<u8>)>(
        "SELECT match_id, entry FROM saves WHERE match_id IN (SELECT value FROM json_each(?))
         ORDER BY match_id, first_input",
    );
    for (id, save) in saves.bind(serde_json::to_string(&sound)?).fetch_all(db).await? {
        if let Some(Ok(progress)) = found.get_mut(&id)
            && let Err(cause) = entries(&save).try_for_each(|it| it.map(|it| progress.add(it)))
        {
            found.insert(id, Err(cause.to_string()));
        }
    }
    Ok(found)
}

/// Moves all that a node's journal holds into the saves of the matches that it ran. They are paused
/// meanwhile, so it takes a few queries for many.
pub(crate) async fn absorb_journal(db: &mut Db, node: &str) -> Result<()> {
    let own = query_as("SELECT id FROM unfinished WHERE node = ?").bind(node);
    let own: HashSet<String> = own.fetch_all(&mut *db).await?.into_iter().collect();
    let rows: Vec<(i64, Vec<u8>)> =
        query_as("SELECT position, entries FROM journal WHERE node = ? ORDER BY position")
            .bind(node)
            .fetch_all(&mut *db)
            .await?;
    let mut news = HashMap::<_, Vec<_>>::new();
    for (position, row) in &rows {
        let mut damage = None;
        for entry in entries(row) {
            match entry {
                Ok(entry) => news.entry(entry.0.match_id).or_default().push(entry),
                Err(cause) => damage = Some(cause.to_string()),
            }
        }
        if let Some(cause) = damage {
            set_aside(db, JOURNAL_ROW, format!("{node}{position}"), &cause).await?;
        }
    }
    let ids = Vec::from_iter(news.keys().copied().filter(|id| own.contains(&id.to_string())));
    for ids in ids.chunks(ABSORBED_AT_ONCE) {
        let mut saves = Vec::new();
        for (key, saved) in saved_progress(db, ids).await? {
            match (parse(&key)?, saved) {
                (id, Ok(saved)) => {
                    saves.push(saved.save_of(id, news.remove(&id).unwrap_or_default()))
                }
                (_, Err(cause)) => set_aside(db, MATCH, &key, &cause).await?,
            }
        }
        save_all(db, saves).await?;
    }
    query("DELETE FROM journal WHERE node = ?").bind(node).execute(db).await?;
    Ok(())
}

/// Stores many saves, each with whether its match is over. It replaces any that follow a gap.
async fn save_all(db: &mut Db, saves: Vec<(Save, bool)>) -> Result<()> {
    let row = |(Save { match_id, first_input, tick, entry }, over): (Save, bool)| {
        let known = first_input as i64;
        [match_id.into(), known.into(), entry.into(), tick.0.into(), over.into(), now().into()]
    };
    execute_with(
        db,
        "latest (id, known, entry, tick, over, at)",
        saves.into_iter().map(row).collect(),
        "DELETE FROM saves WHERE (match_id, first_input) IN (
             SELECT id, first_input FROM latest JOIN saves ON match_id = id AND first_input >= known);
         INSERT INTO saves SELECT id, known, entry FROM latest;
         UPDATE unfinished AS own SET tick = latest.tick, over = latest.over, saved_at =
             max(at, (SELECT coalesce(max(saved_at), 0) + 1 FROM unfinished WHERE keeper = own.keeper))
         FROM latest WHERE own.id = latest.id",
    )
    .await
}

fn read_setup(id: &str, json: &[u8], tick: i64) -> Result<(MatchSetup, Tick), String> {
    let setup: MatchSetup = serde_json::from_slice(json).map_err(|error| error.to_string())?;
    let seats = setup.players.iter().map(|player| player.seat.index());
    let sound = setup.id.to_string() == id && seats.eq(0..setup.players.len().max(1));
    let tick =
        u32::try_from(tick).ok().filter(|_| sound).ok_or("its id, seats or tick are wrong")?;
    Ok((setup, Tick(tick)))
}

/// The matches that fit the end of a query, which takes one value, each with its saved tick.
pub(crate) async fn unfinished_where(
    store: &Store,
    condition: &str,
    value: impl Into<Value>,
) -> Result<Vec<(MatchSetup, Tick)>> {
    let sql = format!("SELECT id, charter, tick FROM unfinished WHERE {condition}");
    let rows: Vec<(String, Vec<u8>, i64)> = query_as(sql).bind(value).fetch_all(store).await?;
    let mut found = Vec::new();
    for (id, json, tick) in rows {
        match read_setup(&id, &json, tick) {
            Ok(setup) => found.push(setup),
            // If the disk is full it stays where it is, and is passed over again.
            Err(cause) => drop(set_aside::set_aside_now(store, MATCH, &id, &cause).await),
        }
    }
    Ok(found)
}

/// At start: gives the matches to carry on, oldest first, and the parked ones that are too many.
pub(crate) async fn recover(
    store: &Store,
    catalog: &Catalog,
) -> Result<(Vec<MatchSetup>, Vec<MatchSetup>)> {
    store.transact(|db, _| Box::pin(absorb_journal(db, ""))).await?;
    let running = unfinished_where(store, "keeper IS NULL OR over = ? ORDER BY id", true).await?;
    Ok((setups(running), surplus(store, catalog).await?))
}

async fn surplus(store: &Store, catalog: &Catalog) -> Result<Vec<MatchSetup>> {
    // A crash parks a match without looking at the player's others.
    let crowded =
        "NOT over AND keeper IN (SELECT keeper FROM unfinished GROUP BY keeper HAVING count(*) > ?)
             ORDER BY saved_at DESC";
    let (mut surplus, mut counts) =
        (unfinished_where(store, crowded, MOST_PARKED).await?, HashMap::new());
    surplus.retain(|(setup, _)| {
        let count = counts.entry((setup.solo_player(), setup.save_slot(catalog))).or_insert(0);
        *count += 1;
        *count > MOST_PARKED
    });
    Ok(setups(surplus))
}

/// Makes a match this node's, or with `false` nobody's, however long that takes.
pub(crate) async fn own_match(store: &Store, id: MatchId, owns: bool) {
    let update = match owns {
        _ if !store.is_of_a_node() => return,
        true => {
            "UPDATE unfinished SET node = ?1 WHERE id = ?2 AND EXISTS (SELECT 1 FROM nodes WHERE id = ?1 FOR KEY SHARE)"
        }
        false => "UPDATE unfinished SET node = '' WHERE node = ?1 AND id = ?2",
    };
    let update = || query(update).bind(store.node()).bind(id);
    store.retry(|| update().fetch_all(store)).await;
}

pub(crate) async fn progress(store: &Store, id: MatchId) -> Result<Result<Progress, Missing>> {
    let saved = saved_progress(&mut store.reader().await?, &[id]).await?;
    match saved.into_iter().next() {
        None => Ok(Err(Missing::Ended)),
        Some((_, Ok(progress))) => Ok(Ok(progress)),
        Some((id, Err(cause))) => set_aside::set_aside_now(store, MATCH, &id, &cause)
            .await
            .map(|()| Err(Missing::SetAside)),
    }
}

pub(crate) async fn find(store: &Store, id: MatchId) -> Result<Option<(MatchSetup, Tick)>> {
    Ok(unfinished_where(store, "id = ?", id).await?.pop())
}

async fn of_player(store: &Store, player: PlayerId) -> Result<Vec<(MatchSetup, Tick)>> {
    unfinished_where(store, "keeper = ? ORDER BY saved_at DESC", player).await
}

/// The latest first. It includes one that is being played.
pub(crate) async fn parked(
    store: &Store,
    catalog: &Catalog,
    player: PlayerId,
) -> Result<Vec<Parked>> {
    Ok(of_player(store, player)
        .await?
        .iter()
        .map(|(setup, tick)| setup.parked(*tick, catalog))
        .collect())
}

/// The same player's other parked matches of the same game, the latest first.
pub(crate) async fn parked_beside(
    store: &Store,
    catalog: &Catalog,
    setup: &MatchSetup,
) -> Result<Vec<MatchSetup>> {
    let mut others = setups(of_player(store, setup.solo_player().unwrap_or_default()).await?);
    others.retain(|other| {
        other.id != setup.id && other.save_slot(catalog) == setup.save_slot(catalog)
    });
    Ok(others)
}

/// A few hundred at most.
pub(crate) async fn parked_before(store: &Store, time: Timestamp) -> Result<Vec<MatchSetup>> {
    let old = "keeper IS NOT NULL AND node = '' AND saved_at < ? LIMIT 200";
    unfinished_where(store, old, time.as_microsecond()).await.map(setups)
}

fn setups(found: Vec<(MatchSetup, Tick)>) -> Vec<MatchSetup> {
    found.into_iter().map(|(setup, _)| setup).collect()
}
