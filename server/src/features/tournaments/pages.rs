//! `/tournaments`, and one tournament's page, which suits a projector.

use askama::Template;
use axum::response::Response;
use tiltyard_protocol::MatchId;
use tiltyard_protocol::tournament::{Format, Pairing, Tournament, TournamentState};

use super::routes;
use crate::routing::play::Play;
use crate::routing::{Asker, Failure, Link, Page, Segments, Shared, render};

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

impl Standings {
    fn shows(&self, format: Format) -> bool {
        self.about.format == format && !self.about.pairings.is_empty()
    }

    /// Where a pairing's match is watched, live or as a replay.
    fn link_to(&self, pairing: &Pairing) -> Option<String> {
        pairing.match_id.map(|id| format!("../watch/{id}"))
    }
}

pub(crate) async fn list(
    services: Shared,
    link: Link,
    Asker(from): Asker,
) -> Result<Response, Failure> {
    let page = link.page("Tournaments", "Anyone can start one, and send its link.");
    render(&List {
        page,
        tournaments: routes::all(&services, from, &link.home, routes::REMEMBERED).await?,
    })
}

pub(crate) async fn tournament(
    services: Shared,
    link: Link,
    Asker(from): Asker,
    Segments(id): Segments<String>,
) -> Result<Response, Failure> {
    let about = routes::find(&services, from, &link.home, &id, ROWS).await?;
    let mut page = link.page(&about.name, "");
    page.description = format!(
        "A tournament: {}. {}.",
        page.game(&about.game, &about.mode),
        page.progress(&about)
    );
    let has_ended = about.state == TournamentState::Ended;
    let leading =
        about.standings.iter().find_map(|standing| standing.playing).filter(|_| !has_ended);
    render(&Standings { page, about, has_ended, leading, way_in: link.home.url("/tournaments") })
}

pub(crate) async fn enter(
    services: Shared,
    link: Link,
    Asker(from): Asker,
    Segments(id): Segments<String>,
) -> Result<Response, Failure> {
    let about = routes::find(&services, from, &link.home, &id, 0).await?;
    Play::new(link.page(about.name, "Open the link to enter the tournament.")).respond()
}
