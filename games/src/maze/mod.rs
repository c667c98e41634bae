//! The maze: meet every monster and live, alone for a score or in a race.

mod adventurer;
mod bot;
mod dark;
mod deal;
mod figures;
mod meeting;
mod redeal;
mod route;
mod rules;
mod run;
mod scout;
#[cfg(test)]
mod tests;

use tiltyard_protocol::maze as wire;

pub use bot::Explorer;
pub(crate) use dark::reveal;
pub(crate) use deal::dig;
pub(crate) use figures::{FREE, UNSEEN};
pub(crate) use redeal::redig;
pub use rules::{Maze, Race, Solo};

/// All that a bot knows. It names the wire's types, so that a bot need not import the game.
type Sight = crate::game::Seen<wire::Entity, wire::Status, wire::Event>;
