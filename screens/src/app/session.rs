//! The connection as the player sees it: signing in, losing it, and getting it back.

use std::time::Duration;

use tiltyard_protocol::client::{ClientMessage, Hello, Join};
use tiltyard_protocol::server::{Error, Parked, ServerMessage, Welcome};
use tiltyard_protocol::{ErrorCode, MatchId, Name, PROTOCOL, Player, PlayerId, build};

use super::Effect;
use super::context::Context;
use super::page::Go;
use super::pages::SignIn;
use crate::bounds;
use crate::identity::Identity;

const FIRST_RETRY: Duration = Duration::from_millis(250);
/// Well inside the minute that a seat is held for.
const SLOWEST_RETRY: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct Session {
    pub(super) player: Option<Player>,
    pub(super) parked: Vec<Parked>,
    /// Why the connection is down, until it is up again.
    pub(super) lost: Option<String>,
    /// The last match in which this player had a seat.
    playing: Option<MatchId>,
    connection: Connection,
    retries: u32,
    claim: Claim,
    server_id: String,
    /// The identity in use, which outlasts a config folder that cannot be written.
    identity: Option<Identity>,
    join: Option<String>,
    /// The name whose token the player has been warned about sending to this host.
    warned_of: Option<PlayerId>,
}

#[derive(Default, PartialEq)]
enum Connection {
    /// This run needs no socket, or has given its name to another client.
    #[default]
    Unused,
    RetryAt(Duration),
    Dialing,
    Greeting,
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
    pub(super) fn new(name: Option<Name>, join: Option<String>) -> Self {
        let claim = name.map_or(Claim::Usual, Claim::Given);
        Self { connection: Connection::RetryAt(Duration::ZERO), claim, join, ..Self::default() }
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
        if self.session.is_unused() {
            return;
        }
        let session = &mut self.session;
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
        let mut known = current.into_iter().chain(kept);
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
            known.hosts.iter().any(|h| h == host) || (typed && warned_of == Some(known.id))
        };
        let question = match (&session.claim, &session.identity, all_in_use) {
            (Claim::Usual, None, None) => Some(SignIn::new("", "")),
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
        self.hello();
        match question {
            Some(page) if typed => Go::Replace(Box::new(page)),
            Some(page) => Go::open(page),
            None => Go::Stay,
        }
    }

    fn hello(&mut self) {
        let mut hello = build!(Hello { protocol: PROTOCOL });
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
                    parked.retain(|older| older.game != saved.game);
                    parked.insert(0, saved);
                    parked.truncate(bounds::LISTED);
                    self.tell("Saved. You can continue it from this menu.");
                }
            }
            _ => {}
        }
        if let ServerMessage::Snapshot(snapshot) = message {
            self.session.playing = snapshot.seat.map(|_| snapshot.match_id);
        }
        None
    }

    fn welcomed(&mut self, Welcome { player, token, parked, playing, .. }: &Welcome) {
        let session = &mut self.session;
        (session.connection, session.retries, session.lost) = (Connection::Welcomed, 0, None);
        (session.player, session.parked) = (player.clone(), parked.clone());
        if let (Some(player), Some(token)) = (player.clone(), token.clone()) {
            let mut hosts = session.identity.take().map(|known| known.hosts).unwrap_or_default();
            hosts.retain(|host| host != self.address.machine());
            hosts.push(self.address.machine().to_owned());
            session.claim = player.name.parse().map_or(Claim::Usual, Claim::Given);
            let identity =
                Identity { id: player.id, name: player.name, token, hosts, in_use: false };
            session.identity = Some(identity.clone());
            self.effects.push(Effect::Keep { server_id: session.server_id.clone(), identity });
            if let Some(code) = session.join.take().filter(|_| playing.is_none()) {
                self.send(ClientMessage::Join(build!(Join { code })));
            }
        }
        self.send(ClientMessage::FollowHall);
    }

    fn refused(&mut self, error: &Error) -> Option<Go> {
        if error.code == ErrorCode::Replaced && self.hosted.is_some() {
            self.session = Session::default();
            return Some(Go::Home);
        }
        if matches!(error.code, ErrorCode::Replaced | ErrorCode::UnsupportedProtocol) {
            self.effects.push(Effect::Quit(Err(error.message.clone())));
            return Some(Go::Stay);
        }
        if self.session.connection != Connection::Greeting {
            return None;
        }
        let session = &mut self.session;
        let go = match (session.identity.take(), session.claim.clone()) {
            // The database was restored from before this name was made, so it is made again.
            (Some(lost), claim) if error.code == ErrorCode::BadToken => {
                session.claim = if let Claim::Typed(..) = claim {
                    claim
                } else {
                    Claim::Given(lost.name.parse().ok()?)
                };
                Go::Stay
            }
            (None, Claim::Given(name) | Claim::Typed(name, _)) => {
                session.claim = Claim::Nobody;
                Go::Replace(Box::new(SignIn::refused(&name, error)))
            }
            (identity, _) => {
                session.identity = identity;
                self.disconnected(error.message.clone());
                return Some(Go::Stay);
            }
        };
        self.hello();
        Some(go)
    }
}
