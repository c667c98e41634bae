//! The pages round the games.

pub(crate) mod account;
pub(crate) mod events;
pub(crate) mod hall;
pub(crate) mod records;
