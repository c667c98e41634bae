//! The hall's side of a running match: starting it, finding it, and letting its players go.

use std::sync::Arc;

use tiltyard_protocol::http::LiveMatch;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, MatchId, PlayerId, Seat};

use super::{Hall, Rematch, State, Visitor};
use crate::connection::Viewer;
use crate::matches::{Closing, Host, MatchHandle, Opening, Request, no_such_match};
use crate::setup::MatchSetup;

impl Hall {
    /// Carries on a match that was running when the server stopped.
    pub(crate) fn recover(&self, setup: MatchSetup) {
        self.0.lock().launch(setup, Opening::Recovered);
    }

    pub(crate) fn resume(&self, visitor: &Visitor, setup: MatchSetup) -> Result<(), Error> {
        let mut state = self.0.lock();
        let player = state.free_member(visitor)?;
        if state.matches.contains_key(&setup.id) {
            return Err(no_such_match("parked", setup.id));
        }
        state.check_room()?;
        state.stand_up(player.id);
        state.launch(setup, Opening::Resumed);
        Ok(())
    }

    pub(crate) fn watch(&self, visitor: &Visitor, id: MatchId) -> Result<(), Error> {
        let mut state = self.0.lock();
        let player = visitor.player.as_ref().map(|_| state.free_member(visitor)).transpose()?;
        let handle = state.matches.get(&id).cloned().ok_or_else(|| no_such_match("running", id))?;
        if let Some(player) = player {
            state.stand_up(player.id);
        }
        handle
            .watch(visitor.connection.attend(id, None))
            .inspect_err(|_| visitor.connection.stop_attending())
    }

    /// The newest first.
    pub(crate) fn live_matches(&self, most: usize) -> Vec<LiveMatch> {
        self.0.lock().live_matches(most)
    }

    /// Passes a request to the match in which the visitor has a seat.
    pub(crate) fn request(
        &self,
        visitor: &Visitor,
        meant_for: Option<MatchId>,
        request: Request,
    ) -> Result<(), Error> {
        let state = self.0.lock();
        let Some((handle, Some(seat), viewer)) = state.attended(visitor) else {
            return Err(Error::new(ErrorCode::NotInMatch, "You have no seat in a match."));
        };
        handle.check_meant(meant_for)?;
        handle.request(seat, viewer, request)
    }
}

impl Host for Hall {
    fn release(&self, match_id: MatchId, player: PlayerId) {
        self.0.lock().release(match_id, player);
    }

    fn retire(&self, setup: MatchSetup) {
        let mut state = self.0.lock();
        if !state.matches.contains_key(&setup.id) {
            state.launch(setup, Opening::Retired);
        }
    }

    /// Under the lock, so that its players can do nothing else until they have been told.
    fn remove(&self, handle: &MatchHandle, closing: &Closing) -> bool {
        let mut state = self.0.lock();
        if !handle.close(closing) {
            return false;
        }
        let setup = &handle.setup;
        let rematch = closing.rematch.clone().map(|(mode, options)| {
            Arc::new(Rematch { match_id: setup.id, mode, options, players: setup.players.clone() })
        });
        for person in setup.people() {
            if state.release(setup.id, person.id)
                && let Some(member) = state.members.get_mut(&person.id)
            {
                member.last_match = rematch.clone();
            }
        }
        state.matches.remove(&setup.id);
        state.news = true;
        true
    }
}

impl State {
    pub(super) fn launch(&mut self, setup: MatchSetup, opening: Opening) {
        let Some(hall) = self.hall.upgrade() else { return };
        let handle = MatchHandle::new(setup);
        for person in handle.setup.people().filter(|_| opening != Opening::Retired) {
            self.seats.insert(person.id, (handle.clone(), person.seat));
            if let Some(member) = self.members.get_mut(&person.id) {
                member.last_match = None;
                let viewer = member.connection.attend(handle.setup.id, Some(person.seat));
                handle.seat(person.seat, Some(viewer));
            }
        }
        self.matches.insert(handle.setup.id, handle.clone());
        self.news = true;
        self.runner.spawn(hall, handle, opening);
    }

    /// The match that the visitor plays in or watches.
    pub(super) fn attended(
        &self,
        visitor: &Visitor,
    ) -> Option<(&MatchHandle, Option<Seat>, Viewer)> {
        let (at, viewer) = visitor.connection.attendance()?;
        Some((self.matches.get(&at.match_id)?, at.seat, viewer))
    }

    fn release(&mut self, id: MatchId, player: PlayerId) -> bool {
        let here = self.seats.get(&player).is_some_and(|(handle, _)| handle.setup.id == id);
        here && self.seats.remove(&player).is_some()
    }

    pub(super) fn live_matches(&self, most: usize) -> Vec<LiveMatch> {
        self.matches.values().rev().take(most).map(|handle| handle.setup.listing()).collect()
    }
}
