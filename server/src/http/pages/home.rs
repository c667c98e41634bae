//! `/`: the way in, and what is going on.

use askama::Template;
use axum::response::Response;
use tiltyard_protocol::http::{Leaderboard, LiveMatch, ReplaySummary};
use tiltyard_protocol::server::Overview;
use tiltyard_protocol::tournament::Tournament;

use super::{search, standings};
use crate::archive::selection::Search;
use crate::features::tournaments;
use crate::routing::{Asker, Failure, Link, Page, Shared, render};

const ROWS: u32 = 6;
const RANKS: u32 = 5;

#[derive(Template)]
#[template(path = "home.html")]
struct Home<'a> {
    page: Page,
    name: Option<&'a str>,
    greeting: Option<&'a str>,
    hall: &'a Overview,
    featured: Option<&'a LiveMatch>,
    tournaments: Vec<Tournament>,
    leaderboards: Vec<Leaderboard>,
    replays: Vec<ReplaySummary>,
}

pub(super) async fn home(
    services: Shared,
    link: Link,
    Asker(from): Asker,
) -> Result<Response, Failure> {
    let hall: Overview = services.directory.overview().await.unwrap_or_default();
    let appeal = |live: &&LiveMatch| {
        (live.rated, live.players.iter().filter(|player| player.bot.is_none()).count(), live.id)
    };
    let description = "Duel a friend, go on a quest, lay siege to a village, or race through a maze. \
        It plays in your browser, with nothing to install.";
    render(&Home {
        page: link.page(services.settings.title(), description),
        name: services.settings.hall_name.as_deref(),
        greeting: services.settings.greeting.as_deref(),
        tournaments: tournaments::routes::all(&services, from, &link.home, 0).await?,
        featured: hall.matches.iter().filter(|live| live.day.is_none()).max_by_key(appeal),
        hall: &hall,
        leaderboards: standings::leaderboards(&services, services.catalog.modes(), RANKS).await?,
        replays: search::recent(&services, Search::default(), ROWS).await?,
    })
}
