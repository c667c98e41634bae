//! Searching the replays: a page at a time, or all at once.

use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{AppendHeaders, IntoResponse};
use serde_json::json;
use tiltyard_protocol::http::{ReplayPage, ReplaySummary};
use tiltyard_protocol::server::Error;

use super::filters::{Cursor, SearchFilters};
use super::hint::hint;
use super::reading::Reading;
use super::spreadsheet;
use super::stream::{self, Cut, Pieces};
use crate::archive::search::{self, Found};
use crate::archive::selection::Search;
use crate::base::work::off_thread;
use crate::routing::{Costly, Failure, Params, Shared, params};
use crate::services::Services;

pub(super) const NDJSON: &str = "application/x-ndjson";
const PAGE: u32 = 50;
const LARGEST_PAGE: u32 = 1000;
const MOST_COUNTED: u32 = 1000;
/// An export reads this many rows at a time, and holds the database for no longer than that.
const EXPORT_PAGE: u32 = 200;

/// A part of a search's replays.
pub(super) struct Asked {
    pub(super) search: Search,
    /// They ended before this.
    pub(super) cursor: Option<i64>,
    pub(super) limit: u32,
}

impl Asked {
    pub(super) fn read(mut params: Params, usual: u32) -> Result<Self, Error> {
        let (search, cursor) = (SearchFilters::read(&mut params)?, params.cursor()?);
        let limit = params.number("limit", 1..=usual.max(LARGEST_PAGE))?.unwrap_or(usual);
        params.finish().map(|()| Self { search, cursor, limit })
    }

    /// With the cursor of the next page, if there is one.
    pub(super) async fn page(
        &self,
        reading: &Reading,
    ) -> Result<(Vec<Found>, Option<String>), Failure> {
        let mut rows = self.find(reading, self.limit + 1).await?;
        let more = rows.len() > self.limit as usize;
        rows.truncate(self.limit as usize);
        let next = rows.last().filter(|_| more).map(|last| params::cursor(last.ended_at));
        Ok((rows, next))
    }

    async fn find(&self, reading: &Reading, limit: u32) -> Result<Vec<Found>, Failure> {
        let until = self.search.until.into_iter().chain(self.cursor).min();
        let search = Search { until, ..self.search.clone() };
        reading.run(async move |store| search::find(&store, &search, limit).await).await
    }

    /// How many the whole search finds, and whether the count stopped short. `page` is the one asked for.
    pub(super) async fn total(
        &self,
        reading: &Reading,
        page: &[Found],
    ) -> Result<(u32, bool), Failure> {
        if self.cursor.is_none() && page.len() < self.limit as usize {
            return Ok((page.len() as u32, false));
        }
        let search = self.search.clone();
        let total = reading
            .run(async move |store| search::count(&store, &search, MOST_COUNTED + 1).await)
            .await?;
        Ok((total.min(MOST_COUNTED), total > MOST_COUNTED))
    }
}

/// Search the replays, newest first
#[utoipa::path(get, path = "/api/v1/replays", tag = "replays",
    params(SearchFilters, Cursor, ("limit" = Option<u32>, Query, minimum = 1, maximum = 1000, description = "50 if left out")),
    responses((status = OK, description = "One page", body = ReplayPage)))]
pub(super) async fn list(
    services: Shared,
    reading: Reading,
    params: Params,
) -> Result<impl IntoResponse, Failure> {
    let asked = Asked::read(params, PAGE)?;
    let (rows, next) = asked.page(&reading).await?;
    let (total, is_capped) = asked.total(&reading, &rows).await?;
    let mut rest = json!({ "next_cursor": next, "total": total });
    if is_capped {
        rest["total_capped"] = true.into();
    }
    if total == 0
        && let Some(hint) = hint(&services, &asked.search).await?
    {
        rest["hint"] = hint.into();
    }
    // Summaries are stored as the JSON that is sent.
    let replays = rows.iter().map(|row| row.json.as_str()).collect::<Vec<_>>().join(",");
    let page = format!(r#"{{"replays":[{replays}],{}"#, &rest.to_string()[1..]);
    Ok(([(CONTENT_TYPE, "application/json")], page))
}

/// Export every summary that matches, a line each
#[utoipa::path(get, path = "/api/v1/replays.ndjson", tag = "replays",
    params(SearchFilters, Cursor, ("limit" = Option<u32>, Query, minimum = 1, maximum = 4294967295_u32, description = "All if left out")),
    responses((status = OK, description = "Newest first", body = ReplaySummary, content_type = "application/x-ndjson",
        headers(("Tiltyard-Hint" = String, description = "Why the export is empty, if the filters can match nothing")))))]
