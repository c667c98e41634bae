//! The Tiltyard server: live matches over WebSocket, and their replays over HTTP.
//!
//! [`main`] is the whole program. To run a server inside another one, see [`Server`].

// The parts that only a node uses are checked with the feature.
#![cfg_attr(not(feature = "cluster"), allow(dead_code))]

mod accounts;
mod app;
mod archive;
mod base;
#[cfg(feature = "cluster")]
mod cluster;
mod db;
mod features;
mod hall;
mod http;
mod matches;
mod net;
mod rankings;
mod routing;
mod services;
mod session;

pub use accounts::players::insert as insert_player;
pub use app::cli::{main, main_with};
pub use app::config::Config;
pub use app::server::Server;
pub use app::store::{insert_result, open_store, store_result};
pub use base::error::StartError;
pub use db::Db;
pub use http::filters::check_search;
pub use matches::MatchSetup;
pub use matches::journal::Finished;
pub use matches::replay::{Recorder, Recording, pack};
pub use net::connection::inbound::{Inbound, RawCommand, parse as parse_message};

/// What a server would say to a table with these options, without starting one.
pub fn check_options(
    game: &str,
    mode: &str,
    options: &tiltyard_protocol::Object,
) -> Result<(), tiltyard_protocol::server::Error> {
    let mode = tiltyard_games::Catalog::default().find(game, mode)?;
    Ok(MatchSetup::check_options(mode, options, (*mode.seats().start()).into())?)
}
