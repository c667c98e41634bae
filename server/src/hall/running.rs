//! The hall's side of a running match: starting it, finding it, and letting its players go.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use tiltyard_games::Mode;
use tiltyard_protocol::http::{LiveMatch, Origin};
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{
    ErrorCode, MatchId, Object, Player, PlayerId, Seat, SeatedPlayer, TournamentId,
};
use tokio::time::Instant;

use super::place::Place;
use super::table::seated;
use super::visitors::{Member, Visitor};
use super::{Hall, State};
use crate::matches::{
    Closing, Host, Mail, MatchHandle, MatchOrder, MatchSetup, Opening, Request, Runner,
    no_such_match,
};
use crate::net::caller::Caller;
use crate::net::connection::{Attendance, Connection, Viewer};
use crate::net::limits::Budget;

/// Tells the features that a match has left the hall. The hall's lock is free by then.
pub(crate) type OnClose = fn(&Hall, &MatchHandle, &Closing);

pub(super) struct Running {
    runner: Arc<dyn Runner>,
    /// Each with those who are charged for what it stores.
    matches: BTreeMap<MatchId, (Arc<MatchHandle>, Vec<Budget>)>,
}

/// A player whom a tournament may pair now.
pub(crate) struct Pairable {
    pub(crate) is_program: bool,
    pub(crate) idle_since: Instant,
}

impl Running {
    pub(super) fn new(runner: Arc<dyn Runner>) -> Self {
        Self { runner, matches: BTreeMap::new() }
    }

    pub(super) fn get(&self, id: MatchId) -> Option<&Arc<MatchHandle>> {
        self.matches.get(&id).map(|(handle, _)| handle)
    }

    /// The newest first.
    pub(super) fn all(&self) -> impl ExactSizeIterator<Item = &Arc<MatchHandle>> {
        self.matches.values().rev().map(|(handle, _)| handle)
    }

    fn of_tournament(&self, id: TournamentId) -> impl Iterator<Item = &MatchSetup> {
        self.all().map(|it| &it.setup).filter(move |it| it.tournament == Some(id))
    }

    pub(super) fn listed(&self, most: usize) -> Vec<LiveMatch> {
        self.all().take(most).map(|handle| handle.setup.listing()).collect()
    }
}

impl Hall {
    /// Carries on a match that was running when the server stopped.
    pub(crate) fn recover(&self, setup: MatchSetup) {
        self.state.lock().launch(setup, Opening::Recovered);
    }

    /// For a match that another node runs, or is about to again. Someone who has another seat keeps
    /// that, unless a pairing with this match was about to park it.
    pub(crate) fn enrol(&self, setup: MatchSetup, held: &[Seat]) -> Arc<MatchHandle> {
        let mut state = self.state.lock();
        let interrupts =
            |other: &MatchHandle| other.policy.can_interrupt && !setup.policy(None).can_interrupt;
        let is_free = |it: &&SeatedPlayer| {
            held.contains(&it.seat)
                && state.places.seat(it.id).is_none_or(|(other, _)| interrupts(other))
        };
        let seats = Vec::from_iter(setup.people().filter(is_free).map(|it| it.seat));
        let handle = state.enrol(setup, |seat| seats.contains(&seat));
        // The last hall may have gone before it could have the match parked.
        let lost = held.iter().filter(|seat| handle.policy.can_save && !seats.contains(seat));
        lost.for_each(|seat| handle.seat(*seat, None));
        handle
    }

    /// The seats whose people have been let go from a match in which others still sit.
    pub(crate) fn seats_left(&self, setup: &MatchSetup) -> Vec<Seat> {
        let state = self.state.lock();
        let (stayed, left): (Vec<_>, Vec<_>) =
            setup.people().partition(|it| state.places.match_of(it.id) == Some(setup.id));
        left.iter().filter(|_| !stayed.is_empty()).map(|it| it.seat).collect()
    }

    /// For a match that needs no table: a parked one, a daily run or a raid.
    pub(crate) fn play_alone(
        &self,
        visitor: &Visitor,
        setup: MatchSetup,
        opening: Opening,
    ) -> Result<(), Error> {
        let mut state = self.state.lock();
        state.free_member(visitor)?;
        if state.running.get(setup.id).is_some() {
            return Err(no_such_match("parked", setup.id));
        }
        state.check_room()?;
        state.launch(setup, opening);
        Ok(())
    }

