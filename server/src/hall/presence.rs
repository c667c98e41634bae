//! Coming and going. A player has one connection, and it is the newest.

use std::sync::Arc;

use jiff::Timestamp;
use tiltyard_protocol::server::{Error, Left, ServerMessage, Welcome};
use tiltyard_protocol::{ErrorCode, MatchId, Player, PlayerId};
use tokio::time::Instant;

use super::{Hall, Member, State};
use crate::accounts::sign_ins::Visit;
use crate::matches::Request;
use crate::net::caller::{Caller, Way};
use crate::net::connection::{CloseCode, CloseReason, Connection};

/// A connection that has said hello. Dropping it takes it out of the hall, after a panic too.
pub(crate) struct Visitor {
    hall: Arc<Hall>,
    pub(crate) connection: Arc<Connection>,
    pub(crate) caller: Arc<Caller>,
    /// As it was at the hello.
    pub(crate) player: Option<Player>,
    /// The sign-in that it came with. Someone who only watches a private hall may have one too.
    pub(crate) visit: Option<Visit>,
    /// As it was at the hello.
    pub(crate) muted_until: Option<Timestamp>,
}

impl Visitor {
    pub(crate) fn new(
        hall: Arc<Hall>,
        connection: Arc<Connection>,
        caller: Arc<Caller>,
        player: Option<Player>,
        visit: Option<Visit>,
    ) -> Self {
        Self { hall, connection, caller, player, visit, muted_until: None }
    }

    pub(crate) fn named(&self) -> Result<&Player, Error> {
        self.player.as_ref().ok_or_else(name_required)
    }

    pub(crate) fn own_visit(&self) -> Result<&Visit, Error> {
        self.player.as_ref().and(self.visit.as_ref()).ok_or_else(name_required)
    }
}

fn name_required() -> Error {
    Error::new(
        ErrorCode::NameRequired,
        "You are here to watch. Say hello with a name to play or chat.",
    )
}

impl Drop for Visitor {
    fn drop(&mut self) {
        self.hall.0.lock().exit(self);
    }
}

pub(super) fn replaced() -> Error {
    Error::new(ErrorCode::Replaced, "You have connected again from somewhere else.")
}

impl Hall {
    pub(crate) fn match_of(&self, player: PlayerId) -> Option<MatchId> {
        self.0.lock().match_of(player)
    }

    /// Some of those who have come or gone since the last call, each with whether they are here.
    pub(crate) fn take_visits(&self, most: usize) -> Vec<(Visit, bool)> {
        let State { visits, members, .. } = &mut *self.0.lock();
        let taken = visits.extract_if(|_, _| true).take(most);
        taken.map(|(player, visit)| (visit, members.contains_key(&player))).collect()
    }

    /// Sends the welcome and gives a player back their place. False if the welcome is out of date.
    pub(crate) fn enter(&self, visitor: &Visitor, welcome: &Welcome, rulings: u64) -> bool {
        let mut state = self.0.lock();
        let connection = &visitor.connection;
        let playing = visitor.player.as_ref().and_then(|player| state.match_of(player.id));
        if playing != welcome.playing || rulings != state.rulings {
            return false;
        }
        let mut welcome = welcome.clone();
        welcome.parked.retain(|parked| !state.matches.contains_key(&parked.match_id));
        connection.send(&ServerMessage::Welcome(welcome));
        state.connections.insert(connection.id(), connection.clone());
        if let Some(player) = &visitor.player {
            state.return_to_place(player, visitor);
        } else if let Some(visit) = &visitor.visit {
            state.sponsors.insert(connection.id(), visit.clone());
        }
        if state.closed {
            connection.close(CloseReason::shutting_down());
        }
        true
    }

    /// Ends one thing: a match, a table, watching, a wait, or the chance of a rematch. True if there
    /// was none of those, so that a tournament may be meant.
    pub(crate) fn leave(&self, visitor: &Visitor) -> Result<bool, Error> {
        let (mut state, mut was_idle) = (self.0.lock(), false);
        if visitor.player.is_some() {
            let (player, attendance) = (state.member(visitor)?.id, visitor.connection.attendance());
            if let (Some((handle, seat)), Some((_, viewer))) =
                (state.seats.get(&player), &attendance)
            {
                return handle.request(*seat, viewer.clone(), Request::Leave).map(|()| false);
            }
            let is_busy = |member: &Member| member.table.is_some() || member.last_match.is_some();
            if attendance.is_some() || state.members.get(&player).is_some_and(is_busy) {
                state.stand_aside(player);
            } else {
                was_idle = state.queue.iter().all(|waiting| waiting.player.id != player);
                state.stand_up(player);
            }
        }
        visitor.connection.stop_attending();
        visitor.connection.send(&ServerMessage::Left(Left::default()));
        Ok(was_idle)
    }

    pub(crate) fn close(&self) {
        let mut state = self.0.lock();
        state.closed = true;
        state
            .connections
            .values()
            .for_each(|connection| connection.close(CloseReason::shutting_down()));
    }
}

impl State {
    pub(super) fn match_of(&self, player: PlayerId) -> Option<MatchId> {
        self.seats.get(&player).map(|(handle, _)| handle.setup.id)
    }

    fn return_to_place(&mut self, player: &Player, visitor: &Visitor) {
        let Visitor { connection, caller, .. } = visitor;
        let member = self.members.entry(player.id).or_insert_with(|| Member {
            player: player.clone(),
            connection: connection.clone(),
            caller: caller.clone(),
            table: self.kept_tables.remove(&player.id).map(|kept| kept.code),
            last_match: None,
            muted_until: None,
            idle_since: Instant::now(),
        });
        (member.caller, member.muted_until) = (caller.clone(), visitor.muted_until);
        let former = std::mem::replace(&mut member.connection, connection.clone());
        if !Arc::ptr_eq(&former, connection) {
            former.close(CloseReason { close_code: CloseCode::Normal, error: replaced() });
        }
        if member.player != *player {
            self.update(player);
        } else if let Some(table) = member.table.and_then(|code| self.tables.get(&code)) {
            connection.send(&table.message(caller));
        }
        self.take_back(player.id);
        if let Some(waiting) = self.queue.iter().find(|waiting| waiting.player.id == player.id) {
            connection.send(&ServerMessage::Queued(waiting.notice()));
        }
        self.take_seat(player.id);
        self.return_to_tournament(player.id, visitor);
        self.repeat_challenges(player.id);
        self.note_visit(visitor);
        self.news = true;
    }

    fn note_visit(&mut self, visitor: &Visitor) {
        self.visits.extend(visitor.visit.clone().map(|visit| (visit.player, visit)));
    }

    fn exit(&mut self, visitor: &Visitor) {
        self.connections.remove(&visitor.connection.id());
        self.followers.remove(&visitor.connection.id());
        self.unfollow_tournaments(visitor, |_| true);
        self.sponsors.remove(&visitor.connection.id());
        visitor.connection.stop_attending();
        // If the player has a newer connection, their place is that one's now.
        if let Ok(player) = self.member(visitor) {
            if visitor.caller.way != Way::Client {
                self.keep_table(player.id, visitor.caller.address);
            }
            self.remove_member(player.id);
        }
        if visitor.player.as_ref().is_some_and(|player| !self.members.contains_key(&player.id)) {
            self.note_visit(visitor);
        }
    }

    pub(super) fn remove_member(&mut self, player: PlayerId) {
        self.stand_up(player);
        if let (Some(_), Some((handle, seat))) =
            (self.members.remove(&player), self.seats.get(&player))
        {
            handle.seat(*seat, None);
        }
    }
}
