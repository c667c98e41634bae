//! Counts the results of any span of time, in a time that does not grow with the archive.
//!
//! One replay in a hundred is a checkpoint, which holds the running tally of everyone, of each of
//! its players, and of each pair of them. A span's tally is the difference of the last and the first
//! checkpoint in it, plus the few replays beyond those two.
//!
//! Removing a replay would change every later checkpoint. It leaves a correction instead, which is
//! taken off as they are read, until it has been carried through them all.

use tiltyard_protocol::http::{ModeStats, Record, ReplaySummary};
use xxhash_rust::xxh3::xxh3_64;

use super::search::{self, Search};
use super::tally::{Kind, Tally};
use super::term;
use crate::accounts::aliases::Aliases;
use crate::db::{Db, Result, Store, query, query_as};

const ONE_IN: u64 = 100;

/// Times are as a search has them: from `since`, and before `until`.
async fn count_replays(
    db: &mut Db,
    term: &str,
    [since, until]: [i64; 2],
    mut tally: Tally,
) -> Result<Tally> {
    let aliases = Aliases::load(&mut *db).await?;
    let span = Search { since: Some(since), until: Some(until), ..Search::default() };
    let (rows, term) =
        (search::rows(db, (term.into(), None), &span, u32::MAX).await?, term.to_owned());
    let counting = tokio::task::spawn_blocking(move || {
        let names = term::players(&term).unwrap_or_default();
        // One that cannot be read is set aside by the next search that meets it.
        for summary in rows.iter().filter_map(|(_, json)| serde_json::from_slice(json).ok()) {
            tally.count(&summary, &names, &aliases);
        }
        tally
    });
    Ok(counting.await.map_err(std::io::Error::other)?)
}

/// The time just after a checkpoint, and its tally.
async fn checkpoint(
    db: &mut Db,
    term: &str,
    [since, until]: [i64; 2],
    last: bool,
) -> Result<Option<(i64, Tally)>> {
    let select = query_as(match last {
        true => {
            "SELECT ended_at + 1, tally FROM checkpoints WHERE term = ? AND ended_at >= ? AND ended_at < ? ORDER BY ended_at DESC LIMIT 1"
        }
        false => {
            "SELECT ended_at + 1, tally FROM checkpoints WHERE term = ? AND ended_at >= ? AND ended_at < ? ORDER BY ended_at LIMIT 1"
        }
    });
    let row: Option<(i64, Vec<u8>)> =
        select.bind(term).bind(since).bind(until).fetch_optional(&mut *db).await?;
    let Some((after, packed)) = row else { return Ok(None) };
    let mut tally = Tally::unpack(&packed)?;
    tally.merge(corrections(db, term, [i64::MIN, after]).await?, -1);
    Ok(Some((after, tally)))
}

async fn corrections(db: &mut Db, term: &str, span: [i64; 2]) -> Result<Tally> {
    let select =
        query_as("SELECT tally FROM corrections WHERE term = ? AND since >= ? AND since < ?");
    let rows: Vec<Vec<u8>> = select.bind(term).bind(span[0]).bind(span[1]).fetch_all(db).await?;
    let mut sum = Tally::default();
    for packed in rows {
        sum.merge(Tally::unpack(&packed)?, 1);
    }
    Ok(sum)
}

/// Has `tally` taken off the term's checkpoints from `since` on, if it has any.
async fn correct(db: &mut Db, term: &str, since: i64, mut tally: Tally) -> Result<()> {
    let next = query_as("SELECT min(ended_at) FROM checkpoints WHERE term = ? AND ended_at >= ?");
    let next: Option<i64> = next.bind(term).bind(since).fetch_one(&mut *db).await?;
    let Some(next) = next else { return Ok(()) };
    tally.merge(corrections(db, term, [next, next + 1]).await?, 1);
    let replace = query("INSERT INTO corrections VALUES (?1, ?2, ?3) ON CONFLICT (term, since) DO UPDATE SET tally = ?3").bind(term).bind(next);
    replace.bind(tally.pack()?).execute(db).await?;
    Ok(())
}

/// For a replay that has just been removed.
pub(crate) async fn uncount(db: &mut Db, summary: &ReplaySummary) -> Result<()> {
    let aliases = Aliases::load(&mut *db).await?;
    for term in &term::all_of(summary, &aliases) {
        if let Some(names) = term::players(term) {
            let mut tally = Tally::default();
            tally.count(summary, &names, &aliases);
            correct(db, term, summary.ended_at.as_microsecond(), tally).await?;
        }
    }
    Ok(())
}

