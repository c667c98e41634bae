//! Searching the replays: a page at a time, or all at once.

use axum::http::header::CONTENT_TYPE;
use axum::response::{AppendHeaders, IntoResponse};
use serde_json::Value;
use tiltyard_protocol::http::{ReplayPage, ReplaySummary};
use utoipa::openapi::schema::{
    AnyOfBuilder, KnownFormat, ObjectBuilder, Schema, SchemaFormat, Type,
};

use super::extract::Costly;
use super::hint::hint;
use super::params::{self, Params};
use super::{Failure, Shared, stream};

pub(super) const NDJSON: &str = "application/x-ndjson";
const PAGE: u32 = 50;
const LARGEST_PAGE: u32 = 1000;
/// An export reads this many rows at a time, and holds the database for no longer than that.
const EXPORT_PAGE: u32 = 200;

/// Describes what `Params::search` reads. A test holds the two together.
#[derive(utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
#[expect(dead_code, reason = "only its description is used")]
struct Filters {
    /// A name, in any case, that had a seat
    player: Option<String>,
    /// A name that had a seat other than `player`'s
    opponent: Option<String>,
    /// A name among the winners
    winner: Option<String>,
    /// `arena`, `siege` or `maze`
    game: Option<String>,
    /// `classic`, `tactical`, `campaign`, `solo` or `race`
    mode: Option<String>,
    /// What any seat played, such as `wizard` or `queen`
    character: Option<String>,
    rated: Option<bool>,
    #[param(schema_with = date_or_time)]
    since: Option<String>,
    #[param(schema_with = date_or_time)]
    until: Option<String>,
    /// The `next_cursor` of the page before
    #[param(pattern = r"^\s*(c[0-9a-f]{16})?\s*$")]
    cursor: Option<String>,
}

fn date_or_time() -> Schema {
    let text = |format| {
        ObjectBuilder::new()
            .schema_type(Type::String)
            .format(Some(SchemaFormat::KnownFormat(format)))
    };
    let meaning = "`since` <= `ended_at` < `until`. A date alone is its midnight in UTC";
    Schema::AnyOf(
        AnyOfBuilder::new()
            .item(text(KnownFormat::Date))
            .item(text(KnownFormat::DateTime))
            .description(Some(meaning))
            .build(),
    )
}

/// Search the replays, newest first
#[utoipa::path(get, path = "/api/v1/replays", tag = "replays",
    params(Filters, ("limit" = Option<u32>, Query, minimum = 1, maximum = 1000, description = "50 if left out")),
    responses((status = OK, description = "One page", body = ReplayPage)))]
pub(super) async fn list(
    services: Shared,
    mut params: Params,
) -> Result<impl IntoResponse, Failure> {
    let (search, limit) =
        (params.search()?, params.number("limit", 1..=LARGEST_PAGE)?.unwrap_or(PAGE));
    params.finish()?;
    let mut rows = services.store.search(&search, limit + 1).await?;
    let more = rows.len() > limit as usize;
    rows.truncate(limit as usize);
    let next = rows.last().filter(|_| more).map(|(ended_at, _)| params::cursor(*ended_at));
    // Summaries are stored as the JSON that is sent.
    let replays = rows.iter().map(|(_, summary)| summary.as_str()).collect::<Vec<_>>().join(",");
    let hint = if rows.is_empty() { hint(&services, &search).await? } else { None };
    let hint = hint.map(|hint| format!(r#","hint":{}"#, Value::from(hint))).unwrap_or_default();
    let page = format!(r#"{{"replays":[{replays}],"next_cursor":{}{hint}}}"#, Value::from(next));
    Ok(([(CONTENT_TYPE, "application/json")], page))
}

/// Export every summary that matches, a line each
#[utoipa::path(get, path = "/api/v1/replays.ndjson", tag = "replays",
    params(Filters, ("limit" = Option<u32>, Query, minimum = 1, maximum = 4294967295_u32, description = "All if left out")),
    responses((status = OK, description = "Newest first", body = ReplaySummary, content_type = "application/x-ndjson",
        headers(("Tiltyard-Hint" = String, description = "Why the export is empty, if the filters can match nothing")))))]
pub(super) async fn export(
    services: Shared,
    mut params: Params,
    costly: Costly,
) -> Result<impl IntoResponse, Failure> {
    let (mut search, mut left) =
        (params.search()?, params.number("limit", 1..=u32::MAX)?.unwrap_or(u32::MAX));
    params.finish()?;
    let is_empty = services.store.search(&search, 1).await?.is_empty();
    let hint = if is_empty { hint(&services, &search).await? } else { None };
    // In the body, it would be taken for a replay.
    let hint = AppendHeaders(hint.map(|hint| ("tiltyard-hint", ascii(&hint))));
    let body = stream::body(costly, async move |pieces| {
        loop {
            let rows = services.store.search(&search, left.min(EXPORT_PAGE)).await?;
            let Some((oldest, _)) = rows.last() else { return Ok(()) };
            search.until = Some(*oldest);
            left -= rows.len() as u32;
            pieces
                .send(
                    rows.into_iter().map(|(_, summary)| summary + "\n").collect::<String>().into(),
                )
                .await?;
        }
    });
    Ok(([(CONTENT_TYPE, NDJSON)], hint, body))
}

/// A header has no agreed encoding for anything else.
fn ascii(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_ascii() { c.into() } else { c.escape_unicode().to_string() })
        .collect()
}
