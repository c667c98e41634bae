//! The pages for people. Links are relative, so that they hold under a proxy's path prefix.

mod chart;
mod elsewhere;
mod form;
mod home;
mod insights;
mod player;
mod problem;
mod replay;
mod search;
mod standings;

use std::sync::Arc;

use axum::Router;
use axum::middleware::from_fn;
use axum::routing::get;

pub(super) use self::problem::{explain, explain_under, is_wanted};
use crate::features;
use crate::routing::{page, play};
use crate::services::Services;

pub(super) fn router() -> Router<Arc<Services>> {
    let pages = [
        ("/replays", get(search::search)),
        ("/replays/{id}", get(replay::replay)),
        ("/insights", get(insights::insights)),
        ("/players", get(player::find)),
        ("/players/{name}", get(player::player)),
        ("/leaderboards", get(standings::all_boards)),
        ("/leaderboards/{game}/{mode}", get(standings::boards)),
        ("/stats", get(standings::stats)),
        ("/elsewhere", get(elsewhere::elsewhere)),
        ("/play", get(play::hall)),
        ("/moderate", get(play::moderate)),
        ("/join/{code}", get(play::join)),
        ("/watch/{id}", get(play::watch)),
        ("/take/{id}", get(play::take_over)),
    ];
    let router =
        pages.into_iter().chain(features::pages()).fold(Router::new(), |router, (path, page)| {
            router.route(path, page).route(&format!("{path}/"), get(page::without_slash))
        });
    router.route("/", get(home::home)).route_layer(from_fn(problem::as_page))
}
