//! The page that plays, under each of the links that lead to it, and the files that it loads.

use askama::Template;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY};
use axum::http::{StatusCode, Uri};
use axum::response::{Html, IntoResponse, Redirect, Response};
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{Destination, ErrorCode, MatchId, text, wording};
use tiltyard_screens::{invitation, title};
use tiltyard_web::VERSION;

use super::extract::{Asker, Segments, Shared};
use super::failure::Failure;
use crate::archive::replays;
use crate::hall::no_table;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    connect-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

#[derive(Template)]
#[template(path = "play.html")]
pub(crate) struct Play {
    /// The way up to the home page.
    root: &'static str,
    version: &'static str,
    place: Destination,
    title: String,
    description: &'static str,
    /// Why the link has led only to the hall.
    notice: String,
}

impl Play {
    pub(crate) fn of_link(place: Destination, title: String, description: &'static str) -> Self {
        Self { root: "../", version: &VERSION, place, title, description, notice: String::new() }
    }

    fn of_dead_link(title: &str, notice: String) -> Self {
        let description = "The hall is open all the same: a duel, a siege and a maze.";
        Self { notice, ..Self::of_link(Destination::Hall, title.into(), description) }
    }

    pub(crate) fn respond(self) -> Result<Response, Failure> {
        let status = if self.notice.is_empty() { StatusCode::OK } else { StatusCode::NOT_FOUND };
        let html = self.render().map_err(|e| Error::new(ErrorCode::Internal, e.to_string()))?;
        let headers = [
            (CONTENT_SECURITY_POLICY, POLICY),
            (CACHE_CONTROL, "no-cache"),
            (REFERRER_POLICY, "no-referrer"),
        ];
        Ok((status, headers, Html(html)).into_response())
    }
}

pub(crate) async fn hall(services: Shared) -> Result<Response, Failure> {
    let description = "A duel, a siege and a maze, in your browser, with nothing to install.";
    let title = services.settings.hall_name.clone().unwrap_or("Tiltyard".into());
    Play { root: "./", ..Play::of_link(Destination::Hall, title, description) }.respond()
}

/// For a stranger to a private hall, if the path is one that plays. It says nothing of the hall, and
/// its screen asks for the code.
pub(crate) fn locked(uri: &Uri) -> Option<Result<Response, Failure>> {
    let path = uri.path();
    let is_link = |start| path.strip_prefix(start).is_some_and(|rest: &str| !rest.contains('/'));
    let root = match path {
        "/play" => "./",
        _ if path == "/play/daily"
            || ["/raid/", "/join/", "/watch/", "/take/", "/enter/"].into_iter().any(is_link) =>
        {
            "../"
        }
        _ => return None,
    };
    let page = Play::of_link(
        place_of(uri).unwrap_or_default(),
        "Tiltyard".into(),
        "This hall is private.",
    );
    Some(Play { root, ..page }.respond())
}

fn place_of(uri: &Uri) -> Option<Destination> {
    Destination::of_link(&format!("http://hall{}", uri.path_and_query()?)).map(|(_, place)| place)
}

/// The hall says why, if that moment cannot be taken over.
pub(crate) async fn take_over(uri: Uri) -> Result<Response, Failure> {
    let page = match place_of(&uri) {
        Some(place) => {
            let description = "Take a seat in a replay, and play on against the house bots.";
            Play::of_link(place, "Take over from here".into(), description)
        }
        None => {
            let notice = "That link is damaged. It should end in /take/ID?tick=NUMBER&seat=NUMBER.";
            Play::of_dead_link("No such moment", notice.into())
        }
    };
    page.respond()
}

pub(crate) async fn join(
    services: Shared,
    Asker(address): Asker,
    Segments(code): Segments<String>,
) -> Result<Response, Failure> {
    let budget = services.limiter.http_budget(address);
    let table = services.directory.invitation(code.clone(), String::new()).await?;
    let page = match budget.try_code(|| table)? {
        Some(table) => {
            let description = "Open the link to take your seat. There is nothing to install.";
            Play::of_link(
                Destination::Join(Destination::code_of(&table).into()),
                invitation(&table),
                description,
            )
        }
        None => {
            let notice = format!("{} Ask your friend for a new link.", no_table(&code));
            Play::of_dead_link("This invitation is over", notice)
        }
    };
    page.respond()
}

pub(crate) async fn watch(
    services: Shared,
    Segments(typed): Segments<String>,
) -> Result<Response, Failure> {
    if let Ok(id) = typed.parse::<MatchId>() {
        if let Some(live) = services.directory.live_match(id).await? {
            let names = wording::names(&live.players, str::to_owned);
            let title = format!("Watch {names}: {}", title(&live.game, &live.mode));
            return Play::of_link(Destination::Watch(id), title, "It is being played now.")
                .respond();
        }
        if replays::find(&services.store, id).await?.is_some() {
            return Ok(Redirect::to(&format!("../replays/{id}")).into_response());
        }
    }
    let notice = format!(
        "No match {} is being played, and it has no replay. It may be saved for later, or have been removed.",
        text::excerpt(&typed)
    );
    Play::of_dead_link("No such match", notice).respond()
}

pub(crate) async fn asset(
    Segments((version, name)): Segments<(String, String)>,
) -> Result<Response, Failure> {
    let found = tiltyard_web::file(&name).filter(|_| version == *VERSION);
    let outdated = || Error::new(ErrorCode::NotFound, "This release has no such file.");
    let (kind, bytes) = found.ok_or_else(outdated)?;
    let headers = [(CONTENT_TYPE, kind), (CACHE_CONTROL, "public, max-age=31536000, immutable")];
    Ok((headers, bytes).into_response())
}
