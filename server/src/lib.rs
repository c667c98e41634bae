//! The Tiltyard server: live matches over WebSocket, and their replays over HTTP.
//!
//! [`main`] is the whole program. To run a server inside another one, see [`Server`].

// The parts that only a node uses are checked with the feature.
#![cfg_attr(not(feature = "cluster"), allow(dead_code))]

mod accounts;
mod cli;
mod clock;
#[cfg(feature = "cluster")]
mod cluster;
mod config;
mod connection;
mod database;
mod day;
mod doors;
mod entropy;
mod entry_code;
mod error;
mod hall;
mod host_commands;
mod house_bots;
mod http;
mod janitor;
mod limits;
mod matches;
mod metrics;
mod moderation;
mod node;
mod password;
mod proxy_header;
mod replay;
mod reserved;
mod server;
mod services;
mod session;
mod settings;
mod setup;
mod store;
mod supervisor;
mod tournaments;
mod upkeep;
mod work;

pub use cli::{main, main_with};
pub use config::Config;
pub use connection::inbound::{Inbound, RawCommand, parse as parse_message};
pub use error::StartError;
pub use house_bots::bot as house_bot;
pub use http::params::check_search;
pub use replay::{Recorder, Recording, pack};
pub use server::Server;
pub use setup::MatchSetup;
pub use store::{Db, Finished, Store, insert_player, insert_result};

/// What a server would say to a table with these options, without starting one.
pub fn check_options(
    game: &str,
    mode: &str,
    options: &tiltyard_protocol::Object,
) -> Result<(), tiltyard_protocol::server::Error> {
    let mode = tiltyard_games::Catalog::default().find(game, mode)?;
    Ok(setup::MatchSetup::check_options(mode, options, (*mode.seats().start()).into())?)
}
