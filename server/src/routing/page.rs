//! What every page shares: its head, its policy, and the words that its template uses.

use std::sync::Arc;
use std::time::Duration;

use askama::Template;
use axum::http::Uri;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::MethodRouter;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::tournament::Tournament;
use tiltyard_protocol::{ErrorCode, TICK_RATE, Tick};
use tiltyard_web::VERSION;

use super::failure::Failure;
use crate::services::Services;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
    connect-src 'self'; img-src 'self'; base-uri 'none'; form-action 'self'";

/// Paths, each with the page that it shows.
pub(crate) type Pages = Vec<(&'static str, MethodRouter<Arc<Services>>)>;

pub(crate) struct Page {
    /// The way up to the home page.
    pub(crate) root: String,
    pub(crate) version: &'static str,
    /// This and the description also make a link's preview.
    pub(crate) title: String,
    pub(crate) description: String,
}

/// The path under which a proxy serves the hall, such as `/hall`. It is empty if there is none.
pub(crate) fn prefix(services: &Services) -> String {
    let home = services.settings.address().url("");
    home.splitn(4, '/').nth(3).map(|path| format!("/{path}")).unwrap_or_default()
}

impl Page {
    pub(crate) fn new(uri: &Uri, title: impl ToString, description: impl ToString) -> Self {
        let root = match uri.path().matches('/').count() {
            ..=1 => "./".into(),
            slashes => "../".repeat(slashes - 1),
        };
        let (title, description) = (title.to_string(), description.to_string());
        Self { root, version: &VERSION, title, description }
    }

    /// A proxy may pass on both `/hall` and `/hall/` as `/`, and no relative link holds for both.
    pub(crate) fn under(mut self, prefix: &str, uri: &Uri) -> Self {
        if uri.path() == "/" && !prefix.is_empty() {
            self.root = format!("{prefix}/");
        }
        self
    }

    pub(crate) fn game(&self, game: &str, mode: &str) -> String {
        tiltyard_screens::title(game, mode)
    }

    pub(crate) fn clock(&self, ticks: &Tick) -> String {
        let seconds = ticks.0.div_ceil(TICK_RATE);
        format!("{}:{:02}", seconds / 60, seconds % 60)
    }

    pub(crate) fn progress(&self, about: &Tournament) -> String {
        tiltyard_screens::progress(about, Duration::ZERO)
    }

    /// A name in the protocol, such as `avoid_walls`.
    pub(crate) fn words(&self, name: &str) -> String {
        name.replace('_', " ")
    }
}

pub(crate) fn render(page: &impl Template) -> Result<Response, Failure> {
    let html = page.render().map_err(|error| Error::new(ErrorCode::Internal, error.to_string()))?;
    Ok(([(CONTENT_SECURITY_POLICY, POLICY), (CACHE_CONTROL, "no-cache")], Html(html))
        .into_response())
}

/// Some programs add a slash to a link, which would break the page's relative ones.
pub(crate) async fn without_slash(uri: Uri) -> Redirect {
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    Redirect::permanent(&format!("../{}{query}", uri.path().rsplit('/').nth(1).unwrap_or_default()))
}
