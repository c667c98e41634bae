//! Where each player is. A player has one place, and [`State::go`] alone changes it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use tiltyard_games::Mode;
use tiltyard_protocol::http::TakeOver;
use tiltyard_protocol::server::ServerMessage;
use tiltyard_protocol::{MatchId, Object, PlayerId, Seat, SeatedPlayer};
use tokio::time::Instant;

use super::State;
use super::code::Code;
use crate::matches::MatchHandle;
use crate::net::limits::Address;

/// How long a result waits for a player who is away.
pub(super) const RESULT_KEPT: Duration = Duration::from_mins(10);
/// When the hall moves to another node, its tables and queues wait this long for players to reconnect.
pub(super) const TIME_TO_RETURN: Duration = Duration::from_secs(15);

#[derive(Clone, Default)]
pub(super) enum Place {
    /// Or watching a match, which is the connection's affair.
    #[default]
    Hall,
    Table(Code),
    Seat(Arc<MatchHandle>, Seat),
    /// After a match, until the player leaves it or does something else.
    Result(Arc<LastMatch>),
    /// On the result, once the player has asked for a rematch.
    Rematch(Arc<LastMatch>),
    /// A restart has closed the player's table, and they are yet to be told.
    ClosedTable,
}

pub(super) struct LastMatch {
    pub(super) id: MatchId,
    pub(super) is_of_tournament: bool,
    pub(super) rematch: Option<Rematch>,
}

pub(super) struct Rematch {
    /// For the `table` that those who have asked are shown.
    pub(super) code: Code,
    pub(super) mode: Mode,
    pub(super) options: Object,
    pub(super) players: Vec<SeatedPlayer>,
    pub(super) series: Vec<u32>,
    /// A take-over is played again from the same moment.
    pub(super) from: Option<TakeOver>,
}

/// A place in a queue.
#[derive(Clone, Copy)]
pub(super) struct Ticket {
    pub(super) mode: Mode,
    /// `None` in a mode that is not rated.
    pub(super) rating: Option<i32>,
    pub(super) takes_programs: bool,
    /// It outlasts watching, and playing alone.
    pub(super) keep: bool,
    pub(super) since: Instant,
}

/// For a player with no connection, whose place waits for them.
#[derive(Clone, Copy)]
pub(super) struct Away {
    pub(super) since: Instant,
    pub(super) until: Instant,
    /// Whom a waiting table counts against.
    pub(super) address: Option<Address>,
}

impl Away {
    pub(super) fn for_up_to(time: Duration) -> Self {
        let since = Instant::now();
        Self { since, until: since + time, address: None }
    }
}

#[derive(Default)]
pub(super) struct Position {
    pub(super) place: Place,
    pub(super) ticket: Option<Ticket>,
    pub(super) away: Option<Away>,
}

/// Whoever is not in it is in the hall, and in no queue.
#[derive(Default)]
pub(super) struct Places(BTreeMap<PlayerId, Position>);

impl Place {
    pub(super) fn last_match(&self) -> Option<&Arc<LastMatch>> {
        match self {
            Self::Result(last) | Self::Rematch(last) => Some(last),
            _ => None,
        }
    }

    /// Whether a pairing may take the player from here.
    pub(super) fn can_be_paired(&self) -> bool {
        match self {
            Self::Hall | Self::Result(_) => true,
            Self::Seat(handle, _) => handle.policy.can_interrupt,
            Self::Table(_) | Self::Rematch(_) | Self::ClosedTable => false,
        }
    }

    fn allows_ticket(&self) -> bool {
        match self {
            Self::Hall | Self::Result(_) | Self::Rematch(_) => true,
            Self::Seat(handle, _) => handle.setup.is_alone(),
            Self::Table(_) | Self::ClosedTable => false,
        }
    }
}

impl Places {
    pub(super) fn get(&self, player: PlayerId) -> &Position {
        static IN_THE_HALL: Position = Position { place: Place::Hall, ticket: None, away: None };
        self.0.get(&player).unwrap_or(&IN_THE_HALL)
    }

