//! The pages for people. Links are relative, so that they hold under a proxy's path prefix.

mod chart;
mod daily;
mod form;
mod home;
mod page;
mod play;
mod player;
mod problem;
mod replay;
mod search;
mod standings;
mod tournament;
mod village;

use std::sync::Arc;

use axum::Router;
use axum::middleware::from_fn;
use axum::routing::get;

pub(super) use self::page::prefix;
pub(super) use self::play::{asset, locked};
pub(super) use self::problem::{explain, explain_under, is_wanted};
use crate::services::Services;

pub(super) fn router() -> Router<Arc<Services>> {
    let pages = [
        ("/replays", get(search::search)),
        ("/replays/{id}", get(replay::replay)),
        ("/players", get(player::find)),
        ("/players/{name}", get(player::player)),
        ("/leaderboards", get(standings::all_boards)),
        ("/leaderboards/{game}/{mode}", get(standings::boards)),
        ("/stats", get(standings::stats)),
        ("/daily", get(daily::daily)),
        ("/tournaments", get(tournament::list)),
        ("/tournaments/{id}", get(tournament::tournament)),
        ("/villages", get(village::list)),
        ("/villages/{name}", get(village::village)),
        ("/raid/{name}", get(play::raid)),
        ("/play/daily", get(play::daily)),
        ("/enter/{id}", get(play::enter)),
        ("/play", get(play::hall)),
        ("/join/{code}", get(play::join)),
        ("/watch/{id}", get(play::watch)),
    ];
    let router = pages.into_iter().fold(Router::new(), |router, (path, page)| {
        router.route(path, page).route(&format!("{path}/"), get(page::without_slash))
    });
    router.route("/", get(home::home)).route_layer(from_fn(problem::as_page))
}
