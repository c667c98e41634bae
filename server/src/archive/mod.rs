//! Replays: storing, finding, counting and revising them.

pub(crate) mod beaten;
pub(crate) mod checkpoints;
pub(crate) mod erasure;
pub(crate) mod facet;
pub(crate) mod hooks;
pub(crate) mod replays;
pub(crate) mod results;
pub(crate) mod revisions;
pub(crate) mod search;
pub(crate) mod tally;
pub(crate) mod term;
