//! All that passes between the hall and its matches, but for mail.

use std::sync::Arc;

use tiltyard_protocol::{MatchId, PlayerId};

use super::handle::Closing;
use super::setup::MatchSetup;
use super::{MatchHandle, Opening};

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
