//! The arena: a duel between two characters, turn by turn or in real time.

pub(crate) mod classic;
mod gear;
pub(crate) mod tactical;
