//! `/`: the way in, and what is going on.

use askama::Template;
use axum::http::Uri;
use axum::response::Response;
use tiltyard_protocol::Address;
use tiltyard_protocol::http::{Leaderboard, LiveMatch, ReplaySummary};
use tiltyard_protocol::server::Overview;
use tiltyard_protocol::tournament::Tournament;

use super::{search, standings};
use crate::archive::selection::Search;
use crate::features::tournaments;
use crate::routing::{self, Asker, Failure, Page, Shared, page, render};

const ROWS: u32 = 12;
const RANKS: u32 = 5;

#[derive(Template)]
#[template(path = "home.html")]
struct Home<'a> {
    page: Page,
    name: Option<&'a str>,
    greeting: Option<&'a str>,
    address: Address,
    /// The command, and the host key's fingerprint.
    ssh: Option<(String, &'a str)>,
    hall: &'a Overview,
    featured: Option<&'a LiveMatch>,
    tournaments: Vec<Tournament>,
    leaderboards: Vec<Leaderboard>,
    replays: Vec<ReplaySummary>,
}

pub(super) async fn home(
    services: Shared,
    uri: Uri,
    Asker(from): Asker,
    routing::Home(address): routing::Home,
) -> Result<Response, Failure> {
    let hall: Overview = services.directory.overview().await.unwrap_or_default();
    let ssh = services.settings.ssh.zip(services.ssh.as_ref());
    let appeal = |live: &&LiveMatch| {
        (live.rated, live.players.iter().filter(|player| player.bot.is_none()).count(), live.id)
    };
    let description = "Duel a friend, lay siege to a village, or race through a maze. \
        It plays in your browser, with nothing to install.";
    let name = services.settings.hall_name.as_deref();
    render(&Home {
        page: Page::new(&uri, name.unwrap_or("Tiltyard"), description)
            .under(&page::prefix(&services), &uri),
        name,
        greeting: services.settings.greeting.as_deref(),
        ssh: ssh.map(|(at, door)| (address.ssh_line(at.port(), ""), &door.fingerprint[..])),
        tournaments: tournaments::routes::all(&services, from, &address, 0).await?,
        address,
        featured: hall.matches.iter().filter(|live| live.day.is_none()).max_by_key(appeal),
        hall: &hall,
        leaderboards: standings::leaderboards(&services, services.catalog.modes(), RANKS).await?,
        replays: search::recent(&services, Search::default(), ROWS).await?,
    })
}
