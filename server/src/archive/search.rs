//! Finds replays by any combination of filters.
//!
//! Filters that fit many sides soon fill a page from the newest. If those do not, the filters fit
//! few, and all of them are read from the index in which they are fewest.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use jiff::Timestamp;
use tiltyard_protocol::http::{Origin, ReplaySummary};

use super::column::Column;
use super::removal;
use super::selection::{Range, Search, Selection};
use crate::accounts::aliases::Aliases;
use crate::base::day;
use crate::db::{Db, Result, Store, query_as};

/// The sides that are tried first. An unoptimised build is tested with small archives.
const NEWEST: i64 = if cfg!(debug_assertions) { 200 } else { 4000 };
/// The most sides that are read out of order, while another way is open.
const FEW: i64 = 8 * NEWEST;

/// A replay's summary, also as the JSON that is stored.
pub(crate) struct Found {
    pub(crate) ended_at: i64,
    pub(crate) summary: ReplaySummary,
    pub(crate) json: String,
}

/// An open day's runs are found only by their origin.
fn without_secrets(search: &Search) -> Search {
    let hides = search.get(Column::Origin) != Some(&Origin::Daily.to_string());
    Search { secret_from: hides.then(|| day::oldest_open(Timestamp::now())), ..search.clone() }
}

/// Up to `limit` replays, newest first.
pub(crate) async fn find(store: &Store, search: &Search, limit: u32) -> Result<Vec<Found>> {
    loop {
        let rows = rows(&mut store.snapshot().await?, &without_secrets(search), limit).await?;
        let read = |(ended_at, bytes): (i64, Vec<u8>)| {
            let json = String::from_utf8_lossy(&bytes).into_owned();
            let summary = serde_json::from_slice(&bytes).map_err(|cause| (ended_at, cause))?;
            Ok::<_, (i64, serde_json::Error)>(Found { ended_at, summary, json })
        };
        // A full page takes milliseconds to read, which a lane must not wait for.
        let checked = tokio::task::spawn_blocking(move || rows.into_iter().map(read).collect());
        match checked.await.map_err(std::io::Error::other)? {
            Ok(found) => return Ok(found),
            Err((key, cause)) => {
                let cause = &cause.to_string();
                store.transact(|db, _| Box::pin(removal::set_aside(db, key, cause))).await?
            }
        }
    }
}

/// How many replays a search finds, or `most` if it finds more.
pub(crate) async fn count(store: &Store, search: &Search, most: u32) -> Result<u32> {
    let times = times(&mut store.snapshot().await?, &without_secrets(search), most, false).await?;
    Ok(times.len() as u32)
}

/// The stored summaries of up to `limit` replays, newest first.
pub(crate) async fn rows(db: &mut Db, search: &Search, limit: u32) -> Result<Vec<(i64, Vec<u8>)>> {
    let times = serde_json::to_string(&times(db, search, limit, true).await?)?;
    let select = query_as(
        "SELECT ended_at, summary FROM replays
         WHERE ended_at IN (SELECT CAST(value AS bigint) FROM json_each(?))",
    );
    let mut rows: Vec<(i64, _)> = select.bind(times).fetch_all(db).await?;
    rows.sort_unstable_by_key(|(ended_at, _)| Reverse(*ended_at));
    Ok(rows)
}

/// When up to `limit` of the replays ended: the `newest`, in order, or any.
pub(super) async fn times(
    db: &mut Db,
    search: &Search,
    limit: u32,
    newest: bool,
) -> Result<Vec<i64>> {
    let search = from_a_named_seat(search.as_filed(&Aliases::load(&mut *db).await?));
    let search = search.with_winner_in_columns();
    let selection = Selection::of_replays(&search);
    let in_order = selection.in_order();
    let oldest = format!(
        "SELECT ended_at FROM sides WHERE {} ORDER BY ended_at DESC LIMIT 1 OFFSET {NEWEST}",
        selection.range(in_order)
    );
    let oldest: Option<i64> = selection.query(oldest, &[]).fetch_optional(&mut *db).await?;
    let latest = Selection::of_replays(&Search { since: oldest.or(search.since), ..search });
    let times = read(db, &latest, in_order, true, newest, limit).await?;
    if oldest.is_none() || times.len() == limit as usize {
        return Ok(times);
    }

    // At the rate of the newest, reading on would take so many sides.
    let onwards = NEWEST * i64::from(limit) / times.len().max(1) as i64;
    // Out of order, the reading can stop as soon as it has enough, unless it needs the newest.
    let has_far_to_go = times.is_empty() || (!newest && onwards > 3 * FEW);
    let mut ranges = selection.ranges();
    let broad =
        [Range::Opponent, Range::Kinds].into_iter().find(|it| has_far_to_go && ranges.contains(it));
    ranges.retain(|range| Some(*range) != broad);
    // A side out of order costs five of those in order.
    let narrowest = selection.narrowest(db, ranges, FEW.min(onwards / 5)).await?;
    read(db, &selection, narrowest.or(broad).unwrap_or(in_order), false, newest, limit).await
}

/// As one text, since a row costs more to fetch than to find.
async fn read(
    db: &mut Db,
    selection: &Selection,
    range: Range,
    is_short: bool,
    newest: bool,
    limit: u32,
) -> Result<Vec<i64>> {
    let (sides, is_in_order) = (selection.sides(range, is_short), range == selection.in_order());
    let time = if is_in_order { "ended_at" } else { "ended_at + 0" };
    // Out of order, PostgreSQL would read every side before it gave the first distinct time.
    let (distinct, order) =
        if newest || is_in_order { ("DISTINCT", "ORDER BY 1 DESC") } else { ("", "") };
    let select = format!(
        "SELECT coalesce(string_agg(CAST(found AS text), ','), '')
         FROM (SELECT {distinct} {time} AS found FROM sides WHERE {sides} {order} LIMIT ?) AS times"
    );
    let mut most = limit as usize + if distinct.is_empty() { limit as usize / 4 } else { 0 };
    loop {
        let list: String =
            selection.query(select.clone(), &[most as i64]).fetch_one(&mut *db).await?;
        let all: Vec<i64> = list.split(',').flat_map(str::parse).collect();
        let (is_whole, times) = (all.len() < most, BTreeSet::from_iter(all));
        if is_whole || times.len() >= limit as usize {
            return Ok(times.into_iter().rev().take(limit as usize).collect());
        }
        most *= 3;
    }
}

/// Where no filter binds to a seat, any named seat serves as the player's, and is quickest to find.
fn from_a_named_seat(mut search: Search) -> Search {
    let binds = |column: &Column| *column == Column::Player || column.is_of_a_seat();
    if search.health_below.is_none() && !search.words.keys().any(binds) {
        let name = search.words.remove(&Column::Opponent).or(search.winner.clone());
        search.words.extend(name.map(|name| (Column::Player, name)));
    }
    search
}
