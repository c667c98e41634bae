//! Coming in, leaving what one is at, and hanging up.

use tiltyard_protocol::server::{Error, Left, ServerMessage, Welcome};
use tiltyard_protocol::{ErrorCode, MatchId, Player, PlayerId};

use super::place::{Away, Place, RESULT_KEPT};
use super::visitors::Visitor;
use super::{Hall, State};
use crate::matches::Request;
use crate::net::caller::Way;
use crate::net::connection::Encoded;
use crate::net::limits::Address;

/// What a welcome is made from. It is out of date if this has changed while the store was read.
#[derive(PartialEq)]
pub(crate) struct Arrival {
    pub(crate) playing: Option<MatchId>,
    /// The match whose result the player has yet to leave, and whether a rematch can still be had.
    pub(crate) result: Option<(MatchId, bool)>,
    account_changes: u64,
}

impl Hall {
    pub(crate) fn arrival(&self, player: Option<PlayerId>) -> Arrival {
        self.state.lock().arrival(player)
    }

    /// Sends the welcome and gives a player back their place. False if the welcome is out of date.
    pub(crate) fn enter(&self, visitor: &Visitor, welcome: &Welcome, made_from: &Arrival) -> bool {
        let mut state = self.state.lock();
        if state.arrival(visitor.player.as_ref().map(|player| player.id)) != *made_from {
            return false;
        }
        let mut welcome = welcome.clone();
        welcome.parked.retain(|parked| state.running.get(parked.match_id).is_none());
        visitor.connection.send(&ServerMessage::Welcome(welcome));
        state.visitors.add(visitor);
        if let Some(player) = &visitor.player {
            state.return_to_place(player);
        }
        true
    }

    /// Ends one thing: a match, a table, watching, a result, or else a place in a queue. With `only`,
    /// it ends nothing but what is of that match. True if a tournament is to be left too.
    pub(crate) fn leave(&self, visitor: &Visitor, only: Option<MatchId>) -> Result<bool, Error> {
        let (mut state, connection) = (self.state.lock(), &visitor.connection);
        let player = visitor
            .player
            .as_ref()
            .map(|_| state.visitors.current(visitor))
            .transpose()?
            .map(|it| it.id);
        let (place, attendance) = (
            player.map(|id| state.places.of(id).clone()).unwrap_or_default(),
            connection.attendance(),
        );
        let at = attendance
            .as_ref()
            .map(|(at, _)| at.match_id)
            .or(place.last_match().map(|last| last.id));
        let mut leaves_tournament = only.is_none() && attendance.is_none();
        match (player, &place, attendance) {
            _ if only.is_some() && only != at => {}
            (_, Place::Seat(handle, seat), Some((_, viewer))) => {
                return handle.request(*seat, viewer, Request::Leave).map(|()| false);
            }
            // A seat is never without its connection, unless that is closing.
            (None, ..) | (_, Place::Seat(..), None) => connection.stop_attending(),
            (Some(player), Place::Hall, None) => {
                leaves_tournament &= state.places.get(player).ticket.is_none();
                state.leave_queue(player);
            }
            (Some(player), ..) => {
                leaves_tournament &= place.last_match().is_some_and(|last| last.is_of_tournament);
                state.go(player, Place::Hall);
            }
        }
        connection.send_in_hall(&Encoded::of(&ServerMessage::Left(Left::default())));
        Ok(leaves_tournament && player.is_some())
    }
}

impl State {
    fn arrival(&self, player: Option<PlayerId>) -> Arrival {
        let last = player.and_then(|player| self.places.of(player).last_match());
        Arrival {
            playing: player.and_then(|player| self.places.match_of(player)),
            result: last.map(|last| (last.id, self.check_rematch(last).is_ok())),
            account_changes: self.visitors.account_changes(),
        }
    }

    fn return_to_place(&mut self, player: &Player) {
        self.places.set_away(player.id, None);
        self.show_ticket(player);
        match self.places.of(player.id).clone() {
            Place::Hall => {}
            Place::Table(code) => self.return_to_table(player, code),
            Place::Seat(..) => self.take_seat(player.id),
            Place::Result(last) | Place::Rematch(last) => self.return_to_result(player.id, &last),
            Place::ClosedTable => {
                let message =
                    "The hall has restarted or moved, which closed your table. Ask again.";
                self.send_back(
                    player.id,
                    Place::Hall,
                    &Error::new(ErrorCode::TableClosed, message),
                );
            }
        }
        self.repeat_challenges(player.id);
        self.overview.note_change();
    }

    pub(super) fn exit(&mut self, visitor: &Visitor) {
        self.overview.unfollow(&visitor.connection);
        visitor.connection.stop_attending();
        if let Some(player) = self.visitors.remove(visitor) {
            // In a browser or over SSH, a table waits for its host: a phone leaves to send the link.
            self.hang_up(
                player,
                Some(visitor.caller.address).filter(|_| visitor.caller.way != Way::Client),
            );
        }
    }

    /// For a player who has no connection any more. With an address, their own table waits for them.
    pub(super) fn hang_up(&mut self, player: PlayerId, from: Option<Address>) {
        self.leave_queue(player);
        let away = match self.places.of(player) {
            Place::Seat(handle, seat) => return handle.seat(*seat, None),
            Place::Result(_) | Place::Rematch(_) => Some(Away::for_up_to(RESULT_KEPT)),
            Place::Table(code) => from.and_then(|from| self.wait_for_host(player, *code, from)),
            Place::Hall | Place::ClosedTable => None,
        };
        match away {
            Some(_) => self.places.set_away(player, away),
            None => self.go(player, Place::Hall),
        }
    }

    /// Tells someone who was waiting why the wait is over.
    pub(super) fn send_back(&mut self, player: PlayerId, to: Place, why: &Error) {
        self.go(player, to);
        self.explain_end_of_wait(player, why);
    }

    pub(super) fn explain_end_of_wait(&self, player: PlayerId, why: &Error) {
        if let Some(member) = self.visitors.member(player) {
            member.connection.send(&ServerMessage::Error(why.clone()));
            // One who has kept a place in a queue may be at a match, which goes on.
            member.connection.send_in_hall(&Encoded::of(&ServerMessage::Left(Left::default())));
        }
    }
}
