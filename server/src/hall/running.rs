//! The hall's side of a running match: starting it, finding it, and letting its players go.

use std::sync::Arc;

use tiltyard_protocol::http::{LiveMatch, Origin};
use tiltyard_protocol::server::{Error, ServerMessage};
use tiltyard_protocol::{ErrorCode, MatchId, Player, PlayerId, Seat};
use tokio::time::Instant;

use super::{Hall, Rematch, State, Visitor};
use crate::matches::setup::MatchSetup;
use crate::matches::{
    Closing, Host, Mail, MatchHandle, MatchOrder, Opening, Request, no_such_match,
};
use crate::net::connection::{Attendance, Viewer};

impl Hall {
    /// Carries on a match that was running when the server stopped.
    pub(crate) fn recover(&self, setup: MatchSetup) {
        self.0.lock().launch(setup, Opening::Recovered);
    }

    /// For a match that needs no table: a parked one, a daily run or a raid.
    pub(crate) fn play_alone(
        &self,
        visitor: &Visitor,
        setup: MatchSetup,
        opening: Opening,
    ) -> Result<(), Error> {
        let mut state = self.0.lock();
        let player = state.free_member(visitor)?;
        if state.matches.contains_key(&setup.id) {
            return Err(no_such_match("parked", setup.id));
        }
        state.check_room()?;
        state.stand_aside(player.id);
        state.launch(setup, opening);
        Ok(())
    }

    /// The visitor's player, if a match could begin for it now.
    pub(crate) fn ready_player(&self, visitor: &Visitor) -> Result<Player, Error> {
        let state = self.0.lock();
        state.check_room()?;
        state.free_member(visitor)
    }

    pub(crate) fn watch(&self, visitor: &Visitor, id: MatchId) -> Result<(), Error> {
        let mut state = self.0.lock();
        let player = visitor.player.as_ref().map(|_| state.free_member(visitor)).transpose()?;
        let handle = state.matches.get(&id).cloned().ok_or_else(|| no_such_match("running", id))?;
        if let Some(player) = player {
            state.stand_aside(player.id);
        }
        handle
            .watch(visitor.connection.attend(Attendance::at(id, None)))
            .inspect_err(|_| visitor.connection.stop_attending())
    }

    pub(crate) fn live_match(&self, id: MatchId) -> Option<LiveMatch> {
        self.0.lock().matches.get(&id).map(|handle| handle.setup.listing())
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
        let rematch = closing
            .rematch
            .clone()
            .filter(|_| setup.tournament.is_none() && setup.defender.is_none())
            .map(|(mode, options)| {
                Arc::new(Rematch {
                    match_id: setup.id,
                    mode,
                    options,
                    players: setup.players.clone(),
                })
            });
        // Those of one match have waited equally long.
        let now = Instant::now();
        for person in setup.people() {
            if state.release(setup.id, person.id)
                && let Some(member) = state.members.get_mut(&person.id)
            {
                (member.last_match, member.idle_since) = (rematch.clone(), now);
            }
        }
        let raided = setup
            .defender
            .filter(|id| setup.origin() == Origin::Raid && setup.people().all(|it| it.id != *id));
        if let Some(owner) = raided.and_then(|id| state.members.get(&id)) {
            owner.connection.send(&ServerMessage::Raided);
        }
        state.matches.remove(&setup.id);
        let payers = state.payers.remove(&setup.id).unwrap_or_default();
        payers.iter().for_each(|it| it.charge_storage(closing.stored_bytes / payers.len()));
        setup.tournament.inspect(|id| state.touch(*id));
        state.news = true;
        true
    }
}

impl State {
    pub(super) fn launch(&mut self, setup: MatchSetup, opening: Opening) {
        let Some(hall) = self.hall.upgrade() else { return };
        let handle = self.enrol(setup, |_| opening != Opening::Retired);
        self.runner.clone().spawn(hall, handle, opening);
    }

    pub(super) fn enrol(
        &mut self,
        setup: MatchSetup,
        is_held: impl Fn(Seat) -> bool,
    ) -> Arc<MatchHandle> {
        let handle = MatchHandle::new(setup);
        for person in handle.setup.people().filter(|person| is_held(person.seat)) {
            self.seats.insert(person.id, (handle.clone(), person.seat));
            if let Some(member) = self.members.get_mut(&person.id) {
                member.last_match = None;
            }
            self.take_seat(person.id);
        }
        let members = handle.setup.people().filter_map(|person| self.members.get(&person.id));
        self.payers.insert(handle.setup.id, members.map(|it| it.connection.budget()).collect());
        self.matches.insert(handle.setup.id, handle.clone());
        self.news = true;
        handle
    }

    /// Joins a player's connection to their seat, if they have both.
    pub(super) fn take_seat(&self, player: PlayerId) {
        let Some(((handle, seat), member)) = self.seats.get(&player).zip(self.members.get(&player))
        else {
            return;
        };
        if member.muted_until.is_some() {
            handle.deliver(Mail::Order(MatchOrder::Mute(*seat, member.muted_until)));
        }
        // A program, or anything in a game by turns that does not ask for acks as the screens do, may
        // be a bot that answers no ping while it thinks.
        let is_by_turns =
            handle.setup.rules(&self.catalog).is_some_and(|mode| !mode.is_real_time());
        let may_think = member.player.program || (is_by_turns && !member.connection.wants().acks);
        let attendance = Attendance { may_think, ..Attendance::at(handle.setup.id, Some(*seat)) };
        handle.seat(*seat, Some(member.connection.attend(attendance)));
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
        if let Some(member) = self.members.get_mut(&player).filter(|_| here) {
            member.idle_since = Instant::now();
        }
        here && self.seats.remove(&player).is_some()
    }

    /// Frees a player who has been paired. A match that they were playing alone is parked.
    pub(super) fn summon(&mut self, player: PlayerId) {
        self.stand_up(player);
        if let Some((handle, seat)) = self.seats.remove(&player) {
            handle.seat(seat, None);
        }
    }

    /// The newest first.
    pub(super) fn live_matches(&self, most: usize) -> Vec<LiveMatch> {
        self.matches.values().rev().take(most).map(|handle| handle.setup.listing()).collect()
    }
}
