//! The classic duel: both sides prepare in the open, then take turns until one falls.

mod action;
mod armory;
mod bot;
mod character;
mod duel;
mod exchange;
#[cfg(test)]
mod tests;

use tiltyard_protocol::arena::classic as wire;

pub use duel::Classic;

/// All that a bot knows. It names the wire's types, so that a bot need not import the game.
type Sight = crate::game::Seen<wire::Entity, wire::Status, wire::Event>;
