//! Runs Tiltyard's screens in the server, for a visitor who has installed nothing: one loop, with
//! SSH and a browser as its two ends.
//!
//! This crate serves Tiltyard's own server. None of it is part of the released interface.
#![doc(hidden)]

pub mod browser;
mod end;
mod hall;
mod library;
mod metered;
pub mod ssh;
mod visit;

pub use hall::{Bearer, Hall, Patience};
pub use library::{Body, Library};
