//! A failure as a page, with ways to go on from it.

use askama::Template;
use axum::extract::Request;
use axum::http::header::{ACCEPT, CONTENT_LENGTH};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use tiltyard_games::{Catalog, Mode};
use tiltyard_protocol::server::Error;

use crate::routing::{Page, render};

#[derive(Template)]
#[template(path = "problem.html")]
struct Problem<'a> {
    page: Page,
    /// Those who may have been meant.
    names: Vec<String>,
    modes: &'a [Mode],
    is_private: bool,
}

/// Whether a person is asking, in a browser.
pub(in crate::http) fn is_wanted(uri: &Uri, headers: &HeaderMap) -> bool {
    let accepted = headers.get(ACCEPT).and_then(|accepted| accepted.to_str().ok());
    accepted.is_some_and(|kinds| kinds.contains("text/html")) && !uri.path().starts_with("/api/")
}

pub(super) async fn as_page(request: Request, next: Next) -> Response {
    let uri = request.uri().clone();
    explain(&uri, next.run(request).await, Vec::new())
}

/// Gives a failure's response a page as its body. Any other is left as it is.
pub(in crate::http) fn explain(uri: &Uri, response: Response, names: Vec<String>) -> Response {
    explain_under("", uri, response, names)
}

/// As [`explain`], where the page may stand in for the home page, behind a proxy with that prefix.
pub(in crate::http) fn explain_under(
    prefix: &str,
    uri: &Uri,
    response: Response,
    names: Vec<String>,
) -> Response {
    let is_json = response.headers().get("content-type").is_some_and(|it| it == "application/json");
    let Some(error) = response.extensions().get::<Error>().filter(|_| is_json) else {
        return response;
    };
    let title = match response.status() {
        StatusCode::NOT_FOUND => "Not found",
        StatusCode::UNAUTHORIZED => "A private hall",
        _ => "That did not work",
    };
    let (page, catalog) = (Page::new(prefix, uri, title, &error.message), Catalog::default());
    let is_private = response.status() == StatusCode::UNAUTHORIZED;
    let page = render(&Problem { page, names, modes: catalog.modes(), is_private }).into_response();
    let ((mut failed, _), (page, body)) = (response.into_parts(), page.into_parts());
    failed.headers.extend(page.headers);
    failed.headers.remove(CONTENT_LENGTH);
    Response::from_parts(failed, body)
}
