//! Coming and going. A player has one connection, and it is the newest.

use std::sync::Arc;

use tiltyard_protocol::server::{Error, Left, ServerMessage, Welcome};
use tiltyard_protocol::{ErrorCode, MatchId, Player, PlayerId};

use super::{Hall, Member, State};
use crate::connection::{CloseCode, CloseReason, Connection};
use crate::limits::Address;
use crate::matches::Request;

/// A connection that has said hello. Dropping it takes it out of the hall, after a panic too.
pub(crate) struct Visitor {
    hall: Arc<Hall>,
    pub(crate) connection: Arc<Connection>,
    pub(crate) address: Address,
    pub(crate) player: Option<Player>,
}

impl Visitor {
    pub(crate) fn new(
        hall: Arc<Hall>,
        connection: Arc<Connection>,
        address: Address,
        player: Option<Player>,
    ) -> Self {
        Self { hall, connection, address, player }
    }

    pub(crate) fn named(&self) -> Result<&Player, Error> {
        let message = "You are here to watch. Say hello with a name to play or chat.";
        self.player.as_ref().ok_or_else(|| Error::new(ErrorCode::NameRequired, message))
    }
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

    pub(crate) fn is_online(&self, player: PlayerId) -> bool {
        self.0.lock().members.contains_key(&player)
    }

    /// Sends the welcome and gives a player back their place. False if the welcome is out of date.
    pub(crate) fn enter(&self, visitor: &Visitor, welcome: &Welcome) -> bool {
        let mut state = self.0.lock();
        let connection = &visitor.connection;
        if visitor.player.as_ref().and_then(|player| state.match_of(player.id)) != welcome.playing {
            return false;
        }
        let mut welcome = welcome.clone();
        welcome.parked.retain(|parked| !state.matches.contains_key(&parked.match_id));
        connection.send(&ServerMessage::Welcome(welcome));
        state.connections.insert(connection.id(), connection.clone());
        if let Some(player) = &visitor.player {
            state.return_to_place(player, connection);
        }
        if state.closed {
            connection.close(CloseReason::shutting_down());
        }
        true
    }

    pub(crate) fn leave(&self, visitor: &Visitor) -> Result<(), Error> {
        let mut state = self.0.lock();
        if visitor.player.is_some() {
            let player = state.member(visitor)?.id;
            if let (Some((handle, seat)), Some((_, viewer))) =
                (state.seats.get(&player), visitor.connection.attendance())
            {
                return handle.request(*seat, viewer, Request::Leave);
            }
            state.stand_up(player);
        }
        visitor.connection.stop_attending();
        visitor.connection.send(&ServerMessage::Left(Left::default()));
        Ok(())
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
    fn match_of(&self, player: PlayerId) -> Option<MatchId> {
        self.seats.get(&player).map(|(handle, _)| handle.setup.id)
    }

    fn return_to_place(&mut self, player: &Player, connection: &Arc<Connection>) {
        let member = self.members.entry(player.id).or_insert_with(|| Member {
            player: player.clone(),
            connection: connection.clone(),
            table: None,
            last_match: None,
        });
        let former = std::mem::replace(&mut member.connection, connection.clone());
        if !Arc::ptr_eq(&former, connection) {
            former.close(CloseReason { close_code: CloseCode::Normal, error: replaced() });
        }
        if let Some(table) = member.table.and_then(|code| self.tables.get(&code)) {
            connection.send(&table.message());
        }
        if let Some(waiting) = self.queue.iter().find(|waiting| waiting.player.id == player.id) {
            connection.send(&ServerMessage::Queued(waiting.notice()));
        }
        if let Some((handle, seat)) = self.seats.get(&player.id) {
            handle.seat(*seat, Some(connection.attend(handle.setup.id, Some(*seat))));
        }
        self.news = true;
    }

    fn exit(&mut self, visitor: &Visitor) {
        self.connections.remove(&visitor.connection.id());
        self.followers.remove(&visitor.connection.id());
        visitor.connection.stop_attending();
        // If the player has a newer connection, their place is that one's now.
        if let Ok(player) = self.member(visitor) {
            self.stand_up(player.id);
            self.members.remove(&player.id);
            if let Some((handle, seat)) = self.seats.get(&player.id) {
                handle.seat(*seat, None);
            }
        }
    }
}
