//! A match's mailbox. The match empties it on each tick, so a message never wakes it.

use std::cell::LazyCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use jiff::Timestamp;
use parking_lot::Mutex;
use smallvec::SmallVec;
use tiltyard_games::{Catalog, Mode};
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, MatchId, Object, Policy, Seat};
use tokio::time::Instant;

use super::encodings::compact;
use super::setup::MatchSetup;
use crate::net::connection::inbound::RawCommand;
use crate::net::connection::{Encoded, Viewer};
use crate::net::limits::Allowance;

/// Spectators' mail is refused first, so that a crowd cannot keep the players' commands out.
const ROOM_FOR_SPECTATORS: usize = 2048;
const ROOM_FOR_PLAYERS: usize = 4096;
/// Each line goes to all of them, so they have a limit together.
const SPECTATORS_LINES_A_SECOND: u64 = 10;

/// What a seated player asks of the match.
#[cfg_attr(feature = "cluster", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Request {
    Command(RawCommand),
    Resign,
    Leave,
    Pause,
    Unpause,
}

/// What a host's or a moderator's order means for a running match.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "cluster", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum MatchOrder {
    /// Until then, or with `None` no longer.
    Mute(Seat, Option<Timestamp>),
    /// The server stops once its matches have ended, so none may stand still.
    Drain,
}

pub(crate) enum Mail {
    Order(MatchOrder),
    /// The seat's connection has changed, or gone.
    Seat(Seat, Option<Viewer>),
    Request(Seat, Viewer, Request),
    /// The seat's player may not come back.
    Expel(Seat),
    Watch(Viewer),
    Chat {
        message: Encoded,
        from_player: bool,
    },
    /// Its node has lost the others, or has them again.
    CutOff(bool),
    /// It, or a player, is only changing nodes.
    Moving,
}

impl Mail {
    pub(crate) fn newcomer(&self) -> Option<&Viewer> {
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
    /// Under the rules that it began with. `None` if those are a later release's.
    pub(crate) mode: Option<Mode>,
    pub(crate) policy: Policy,
    /// `None` once the match has left the hall.
    mailbox: Mutex<Option<Mailbox>>,
    /// Changed only under that lock. Most ticks have no mail, and need not take it.
    has_mail: AtomicBool,
    spectators_chat: Allowance,
    /// Rung for new mail, if that has to be sent on to another node.
    pub(crate) bell: OnceLock<Box<dyn Fn() + Send + Sync>>,
}

impl MatchHandle {
    pub(crate) fn new(setup: MatchSetup, catalog: &Catalog) -> Arc<Self> {
        let mode = setup.rules(catalog);
        Arc::new(Self {
            policy: setup.policy(mode),
            mode,
            setup,
            mailbox: Mutex::new(Some(Mailbox::new())),
            has_mail: false.into(),
            bell: OnceLock::new(),
            spectators_chat: Allowance::new(
                SPECTATORS_LINES_A_SECOND,
                5 * SPECTATORS_LINES_A_SECOND,
            ),
        })
    }

    /// Someone in the lesson can be challenged, and may leave it to accept.
    pub(crate) fn takes_challenges(&self) -> bool {
        let is_lesson = self.mode.is_some_and(|mode| mode.is_lesson(&self.setup.options));
        self.policy.can_save && is_lesson && self.setup.from.is_none()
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
            self.put(Mail::Seat(seat, viewer), mailbox);
        }
    }

    /// The seat forfeits at once, so that nobody waits for it.
    pub(crate) fn expel(&self, seat: Seat) {
        self.deliver(Mail::Expel(seat));
    }

    /// For mail that is never refused, unless the match is over.
    pub(crate) fn deliver(&self, mail: Mail) {
        let _ = self.post(mail, usize::MAX);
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
                self.put(mail, mailbox);
                Ok(())
            }
        }
    }

    fn put(&self, mail: Mail, mailbox: &mut Mailbox) {
        mailbox.push(mail);
        self.has_mail.store(true, Ordering::Relaxed);
        self.bell.get().inspect(|ring| ring());
    }

    pub(super) fn has_mail(&self) -> bool {
        self.has_mail.load(Ordering::Relaxed)
    }

    pub(crate) fn collect(&self) -> Mailbox {
        let mut mailbox = self.mailbox.lock();
        self.has_mail.store(false, Ordering::Relaxed);
        mailbox.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Takes no more mail, and sends the viewers back to the hall. If mail has come since the match
    /// last looked, it does neither, and gives false.
    pub(crate) fn close(&self, closing: &Closing) -> bool {
        let closed = self.mailbox.lock().take_if(|mailbox| mailbox.is_empty()).is_some();
        if closed {
            let json = &closing.last_message;
            let compact = LazyCell::new(|| compact(json.payload()));
            for viewer in &closing.viewers {
                viewer.dismiss(if viewer.wants.all_compact { &compact } else { json });
            }
        }
        closed
    }
}

/// How a match leaves the hall.
pub(crate) struct Closing {
    pub(crate) viewers: Vec<Viewer>,
    pub(crate) last_message: Encoded,
    /// `None` if it was parked or called off.
    pub(crate) end: Option<End>,
    /// What it has added to the database, for which its players are charged.
    pub(crate) stored_bytes: usize,
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct End {
    pub(crate) winners: Vec<Seat>,
    pub(crate) everyone_acted: bool,
    /// The options with which it can be played again, unless its game has failed.
    pub(crate) rematch: Option<Object>,
}
