//! Runs Tiltyard's screens in the server, for a visitor who has installed nothing: one loop, with
//! SSH and a browser as its two ends.

pub mod browser;
mod frontend;
mod hall;
mod library;
mod metered;
pub mod ssh;
mod visit;

pub use hall::{Bearer, Hall, Patience};
pub use library::{Body, Library};
