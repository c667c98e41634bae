//! A match's mailbox. The match empties it on each tick, so a message never wakes it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use tiltyard_games::lab::prefetch;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, MatchId, Seat};

use crate::charter::Charter;
use crate::link::inbound::RawCommand;
use crate::link::{Line, Viewer};

/// Spectators' mail is refused first, so that a crowd cannot keep the players' commands out.
const ROOM_FOR_SPECTATORS: usize = 2048;
const ROOM_FOR_PLAYERS: usize = 4096;

pub(crate) enum Order {
    Command(RawCommand),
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

impl Mail {
    pub(super) fn newcomer(&self) -> Option<&Viewer> {
        match self {
            Self::Seat(_, viewer) => viewer.as_ref(),
            Self::Watch(viewer) => Some(viewer),
            _ => None,
        }
    }
}

pub(crate) struct MatchHandle {
    pub(crate) charter: Charter,
    /// `None` once the match has left the hall.
    mailbox: Mutex<Option<Vec<Mail>>>,
    /// Changed only under that lock. Most ticks have no mail, and need not take it.
    has_mail: AtomicBool,
}

impl MatchHandle {
    pub(crate) fn new(charter: Charter) -> Arc<Self> {
        Arc::new(Self { charter, mailbox: Mutex::new(Some(Vec::new())), has_mail: false.into() })
    }

    /// Refuses a message that names another match.
    pub(crate) fn check_meant(&self, named: Option<MatchId>) -> Result<(), Error> {
        let Some(other) = named.filter(|named| *named != self.charter.id) else { return Ok(()) };
        let message = format!("You are in match {}, not {other}.", self.charter.id);
        Err(Error::new(ErrorCode::WrongMatch, message))
    }

    /// Never refused: it replaces any earlier news of the same seat.
    pub(crate) fn seat(&self, seat: Seat, viewer: Option<Viewer>) {
        if let Some(mailbox) = &mut *self.mailbox.lock() {
            mailbox.retain(|mail| !matches!(mail, Mail::Seat(same, _) if *same == seat));
            mailbox.push(Mail::Seat(seat, viewer));
            self.has_mail.store(true, Ordering::Relaxed);
        }
    }

    pub(crate) fn order(&self, seat: Seat, from: Viewer, order: Order) -> Result<(), Error> {
        self.post(Mail::Order(seat, from, order), ROOM_FOR_PLAYERS)
    }

    /// For the match's own lane, which reads little and empties the mailbox next.
    pub(super) fn forward(&self, seat: Seat, from: Viewer, command: RawCommand) {
        let _ = self.post(Mail::Order(seat, from, Order::Command(command)), usize::MAX);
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
                self.has_mail.store(true, Ordering::Relaxed);
                Ok(())
            }
        }
    }

    pub(super) fn prefetch(&self) {
        prefetch(&self.has_mail);
    }

    pub(super) fn has_mail(&self) -> bool {
        self.has_mail.load(Ordering::Relaxed)
    }

    pub(super) fn collect(&self) -> Vec<Mail> {
        let mut mailbox = self.mailbox.lock();
        self.has_mail.store(false, Ordering::Relaxed);
        mailbox.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Takes no more mail, and gives what was left.
    pub(super) fn close(&self) -> Vec<Mail> {
        self.mailbox.lock().take().unwrap_or_default()
    }

    pub(super) fn close_if_empty(&self) -> bool {
        self.mailbox.lock().take_if(|mailbox| mailbox.is_empty()).is_some()
    }
}
