//! The siege: one or two heroes and an army against villages, in real time.

mod army;
mod battle;
mod body;
mod bot;
mod building;
mod campaign;
mod choices;
mod defence;
mod figures;
mod footprint;
mod healer;
mod hero;
mod orders;
mod route;
mod terms;
#[cfg(test)]
mod tests;
mod town;
mod troop;
mod village;

use tiltyard_protocol::siege as wire;

pub use bot::HeroBot;
pub use campaign::{Raid, Siege};
pub use figures::LEVEL_TIME;
pub use village::{BUDGET, BadVillage, HOUSE_VILLAGES, VILLAGES, Village, designs};

type Moment = crate::game::Moment<tiltyard_protocol::siege::Event>;

/// All that a bot knows. It names the wire's types, so that a bot need not import the game.
type Sight = crate::game::Seen<wire::Entity, wire::Status, wire::Event>;
