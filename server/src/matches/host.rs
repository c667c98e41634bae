//! All that a match tells the hall.

use tiltyard_games::Mode;
use tiltyard_protocol::{MatchId, Object, PlayerId};

use super::MatchHandle;
use crate::connection::{Encoded, Viewer};
use crate::setup::MatchSetup;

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
    pub(super) viewers: Vec<Viewer>,
    pub(super) last_message: Encoded,
    /// The mode and options with which it can be played again, if it can.
    pub(crate) rematch: Option<(Mode, Object)>,
}