/// Carries a correction through one checkpoint. False if there is none.
pub(crate) async fn carry_correction(db: &mut Db) -> Result<bool> {
    let first = query_as("SELECT term, since FROM corrections ORDER BY term, since LIMIT 1");
    let first: Option<(String, i64)> = first.fetch_optional(&mut *db).await?;
    let Some((term, since)) = first else { return Ok(false) };
    let next = checkpoint(db, &term, [since, i64::MAX], false).await?;
    let after = next.as_ref().map_or(i64::MAX, |(after, _)| *after);
    let owed = corrections(db, &term, [since, after]).await?;
    let settled = query("DELETE FROM corrections WHERE term = ? AND since < ?");
    settled.bind(&term).bind(after).execute(&mut *db).await?;
    if let Some((_, corrected)) = next {
        let update = query("UPDATE checkpoints SET tally = ? WHERE term = ? AND ended_at = ?");
        update.bind(corrected.pack()?).bind(&term).bind(after - 1).execute(&mut *db).await?;
        correct(db, &term, after, owed).await?;
    }
    Ok(true)
}

/// For a replay that has just been filed.
pub(crate) async fn mark(db: &mut Db, summary: &ReplaySummary) -> Result<()> {
    let ended_at = summary.ended_at.as_microsecond();
    if !xxh3_64(&ended_at.to_le_bytes()).is_multiple_of(ONE_IN) {
        return Ok(());
    }
    let aliases = Aliases::load(&mut *db).await?;
    for term in term::all_of(summary, &aliases).iter().filter(|term| term::players(term).is_some())
    {
        let before = checkpoint(db, term, [i64::MIN, ended_at], true).await?;
        let (since, tally) = before.unwrap_or((i64::MIN, Tally::default()));
        let mut tally = count_replays(db, term, [since, ended_at + 1], tally).await?;
        tally.merge(corrections(db, term, [i64::MIN, ended_at + 1]).await?, 1);
        let insert = query("INSERT INTO checkpoints VALUES (?, ?, ?)").bind(term).bind(ended_at);
        insert.bind(tally.pack()?).execute(&mut *db).await?;
    }
    Ok(())
}

pub(crate) async fn tally(db: &mut Db, term: &str, span: [i64; 2]) -> Result<Tally> {
    let (first, last) =
        (checkpoint(db, term, span, false).await?, checkpoint(db, term, span, true).await?);
    let Some(((after_first, first), (after_last, mut tally))) = first.zip(last) else {
        return count_replays(db, term, span, Tally::default()).await;
    };
    tally.merge(first, -1);
    let tally = count_replays(db, term, [span[0], after_first], tally).await?;
    count_replays(db, term, [after_last, span[1]], tally).await
}

/// The results of the replays that retention has deleted.
pub(crate) async fn pruned(db: &mut Db) -> Result<Tally> {
    let packed: Option<Vec<u8>> = query_as("SELECT pruned_tally FROM server").fetch_one(db).await?;
    packed.map_or(Ok(Tally::default()), |packed| Tally::unpack(&packed))
}

pub(crate) async fn set_pruned(db: &mut Db, tally: &Tally) -> Result<()> {
    query("UPDATE server SET pruned_tally = ?").bind(tally.pack()?).execute(db).await?;
    Ok(())
}

/// Of a search, it reads `player`, `game`, `mode`, `rated`, `bots`, `since` and `until`.
pub(crate) async fn stats(store: &Store, search: &Search) -> Result<Vec<ModeStats>> {
    if search.names_nobody() {
        return Ok(Vec::new());
    }
    let (term, _) = search.terms(&Aliases::load(store).await?);
    let span = [search.since.unwrap_or(i64::MIN), search.until.unwrap_or(i64::MAX)];
    let mut snapshot = store.snapshot().await?;
    let mut tally = tally(&mut snapshot, &term, span).await?;
    // Of what was deleted, only the mode is known for sure.
    if (Search { game: None, mode: None, ..search.clone() }) == Search::default() {
        tally.merge(pruned(&mut snapshot).await?, 1);
    }
    tally.retain(|Kind { game, mode, rated, bots }, _| {
        search.game.as_ref().is_none_or(|wanted| wanted == game)
            && search.mode.as_ref().is_none_or(|wanted| wanted == mode)
            && search.rated != Some(!rated)
            && search.bots != Some(!bots)
    });
    Ok(tally.into_stats())
}

/// The first name's results against the second, in each mode.
pub(crate) async fn head_to_head(store: &Store, own: &str, other: &str) -> Result<Vec<Record>> {
    let aliases = Aliases::load(store).await?;
    let (own, other) = (aliases.key_of(own), aliases.key_of(other));
    let (term, mut snapshot) = (term::met(&own, &other), store.snapshot().await?);
    let mut records = tally(&mut snapshot, &term, [i64::MIN, i64::MAX]).await?.into_records();
    for record in records.iter_mut().filter(|_| own > other) {
        std::mem::swap(&mut record.wins, &mut record.losses);
    }
    Ok(records)
}
