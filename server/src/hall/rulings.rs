//! What the orders of a host or a moderator do to those who are here.

use jiff::Timestamp;
use tiltyard_protocol::server::{Error, ServerMessage};
use tiltyard_protocol::{ErrorCode, Player, PlayerId};
use tokio::time::Instant;

use super::table::seated;
use super::{Hall, State};
use crate::matches::{Mail, MatchOrder};
use crate::net::connection::{CloseCode, CloseReason};

pub(super) fn draining() -> Error {
    let message = "The hall is closing. Matches may finish, but no new one starts.";
    Error::new(ErrorCode::ShuttingDown, message)
}

impl Hall {
    /// An account that was read before this last changed may be out of date.
    pub(crate) fn rulings(&self) -> u64 {
        self.0.lock().rulings
    }

    /// Closes all of a player's connections, and any table. A seat is kept, as for anyone who is
    /// away. False if the player was not here.
    pub(crate) fn turn_out(&self, player: PlayerId, error: Error) -> bool {
        let state = &mut *self.0.lock();
        let reason = CloseReason { close_code: CloseCode::Policy, error };
        let was_watching = state.close_watchers(player, |_| true, &reason);
        let was_here = state.members.get(&player).map(|member| member.connection.close(reason));
        let kept = state.kept_tables.get_mut(&player).map(|kept| kept.closes_at = Instant::now());
        state.close_kept_tables();
        state.remove_member(player);
        was_watching || was_here.or(kept).is_some()
    }

    /// For those who watch a private hall on sign-ins that have just ended.
    pub(crate) fn end_watching(&self, player: PlayerId, has_ended: impl Fn(&str) -> bool) {
        let error = Error::new(ErrorCode::Kicked, "This sign-in has been ended.");
        self.0.lock().close_watchers(
            player,
            has_ended,
            &CloseReason { close_code: CloseCode::Policy, error },
        );
    }

    /// For a player who has been turned out for good.
    pub(crate) fn forfeit(&self, player: PlayerId) {
        self.0.lock().seats.get(&player).inspect(|(handle, seat)| handle.expel(*seat));
    }

    /// `None` lifts it. Chat asks the store, but a match must know by itself.
    pub(crate) fn mute(&self, player: PlayerId, until: Option<Timestamp>) {
        let mut state = self.0.lock();
        state.rulings += 1;
        state.members.entry(player).and_modify(|member| member.muted_until = until);
        if let Some((handle, seat)) = state.seats.get(&player) {
            handle.deliver(Mail::Order(MatchOrder::Mute(*seat, until)));
        }
    }

    pub(crate) fn is_muted(&self, player: PlayerId) -> bool {
        self.0.lock().members.get(&player).is_some_and(|it| it.muted_until > Some(Timestamp::now()))
    }

    /// For a person who is about to be marked as a program. From here on no match seats them as a person.
    pub(crate) fn become_program(&self, player: PlayerId) -> Result<(), Error> {
        let mut state = self.0.lock();
        if state.seats.contains_key(&player) {
            let message = "That account has a seat in a match as a person, which a program cannot take over. \
                           Give the program a name of its own.";
            return Err(Error::new(ErrorCode::NotAllowed, message));
        }
        // What the person was waiting for was agreed with a person.
        state.stand_up(player);
        state.kept_tables.entry(player).and_modify(|kept| kept.closes_at = Instant::now());
        state.close_kept_tables();
        state.members.entry(player).and_modify(|member| member.player.program = true);
        Ok(())
    }

    /// Everyone with a seat in a running match.
    pub(crate) fn seated(&self) -> Vec<PlayerId> {
        self.0.lock().seats.keys().copied().collect()
    }

    /// A running match keeps the name that it began with.
    pub(crate) fn update(&self, player: &Player) {
        let mut state = self.0.lock();
        state.rulings += 1;
        if let Some(member) = state.members.get(&player.id) {
            member.connection.send(&ServerMessage::Account(player.clone()));
        }
        state.update(player);
    }

    pub(crate) fn drain(&self) {
        let mut state = self.0.lock();
        (state.draining, state.news) = (true, true);
        state.kept_tables.clear();
        let (tables, queue) = (std::mem::take(&mut state.tables), std::mem::take(&mut state.queue));
        tables.values().for_each(|table| state.withdraw_challenge(table));
        for waiting in queue.iter().filter(|waiting| waiting.keep) {
            state
                .members
                .get(&waiting.player.id)
                .inspect(|it| it.connection.send(&ServerMessage::Unqueued));
        }
        let seated = tables.values().flat_map(|table| table.players().map(|player| player.id));
        for player in seated.chain(queue.iter().map(|waiting| waiting.player.id)) {
            state.send_back(player, &draining());
        }
        state.announce(draining().message);
        state.matches.values().for_each(|handle| handle.deliver(Mail::Order(MatchOrder::Drain)));
    }

    pub(crate) fn check_open(&self) -> Result<(), Error> {
        if self.is_draining() { Err(draining()) } else { Ok(()) }
    }

    pub(crate) fn is_draining(&self) -> bool {
        self.0.lock().draining
    }
}

impl State {
    /// Says whether there were any.
    fn close_watchers(
        &mut self,
        player: PlayerId,
        with_sign_in: impl Fn(&str) -> bool,
        reason: &CloseReason,
    ) -> bool {
        self.rulings += 1;
        let theirs =
            self.sponsors.iter().filter(|(_, it)| it.player == player && with_sign_in(&it.sign_in));
        let connections = theirs.filter_map(|(id, _)| self.connections.get(id));
        connections.map(|connection| connection.close(reason.clone())).count() > 0
    }

    pub(super) fn update(&mut self, player: &Player) {
        let mut code = self.kept_tables.get(&player.id).map(|kept| kept.code);
        if let Some(member) = self.members.get_mut(&player.id) {
            (member.player, code, self.news) = (player.clone(), member.table, true);
        }
        for waiting in self.queue.iter_mut().filter(|waiting| waiting.player.id == player.id) {
            waiting.player = player.clone();
        }
        if let Some(mut table) = code.and_then(|code| self.tables.remove(&code)) {
            for chair in table.chairs.iter_mut().flatten().filter(|chair| chair.id == player.id) {
                *chair = seated(player, chair.seat);
            }
            self.settle(table);
        }
    }
}
