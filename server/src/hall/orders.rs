//! What the orders of a host or a moderator do to those who are here.

use jiff::Timestamp;
use tiltyard_protocol::server::{Error, ServerMessage};
use tiltyard_protocol::{ErrorCode, Player, PlayerId};

use super::admission::draining;
use super::place::Place;
use super::{Hall, State};
use crate::matches::{Mail, MatchOrder};
use crate::net::connection::{CloseCode, CloseReason};

impl Hall {
    /// Closes all of a player's connections, and any table. A seat is kept, as for anyone who is
    /// away. False if the player was not here.
    pub(crate) fn turn_out(&self, player: PlayerId, error: Error) -> bool {
        let mut state = self.state.lock();
        let had_table = matches!(state.places.of(player), Place::Table(_));
        let was_here =
            state.visitors.turn_out(player, CloseReason { close_code: CloseCode::Policy, error });
        match state.places.seat(player) {
            Some(_) => state.hang_up(player, None),
            None => {
                state.leave_queue(player);
                state.go(player, Place::Hall);
            }
        }
        was_here || had_table
    }

    /// For those who watch a private hall on sign-ins that have just ended.
    pub(crate) fn end_watching(&self, player: PlayerId, has_ended: impl Fn(&str) -> bool) {
        let reason =
            CloseReason::new(CloseCode::Policy, ErrorCode::Kicked, "This sign-in has been ended.");
        self.state.lock().visitors.close_watchers(player, has_ended, &reason);
    }

    /// For a player who has been turned out for good.
    pub(crate) fn forfeit(&self, player: PlayerId) {
        self.state.lock().places.seat(player).inspect(|(handle, seat)| handle.expel(*seat));
    }

    /// `None` lifts it. Chat asks the store, but a match must know by itself.
    pub(crate) fn mute(&self, player: PlayerId, until: Option<Timestamp>) {
        let mut state = self.state.lock();
        state.visitors.change_account(player, |member| member.muted_until = until);
        if let Some((handle, seat)) = state.places.seat(player) {
            handle.deliver(Mail::Order(MatchOrder::Mute(seat, until)));
        }
    }

    pub(crate) fn is_muted(&self, player: PlayerId) -> bool {
        self.state.lock().is_muted(player)
    }

    /// For a person who is about to be marked as a program. From here on no match seats them as a person.
    pub(crate) fn become_program(&self, player: PlayerId) -> Result<(), Error> {
        let mut state = self.state.lock();
        if state.places.seat(player).is_some() {
            let message = "That account has a seat in a match as a person, which a program cannot take over. \
                           Give the program a name of its own.";
            return Err(Error::new(ErrorCode::NotAllowed, message));
        }
        // What the person was waiting for was agreed with a person.
        state.leave_queue(player);
        state.go(player, Place::Hall);
        state.visitors.change_account(player, |member| member.player.program = true);
        Ok(())
    }

    /// Everyone with a seat in a running match.
    pub(crate) fn seated(&self) -> Vec<PlayerId> {
        let state = self.state.lock();
        state
            .places
            .all()
            .filter(|(_, it)| matches!(it.place, Place::Seat(..)))
            .map(|(player, _)| player)
            .collect()
    }

    /// A running match keeps the name that it began with.
    pub(crate) fn update(&self, player: &Player) {
        let mut state = self.state.lock();
        state.visitors.change_account(player.id, |member| member.player = player.clone());
        state.visitors.send(player.id, &ServerMessage::Account(player.clone()));
        if let Place::Table(code) = *state.places.of(player.id) {
            state.return_to_table(player, code);
        }
        state.overview.note_change();
    }

    pub(crate) fn drain(&self) {
        let mut state = self.state.lock();
        state.admission.drain();
        for code in Vec::from_iter(state.tables.all().map(|table| table.code)) {
            state.close_table(code, &draining());
        }
        let waiting = state.places.all().map(|(player, it)| (player, it.place.clone(), it.ticket));
        for (player, place, ticket) in Vec::from_iter(waiting) {
            state.leave_queue(player);
            match place {
                Place::Rematch(last) => state.send_back(player, Place::Result(last), &draining()),
                _ if ticket.is_some() => state.explain_end_of_wait(player, &draining()),
                _ => {}
            }
        }
        state.announce(draining().message);
        state.running.all().for_each(|handle| handle.deliver(Mail::Order(MatchOrder::Drain)));
    }
}

impl State {
    pub(super) fn is_muted(&self, player: PlayerId) -> bool {
        self.visitors.member(player).is_some_and(|it| it.muted_until > Some(Timestamp::now()))
    }
}
