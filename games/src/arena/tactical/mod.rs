//! `arena/tactical`: the arena's characters and gear, with space and time added.
//!
//! Every attack marks the ground that it will strike and roots its maker, so a duel is won by
//! stepping off the opponent's marks and striking while the opponent cannot step off one's own.

mod aim;
mod armory;
mod bot;
mod choices;
mod duel;
mod duelist;
mod figures;
mod fire;
mod flight;
mod ground;
mod lesson;
mod maps;
mod round;
mod rounds;
mod scorer;
#[cfg(test)]
mod tests;

use tiltyard_protocol::arena::tactical as wire;

pub use bot::HouseBot;
pub use duel::Tactical;

pub use super::loadout::{is_fully_equipped, loadouts, picks};

type Moment = crate::game::Moment<tiltyard_protocol::arena::tactical::Event>;

/// All that a bot knows. It names the wire's types, so that a bot need not import the game.
type Sight = crate::game::Seen<wire::Entity, wire::Status, wire::Event>;
