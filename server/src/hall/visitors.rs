//! Who is connected. A player has one connection, and it is the newest.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use jiff::Timestamp;
use tiltyard_protocol::server::{Error, ServerMessage};
use tiltyard_protocol::{ErrorCode, Player, PlayerId};
use tokio::time::Instant;

use super::{Hall, State};
use crate::accounts::sign_ins::Visit;
use crate::net::caller::Caller;
use crate::net::connection::{CloseCode, CloseReason, Connection};

/// A connection that has said hello. Dropping it takes it out of the hall, after a panic too.
pub(crate) struct Visitor {
    pub(crate) hall: Arc<Hall>,
    pub(crate) connection: Arc<Connection>,
    pub(crate) caller: Arc<Caller>,
    /// The player as they were at the hello. The hall's `Member` is kept up to date.
    pub(crate) player: Option<Player>,
    /// The sign-in that it came with. Someone who only watches a private hall may have one too.
    pub(crate) visit: Option<Visit>,
    /// The end of the mute that was in force at the hello.
    pub(crate) muted_until: Option<Timestamp>,
}

/// A visitor who has a name.
pub(super) struct Member {
    pub(super) player: Player,
    pub(super) connection: Arc<Connection>,
    pub(super) caller: Arc<Caller>,
    pub(super) muted_until: Option<Timestamp>,
    /// When the player came, or last left a seat or a tournament.
    pub(super) idle_since: Instant,
}

#[derive(Default)]
pub(super) struct Visitors {
    /// Everyone who has said hello, by connection id.
    connections: HashMap<usize, Arc<Connection>>,
    /// Those of them who have no name, and watch a private hall on a player's token.
    token_watchers: HashMap<usize, Visit>,
    members: BTreeMap<PlayerId, Member>,
    /// Comings and goings that are yet to be stored.
    visits: HashMap<PlayerId, Visit>,
    /// Rises whenever an order acts on a player's account.
    account_changes: u64,
    is_closed: bool,
}

fn name_required() -> Error {
    Error::new(
        ErrorCode::NameRequired,
        "You are here to watch. Say hello with a name to play or chat.",
    )
}

fn replaced() -> Error {
    Error::new(ErrorCode::Replaced, "You have connected again from somewhere else.")
}

impl Visitor {
    pub(crate) fn named(&self) -> Result<&Player, Error> {
        self.player.as_ref().ok_or_else(name_required)
    }

    pub(crate) fn own_visit(&self) -> Result<&Visit, Error> {
        self.player.as_ref().and(self.visit.as_ref()).ok_or_else(name_required)
    }
}

impl Drop for Visitor {
    fn drop(&mut self) {
        self.hall.state.lock().exit(self);
    }
}

impl Visitors {
    pub(super) fn connections(&self) -> impl ExactSizeIterator<Item = &Arc<Connection>> {
        self.connections.values()
    }

    /// Those whose names were made last come first.
    pub(super) fn players(&self) -> impl ExactSizeIterator<Item = &Player> {
        self.members.values().rev().map(|member| &member.player)
    }

    pub(super) fn member(&self, player: PlayerId) -> Option<&Member> {
        self.members.get(&player)
    }

    pub(super) fn send(&self, player: PlayerId, message: &ServerMessage) {
        self.member(player).inspect(|member| member.connection.send(message));
    }

    pub(super) fn add(&mut self, visitor: &Visitor) {
        let Visitor { connection, caller, muted_until, .. } = visitor;
        self.connections.insert(connection.id(), connection.clone());
        if let Some(player) = visitor.player.clone() {
            let former = self.members.remove(&player.id);
            let idle_since = former.as_ref().map_or_else(Instant::now, |it| it.idle_since);
            former.inspect(|it| {
                it.connection
                    .close(CloseReason { close_code: CloseCode::Normal, error: replaced() })
            });
            let (connection, caller) = (connection.clone(), caller.clone());
            self.members.insert(
                player.id,
                Member { player, connection, caller, muted_until: *muted_until, idle_since },
            );
            self.note_visit(visitor);
        } else if let Some(visit) = &visitor.visit {
            self.token_watchers.insert(connection.id(), visit.clone());
        }
        if self.is_closed {
            connection.close(CloseReason::shutting_down());
        }
    }

