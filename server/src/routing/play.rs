//! The web client's page, under each of the links that lead to it, and the files that it loads. The
//! script reads from the link where it is to go.

use askama::Template;
use axum::http::header::{
    ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_SECURITY_POLICY, CONTENT_TYPE,
    REFERRER_POLICY, VARY,
};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use tiltyard_protocol::http::GameMode;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{Destination, ErrorCode, MatchId, text, wording};
use tiltyard_screens::{invitation, title};
use tiltyard_web::VERSION;

use super::extract::{Asker, Segments, Shared};
use super::failure::Failure;
use super::page::{Link, Page, render};
use crate::archive::replays;
use crate::hall::no_table;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
    img-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

#[derive(Template)]
#[template(path = "play.html")]
pub(crate) struct Play {
    page: Page,
    /// What is wrong with the link.
    notice: String,
    /// The link leads only to the hall.
    is_dead: bool,
    /// The game and the mode of the match that the link leads to.
    bound_for: Option<(String, String)>,
}

impl Play {
    pub(crate) fn new(page: Page) -> Self {
        Self { page, notice: String::new(), is_dead: false, bound_for: None }
    }

    fn of_dead_link(link: &Link, title: &str, notice: String) -> Self {
        let description = "The hall is open all the same: a duel, a quest, a siege and a maze.";
        Self { notice, is_dead: true, ..Self::new(link.page(title, description)) }
    }

    /// They come with the page, which spares a newcomer a round trip.
    fn modes(&self) -> String {
        serde_json::json!(Vec::from_iter(self.page.menu().into_iter().map(GameMode::from)))
            .to_string()
    }

    fn scripts(&self) -> Vec<String> {
        let next = match &self.bound_for {
            Some((game, mode)) => vec!["pages/match.js".into(), format!("games/{game}/{mode}.js")],
            None => vec!["pages/hall.js".into()],
        };
        tiltyard_web::with_imports(
            ["play.js", "session/messages.js"].map(String::from).into_iter().chain(next),
        )
    }

    pub(crate) fn respond(self) -> Result<Response, Failure> {
        let status = if self.is_dead { StatusCode::NOT_FOUND } else { StatusCode::OK };
        let headers = [(CONTENT_SECURITY_POLICY, POLICY), (REFERRER_POLICY, "no-referrer")];
        let headers = headers.map(|(name, value)| (name, HeaderValue::from_static(value)));
        Ok((status, headers, render(&self)?).into_response())
    }
}

pub(crate) async fn hall(services: Shared, link: Link) -> Result<Response, Failure> {
    let description =
        "A duel, a quest, a siege and a maze, in your browser, with nothing to install.";
    let title = services.settings.title();
    Play::new(link.page(title, description)).respond()
}

/// Anyone gets the page, which holds nothing. Its script asks over the socket, as a moderator.
pub(crate) async fn moderate(link: Link) -> Result<Response, Failure> {
    Play::new(link.page("Moderate", "For the hall's moderators.")).respond()
}

/// For a stranger to a private hall, if the path is one that plays. It says nothing of the hall, and
/// its script asks for the code.
pub(crate) fn locked(link: &Link) -> Option<Result<Response, Failure>> {
    let path = link.uri.path();
    let is_under = |start| path.strip_prefix(start).is_some_and(|rest: &str| !rest.contains('/'));
    let plays = ["/play", "/play/daily", "/moderate"].contains(&path)
        || ["/raid/", "/join/", "/watch/", "/take/", "/enter/"].into_iter().any(is_under);
    let mut page = Play::new(link.page("Tiltyard", "This hall is private."));
    if is_under("/join/") {
        page.notice =
            "This invitation has been used, or its table has closed. Ask your friend for \
            a new link, or for the hall's entry code."
                .into();
    }
    plays.then(|| page.respond())
}

/// The hall says why, if that moment cannot be taken over.
pub(crate) async fn take_over(link: Link) -> Result<Response, Failure> {
    let page = match Destination::of_link(&format!("http://hall{}", link.uri)) {
        Some(_) => {
            let description = "Take a seat in a replay, and play on against the house bots.";
            Play::new(link.page("Take over from here", description))
        }
        None => {
            let notice = "That link is damaged. It should end in /take/ID?tick=NUMBER&seat=NUMBER.";
            Play::of_dead_link(&link, "No such moment", notice.into())
        }
    };
    page.respond()
}

pub(crate) async fn join(
    services: Shared,
    link: Link,
    Asker(address): Asker,
    Segments(code): Segments<String>,
) -> Result<Response, Failure> {
    let budget = services.limiter.address_budget(address);
    let table = services.directory.invitation(code.clone(), String::new()).await?;
    let page = match budget.try_code(|| table)? {
        Some(table) => {
            let description = "Open the link to take your seat. There is nothing to install.";
            let page = link.page(invitation(&table), description);
            Play { bound_for: Some((table.game, table.mode)), ..Play::new(page) }
        }
        None => {
            let notice = format!("{} Ask your friend for a new link.", no_table(&code));
            Play::of_dead_link(&link, "This invitation is over", notice)
        }
    };
    page.respond()
}

pub(crate) async fn watch(
    services: Shared,
    link: Link,
    Segments(typed): Segments<String>,
) -> Result<Response, Failure> {
    if let Ok(id) = typed.parse::<MatchId>() {
        if let Some(live) = services.directory.live_match(id).await? {
            let names = wording::names(&live.players, str::to_owned);
            let title = format!("Watch {names}: {}", title(&live.game, &live.mode));
            let page = link.page(title, "It is being played now.");
            return Play { bound_for: Some((live.game, live.mode)), ..Play::new(page) }.respond();
        }
        if replays::find(&services.store, id).await?.is_some() {
            return Ok(Redirect::to(&format!("../replays/{id}")).into_response());
        }
    }
    let notice = format!(
        "No match {} is being played, and it has no replay. It may be saved for later, or have been removed.",
        text::excerpt(&typed)
    );
    Play::of_dead_link(&link, "No such match", notice).respond()
}

pub(crate) async fn asset(
    Segments((version, path)): Segments<(String, String)>,
    headers: HeaderMap,
) -> Result<Response, Failure> {
    let found = tiltyard_web::file(&path).filter(|_| version == *VERSION);
    let file =
        found.ok_or_else(|| Error::new(ErrorCode::NotFound, "This release has no such file."))?;
    let cached =
        [(CONTENT_TYPE, file.kind), (CACHE_CONTROL, "public, max-age=31536000, immutable")];
    let accepted = headers.get(ACCEPT_ENCODING).and_then(|list| list.to_str().ok());
    Ok(match accepted.is_some_and(|list| list.split(',').any(|it| it.trim() == "gzip")) {
        true => (cached, [(CONTENT_ENCODING, "gzip"), (VARY, "accept-encoding")], file.gzipped())
            .into_response(),
        false => (cached, file.bytes).into_response(),
    })
}
