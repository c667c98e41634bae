//! Champions: the boons that make one, its ghost, and `arena/champions`, a feint duel between two.

mod boons;
mod duel;
mod fitting;
mod habits;
mod house;
mod outfit;
mod sparring;
#[cfg(test)]
mod tests;

pub use boons::{BOONS, Boon};
pub(crate) use boons::{Family, Kind};
pub use duel::Champions;
pub(crate) use fitting::write_moves;
pub use fitting::{PastDuel, fit, read_moves};
pub use habits::describe;
pub(crate) use habits::ghost_move;
pub use house::{house, squire};
pub use outfit::card;
pub(crate) use outfit::{Outfit, hide_names, sheet};
pub(crate) use sparring::scaled_to;
