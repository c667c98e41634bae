//! `/replays`: a search, as a form and a list.

use askama::Template;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use tiltyard_protocol::http::ReplaySummary;

use super::form::Form;
use crate::archive::column::Column;
use crate::archive::search;
use crate::archive::selection::Search;
use crate::http::archive::Asked;
use crate::http::filters::{SearchFilters, params_of_form};
use crate::http::hint::hint;
use crate::http::reading::Reading;
use crate::routing::{Failure, Link, Page, Params, Shared, render};
use crate::services::Services;

const ROWS: u32 = 30;
const USUAL: [&str; 7] = ["player", "as", "against", "result", "health_below", "mode", "since"];

#[derive(Template)]
#[template(path = "search.html")]
struct Results {
    page: Page,
    form: Form,
    replays: Vec<ReplaySummary>,
    /// With whether there are more than that.
    total: (u32, bool),
    next_cursor: Option<String>,
    is_first: bool,
    /// Why there are none.
    excuse: Option<String>,
}

/// Without those that were given up before any play.
pub(super) async fn recent(
    services: &Services,
    search: Search,
    count: u32,
) -> Result<Vec<ReplaySummary>, Failure> {
    let rows = search::find(&services.store, &search.with(Column::Played, true), count).await?;
    Ok(rows.into_iter().map(|row| row.summary).collect())
}

pub(super) async fn search(
    services: Shared,
    reading: Reading,
    link: Link,
) -> Result<Response, Failure> {
    let mut params = params_of_form(&link.uri, &["cursor"])?;
    // A form that was sent has all its fields, however blank.
    if params.given().next().is_none()
        && !link.uri.query().is_some_and(|query| query.contains("played"))
    {
        params = Params::parse("played=true")?;
    }
    let mut results = Results {
        page: link.page("Replays", "Search every match by player, game, result and date."),
        form: Form::new(SearchFilters::all(), |it| USUAL.contains(&it), &params, &services.catalog),
        is_first: params.given().all(|(name, _)| name != "cursor"),
        replays: Vec::new(),
        total: (0, false),
        next_cursor: None,
        excuse: None,
    };
    let asked = match Asked::read(params, ROWS) {
        Ok(asked) => asked,
        Err(error) => {
            let page = render(&Results { excuse: Some(error.message), ..results })?;
            return Ok((StatusCode::BAD_REQUEST, page).into_response());
        }
    };
    let (rows, next_cursor) = asked.page(&reading).await?;
    results.total = asked.total(&reading, &rows).await?;
    if rows.is_empty() {
        results.excuse =
            hint(&services, &asked.search).await?.or(Some("No replay fits that.".into()));
    }
    let replays = rows.into_iter().map(|row| row.summary).collect();
    render(&Results { replays, next_cursor, ..results })
}
