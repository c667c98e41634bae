//! A match's mailbox. The match empties it on each tick, so a message never wakes it.

use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::value::RawValue;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, Seat};

use crate::charter::Charter;
use crate::link::{Line, Viewer};

/// Spectators' mail is refused first, so that a crowd cannot keep the players' commands out.
const ROOM_FOR_SPECTATORS: usize = 2048;
const ROOM_FOR_PLAYERS: usize = 4096;

pub(crate) enum Order {
    Command { command: Box<RawValue>, seq: Option<u64> },
    Resign,
    Leave,
}

pub(super) enum Mail {
    /// The seat's connection has changed, or gone.
    Seat(Seat, Option<Viewer>),
    Order(Seat, Viewer, Order),
    Watch(Viewer),
    Chat {
        line: Line,
        from_player: bool,
    },
}

pub(crate) struct MatchHandle {
    pub(crate) charter: Charter,
    /// `None` once the match has left the hall.
    mailbox: Mutex<Option<Vec<Mail>>>,
}

impl MatchHandle {
    pub(crate) fn new(charter: Charter) -> Arc<Self> {
        Arc::new(Self { charter, mailbox: Mutex::new(Some(Vec::new())) })
    }

    /// Never refused: it replaces any earlier news of the same seat.
    pub(crate) fn seat(&self, seat: Seat, viewer: Option<Viewer>) {
        if let Some(mailbox) = &mut *self.mailbox.lock() {
            mailbox.retain(|mail| !matches!(mail, Mail::Seat(same, _) if *same == seat));
            mailbox.push(Mail::Seat(seat, viewer));
        }
    }

    pub(crate) fn order(&self, seat: Seat, from: Viewer, order: Order) -> Result<(), Error> {
        self.post(Mail::Order(seat, from, order), ROOM_FOR_PLAYERS)
    }

    pub(crate) fn watch(&self, viewer: Viewer) -> Result<(), Error> {
        self.post(Mail::Watch(viewer), ROOM_FOR_SPECTATORS)
    }

    pub(crate) fn chat(&self, line: Line, from_player: bool) -> Result<(), Error> {
        self.post(Mail::Chat { line, from_player }, ROOM_FOR_SPECTATORS)
    }

    fn post(&self, mail: Mail, room: usize) -> Result<(), Error> {
        match &mut *self.mailbox.lock() {
            None => Err(Error::new(ErrorCode::NotInMatch, "The match is over.")),
            Some(mailbox) if mailbox.len() >= room => {
                Err(Error::new(ErrorCode::LimitReached, "The match is busy. Try again."))
            }
            Some(mailbox) => {
                mailbox.push(mail);
                Ok(())
            }
        }
    }

    /// Swaps the waiting mail for an empty list, whose room is used again.
    pub(super) fn collect(&self, empty: &mut Vec<Mail>) {
        if let Some(mailbox) = self.mailbox.lock().as_mut().filter(|mailbox| !mailbox.is_empty()) {
            std::mem::swap(mailbox, empty);
        }
    }

    /// Takes no more mail, and gives what was left.
    pub(super) fn close(&self) -> Vec<Mail> {
        self.mailbox.lock().take().unwrap_or_default()
    }

    pub(super) fn close_if_empty(&self) -> bool {
        self.mailbox.lock().take_if(|mailbox| mailbox.is_empty()).is_some()
    }
}
