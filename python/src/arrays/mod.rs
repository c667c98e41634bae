//! Each game's view as numbers, and its commands as numbered actions. A seat sees itself first.

mod actions;
mod classic;
mod features;
mod feint;
mod gear;
mod maze;
mod quest;
mod siege;
mod tactical;

pub(crate) use actions::{Actions, Arrays};
pub(crate) use features::{Features, Layout};
