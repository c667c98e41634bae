//! Records, ratings and leaderboards, which are counted as each result is stored.

pub(crate) mod boards;
mod first_release;
pub(crate) mod ratings;
pub(crate) mod scoring;
pub(crate) mod upgrade;
