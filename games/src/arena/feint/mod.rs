//! `arena/feint`: both choose a move at once, unseen.
//!
//! A strike beats a feint, a feint beats a guard, and a guard beats a strike. Each grows stronger
//! while it is held back, so both can see what the other would like to play.

mod bot;
mod duel;
mod duelist;
mod equilibrium;
mod figures;
mod story;
#[cfg(test)]
mod tests;

pub use duel::Feint;
pub use figures::{MOVES, moves, picks};
