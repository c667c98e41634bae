//! The Tiltyard client. It knows no rules: it sends commands, and draws what it is sent.
//!
//! `app` is its core, and does no I/O. `runtime` joins that to a terminal and a server.

mod address;
mod app;
mod cli;
#[cfg_attr(not(feature = "embedded"), path = "not_embedded.rs")]
mod embedded;
mod games;
mod identities;
mod keys;
mod look;
mod net;
mod playback;
mod runtime;
mod settings;
mod stage;
mod terminal;
mod text_file;

pub use cli::main;

/// For this workspace's tests and benchmarks. It is no part of the released interface.
#[doc(hidden)]
pub mod lab {
    pub use crate::playback::Playback;
}
