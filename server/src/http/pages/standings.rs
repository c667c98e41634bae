//! `/leaderboards` and `/stats`.

use std::cmp::Reverse;

use askama::Template;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use tiltyard_games::Mode;
use tiltyard_protocol::http::{Leaderboard, Stats};
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, Ranked};
use tiltyard_screens::title;

use super::form::Form;
use crate::http::filters::{StatsFilters, params_of_form};
use crate::http::reading::Reading;
use crate::http::standings::count;
use crate::rankings::boards;
use crate::routing::{Failure, Link, Page, Segments, Shared, render};
use crate::services::Services;

#[derive(Template)]
#[template(path = "boards.html")]
struct Boards<'a> {
    page: Page,
    modes: &'a [Mode],
    leaderboards: Vec<Leaderboard>,
}

#[derive(Template)]
#[template(path = "stats.html")]
struct Statistics {
    page: Page,
    form: Form,
    stats: Stats,
}

pub(super) async fn leaderboards(
    services: &Services,
    modes: &[Mode],
    ranks: u32,
) -> Result<Vec<Leaderboard>, Failure> {
    let mut leaderboards = Vec::new();
    for mode in modes {
        let boards = boards::of_mode(&services.store, *mode, ranks, None).await?;
        let (game, mode) = (mode.game().into(), mode.name().into());
        leaderboards.push(Leaderboard { game, mode, boards });
    }
    Ok(leaderboards)
}

pub(super) async fn all_boards(services: Shared, link: Link) -> Result<Response, Failure> {
    let (page, modes) =
        (link.page("Leaderboards", "The best at each game."), services.catalog.modes());
    render(&Boards { page, modes, leaderboards: leaderboards(&services, modes, 10).await? })
}

pub(super) async fn boards(
    services: Shared,
    link: Link,
    Segments((game, mode)): Segments<(String, String)>,
) -> Result<Response, Failure> {
    let mode = services.catalog.find(&game, &mode).map_err(Error::from)?;
    if mode.ranked() == Ranked::Not {
        let message = format!("{} has no leaderboard.", mode.listing().title);
        return Err(Error::new(ErrorCode::NotFound, message).into());
    }
    let leaderboards = leaderboards(&services, &[mode], 100).await?;
    let mut entries = leaderboards.iter().flat_map(|it| &it.boards).flat_map(|it| &it.entries);
    let description = match entries.next() {
        Some(first) => format!("{} leads, with {}.", first.name, first.value),
        None => "Nobody is ranked yet.".into(),
    };
    let title = format!("{}: leaderboard", title(mode.game(), mode.name()));
    let (page, modes) = (link.page(title, description), services.catalog.modes());
    render(&Boards { page, modes, leaderboards })
}

pub(super) async fn stats(
    services: Shared,
    reading: Reading,
    link: Link,
) -> Result<Response, Failure> {
    let params = params_of_form(&link.uri, &[])?;
    let form = Form::new(StatsFilters::all(), |_| true, &params, &services.catalog);
    let (status, mut stats) = match count(&services, &reading, params).await {
        Err(Failure(error)) if error.code == ErrorCode::BadParameter => {
            (StatusCode::BAD_REQUEST, Stats { hint: Some(error.message), ..Default::default() })
        }
        counted => (StatusCode::OK, counted?),
    };
    for mode in &mut stats.modes {
        mode.loadouts.sort_by_key(|it| (it.class.clone(), Reverse(it.wins + it.losses + it.draws)));
    }
    let page = link.page("Statistics", "How often each class and each loadout wins.");
    Ok((status, render(&Statistics { page, form, stats })?).into_response())
}
