//! All that passes between the hall and its matches, but for mail.

use std::sync::Arc;

use tiltyard_protocol::{MatchId, Object, PlayerId, Seat};

use super::setup::MatchSetup;
use super::{MatchHandle, Opening};
use crate::net::connection::{Encoded, Viewer};

pub(crate) trait Runner: Send + Sync {
    fn spawn(self: Arc<Self>, host: Arc<dyn Host>, handle: Arc<MatchHandle>, opening: Opening);
}

pub(crate) trait Host: Send + Sync {
    /// The match goes on without this player.
    fn release(&self, match_id: MatchId, player: PlayerId);

    /// The match is over or parked. The host calls [`MatchHandle::close`] and gives its answer.
    fn remove(&self, handle: &MatchHandle, closing: &Closing) -> bool;

    /// A parked match is to end as abandoned, unless it has been resumed.
    fn retire(&self, setup: MatchSetup);
}

/// How a match leaves the hall.
pub(crate) struct Closing {
    pub(crate) viewers: Vec<Viewer>,
    pub(crate) last_message: Encoded,
    /// `None` if it was parked or called off.
    pub(crate) end: Option<End>,
    /// What it has added to the database, for which its players are charged.
    pub(crate) stored_bytes: usize,
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct End {
    pub(crate) winners: Vec<Seat>,
    pub(crate) everyone_acted: bool,
    /// The options with which it can be played again, unless its game has failed.
    pub(crate) rematch: Option<Object>,
}
