//! The Tiltyard server: live matches over WebSocket, and their replays over HTTP.
//!
//! [`main`] is the whole program. To run a server inside another one, see [`Server`].

mod accounts;
mod charter;
mod cli;
mod config;

mod entropy;
mod gate;
mod hall;
mod house_bots;
mod http;
mod janitor;
mod link;
mod listener;
mod matches;
mod metrics;
mod metronome;
mod replay;
mod server;
mod settings;
mod socket;
mod store;
mod work;

pub use cli::main;
pub use config::Config;
pub use server::{Server, StartError};

/// What a server would say to a table with these options, without starting one.
pub fn check_options(
    game: &str,
    mode: &str,
    options: &tiltyard_protocol::Object,
) -> Result<(), tiltyard_protocol::server::Error> {
    let mode = tiltyard_games::Catalog::default().find(game, mode)?;
    Ok(charter::Charter::rehearse(mode, options, (*mode.seats().start()).into())?)
}

/// For this workspace's tests and benchmarks. It is no part of the released interface.
#[doc(hidden)]
pub mod lab {
    pub use crate::cli::main_with;
    pub use crate::http::params::check_search;
    pub use crate::link::inbound::{Inbound, RawCommand, parse as parse_message};
    pub use crate::store::stock::{stock, stock_played};
}