    /// Gives its player, unless a newer connection has taken over.
    pub(super) fn remove(&mut self, visitor: &Visitor) -> Option<PlayerId> {
        self.connections.remove(&visitor.connection.id());
        self.token_watchers.remove(&visitor.connection.id());
        let gone =
            self.current(visitor).ok().inspect(|player| drop(self.members.remove(&player.id)));
        if visitor.player.as_ref().is_some_and(|player| !self.members.contains_key(&player.id)) {
            self.note_visit(visitor);
        }
        gone.map(|player| player.id)
    }

    fn note_visit(&mut self, visitor: &Visitor) {
        self.visits.extend(visitor.visit.clone().map(|visit| (visit.player, visit)));
    }

    /// The visitor's player, unless a newer connection has taken over.
    pub(super) fn current(&self, visitor: &Visitor) -> Result<Player, Error> {
        let member = self.member(visitor.named()?.id);
        let current = member.filter(|member| Arc::ptr_eq(&member.connection, &visitor.connection));
        current.map(|member| member.player.clone()).ok_or_else(replaced)
    }

    /// False if the player is not here.
    pub(super) fn set_idle_since(&mut self, player: PlayerId, now: Instant) -> bool {
        self.members.get_mut(&player).map(|member| member.idle_since = now).is_some()
    }

    pub(super) fn account_changes(&self) -> u64 {
        self.account_changes
    }

    pub(super) fn change_account(&mut self, player: PlayerId, change: impl FnOnce(&mut Member)) {
        self.account_changes += 1;
        self.members.entry(player).and_modify(change);
    }

    /// Closes all of a player's connections, and says whether there were any.
    pub(super) fn turn_out(&mut self, player: PlayerId, reason: CloseReason) -> bool {
        let was_watching = self.close_watchers(player, |_| true, &reason);
        self.members.remove(&player).map(|member| member.connection.close(reason)).is_some()
            || was_watching
    }

    /// Says whether there were any.
    pub(super) fn close_watchers(
        &mut self,
        player: PlayerId,
        with_sign_in: impl Fn(&str) -> bool,
        reason: &CloseReason,
    ) -> bool {
        self.account_changes += 1;
        let theirs = self
            .token_watchers
            .iter()
            .filter(|(_, it)| it.player == player && with_sign_in(&it.sign_in));
        let connections = theirs.filter_map(|(id, _)| self.connections.get(id));
        connections.map(|connection| connection.close(reason.clone())).count() > 0
    }
}

impl Hall {
    pub(crate) fn is_online(&self, player: PlayerId) -> bool {
        self.state.lock().visitors.members.contains_key(&player)
    }

    /// Some of those who have come or gone since the last call, each with whether they are here.
    pub(crate) fn take_visits(&self, most: usize) -> Vec<(Visit, bool)> {
        let Visitors { visits, members, .. } = &mut self.state.lock().visitors;
        let taken = visits.extract_if(|_, _| true).take(most);
        taken.map(|(player, visit)| (visit, members.contains_key(&player))).collect()
    }

    pub(crate) fn close(&self) {
        let visitors = &mut self.state.lock().visitors;
        visitors.is_closed = true;
        visitors
            .connections()
            .for_each(|connection| connection.close(CloseReason::shutting_down()));
    }
}

impl State {
    /// The visitor's player, if it may take a seat.
    pub(super) fn free_member(&self, visitor: &Visitor) -> Result<Player, Error> {
        let player = self.visitors.current(visitor)?;
        if self.places.seat(player.id).is_some() {
            return Err(Error::new(
                ErrorCode::AlreadyInMatch,
                "You are in a match. Finish or resign it first.",
            ));
        }
        Ok(player)
    }
}
