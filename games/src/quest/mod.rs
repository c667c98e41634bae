//! The quest: down three floors of maze, through feint duels, to leave a champion.

mod bot;
mod fight;
mod figures;
mod floor;
mod foes;
mod hero;
mod meetings;
mod rules;
mod run;
mod story;
#[cfg(test)]
mod tests;
mod vows;
/// All that a bot knows.
type Sight = crate::game::Seen<wire::Entity, wire::Status, wire::Event>;

use tiltyard_protocol::quest as wire;

pub use bot::{Quester, Style};
pub use foes::{FOES, Foe};
pub use rules::Quest;
pub use vows::{VOWS, Vow};