pub(super) async fn export(
    services: Shared,
    reading: Reading,
    params: Params,
    costly: Costly,
) -> Result<impl IntoResponse, Failure> {
    let (mut export, hint) = Export::begin(&services, reading, params).await?;
    let body = stream::body(costly, async move |pieces: Pieces| {
        while let Some(rows) = export.next().await? {
            pieces
                .send(rows.iter().flat_map(|row| [&row.json, "\n"]).collect::<String>().into())
                .await?;
        }
        Ok::<_, Cut>(())
    });
    Ok(([(CONTENT_TYPE, NDJSON)], hint, body))
}

/// Export every replay that matches as CSV, a row for each seat
#[utoipa::path(get, path = "/api/v1/replays.csv", tag = "replays",
    params(SearchFilters, Cursor, ("limit" = Option<u32>, Query, minimum = 1, maximum = 4294967295_u32, description = "In replays. All if left out")),
    responses((status = OK, description = "A header, then the newest first", body = String, content_type = "text/csv",
        headers(("Tiltyard-Hint" = String, description = "Why the export is empty, if the filters can match nothing")))))]
pub(super) async fn export_csv(
    services: Shared,
    reading: Reading,
    params: Params,
    costly: Costly,
) -> Result<impl IntoResponse, Failure> {
    let headers = [
        (CONTENT_TYPE, "text/csv; charset=utf-8"),
        (CONTENT_DISPOSITION, r#"attachment; filename="replays.csv""#),
    ];
    let (mut export, hint) = Export::begin(&services, reading, params).await?;
    let body = stream::body(costly, async move |pieces| {
        pieces.send(spreadsheet::head()).await?;
        while let Some(rows) = export.next().await? {
            let write = move || spreadsheet::rows(rows.iter().map(|row| &row.summary));
            pieces.send(off_thread(&services.http_work, write).await??).await?;
        }
        Ok(())
    });
    Ok((headers, hint, body))
}

/// All of a search's replays, a few at a time.
pub(super) struct Export {
    /// What is left.
    asked: Asked,
    /// Each page is read apart, so that a slow download keeps no turn from a neighbour.
    reading: Reading,
}

/// In the body, a hint would be taken for a row.
type HintHeader = AppendHeaders<Option<(&'static str, String)>>;

impl Export {
    pub(super) async fn begin(
        services: &Services,
        reading: Reading,
        params: Params,
    ) -> Result<(Self, HintHeader), Failure> {
        let asked = Asked::read(params, u32::MAX)?;
        let is_empty = asked.find(&reading.apart(), 1).await?.is_empty();
        let hint = if is_empty { hint(services, &asked.search).await? } else { None };
        Ok((
            Self { asked, reading },
            AppendHeaders(hint.map(|hint| ("tiltyard-hint", ascii(&hint)))),
        ))
    }

    pub(super) async fn next(&mut self) -> Result<Option<Vec<Found>>, Failure> {
        let limit = self.asked.limit.min(EXPORT_PAGE);
        let rows = self.asked.find(&self.reading.apart(), limit).await?;
        let Some(oldest) = rows.last() else { return Ok(None) };
        self.asked.cursor = Some(oldest.ended_at);
        self.asked.limit -= rows.len() as u32;
        Ok(Some(rows))
    }
}

/// A header has no agreed encoding for anything else.
fn ascii(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_ascii() { c.into() } else { c.escape_unicode().to_string() })
        .collect()
}
