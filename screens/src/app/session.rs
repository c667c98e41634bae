//! The connection as the player sees it: signing in, losing it, and getting it back.

use std::time::Duration;

use tiltyard_protocol::client::{AboutMatch, ClientMessage, Encoding, Hello, Join, Resign};
use tiltyard_protocol::server::{Doors, Error, Parked, Progress, ServerMessage, Welcome};

use super::context::Context;
use super::ladder::is_lesson;
use super::page::Go;
use super::pages::SignIn;
use super::talk::Said;
use super::{Effect, Way};
use crate::bounds;
use crate::identity::Identity;
use tiltyard_protocol::{
    Alerts, Destination, ErrorCode, MatchId, Name, PROTOCOL, Player, PlayerId,
};

const FIRST_RETRY: Duration = Duration::from_millis(250);
/// Well inside the minute that a seat is held for.
const SLOWEST_RETRY: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct Session {
    pub(super) player: Option<Player>,
    pub(super) parked: Vec<Parked>,
    pub(super) has_password: bool,
    pub(super) has_acks: bool,
    pub(super) doors: Option<Doors>,
    pub(super) alerts: Alerts,
    /// `None` if the server has no lesson, pause or raids.
    pub(super) progress: Option<Vec<Progress>>,
    pub(super) new_raids: Option<u32>,
    /// A destination that is a page of its own, and is now to be opened.
    pub(super) arrival: Option<Destination>,
    pub(super) hall_name: Option<String>,
    pub(super) entry_code: Option<String>,
    /// Why the hall has closed the connection for good.
    pub(super) farewell: String,
    /// Where to go once the player has a name.
    pub(super) destination: Destination,
    /// Why the connection is down, until it is up again.
    pub(super) lost: Option<String>,
    /// When it last stopped being welcomed.
    pub(super) lost_at: Duration,
    /// The last match in which this player had a seat.
    playing: Option<MatchId>,
    /// The lesson that is being taken, and the table for which it is being given up.
    lesson: Option<MatchId>,
    after_lesson: Option<Join>,
    connection: Connection,
    retries: u32,
    claim: Claim,
    /// The claim to make on reaching the hall. Until then a link is only being looked at, which
    /// needs no name, and must not take the player's own from a match in another tab.
    later: Option<Claim>,
    server_id: String,
    /// The identity in use, which outlasts a config folder that cannot be written.
    identity: Option<Identity>,
    /// The name whose token the player has been warned about sending to this host.
    warned_of: Option<PlayerId>,
    /// What may yet be offered on this connection, if the hall is private. The best comes last.
    entries: Vec<String>,
    is_greeted: bool,
}

#[derive(Default, PartialEq)]
enum Connection {
    /// This run needs no socket, or has given its name to another client.
    #[default]
    Unused,
    RetryAt(Duration),
    Dialing,
    Greeting,
    /// A private hall has no place for someone with no name, so nothing happens until one is given.
    ShutOut,
    Welcomed,
}

/// Whom the next `hello` speaks for.
#[derive(Clone, Default)]
enum Claim {
    /// Whichever name was used last and is free.
    #[default]
    Usual,
    /// Nobody, while a name is being asked for.
    Nobody,
    /// A name from the command line.
    Given(Name),
    /// A name that the player has typed.
    Typed(Name, Option<String>),
}

impl Session {
    pub(super) fn new(name: Option<Name>, destination: Destination) -> Self {
        let claim = name.map_or(Claim::Usual, Claim::Given);
        let session = Self { connection: Connection::RetryAt(Duration::ZERO), ..Self::default() };
        match destination {
            Destination::Watch(_) | Destination::Replay(_) => {
                Self { claim: Claim::Nobody, later: Some(claim), ..session }
            }
            destination => Self { claim, destination, ..session },
        }
    }

    pub(super) fn note_parked(&mut self, saved: Parked) {
        self.parked.insert(0, saved);
        self.parked.truncate(bounds::LISTED);
    }

    pub(super) fn is_unused(&self) -> bool {
        self.connection == Connection::Unused
    }

    pub(super) fn is_welcomed(&self) -> bool {
        self.connection == Connection::Welcomed
    }

    /// The next try, or before that the next second of its countdown.
    pub(super) fn next_wake(&self, now: Duration) -> Option<Duration> {
        let wait = self.retry_in(now)?;
        Some(now + wait.min(Duration::from_secs(1)))
    }

