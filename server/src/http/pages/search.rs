//! `/replays`: a search, as a form and a list.

use askama::Template;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use tiltyard_protocol::http::ReplaySummary;

use super::form::Form;
use crate::archive::search::{self, Search};
use crate::http::archive;
use crate::http::filters::{SearchFilters, params_of_form};
use crate::http::hint::hint;
use crate::routing::{Failure, Home, Page, Params, Shared, render};
use crate::services::Services;

const ROWS: u32 = 30;

#[derive(Template)]
#[template(path = "search.html")]
struct Results {
    page: Page,
    form: Form,
    home: String,
    replays: Vec<ReplaySummary>,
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
    let rows =
        search::find(&services.store, &Search { played: Some(true), ..search }, count).await?;
    Ok(rows.into_iter().map(|row| row.summary).collect())
}

pub(super) async fn search(
    services: Shared,
    uri: Uri,
    Home(home): Home,
) -> Result<Response, Failure> {
    let mut params = params_of_form(&uri)?;
    // A form that was sent has all its fields, however blank.
    if params.given().next().is_none() && !uri.query().is_some_and(|query| query.contains("played"))
    {
        params = Params::parse("played=true")?;
    }
    let mut results = Results {
        page: Page::new(&uri, "Replays", "Search every match by player, game, result and date."),
        form: Form::new(SearchFilters::all(), &params, &services.catalog),
        home: home.url(""),
        is_first: params.given().all(|(name, _)| name != "cursor"),
        replays: Vec::new(),
        next_cursor: None,
        excuse: None,
    };
    let (search, limit) = match archive::asked(params, ROWS) {
        Ok(asked) => asked,
        Err(error) => {
            let page = render(&Results { excuse: Some(error.message), ..results })?;
            return Ok((StatusCode::BAD_REQUEST, page).into_response());
        }
    };
    let (rows, next_cursor) = archive::page(&services, &search, limit).await?;
    if rows.is_empty() {
        results.excuse = hint(&services, &search).await?.or(Some("No replay fits that.".into()));
    }
    let replays = rows.into_iter().map(|row| row.summary).collect();
    render(&Results { replays, next_cursor, ..results })
}
