//! The siege: one or two heroes and an army against three villages, in real time.

mod battle;
mod body;
mod bot;
mod building;
mod campaign;
mod defence;
mod figures;
mod footprint;
mod healer;
mod hero;
mod route;
#[cfg(test)]
mod tests;
mod town;
mod troop;
mod village;

pub use bot::Champion;
pub use campaign::Siege;
pub use village::{BadVillage, VILLAGES, Village};

type Moment = crate::game::Moment<tiltyard_protocol::siege::Event>;
