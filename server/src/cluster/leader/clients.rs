//! The hall's side of every socket. Each has an ordinary session, on a connection that is relayed.

use std::collections::HashMap;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use parking_lot::Mutex;
use tiltyard_protocol::client::{ClientMessage, Hello};
use tiltyard_protocol::server::{Error, ServerMessage};
use tiltyard_protocol::tournament::TournamentState;
use tiltyard_protocol::{ErrorCode, TournamentId};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio_util::sync::CancellationToken;

use crate::cluster::bus::Bus;
use crate::cluster::lease::Roll;
use crate::cluster::message::{Asked, Json, Message, ToEdge, ViewerId};
use crate::cluster::sessions::{self, Returning};
use crate::net::caller::Caller;
use crate::net::connection::inbound::Inbound;
use crate::net::connection::{
    Change, CloseCode, CloseReason, Closed, Connection, ConnectionId, Encoded, Received, Relay,
    Stamp, Viewer,
};
use crate::services::Services;

/// Each client's last request that is to be acknowledged once the tables and queues have been saved.
pub(super) type Held = HashMap<ConnectionId, u64>;

pub(super) struct Clients {
    bus: Arc<Bus>,
    services: Arc<Services>,
    held: Arc<Mutex<Held>>,
    /// Its edge limits how many requests wait here. Dropping the sender ends the session.
    open: HashMap<ConnectionId, (Arc<Connection>, UnboundedSender<Asked>)>,
}

pub(super) fn acknowledge(bus: &Bus, client: ConnectionId, request: u64) {
    bus.send(client.node, Message::Edge(client.number, ToEdge::Saved(request)));
}

impl Clients {
    pub(super) fn new(bus: Arc<Bus>, services: Arc<Services>, held: Arc<Mutex<Held>>) -> Self {
        Self { bus, services, held, open: HashMap::new() }
    }

    pub(super) fn open(
        &mut self,
        id: ConnectionId,
        generation: u64,
        caller: Caller,
        returning: Option<Returning>,
    ) {
        let Services { settings, limiter, clock, stopping, .. } = &*self.services;
        let (sender, requests) = unbounded_channel();
        let relay = ToClient {
            bus: self.bus.clone(),
            stopping: stopping.clone(),
            held: self.held.clone(),
            id,
            requests,
            is_seated: false,
            answering: None,
            hello: None,
            returning: returning.clone(),
        };
        let budget = limiter.budget(caller.address, None);
        let connection =
            Connection::relayed(relay, generation, &settings.limits, budget, clock.clone());
        self.open.insert(id, (connection.clone(), sender));
        sessions::start(&self.services, connection, caller, returning);
    }

    pub(super) fn request(&self, id: ConnectionId, asked: Asked) {
        self.open.get(&id).inspect(|(_, requests)| _ = requests.send(asked));
    }

    pub(super) fn hang_up(&mut self, id: ConnectionId) {
        self.open.remove(&id);
    }

    pub(super) fn keep_those_of(&mut self, roll: &Roll) {
        self.open.retain(|id, _| roll.nodes.contains(&id.node));
    }

    pub(super) fn viewer(&self, id: ViewerId) -> Option<Viewer> {
        let (_, viewer) = self.open.get(&id.0)?.0.attendance()?;
        (viewer.id() == Some(id)).then_some(viewer)
    }

    pub(super) fn charge(&self, id: ConnectionId, bytes: usize) {
        self.open.get(&id).inspect(|(connection, _)| connection.budget().charge_snapshot(bytes));
    }
}

struct ToClient {
    bus: Arc<Bus>,
    stopping: CancellationToken,
    held: Arc<Mutex<Held>>,
    id: ConnectionId,
    requests: UnboundedReceiver<Asked>,
    is_seated: bool,
    answering: Option<Answering>,
    hello: Option<Hello>,
    returning: Option<Returning>,
}

/// The request that the session has.
struct Answering {
    number: u64,
    stamp: Stamp,
    /// What the next hall would lack if it were acknowledged as soon as the session is done.
    unsaved: Option<Unsaved>,
}

enum Unsaved {
    /// A change to the tables and queues. Most take the client out of any earlier wait.
    Wait { replaces_earlier: bool },
    /// The answer, which comes with that tournament's next step.
    Tournament(TournamentId),
}

fn unsaved_by(message: &ClientMessage, stamp: &Stamp) -> Option<Unsaved> {
    use ClientMessage::*;
    match message {
        Create(_) | Join(_) | Queue(_) | Challenge(_) | Rematch(_) => {
            Some(Unsaved::Wait { replaces_earlier: true })
        }
        // One that names a match ends no table and no place in a queue.
        Leave(leave) => Some(Unsaved::Wait { replaces_earlier: leave.match_id.is_none() }),
        Fill(_) | Watch(_) | Daily(_) | Resume(_) => {
            Some(Unsaved::Wait { replaces_earlier: false })
        }
        CreateTournament(_) => Some(Unsaved::Tournament(stamp.tournament)),
        FollowTournament(about) | Enter(about) | CancelTournament(about) => {
            Some(Unsaved::Tournament(about.tournament))
        }
        _ => None,
    }
}