    pub(super) fn retry_in(&self, now: Duration) -> Option<Duration> {
        let Connection::RetryAt(at) = self.connection else { return None };
        Some(at.saturating_sub(now))
    }
}

impl Context {
    pub(super) fn sign_in(&mut self, name: Name, password: Option<String>) {
        // Dialling again would drop the socket that is bringing a new name's only token.
        if matches!(
            (&self.session.claim, &self.session.connection),
            (Claim::Typed(..), Connection::Dialing | Connection::Greeting)
        ) {
            return;
        }
        self.session.claim = Claim::Typed(name, password);
        self.dial();
    }

    pub(super) fn enter_hall(&mut self) {
        if let Some(claim) = self.session.later.take() {
            self.session.claim = claim;
            self.dial();
        }
    }

    fn dial(&mut self) {
        self.session.connection = Connection::Dialing;
        self.effects.push(Effect::Connect);
    }

    pub(super) fn retry_if_due(&mut self) {
        if self.session.retry_in(self.now) == Some(Duration::ZERO) {
            self.dial();
        }
    }

    pub(super) fn disconnected(&mut self, cause: String) {
        if matches!(self.session.connection, Connection::Unused | Connection::ShutOut) {
            return;
        }
        let session = &mut self.session;
        if session.is_welcomed() {
            session.lost_at = self.now;
        }
        let wait = (FIRST_RETRY * 2_u32.pow(session.retries.min(8))).min(SLOWEST_RETRY);
        // A little unevenness keeps a restarted server's clients from all calling at once.
        let wait = wait + wait * (self.now.subsec_micros() % 100) / 500;
        session.connection = Connection::RetryAt(self.now + wait);
        session.retries += 1;
        session.lost = Some(cause);
        self.walker.stop();
    }

    pub(super) fn connected(&mut self, server_id: String, kept: Vec<Identity>) -> Go {
        let session = &mut self.session;
        let current = session.identity.take().filter(|_| session.server_id == server_id);
        (session.server_id, session.connection) = (server_id, Connection::Greeting);
        let all_in_use =
            kept.first().filter(|_| kept.iter().all(|identity| identity.in_use)).cloned();
        let all: Vec<_> = current.into_iter().chain(kept).collect();
        let mut known = all.iter().cloned();
        session.identity = match &session.claim {
            Claim::Nobody => None,
            Claim::Usual => known.find(|identity| !identity.in_use),
            Claim::Given(name) | Claim::Typed(name, _) => {
                known.find(|i| Name::key_of(&i.name) == name.key())
            }
        };
        let host = self.address.machine();
        let (typed, warned_of) = (matches!(session.claim, Claim::Typed(..)), session.warned_of);
        let is_trusted = |known: &Identity| {
            // A door hands over only what was kept for this very server.
            !matches!(self.way, Way::Terminal { .. })
                || known.has_been_used_at(&self.address)
                || (typed && warned_of == Some(known.id))
        };
        let token = all.iter().find(|known| is_trusted(known)).map(|known| known.token.clone());
        session.entries = token.into_iter().chain(session.entry_code.clone()).collect();
        if let (Destination::Join(invitation), Claim::Given(_) | Claim::Typed(..)) =
            (&session.destination, &session.claim)
        {
            session.entries.extend(invitation.contains('-').then(|| invitation.clone()));
        }
        let question = match (&session.claim, &session.identity, all_in_use) {
            (Claim::Usual, None, None) => match &self.way {
                Way::Ssh { user, .. } => Some(SignIn::new(user, "")),
                _ => Some(SignIn::new("", "")),
            },
            (Claim::Usual, None, Some(busy)) => Some(SignIn::new(
                "",
                &format!("{} is playing in another terminal. Choose a second name.", busy.name),
            )),
            (_, Some(known), _) if !is_trusted(known) => {
                session.warned_of = Some(known.id);
                let note = format!(
                    "{host} says that it is the server where you are {}. Go on only if you trust it.",
                    known.name
                );
                Some(SignIn::new(&known.name, &note))
            }
            _ => None,
        };

        if question.is_some() {
            (session.claim, session.identity) = (Claim::Nobody, None);
        }
        self.hello(None);
        match question.map(|page| page.with_invitation(self)) {
            Some(page) if typed => Go::Replace(Box::new(page)),
            Some(page) => Go::open(page),
            None => Go::Stay,
        }
    }