    /// The visitor's player, if a match could begin for it now.
    pub(crate) fn ready_player(&self, visitor: &Visitor) -> Result<Player, Error> {
        let state = self.state.lock();
        state.check_room()?;
        state.free_member(visitor)
    }

    /// Those of these players who are here, and at nothing that a pairing may not interrupt.
    pub(crate) fn pairable(
        &self,
        players: impl Iterator<Item = PlayerId>,
    ) -> HashMap<PlayerId, Pairable> {
        let state = self.state.lock();
        let pairable =
            |it: &Member| Pairable { is_program: it.player.program, idle_since: it.idle_since };
        players.filter_map(|player| Some((player, pairable(state.pairable(player)?)))).collect()
    }

    /// Puts off the player's next pairing, as the end of a match does.
    pub(crate) fn restart_idle(&self, player: PlayerId) {
        self.state.lock().visitors.set_idle_since(player, Instant::now());
    }

    /// False if there is no room, or if either player has ceased to be pairable.
    pub(crate) fn pair(&self, pair: [PlayerId; 2], mode: Mode, tournament: TournamentId) -> bool {
        let mut state = self.state.lock();
        let players = pair
            .into_iter()
            .zip(Seat::first(2))
            .map(|(id, seat)| Some(seated(&state.pairable(id)?.player, seat)));
        let Some(players) = players.collect::<Option<_>>().filter(|_| state.check_room().is_ok())
        else {
            return false;
        };
        let mut setup = MatchSetup::new(mode, Object::new(), players, Origin::Tournament);
        setup.tournament = Some(tournament);
        state.launch(setup, Opening::New { host_wait: None });
        true
    }

    /// Which of a tournament's matches each player is in.
    pub(crate) fn playing_in(&self, tournament: TournamentId) -> HashMap<PlayerId, MatchId> {
        let state = self.state.lock();
        let own = state.running.of_tournament(tournament);
        let seated = own.flat_map(|setup| setup.people().map(|person| (person.id, setup.id)));
        seated.filter(|(player, id)| state.places.match_of(*player) == Some(*id)).collect()
    }

    /// A tournament's matches, each with its players, also those who have left it.
    pub(crate) fn matches_of(&self, tournament: TournamentId) -> HashMap<MatchId, Vec<PlayerId>> {
        let state = self.state.lock();
        let own = state.running.of_tournament(tournament);
        own.map(|setup| (setup.id, setup.people().map(|it| it.id).collect())).collect()
    }

    pub(crate) fn connection_of(&self, player: PlayerId) -> Option<(Arc<Connection>, Arc<Caller>)> {
        let state = self.state.lock();
        state.visitors.member(player).map(|it| (it.connection.clone(), it.caller.clone()))
    }

    pub(crate) fn watch(&self, visitor: &Visitor, id: MatchId) -> Result<(), Error> {
        let mut state = self.state.lock();
        let player = visitor.player.as_ref().map(|_| state.free_member(visitor)).transpose()?;
        let handle = state.running.get(id).cloned().ok_or_else(|| no_such_match("running", id))?;
        if let Some(player) = player {
            state.go(player.id, Place::Hall);
            state.chat_log.note_watcher(player.id, id);
        }
        handle
            .watch(visitor.connection.attend(Attendance::at(id, None)))
            .inspect_err(|_| visitor.connection.stop_attending())
    }

    pub(crate) fn running(&self, id: MatchId) -> Option<Arc<MatchHandle>> {
        self.state.lock().running.get(id).cloned()
    }

    pub(crate) fn live_match(&self, id: MatchId) -> Option<LiveMatch> {
        self.running(id).map(|handle| handle.setup.listing())
    }

    /// The newest first.
    pub(crate) fn live_matches(&self, most: usize) -> Vec<LiveMatch> {
        self.state.lock().running.listed(most)
    }

    /// Passes a request to the match in which the visitor has a seat.
    pub(crate) fn request(
        &self,
        visitor: &Visitor,
        meant_for: Option<MatchId>,
        request: Request,
    ) -> Result<(), Error> {
        let state = self.state.lock();
        let Some((handle, Some(seat), viewer)) = state.attended(visitor) else {
            return Err(Error::new(ErrorCode::NotInMatch, "You have no seat in a match."));
        };
        handle.check_meant(meant_for)?;
        handle.request(seat, viewer, request)
    }
}

