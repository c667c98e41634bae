//! The quest: down three floors of maze, through feint duels, to leave a champion.

mod bot;
mod deals;
mod fight;
mod figures;
mod floor;
mod foes;
mod hero;
mod meetings;
mod prompts;
mod rules;
mod run;
mod story;
#[cfg(test)]
mod tests;
mod vows;

use tiltyard_protocol::quest as wire;

pub use bot::{Quester, Style};
pub use foes::{FOES, Foe};
pub use rules::Quest;
pub use vows::{VOWS, Vow};

/// All that a bot knows. It names the wire's types, so that a bot need not import the game.
type Sight = crate::game::Seen<wire::Entity, wire::Status, wire::Event>;