    fn hello(&mut self, entry: Option<String>) {
        let mut hello = Hello { protocol: PROTOCOL, entry, acks: true, ..Default::default() };
        // Behind a door the messages cross no wire.
        if let Way::Terminal { .. } = self.way {
            (hello.encoding, hello.all_compact) = (Some(Encoding::Compact), true);
        }
        match (&self.session.identity, &self.session.claim) {
            (Some(identity), _) => hello.token = Some(identity.token.clone()),
            (None, Claim::Given(name)) => hello.name = Some(name.to_string()),
            (None, Claim::Typed(name, password)) => {
                (hello.name, hello.password) = (Some(name.to_string()), password.clone())
            }
            (None, Claim::Usual | Claim::Nobody) => {}
        }
        self.effects.push(Effect::Send(ClientMessage::Hello(hello)));
    }

    pub(super) fn receive_for_session(&mut self, message: &ServerMessage) -> Option<Go> {
        let parked = &mut self.session.parked;
        match message {
            ServerMessage::Welcome(welcome) => self.welcomed(welcome),
            ServerMessage::Error(error) => return self.refused(error),
            ServerMessage::Account(player) => {
                let token = self.session.identity.as_ref()?.token.clone();
                self.keep(player, token)
            }
            ServerMessage::PasswordSet => self.session.has_password = true,
            ServerMessage::Snapshot(snapshot) => {
                parked.retain(|saved| saved.match_id != snapshot.match_id)
            }
            ServerMessage::Left(left) => {
                // A spectator too is told that a match was parked, but it is not theirs.
                let own = left
                    .parked
                    .clone()
                    .filter(|saved| self.session.playing == Some(saved.match_id));
                if let Some(saved) = own {
                    parked.retain(|older| {
                        (&older.game, older.day, &older.slot)
                            != (&saved.game, saved.day, &saved.slot)
                    });
                    self.session.note_parked(saved);
                    self.tell("Saved. You can continue it from this menu.");
                }
                self.session.lesson = None;
                self.session.after_lesson.take().into_iter().for_each(|join| self.join(join));
                self.go_to_destination();
            }
            ServerMessage::Ended(_) => self.session.lesson = None,
            _ => {}
        }
        if let ServerMessage::Snapshot(snapshot) = message {
            self.session.playing = snapshot.seat.map(|_| snapshot.match_id);
            self.session.lesson = self.session.playing.filter(|_| is_lesson(snapshot));
            if let (Some(_), Destination::Join(_)) =
                (self.session.lesson, &self.session.destination)
            {
                self.go_to_destination();
            }
        }
        None
    }

    /// A lesson gives way to it.
    pub(super) fn join(&mut self, join: Join) {
        match self.session.lesson {
            None => self.send(ClientMessage::Join(join)),
            match_id => {
                self.session.after_lesson = Some(join);
                self.send(ClientMessage::Resign(Resign { match_id }));
            }
        }
    }

    fn welcomed(&mut self, welcome: &Welcome) {
        let Welcome { player, token, parked, playing, has_password, doors, .. } = welcome;
        let url = doors.as_ref().and_then(|doors| doors.url.as_ref()?.parse().ok());
        self.public_address = url.or(self.public_address.take());
        let session = &mut self.session;
        (session.has_password, session.doors) = (*has_password, doors.clone());
        (session.connection, session.retries, session.lost) = (Connection::Welcomed, 0, None);
        (session.player, session.parked) = (player.clone(), parked.clone());
        (session.lesson, session.new_raids) = (None, welcome.new_raids);
        session.has_acks = welcome.acks;
        if let Some(player) = player.as_ref().filter(|it| self.draft.owner != Some(it.id)) {
            self.draft = Default::default();
            self.draft.owner = Some(player.id);
        }
        session.alerts = welcome.alerts.unwrap_or_default();
        (session.hall_name, session.progress) =
            (welcome.hall_name.clone(), welcome.progress.clone());
        if let (Some(player), Some(token)) = (player, token.clone()) {
            if !std::mem::replace(&mut session.is_greeted, true) {
                self.chat.extend(welcome.greeting.clone().map(Said::Notice));
            }
            self.keep(player, token);
            let session = &mut self.session;
            match (playing, &session.destination) {
                (None, _) => self.go_to_destination(),
                // An invitation waits until the match is left.
                (Some(_), Destination::Join(_)) => {}
                (Some(_), _) => session.destination = Destination::Hall,
            }
        }
        self.send(ClientMessage::FollowHall);
    }