/// Whether the client has since got the seat that it asked for, or lost the one that it gave up.
fn is_overtaken(message: &ClientMessage, asked: &Asked, is_seated: bool) -> bool {
    use ClientMessage::*;
    asked.stamp.is_repeat
        && asked.was_seated != is_seated
        && match message {
            Create(_) | Join(_) | Fill(_) | Queue(_) | Challenge(_) | Rematch(_) | Daily(_)
            | Resume(_) => is_seated,
            Resign(_) => !is_seated,
            _ => false,
        }
}

impl ToClient {
    /// A hall that is stopping says nothing more, so that its clients go on to the next as they are.
    fn tell(&self, order: ToEdge) {
        if !self.stopping.is_cancelled() {
            self.bus.send(self.id.node, Message::Edge(self.id.number, order));
        }
    }

    fn remember(&mut self, change: impl FnOnce(&mut Returning) -> bool) {
        if self.returning.as_mut().is_some_and(change) {
            self.returning
                .clone()
                .inspect(|it| self.tell(ToEdge::Remember(Json(it.clone().into()))));
        }
    }

    fn acknowledge(&mut self) {
        let Some(Answering { number, unsaved, .. }) = self.answering.take() else { return };
        if let Some(Unsaved::Tournament(id)) = unsaved {
            self.remember(|it| it.tournament.replace(id) != Some(id));
        }
        if let Some(Unsaved::Wait { replaces_earlier }) = unsaved {
            self.tell(ToEdge::Held { request: number, replaces_earlier });
            self.held.lock().insert(self.id, number);
        } else {
            self.tell(ToEdge::Answered(number));
        }
    }
}

impl Relay for ToClient {
    fn id(&self) -> ConnectionId {
        self.id
    }

    fn report(&mut self, change: Change) {
        match change {
            // It has had one, from an earlier hall.
            Change::Told(ServerMessage::Welcome(_)) if self.returning.is_some() => {}
            Change::Told(message @ ServerMessage::Welcome(welcome)) => {
                let mut hello = self.hello.take().unwrap_or_default();
                (hello.token, hello.password) = (welcome.token.clone().or(hello.token), None);
                let player = welcome.player.as_ref().map(|player| player.id);
                let returning =
                    Returning { hello, player, follows_hall: false, tournament: None, shown: None };
                self.tell(ToEdge::Welcome(Encoded::of(message), Json(returning.clone().into())));
                (self.returning, self.answering) = (Some(returning), None);
            }
            Change::Told(message) => {
                match message {
                    ServerMessage::Tournament(about) => {
                        let open = Some(about.id).filter(|_| about.state != TournamentState::Ended);
                        self.remember(|it| std::mem::replace(&mut it.tournament, open) != open);
                    }
                    // A request that is refused has changed nothing.
                    ServerMessage::Error(_) => {
                        self.answering.iter_mut().for_each(|it| it.unsaved = None)
                    }
                    _ => {}
                }
                self.tell(ToEdge::Send(Encoded::of(message)));
            }
            Change::Sent(message) => self.tell(ToEdge::Send(message)),
            Change::Charged(_) => {}
            Change::Attends(generation, attendance) => {
                self.is_seated = attendance.is_some_and(|at| at.seat.is_some());
                self.tell(ToEdge::Attend(generation, attendance))
            }
            Change::Closed(reason) => {
                let failed = || {
                    CloseReason::new(
                        CloseCode::Error,
                        ErrorCode::Internal,
                        "The hall has dropped you. Connect again.",
                    )
                };
                let CloseReason { close_code, error } = reason.unwrap_or_else(failed);
                self.tell(ToEdge::Close(close_code.into(), Json(error)));
            }
        }
    }

    /// A session asks for a request only once it has answered the last.
    fn poll_message(&mut self, context: &mut Context) -> Poll<Received> {
        loop {
            self.acknowledge();
            let asked = ready!(self.requests.poll_recv(context)).ok_or(Closed(None))?;
            let (request, mut unsaved) = (serde_json::from_str(&asked.json), None);
            if let Ok(Inbound::Other(message)) = &request {
                match &**message {
                    message if is_overtaken(message, &asked, self.is_seated) => {
                        self.tell(ToEdge::Answered(asked.number));
                        continue;
                    }
                    ClientMessage::Hello(hello) if self.returning.is_none() => {
                        self.hello = Some(hello.clone())
                    }
                    ClientMessage::FollowHall => {
                        self.remember(|it| !std::mem::replace(&mut it.follows_hall, true))
                    }
                    message => unsaved = unsaved_by(message, &asked.stamp),
                }
            }
            self.answering = Some(Answering { number: asked.number, stamp: asked.stamp, unsaved });
            let bad =
                |error: serde_json::Error| Error::new(ErrorCode::BadMessage, error.to_string());
            return Poll::Ready(Ok(request.map_err(bad)));
        }
    }

    fn stamp(&self) -> Option<Stamp> {
        self.answering.as_ref().map(|request| request.stamp.clone())
    }
}