    pub(super) fn of(&self, player: PlayerId) -> &Place {
        &self.get(player).place
    }

    pub(super) fn seat(&self, player: PlayerId) -> Option<(&Arc<MatchHandle>, Seat)> {
        if let Place::Seat(handle, seat) = self.of(player) { Some((handle, *seat)) } else { None }
    }

    pub(super) fn match_of(&self, player: PlayerId) -> Option<MatchId> {
        self.seat(player).map(|(handle, _)| handle.setup.id)
    }

    /// In order of id.
    pub(super) fn all(&self) -> impl Iterator<Item = (PlayerId, &Position)> {
        self.0.iter().map(|(player, position)| (*player, position))
    }

    /// Gives the ticket that it replaces. One that the player's place does not allow is dropped.
    pub(super) fn set_ticket(
        &mut self,
        player: PlayerId,
        ticket: Option<Ticket>,
    ) -> Option<Ticket> {
        self.change(player, |it| {
            std::mem::replace(&mut it.ticket, ticket.filter(|_| it.place.allows_ticket()))
        })
    }

    pub(super) fn set_away(&mut self, player: PlayerId, away: Option<Away>) {
        self.change(player, |it| it.away = away);
    }

    fn change<T>(&mut self, player: PlayerId, change: impl FnOnce(&mut Position) -> T) -> T {
        let position = self.0.entry(player).or_default();
        let changed = change(position);
        if matches!(position, Position { place: Place::Hall, ticket: None, .. }) {
            self.0.remove(&player);
        }
        changed
    }
}

impl State {
    /// Moves a player, and does all that follows from leaving the place before.
    pub(super) fn go(&mut self, player: PlayerId, to: Place) {
        if !self.places.get(player).ticket.is_some_and(|it| it.keep && to.allows_ticket()) {
            self.leave_queue(player);
        }
        let from = self.places.change(player, |it| std::mem::replace(&mut it.place, to.clone()));
        if !matches!(from, Place::Seat(..)) {
            self.visitors.member(player).inspect(|it| it.connection.stop_attending());
        }
        match (from, to) {
            (Place::Table(code), _) => self.leave_table(player, code),
            // A pairing has interrupted the match, which is now parked.
            (Place::Seat(handle, seat), Place::Seat(..)) => handle.seat(seat, None),
            (Place::Seat(..), _) => self.note_end_of_seat(player),
            (Place::Result(_), Place::Rematch(_)) | (Place::Rematch(_), Place::Result(_)) => {}
            (Place::Result(last), _) => self.call_off_rematch(&last, player, false),
            (Place::Rematch(last), _) => self.call_off_rematch(&last, player, true),
            (Place::Hall | Place::ClosedTable, _) => {}
        }
        self.overview.note_change();
    }

    pub(super) fn leave_queue(&mut self, player: PlayerId) {
        if self.places.set_ticket(player, None).is_some_and(|ticket| ticket.keep) {
            self.visitors.send(player, &ServerMessage::Unqueued);
        }
        self.overview.note_change();
    }

    /// The player is idle from now. If they are away, their result begins to wait for them.
    fn note_end_of_seat(&mut self, player: PlayerId) {
        if !self.visitors.set_idle_since(player, Instant::now()) {
            self.places.set_away(player, Some(Away::for_up_to(RESULT_KEPT)));
        }
    }

    /// A seat waits for as long as its match says.
    pub(super) fn stop_waiting_for_absent(&mut self) {
        let absent = self.places.all().filter_map(|(player, it)| Some((player, it.away?)));
        for (player, Away { since, until, .. }) in Vec::from_iter(absent) {
            if since.elapsed() >= TIME_TO_RETURN {
                self.places.set_ticket(player, None);
            }
            if until <= Instant::now() && self.places.seat(player).is_none() {
                self.go(player, Place::Hall);
            }
        }
    }
}
