//! Runs Tiltyard's screens in the server, for a visitor who has installed nothing: one loop, with
//! SSH and a browser as its two ends.

pub mod browser;
mod frontend;
mod gateway;
mod library;
mod metered;
pub mod ssh;
mod visit;

pub use gateway::{Bearer, Gateway, Timeouts};
pub use library::{Body, Library};
