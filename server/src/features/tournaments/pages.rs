//! `/tournaments`, and one tournament's page, which suits a projector.

use askama::Template;
use axum::http::Uri;
use axum::response::Response;
use tiltyard_protocol::tournament::{Tournament, TournamentState};
use tiltyard_protocol::{Destination, MatchId};

use super::routes;
use crate::routing::play::Play;
use crate::routing::{Asker, Failure, Home, Page, Segments, Shared, render};

/// The page is fetched again every few seconds, and the API has the rest.
const ROWS: u32 = 100;

#[derive(Template)]
#[template(path = "../src/features/tournaments/list.html")]
struct List {
    page: Page,
    tournaments: Vec<Tournament>,
}

#[derive(Template)]
#[template(path = "../src/features/tournaments/standings.html")]
struct Standings {
    page: Page,
    about: Tournament,
    has_ended: bool,
    leading: Option<MatchId>,
    /// For those in the room to type.
    way_in: String,
}

pub(crate) async fn list(
    services: Shared,
    uri: Uri,
    Asker(from): Asker,
    Home(home): Home,
) -> Result<Response, Failure> {
    let page = Page::new(&uri, "Tournaments", "Anyone can start one: press t in the hall.");
    render(&List { page, tournaments: routes::all(&services, from, &home, u32::MAX).await? })
}

pub(crate) async fn tournament(
    services: Shared,
    uri: Uri,
    Asker(from): Asker,
    Home(home): Home,
    Segments(id): Segments<String>,
) -> Result<Response, Failure> {
    let about = routes::find(&services, from, &home, &id, ROWS).await?;
    let mut page = Page::new(&uri, &about.name, "");
    page.description = format!(
        "A tournament: {}. {}.",
        page.game(&about.game, &about.mode),
        page.progress(&about)
    );
    let has_ended = about.state == TournamentState::Ended;
    let leading =
        about.standings.iter().find_map(|standing| standing.playing).filter(|_| !has_ended);
    render(&Standings { page, about, has_ended, leading, way_in: home.url("/play") })
}

pub(crate) async fn enter(
    services: Shared,
    Asker(from): Asker,
    Home(home): Home,
    Segments(id): Segments<String>,
) -> Result<Response, Failure> {
    let about = routes::find(&services, from, &home, &id, 0).await?;
    Play::of_link(
        Destination::Tournament(about.id),
        about.name,
        "Open the link to enter the tournament.",
    )
    .respond()
}
