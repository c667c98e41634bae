//! Finds replays by any combination of filters, in a time that does not grow with the archive.
//!
//! The filters with few values select a few facets. Those that name players select one term. Each
//! replay is posted under its facet and every term that fits it, in order of time, so a page is the
//! merge of a few short index scans. A posting calls its facet `shelf`.

use jiff::Timestamp;
use jiff::civil::Date;
use tiltyard_protocol::TournamentId;
use tiltyard_protocol::http::{Origin, ReplaySummary};

use super::facet::Facet;
use super::term::{self, met, played, won};
use crate::accounts::aliases::Aliases;
use crate::base::day;
use crate::db::set_aside::{self, REPLAY};
use crate::db::{Db, Executor, Result, Store, query, query_as};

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
    pub(crate) origin: Option<String>,
    pub(crate) bots: Option<bool>,
    pub(crate) played: Option<bool>,
    pub(crate) since: Option<i64>,
    pub(crate) until: Option<i64>,
    pub(crate) tournament: Option<TournamentId>,
    /// Daily runs of this day and later are left out.
    pub(crate) secret_from: Option<Date>,
}

/// A replay's summary, also as the JSON that is stored.
pub(crate) struct Found {
    pub(crate) ended_at: i64,
    pub(crate) summary: ReplaySummary,
    pub(crate) json: String,
}

impl Search {
    /// The term to scan, and with three names another that each row must also have.
    pub(crate) fn terms(&self, aliases: &Aliases) -> (String, Option<String>) {
        let keys = [&self.player, &self.opponent, &self.winner]
            .map(|name| name.as_deref().map(|name| aliases.key_of(name)));
        let [player, opponent, winner] = keys.each_ref().map(Option::as_deref);
        match (winner, player.or(opponent), player.and(opponent)) {
            (None, None, _) => (term::EVERYONE.into(), None),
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

    pub(crate) fn names_nobody(&self) -> bool {
        let mut names = [&self.player, &self.opponent, &self.winner].into_iter().flatten();
        names.any(|name| !term::could_be_name(name))
            || self.character.as_ref().is_some_and(|character| character.contains(','))
    }
}

/// `?1` is the facet, `?2` the time, and `?3` the terms.
async fn post(
    db: &mut Db,
    statement: &'static str,
    summary: &ReplaySummary,
    facet: &Facet<'_>,
) -> Result<()> {
    let statement = query(statement).bind(facet.id(db).await?);
    let terms = serde_json::to_string(&term::all_of(summary, &Aliases::load(&mut *db).await?))?;
    statement.bind(summary.ended_at.as_microsecond()).bind(terms).execute(db).await?;
    Ok(())
}

pub(crate) async fn file(db: &mut Db, summary: &ReplaySummary) -> Result<()> {
    let insert = "INSERT INTO postings SELECT value, ?1, ?2 FROM json_each(?3) WHERE TRUE ON CONFLICT DO NOTHING";
    post(db, insert, summary, &Facet::of(summary)).await
}

pub(crate) async fn unfile(db: &mut Db, summary: &ReplaySummary, facet: &Facet<'_>) -> Result<()> {
    let delete = "DELETE FROM postings
                  WHERE shelf = ?1 AND ended_at = ?2 AND term IN (SELECT value FROM json_each(?3))";
    post(db, delete, summary, facet).await
}

/// Up to `limit` replays, newest first. An open day's runs are found only by their origin.
pub(crate) async fn find(store: &Store, search: &Search, limit: u32) -> Result<Vec<Found>> {
    if search.names_nobody() {
        return Ok(Vec::new());
    }
    let aliases = Aliases::load(store).await?;
    let hides = search.origin != Some(Origin::Daily.to_string());
    let search = &Search {
        secret_from: hides.then(|| day::oldest_open(Timestamp::now())),
        ..search.clone()
    };
    loop {
        let rows = rows(store, search.terms(&aliases), search, limit).await?;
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
                set_aside::set_aside_now(store, REPLAY, key, &cause.to_string()).await?
            }
        }
    }
}

/// The terms stand in for the search's names.
pub(crate) async fn rows(
    db: impl Into<Executor<'_>>,
    (term, also): (String, Option<String>),
    search: &Search,
    limit: u32,
) -> Result<Vec<(i64, Vec<u8>)>> {
    // A tournament has fewer replays than its players may have.
    let (term, also, too) = match search.tournament {
        Some(id) => (term::of_tournament(id), also, Some(term)),
        None => (term, also, None),
    };
    let facets = "SELECT id FROM facets
         WHERE game = coalesce(?4, game) AND mode = coalesce(?5, mode) AND rated = coalesce(?6, rated)
           AND (?7 IS NULL OR instr(characters, ',' || ?7 || ',') > 0)
           AND origin = coalesce(?8, origin) AND bots = coalesce(?9, bots) AND played = coalesce(?10, played)";
    // With `EXISTS`, PostgreSQL may read every posting of a term.
    let latest = |shelf| {
        format!(
            "SELECT ended_at FROM postings AS found
             WHERE term = ?1 AND ended_at >= ?2 AND ended_at < ?3 AND shelf {shelf}
               AND (?11 IS NULL OR 1 = (
                   SELECT 1 FROM postings
                   WHERE term = ?11 AND shelf = found.shelf AND ended_at = found.ended_at))
               AND (?13 IS NULL OR 1 = (
                   SELECT 1 FROM postings
                   WHERE term = ?13 AND shelf = found.shelf AND ended_at = found.ended_at))
               AND (ended_at < ?14 OR shelf NOT IN (SELECT id FROM facets WHERE origin = 'daily')
                   OR ended_at IN (SELECT ended_at FROM daily_runs WHERE ended_at >= ?14 AND day || '' < ?15))
             ORDER BY ended_at DESC LIMIT ?12"
        )
    };
    // SQLite cuts each facet's scan short by itself, and PostgreSQL must be told to.
    let db = db.into();
    let times = match db.is_sqlite() {
        true => latest(format!("IN ({facets})")),
        false => format!(
            "SELECT ended_at FROM ({facets}) AS facet, LATERAL ({}) AS latest
             ORDER BY ended_at DESC LIMIT ?12",
            latest("= facet.id".into())
        ),
    };
    let select = query_as(format!(
        "SELECT ended_at, summary FROM replays WHERE ended_at IN ({times}) ORDER BY ended_at DESC"
    ))
    .bind(term)
    .bind(search.since.unwrap_or(i64::MIN))
    .bind(search.until.unwrap_or(i64::MAX))
    .bind(&search.game)
    .bind(&search.mode)
    .bind(search.rated)
    .bind(&search.character)
    .bind(&search.origin)
    .bind(search.bots)
    .bind(search.played)
    .bind(also)
    .bind(limit)
    .bind(too)
    .bind(search.secret_from.map_or(i64::MAX, |first| day::start(first).as_microsecond()))
    .bind(search.secret_from.map(|first| first.to_string()));
    select.fetch_all(db).await
}
