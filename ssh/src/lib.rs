//! Runs Tiltyard's screens in the server, for a visitor over SSH.

mod door;
mod gateway;
mod handler;
mod library;
mod metered;
mod request;
mod terminal;
mod visit;

pub use door::Door;
pub use gateway::{Bearer, Gateway, Timeouts};
pub use library::{Body, Library};
