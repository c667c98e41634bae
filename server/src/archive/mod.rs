//! Replays: storing, finding, counting and revising them.

pub(crate) mod beaten;
pub(crate) mod column;
pub(crate) mod counting;
pub(crate) mod erasure;
pub(crate) mod habits;
pub(crate) mod hooks;
pub(crate) mod insights;
pub(crate) mod removal;
pub(crate) mod replays;
pub(crate) mod results;
pub(crate) mod revisions;
pub(crate) mod search;
pub(crate) mod selection;
pub(crate) mod sides;
pub(crate) mod stats;
pub(crate) mod totals;
