//! Searching the replays: a page at a time, or all at once.

use std::io;

use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{AppendHeaders, IntoResponse};
use serde_json::Value;
use tiltyard_protocol::http::{ReplayPage, ReplaySummary};
use tiltyard_protocol::server::Error;

use super::filters::SearchFilters;
use super::hint::hint;
use super::{spreadsheet, stream};
use crate::archive::search::{self, Found, Search};
use crate::base::work::off_thread;
use crate::db::StoreError;
use crate::routing::{Costly, Failure, Params, Shared, params};
use crate::services::Services;

pub(super) const NDJSON: &str = "application/x-ndjson";
const PAGE: u32 = 50;
const LARGEST_PAGE: u32 = 1000;
/// An export reads this many rows at a time, and holds the database for no longer than that.
const EXPORT_PAGE: u32 = 200;

/// A search, and how many replays of it.
pub(super) fn asked(mut params: Params, usual: u32) -> Result<(Search, u32), Error> {
    let asked = (
        SearchFilters::read(&mut params)?,
        params.number("limit", 1..=LARGEST_PAGE)?.unwrap_or(usual),
    );
    params.finish().map(|()| asked)
}

/// With the cursor of the next page, if there is one.
pub(super) async fn page(
    services: &Services,
    search: &Search,
    limit: u32,
) -> Result<(Vec<Found>, Option<String>), StoreError> {
    let mut rows = search::find(&services.store, search, limit + 1).await?;
    let more = rows.len() > limit as usize;
    rows.truncate(limit as usize);
    let next = rows.last().filter(|_| more).map(|last| params::cursor(last.ended_at));
    Ok((rows, next))
}

/// Search the replays, newest first
#[utoipa::path(get, path = "/api/v1/replays", tag = "replays",
    params(SearchFilters, ("limit" = Option<u32>, Query, minimum = 1, maximum = 1000, description = "50 if left out")),
    responses((status = OK, description = "One page", body = ReplayPage)))]
pub(super) async fn list(services: Shared, params: Params) -> Result<impl IntoResponse, Failure> {
    let (search, limit) = asked(params, PAGE)?;
    let (rows, next) = page(&services, &search, limit).await?;
    // Summaries are stored as the JSON that is sent.
    let replays = rows.iter().map(|row| row.json.as_str()).collect::<Vec<_>>().join(",");
    let hint = if rows.is_empty() { hint(&services, &search).await? } else { None };
    let hint = hint.map(|hint| format!(r#","hint":{}"#, Value::from(hint))).unwrap_or_default();
    let page = format!(r#"{{"replays":[{replays}],"next_cursor":{}{hint}}}"#, Value::from(next));
    Ok(([(CONTENT_TYPE, "application/json")], page))
}

/// Export every summary that matches, a line each
#[utoipa::path(get, path = "/api/v1/replays.ndjson", tag = "replays",
    params(SearchFilters, ("limit" = Option<u32>, Query, minimum = 1, maximum = 4294967295_u32, description = "All if left out")),
    responses((status = OK, description = "Newest first", body = ReplaySummary, content_type = "application/x-ndjson",
        headers(("Tiltyard-Hint" = String, description = "Why the export is empty, if the filters can match nothing")))))]
pub(super) async fn export(
    services: Shared,
    params: Params,
    costly: Costly,
) -> Result<impl IntoResponse, Failure> {
    let lines = |rows: &[Found]| {
        Ok(rows.iter().flat_map(|row| [&row.json, "\n"]).collect::<String>().into())
    };
    Ok(([(CONTENT_TYPE, NDJSON)], stream_all(services, params, costly, Vec::new(), lines).await?))
}

/// Export every replay that matches as CSV, a row for each seat
#[utoipa::path(get, path = "/api/v1/replays.csv", tag = "replays",
    params(SearchFilters, ("limit" = Option<u32>, Query, minimum = 1, maximum = 4294967295_u32, description = "In replays. All if left out")),
    responses((status = OK, description = "A header, then the newest first", body = String, content_type = "text/csv",
        headers(("Tiltyard-Hint" = String, description = "Why the export is empty, if the filters can match nothing")))))]
pub(super) async fn export_csv(
    services: Shared,
    params: Params,
    costly: Costly,
) -> Result<impl IntoResponse, Failure> {
    let headers = [
        (CONTENT_TYPE, "text/csv; charset=utf-8"),
        (CONTENT_DISPOSITION, r#"attachment; filename="replays.csv""#),
    ];
    let rows = |rows: &[Found]| spreadsheet::rows(rows.iter().map(|row| &row.summary));
    Ok((headers, stream_all(services, params, costly, spreadsheet::head(), rows).await?))
}

async fn stream_all(
    services: Shared,
    mut params: Params,
    costly: Costly,
    head: Vec<u8>,
    write: fn(&[Found]) -> io::Result<Vec<u8>>,
) -> Result<impl IntoResponse, Failure> {
    let (mut search, mut left) = (
        SearchFilters::read(&mut params)?,
        params.number("limit", 1..=u32::MAX)?.unwrap_or(u32::MAX),
    );
    params.finish()?;
    let is_empty = search::find(&services.store, &search, 1).await?.is_empty();
    let hint = if is_empty { hint(&services, &search).await? } else { None };
    // In the body, it would be taken for a replay.
    let hint = AppendHeaders(hint.map(|hint| ("tiltyard-hint", ascii(&hint))));
    let body = stream::body(costly, async move |pieces| {
        pieces.send(head).await?;
        loop {
            let rows = search::find(&services.store, &search, left.min(EXPORT_PAGE)).await?;
            let Some(oldest) = rows.last() else { return Ok(()) };
            search.until = Some(oldest.ended_at);
            left -= rows.len() as u32;
            pieces.send(off_thread(&services.http_work, move || write(&rows)).await??).await?;
        }
    });
    Ok((hint, body))
}

/// A header has no agreed encoding for anything else.
fn ascii(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_ascii() { c.into() } else { c.escape_unicode().to_string() })
        .collect()
}
