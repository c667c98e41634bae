//! Where the player is to be taken next.

use tiltyard_protocol::client::Join;
use tiltyard_protocol::{Destination, MatchId};

#[derive(Default)]
pub(crate) struct Navigation {
    /// Where a link leads, until the player has a name.
    destination: Destination,
    /// A table to join once the player's match has been left.
    invitation: Option<Join>,
    /// The page to open on coming back from a match.
    way_back: Option<Destination>,
    /// The last result that the player has left. If the line was down, the hall has not heard so.
    left_result: Option<MatchId>,
}

impl Navigation {
    pub(crate) fn to(destination: Destination) -> Self {
        Self { destination, ..Self::default() }
    }

    pub(crate) fn destination(&self) -> Destination {
        let invitation = self.invitation.as_ref().map(|join| Destination::Join(join.code.clone()));
        invitation.unwrap_or_else(|| self.destination.clone())
    }

    pub(crate) fn take_destination(&mut self) -> Destination {
        std::mem::take(&mut self.destination)
    }

    pub(crate) fn hold_invitation(&mut self, join: Join) {
        self.invitation = Some(join);
    }

    pub(crate) fn take_invitation(&mut self) -> Option<Join> {
        self.invitation.take()
    }

    pub(crate) fn way_back(&self) -> Option<&Destination> {
        self.way_back.as_ref()
    }

    /// Gives the one before.
    pub(crate) fn set_way_back(&mut self, page: Option<Destination>) -> Option<Destination> {
        std::mem::replace(&mut self.way_back, page)
    }

    pub(crate) fn has_left_result(&self, id: MatchId) -> bool {
        self.left_result == Some(id)
    }

    pub(crate) fn leave_result(&mut self, id: MatchId) {
        self.left_result = Some(id);
    }
}