    fn keep(&mut self, player: &Player, token: String) {
        let session = &mut self.session;
        let mut hosts = session.identity.take().map(|known| known.hosts).unwrap_or_default();
        hosts.retain(|host| host != self.address.machine());
        hosts.push(self.address.machine().to_owned());
        session.claim = player.name.parse().map_or(Claim::Usual, Claim::Given);
        let identity =
            Identity { id: player.id, name: player.name.clone(), token, hosts, in_use: false };
        (session.player, session.identity) = (Some(player.clone()), Some(identity.clone()));
        self.effects.push(Effect::Keep { server_id: session.server_id.clone(), identity });
    }

    fn go_to_destination(&mut self) {
        let destination = std::mem::take(&mut self.session.destination);
        let is_parked = |id| self.session.parked.iter().any(|saved| saved.match_id == id);
        match destination {
            Destination::Join(code) => self.join(Join { code, ..Default::default() }),
            Destination::Resume(match_id) if is_parked(match_id) => {
                self.send(ClientMessage::Resume(AboutMatch { match_id }))
            }
            Destination::Resume(_) => self.warn("Your match ended while you were away."),
            Destination::Queue { game, mode } => self.queue(&game, &mode, false),
            Destination::Raid(defender) => self.raid(Some(&defender)),
            Destination::Hall | Destination::Watch(_) | Destination::Replay(_) => {}
            page => self.session.arrival = Some(page),
        }
    }

    fn refused(&mut self, error: &Error) -> Option<Go> {
        use ErrorCode::{Banned, Deleted, Kicked, Replaced, UnsupportedProtocol};
        let session = &mut self.session;
        match error.code {
            // Someone who is typing names is told so there, and may have another.
            Banned if matches!(session.claim, Claim::Typed(..)) => {}
            Replaced | UnsupportedProtocol | Kicked | Banned | Deleted => {
                return Some(self.dismissed(error));
            }
            _ => {}
        }
        match session.connection {
            Connection::Greeting => {}
            Connection::ShutOut => return Some(Go::Stay),
            _ => return None,
        }
        if error.code == ErrorCode::EntryRequired {
            if let Some(entry) = session.entries.pop() {
                self.hello(Some(entry));
                return Some(Go::Stay);
            }
            session.entry_code = None;
        }
        let go = match (session.identity.take(), session.claim.clone()) {
            (Some(_), Claim::Typed(..)) if error.code == ErrorCode::BadToken => Go::Stay,
            // The name may have been deleted, so it is not simply made again.
            (Some(lost), _) if error.code == ErrorCode::BadToken => {
                session.claim = Claim::Nobody;
                let note =
                    "This hall no longer knows you here. Go on under this name, or type another.";
                Go::Replace(Box::new(SignIn::new(&lost.name, note).with_invitation(self)))
            }
            (None, Claim::Given(name) | Claim::Typed(name, _)) => {
                session.claim = Claim::Nobody;
                Go::Replace(Box::new(SignIn::refused(&name, error).with_invitation(self)))
            }
            (None, _) if error.code == ErrorCode::EntryRequired => return self.shut_out(error),
            (identity, _) => {
                session.identity = identity;
                self.disconnected(error.message.clone());
                return Some(Go::Stay);
            }
        };
        self.hello(None);
        Some(go)
    }

    /// There is no coming back by itself.
    fn dismissed(&mut self, error: &Error) -> Go {
        if let (ErrorCode::Deleted, Some(player)) = (error.code, &self.session.player) {
            let server_id = self.session.server_id.clone();
            self.effects.push(Effect::Forget { server_id, player: player.id });
        }
        if self.hosted.is_some() {
            self.session = Session { farewell: error.message.clone(), ..Session::default() };
            return Go::Home;
        }
        self.effects.push(Effect::Quit(Err(error.message.clone())));
        Go::Stay
    }

    fn shut_out(&mut self, error: &Error) -> Option<Go> {
        self.session.connection = Connection::ShutOut;
        self.session.lost = None;
        match self.session.later {
            _ if self.framed => None,
            // Someone who came to watch is taken to where a name and the code are asked for.
            Some(_) => {
                self.warn(&error.message);
                Some(Go::Home)
            }
            None => Some(Go::Stay),
        }
    }
}
