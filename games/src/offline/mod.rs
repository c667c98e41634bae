//! Matches with no server, for `tiltyard sim` and the Python package.

mod replay;
mod series;

pub use replay::{open_replay, replay_file, replay_name};
pub use series::{Entrant, Pairing, level_named, setup, start};
