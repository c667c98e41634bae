//! What every page shares: its head, its policy, and the words that its template uses.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use askama::Template;
use axum::extract::FromRequestParts;
use axum::http::Uri;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY};
use axum::http::request::Parts;
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::MethodRouter;
use tiltyard_games::{Catalog, Mode};
use tiltyard_protocol::server::Error;
use tiltyard_protocol::tournament::Tournament;
use tiltyard_protocol::{Address, ErrorCode, Listing, Ranked, TICK_RATE, Tick, wording};
use tiltyard_web::VERSION;

use super::extract::Home;
use super::failure::Failure;
use crate::services::Services;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
    connect-src 'self'; img-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'self'";

/// Paths, each with the page that it shows.
pub(crate) type Pages = Vec<(&'static str, MethodRouter<Arc<Services>>)>;

pub(crate) struct Page {
    /// The way up to the home page.
    pub(crate) root: String,
    /// What a link to one of the web client's files begins with.
    pub(crate) assets: String,
    /// That of a link's preview, which has to be a whole URL.
    pub(crate) picture: Option<String>,
    /// This and the description also make a link's preview.
    pub(crate) title: String,
    pub(crate) description: String,
}

/// The path under which a proxy serves the hall, such as `/hall`. It is empty if there is none.
pub(crate) fn prefix(services: &Services) -> String {
    services.settings.address().prefix().to_owned()
}

/// The link that a page was asked for by.
pub(crate) struct Link {
    pub(crate) uri: Uri,
    pub(crate) home: Address,
    prefix: String,
}

impl FromRequestParts<Arc<Services>> for Link {
    type Rejection = Infallible;

    async fn from_request_parts(
        parts: &mut Parts,
        services: &Arc<Services>,
    ) -> Result<Self, Infallible> {
        let Ok(Home(home)) = Home::from_request_parts(parts, services).await;
        Ok(Self { uri: parts.uri.clone(), home, prefix: prefix(services) })
    }
}

impl Link {
    pub(crate) fn page(&self, title: impl ToString, description: impl ToString) -> Page {
        let picture = self.home.url(&format!("/assets/{}/pictures/preview.png", *VERSION));
        Page { picture: Some(picture), ..Page::new(&self.prefix, &self.uri, title, description) }
    }
}

impl Page {
    pub(crate) fn new(
        prefix: &str,
        uri: &Uri,
        title: impl ToString,
        description: impl ToString,
    ) -> Self {
        let root = match uri.path().matches('/').count() {
            // A proxy may pass on both `/hall` and `/hall/` as `/`, and no relative link holds for both.
            _ if uri.path() == "/" && !prefix.is_empty() => format!("{prefix}/"),
            ..=1 => "./".into(),
            slashes => "../".repeat(slashes - 1),
        };
        let (title, description) = (title.to_string(), description.to_string());
        Self {
            assets: format!("{root}assets/{}/", *VERSION),
            root,
            picture: None,
            title,
            description,
        }
    }

    /// This script, and all that it imports.
    pub(crate) fn scripts(&self, script: &str) -> Vec<String> {
        tiltyard_web::with_imports([script.to_owned()])
    }

    /// The modes as their cards stand: the rated ones first, and last those that only count wins.
    pub(crate) fn menu(&self) -> Vec<&'static Listing> {
        let mut modes = Vec::from_iter(Catalog::default().modes().iter().map(Mode::listing));
        modes.sort_by_key(|it| (!it.is_rated(), it.ranked == Ranked::ByWins));
        modes
    }

    pub(crate) fn has_board(&self, game: &str, mode: &str) -> bool {
        Catalog::default().find(game, mode).is_ok_and(|mode| mode.ranked() != Ranked::Not)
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
        wording::spoken(name)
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