impl Host for Hall {
    fn release(&self, match_id: MatchId, player: PlayerId) {
        let mut state = self.state.lock();
        if let Some((handle, _)) =
            state.places.seat(player).filter(|(it, _)| it.setup.id == match_id)
        {
            let result = state.result_of(handle, None);
            state.go(player, result);
            state.chat_log.note_watcher(player, match_id);
        }
    }

    fn retire(&self, setup: MatchSetup) {
        let mut state = self.state.lock();
        if state.running.get(setup.id).is_none() {
            state.launch(setup, Opening::Retired);
        }
    }

    /// Under the lock, so that its players can do nothing else until they have been told.
    fn remove(&self, handle: &MatchHandle, closing: &Closing) -> bool {
        let (mut state, setup) = (self.state.lock(), &handle.setup);
        if !handle.close(closing) {
            return false;
        }
        let next =
            closing.end.as_ref().map_or(Place::Hall, |end| state.result_of(handle, Some(end)));
        // Those of one match have been idle equally long.
        let now = Instant::now();
        for person in setup.people() {
            if state.places.match_of(person.id) == Some(setup.id) {
                state.go(person.id, next.clone());
                state.visitors.set_idle_since(person.id, now);
            }
        }
        let (_, payers) = state.running.matches.remove(&setup.id).unzip();
        let payers = payers.unwrap_or_default();
        payers.iter().for_each(|it| it.charge_storage(closing.stored_bytes / payers.len()));
        state.overview.note_change();
        drop(state);
        (self.on_close)(self, handle, closing);
        true
    }
}

impl State {
    pub(super) fn launch(&mut self, mut setup: MatchSetup, opening: Opening) {
        let Some(hall) = self.hall.upgrade() else { return };
        // A table or a rematch has its options from some time ago.
        if let (Opening::New { .. }, Some(mode)) = (opening, setup.rules(&self.catalog)) {
            for &lender in setup.lenders.iter().filter(|it| self.is_muted(**it)) {
                mode.strip_loan(&mut setup.options, lender);
            }
            // A raid's words are its defender's, whose village stays up until it is unpublished.
            if setup.defender.is_none() && setup.maker().is_some_and(|it| self.is_muted(it)) {
                mode.strip_words(&mut setup.options);
            }
        }
        let handle = self.enrol(setup, |_| opening != Opening::Retired);
        self.running.runner.clone().spawn(hall, handle, opening);
    }

    fn enrol(&mut self, setup: MatchSetup, is_held: impl Fn(Seat) -> bool) -> Arc<MatchHandle> {
        let handle = MatchHandle::new(setup, &self.catalog);
        for person in handle.setup.people().filter(|person| is_held(person.seat)) {
            self.go(person.id, Place::Seat(handle.clone(), person.seat));
            self.take_seat(person.id);
        }
        let members = handle.setup.people().filter_map(|person| self.visitors.member(person.id));
        let payers = members.map(|member| member.connection.budget()).collect();
        self.running.matches.insert(handle.setup.id, (handle.clone(), payers));
        self.overview.note_change();
        handle
    }

    /// Joins a player's connection to their seat, if they have both.
    pub(super) fn take_seat(&self, player: PlayerId) {
        let Some(((handle, seat), member)) =
            self.places.seat(player).zip(self.visitors.member(player))
        else {
            return;
        };
        if member.muted_until.is_some() {
            handle.deliver(Mail::Order(MatchOrder::Mute(seat, member.muted_until)));
        }
        // A bot may answer no ping while it thinks, so it gets longer. In a game by turns, a client that
        // has not asked for acks is taken for one, since our own screens always ask.
        let is_by_turns = handle.mode.is_some_and(|mode| !mode.is_real_time());
        let may_think = member.player.program || (is_by_turns && !member.connection.wants().acks);
        let attendance = Attendance { may_think, ..Attendance::at(handle.setup.id, Some(seat)) };
        handle.seat(seat, Some(member.connection.attend(attendance)));
    }

    /// The match that the visitor plays in or watches.
    pub(super) fn attended(
        &self,
        visitor: &Visitor,
    ) -> Option<(&MatchHandle, Option<Seat>, Viewer)> {
        let (at, viewer) = visitor.connection.attendance()?;
        Some((self.running.get(at.match_id)?, at.seat, viewer))
    }

    fn pairable(&self, player: PlayerId) -> Option<&Member> {
        let member =
            self.visitors.member(player).filter(|_| self.places.of(player).can_be_paired());
        member.filter(|member| member.connection.budget().check_storage().is_ok())
    }
}
