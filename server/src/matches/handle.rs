//! A match's mailbox. The match empties it on each tick, so a message never wakes it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use smallvec::SmallVec;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, MatchId, Seat};
use tokio::time::Instant;

use super::Closing;
use crate::connection::inbound::RawCommand;
use crate::connection::{Encoded, Viewer};
use crate::limits::Allowance;
use crate::setup::MatchSetup;

/// Spectators' mail is refused first, so that a crowd cannot keep the players' commands out.
const ROOM_FOR_SPECTATORS: usize = 2048;
const ROOM_FOR_PLAYERS: usize = 4096;
/// Each line goes to all of them, so they have a limit together.
const SPECTATORS_LINES_A_SECOND: u64 = 10;

/// What a seated player asks of the match.
pub(crate) enum Request {
    Command(RawCommand),
    Resign,
    Leave,
}

pub(super) enum Mail {
    /// The seat's connection has changed, or gone.
    Seat(Seat, Option<Viewer>),
    Request(Seat, Viewer, Request),
    Watch(Viewer),
    Chat {
        message: Encoded,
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

/// A command from each of two seats needs no allocation.
type Mailbox = SmallVec<[Mail; 2]>;

pub(crate) struct MatchHandle {
    pub(crate) setup: MatchSetup,
    /// `None` once the match has left the hall.
    mailbox: Mutex<Option<Mailbox>>,
    /// Changed only under that lock. Most ticks have no mail, and need not take it.
    has_mail: AtomicBool,
    spectators_chat: Allowance,
}

impl MatchHandle {
    pub(crate) fn new(setup: MatchSetup) -> Arc<Self> {
        Arc::new(Self {
            setup,
            mailbox: Mutex::new(Some(Mailbox::new())),
            has_mail: false.into(),
            spectators_chat: Allowance::new(
                SPECTATORS_LINES_A_SECOND,
                5 * SPECTATORS_LINES_A_SECOND,
            ),
        })
    }

    /// Refuses a message that names another match.
    pub(crate) fn check_meant(&self, named: Option<MatchId>) -> Result<(), Error> {
        let Some(other) = named.filter(|named| *named != self.setup.id) else { return Ok(()) };
        let message = format!("You are in match {}, not {other}.", self.setup.id);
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

    pub(crate) fn request(&self, seat: Seat, from: Viewer, request: Request) -> Result<(), Error> {
        let seq = if let Request::Command(command) = &request { command.seq } else { None };
        self.post(Mail::Request(seat, from, request), ROOM_FOR_PLAYERS).map_err(|mut error| {
            error.seq = seq;
            error
        })
    }

    pub(crate) fn watch(&self, viewer: Viewer) -> Result<(), Error> {
        self.post(Mail::Watch(viewer), ROOM_FOR_SPECTATORS)
    }

    pub(crate) fn chat(&self, message: Encoded, from_player: bool) -> Result<(), Error> {
        if !from_player && !self.spectators_chat.take(Instant::now()) {
            let message = "The spectators are too loud just now. Wait a moment.";
            return Err(Error::new(ErrorCode::RateLimited, message));
        }
        self.post(Mail::Chat { message, from_player }, ROOM_FOR_SPECTATORS)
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

    pub(super) fn has_mail(&self) -> bool {
        self.has_mail.load(Ordering::Relaxed)
    }

    pub(super) fn collect(&self) -> Mailbox {
        let mut mailbox = self.mailbox.lock();
        self.has_mail.store(false, Ordering::Relaxed);
        mailbox.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Takes no more mail, and sends the viewers back to the hall. If mail has come since the match
    /// last looked, it does neither, and gives false.
    pub(crate) fn close(&self, closing: &Closing) -> bool {
        let closed = self.mailbox.lock().take_if(|mailbox| mailbox.is_empty()).is_some();
        if closed {
            closing.viewers.iter().for_each(|viewer| viewer.dismiss(&closing.last_message));
        }
        closed
    }
}
