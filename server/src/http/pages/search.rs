//! `/replays`: a search, as a form and a list.

use askama::Template;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use tiltyard_protocol::http::ReplaySummary;

use super::form::Form;
use super::page::{Page, render};
use crate::http::extract::Home;
use crate::http::hint::hint;
use crate::http::params::Params;
use crate::http::{Failure, Shared, archive};
use crate::services::Services;
use crate::store::Search;

const ROWS: u32 = 30;
const FILTERS: [&str; 13] = [
    "player",
    "opponent",
    "winner",
    "character",
    "game",
    "mode",
    "since",
    "until",
    "rated",
    "bots",
    "origin",
    "played",
    "tournament",
];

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
    let rows = services.store.search(&Search { played: Some(true), ..search }, count).await?;
    Ok(rows.into_iter().map(|row| row.summary).collect())
}

pub(super) async fn search(
    services: Shared,
    uri: Uri,
    Home(home): Home,
    mut params: Params,
) -> Result<Response, Failure> {
    // A form that was sent has all its fields, however blank.
    if params.given().next().is_none() && !uri.query().is_some_and(|query| query.contains("played"))
    {
        params = Params::parse("played=true")?;
    }
    let mut results = Results {
        page: Page::new(&uri, "Replays", "Search every match by player, game, result and date."),
        form: Form::new(&FILTERS, &params, &services.catalog),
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
