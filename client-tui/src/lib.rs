//! The Tiltyard client.

mod games;
mod keys;
mod look;
mod stage;
