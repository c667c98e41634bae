//! `arena/feint`: both choose a move at once, unseen.
//!
//! A strike beats a feint, a feint beats a guard, and a guard beats a strike. Each grows stronger
//! while it is held back, so both can see what the other would like to play.

mod bot;
mod build;
mod duel;
mod duelist;
mod equilibrium;
mod figures;
mod rounds;
mod story;
#[cfg(test)]
mod tests;

use tiltyard_protocol::arena::feint as wire;

pub use super::loadout::picks;
pub(crate) use bot::Reader;
pub(crate) use build::{Build, MOST_MOVES};
pub use duel::Feint;
pub(crate) use duelist::{Duelist, exchange};
pub(crate) use equilibrium::{draw, solve};
pub use figures::{MOVES, moves};
pub(crate) use figures::{REVEAL_TICKS, STANCES, effect, stance};
pub(crate) use story::turn as tell_turn;

/// All that a bot knows. It names the wire's types, so that a bot need not import the game.
type Sight = crate::game::Seen<wire::Entity, wire::Status, wire::Event>;
