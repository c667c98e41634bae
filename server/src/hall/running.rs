//! The hall's side of a running match: starting it, finding it, and letting its players go.

use std::sync::Arc;

use tiltyard_games::Mode;
use tiltyard_protocol::http::LiveMatch;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{MatchId, Object, PlayerId};

use super::{Floor, Hall, Rematch, Visitor};
use crate::charter::Charter;
use crate::matches::{self, Opening, no_such_match};

impl Hall {
    /// Carries on a match that was running when the server stopped.
    pub(crate) fn recover(&self, charter: Charter) {
        self.0.lock().launch(charter, Opening::Recovered);
    }

    /// Ends a parked match as abandoned, unless it has been resumed.
    pub(crate) fn retire(&self, charter: Charter) {
        let mut floor = self.0.lock();
        if !floor.matches.contains_key(&charter.id) {
            floor.launch(charter, Opening::Retired);
        }
    }

    pub(crate) fn resume(&self, visitor: &Visitor, charter: Charter) -> Result<(), Error> {
        let mut floor = self.0.lock();
        let player = floor.free_member(visitor)?;
        if floor.matches.contains_key(&charter.id) {
            return Err(no_such_match("parked", charter.id));
        }
        floor.check_room()?;
        floor.stand_up(player.id);
        floor.launch(charter, Opening::Resumed);
        Ok(())
    }

    pub(crate) fn watch(&self, visitor: &Visitor, id: MatchId) -> Result<(), Error> {
        let mut floor = self.0.lock();
        let player = visitor.player.as_ref().map(|_| floor.free_member(visitor)).transpose()?;
        let handle = floor.matches.get(&id).cloned().ok_or_else(|| no_such_match("running", id))?;
        if let Some(player) = player {
            floor.stand_up(player.id);
        }
        handle
            .watch(visitor.link.attend(&handle, None))
            .inspect_err(|_| visitor.link.stop_attending())
    }

    /// The newest first.
    pub(crate) fn live_matches(&self, most: usize) -> Vec<LiveMatch> {
        self.0.lock().live_matches(most)
    }

    /// Frees a player whose match goes on without them.
    pub(crate) fn release(&self, id: MatchId, player: PlayerId, announce: impl FnOnce()) {
        let mut floor = self.0.lock();
        floor.release(id, player);
        announce();
    }

    /// Takes a match out of the hall, if `last_words` agrees. No mail reaches the match while
    /// that runs or after, and its players can do nothing else until they have been told.
    pub(crate) fn remove_match(
        &self,
        charter: &Charter,
        rematch: Option<(Mode, Object)>,
        last_words: impl FnOnce() -> bool,
    ) -> bool {
        let mut floor = self.0.lock();
        if !last_words() {
            return false;
        }
        let rematch = rematch.map(|(mode, options)| {
            Arc::new(Rematch {
                match_id: charter.id,
                mode,
                options,
                players: charter.players.clone(),
            })
        });
        for person in charter.people() {
            if floor.release(charter.id, person.id)
                && let Some(member) = floor.members.get_mut(&person.id)
            {
                member.last_match = rematch.clone();
            }
        }
        floor.matches.remove(&charter.id);
        floor.news = true;
        true
    }
}

impl Floor {
    pub(super) fn launch(&mut self, charter: Charter, opening: Opening) {
        let Some(services) = self.services.upgrade() else { return };
        let handle = matches::MatchHandle::new(charter);
        for person in handle.charter.people().filter(|_| opening != Opening::Retired) {
            self.seats.insert(person.id, (handle.clone(), person.seat));
            if let Some(member) = self.members.get_mut(&person.id) {
                member.last_match = None;
                handle.seat(person.seat, Some(member.link.attend(&handle, Some(person.seat))));
            }
        }
        self.matches.insert(handle.charter.id, handle.clone());
        self.news = true;
        matches::spawn(services, handle, opening);
    }

    fn release(&mut self, id: MatchId, player: PlayerId) -> bool {
        let here = self.seats.get(&player).is_some_and(|(handle, _)| handle.charter.id == id);
        here && self.seats.remove(&player).is_some()
    }

    pub(super) fn live_matches(&self, most: usize) -> Vec<LiveMatch> {
        self.matches.values().rev().take(most).map(|handle| handle.charter.listing()).collect()
    }
}
