//! Finds replays by any combination of filters, in a time that does not grow with the archive.
//!
//! The filters with few values (game, mode, rated, character) select a few facets. Those that
//! name players select one term. Each replay is posted under its facet and every term that fits
//! it, in order of time, so a page is the merge of a few short index scans. The schema's name for a
//! facet is `shelf`.

use std::collections::BTreeSet;

use sqlx::{SqliteConnection, query, query_as, query_scalar};
use tiltyard_protocol::Name;
use tiltyard_protocol::http::ReplaySummary;

use super::set_aside::REPLAY;
use super::{Result, Store};

/// Names are keys, and the other texts are in lower case. Times are in microseconds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Search {
    pub(crate) player: Option<String>,
    pub(crate) opponent: Option<String>,
    pub(crate) winner: Option<String>,
    pub(crate) game: Option<String>,
    pub(crate) mode: Option<String>,
    pub(crate) character: Option<String>,
    pub(crate) rated: Option<bool>,
    pub(crate) since: Option<i64>,
    pub(crate) until: Option<i64>,
}

// No name holds `=`, `&` or `>`, so no two terms can be confused.

fn played(player: &str) -> String {
    format!("={player}")
}

fn met(one: &str, other: &str) -> String {
    format!("={}&{}", one.min(other), one.max(other))
}

fn won(winner: &str, beside: &str) -> String {
    format!(">{winner}&{}", if beside == winner { "" } else { beside })
}

impl Search {
    /// The term to scan, and with three names another that each row must also have.
    fn terms(&self) -> (String, Option<String>) {
        let (player, opponent) = (self.player.as_deref(), self.opponent.as_deref());
        match (self.winner.as_deref(), player.or(opponent), player.and(opponent)) {
            (None, None, _) => (String::new(), None),
            (None, Some(one), None) => (played(one), None),
            (Some(winner), one, None) => (won(winner, one.unwrap_or(winner)), None),
            (Some(winner), None, _) => (won(winner, winner), None),
            (Some(winner), Some(one), Some(other)) if one != other => {
                let beside = if one == winner { other } else { one };
                (won(winner, beside), Some(met(one, other)))
            }
            (_, Some(one), Some(other)) => (met(one, other), None),
        }
    }

    fn names_nobody(&self) -> bool {
        let mut names = [&self.player, &self.opponent, &self.winner].into_iter().flatten();
        names.any(|name| name.is_empty() || name.contains(['=', '&', '>']))
            || self.character.as_ref().is_some_and(|character| character.contains(','))
    }
}

/// Every term that fits a replay, as a JSON array.
fn terms_of(summary: &ReplaySummary) -> Result<String> {
    let keys: Vec<_> = summary.players.iter().map(|p| (p.seat, Name::key_of(&p.name))).collect();
    let mut terms = BTreeSet::from([String::new()]);
    for (seat, player) in &keys {
        terms.insert(played(player));
        terms.extend(
            keys.iter().filter(|(other, _)| other > seat).map(|(_, other)| met(player, other)),
        );
        if summary.outcome.winners.contains(seat) {
            terms.extend(keys.iter().map(|(_, beside)| won(player, beside)));
        }
    }
    Ok(serde_json::to_string(&terms)?)
}

/// Such as `,fighter,wizard,`.
fn characters_of(summary: &ReplaySummary) -> String {
    let characters: BTreeSet<_> =
        summary.outcome.seats.iter().flat_map(|seat| &seat.characters).collect();
    characters.into_iter().fold(",".to_owned(), |list, character| list + character + ",")
}

async fn facet_of(db: &mut SqliteConnection, summary: &ReplaySummary, added: u32) -> Result<i64> {
    let upsert = query_scalar(
        "INSERT INTO shelves VALUES (NULL, ?, ?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET matches = matches + excluded.matches RETURNING id",
    );
    let upsert = upsert.bind(&summary.game).bind(&summary.mode).bind(summary.rated);
    Ok(upsert.bind(characters_of(summary)).bind(added).fetch_one(db).await?)
}

pub(super) async fn file(db: &mut SqliteConnection, summary: &ReplaySummary) -> Result<()> {
    query("INSERT INTO postings SELECT value, ?, ? FROM json_each(?)")
        .bind(facet_of(db, summary, 1).await?)
        .bind(summary.ended_at.as_microsecond())
        .bind(terms_of(summary)?)
        .execute(db)
        .await?;
    Ok(())
}

pub(super) async fn unfile(db: &mut SqliteConnection, summary: &ReplaySummary) -> Result<()> {
    query("DELETE FROM postings WHERE shelf = ? AND ended_at = ? AND term IN (SELECT value FROM json_each(?))")
        .bind(facet_of(db, summary, 0).await?)
        .bind(summary.ended_at.as_microsecond())
        .bind(terms_of(summary)?)
        .execute(db)
        .await?;
    Ok(())
}

impl Store {
    /// Up to `limit` summaries as stored JSON, newest first, each with its time.
    pub(crate) async fn search(&self, search: &Search, limit: u32) -> Result<Vec<(i64, String)>> {
        if search.names_nobody() {
            return Ok(Vec::new());
        }
        loop {
            let rows = self.rows(search, limit).await?;
            let read = |(ended_at, bytes): (i64, Vec<u8>)| match serde_json::from_slice::<
                ReplaySummary,
            >(&bytes)
            {
                Ok(_) => Ok((ended_at, String::from_utf8_lossy(&bytes).into_owned())),
                Err(cause) => Err((ended_at, cause)),
            };
            // A full page takes milliseconds to check, which a lane must not wait for.
            let checked = tokio::task::spawn_blocking(move || rows.into_iter().map(read).collect());
            match checked.await.map_err(std::io::Error::other)? {
                Ok(found) => return Ok(found),
                Err((key, cause)) => {
                    self.set_aside(REPLAY, &key.to_string(), &cause.to_string()).await?
                }
            }
        }
    }

    async fn rows(&self, search: &Search, limit: u32) -> Result<Vec<(i64, Vec<u8>)>> {
        let (term, also) = search.terms();
        let select = query_as(
            "SELECT ended_at, CAST(summary AS BLOB) FROM replays WHERE ended_at IN (
                 SELECT ended_at FROM postings AS found
                 WHERE term = ?1 AND ended_at >= ?2 AND ended_at < ?3
                   AND shelf IN (
                       SELECT id FROM shelves
                       WHERE game = ifnull(?4, game) AND mode = ifnull(?5, mode)
                         AND rated = ifnull(?6, rated)
                         AND (?7 IS NULL OR instr(characters, ',' || ?7 || ',')))
                   AND (?8 IS NULL OR EXISTS (
                       SELECT 1 FROM postings
                       WHERE term = ?8 AND shelf = found.shelf AND ended_at = found.ended_at))
                 ORDER BY ended_at DESC LIMIT ?9)
             ORDER BY ended_at DESC",
        )
        .bind(term)
        .bind(search.since.unwrap_or(i64::MIN))
        .bind(search.until.unwrap_or(i64::MAX))
        .bind(&search.game)
        .bind(&search.mode)
        .bind(search.rated)
        .bind(&search.character)
        .bind(also)
        .bind(limit);
        Ok(select.fetch_all(&self.readers).await?)
    }
}
