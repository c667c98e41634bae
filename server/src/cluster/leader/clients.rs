//! The hall's side of every socket. Each has an ordinary session, on a connection that is relayed.

use std::collections::HashMap;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use parking_lot::Mutex;
use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::client::{ClientMessage, Hello};
use tiltyard_protocol::server::{Error, ServerMessage};
use tiltyard_protocol::tournament::TournamentState;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio_util::sync::CancellationToken;

use super::super::bus::Bus;
use super::super::message::{Json, Message, ToEdge, ViewerId};
use crate::connection::inbound::Inbound;
use crate::connection::{
    Change, CloseCode, CloseReason, Closed, Connection, ConnectionId, Encoded, Received, Relay,
    Viewer,
};
use crate::hall::Caller;
use crate::services::Services;
use crate::session::{self, Returning};
use crate::store::Roll;

/// Counts of answered requests that are to be acknowledged once the tables and queues have been saved.
pub(super) type Held = HashMap<ConnectionId, u64>;

pub(super) struct Clients {
    bus: Arc<Bus>,
    services: Arc<Services>,
    held: Arc<Mutex<Held>>,
    /// Its edge limits how many requests wait here. Dropping the sender ends the session.
    open: HashMap<ConnectionId, (Arc<Connection>, UnboundedSender<String>)>,
}

pub(super) fn acknowledge(bus: &Bus, client: ConnectionId, count: u64) {
    bus.send(client.node, Message::Edge(client.number, ToEdge::Answered(count)));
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
            taken: 0,
            answering: None,
            hello: None,
            returning: returning.clone(),
        };
        let budget = limiter.budget(caller.address, None);
        let connection =
            Connection::relayed(relay, generation, &settings.limits, budget, clock.clone());
        self.open.insert(id, (connection.clone(), sender));
        session::start_relayed(&self.services, connection, caller, returning);
    }

    pub(super) fn request(&self, id: ConnectionId, json: String) {
        self.open.get(&id).map(|(_, requests)| requests.send(json));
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
    requests: UnboundedReceiver<String>,
    taken: u64,
    /// While the session has a request: whether that may begin a wait.
    answering: Option<bool>,
    hello: Option<Hello>,
    returning: Option<Returning>,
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
}

impl Relay for ToClient {
    fn id(&self) -> ConnectionId {
        self.id
    }

    fn report(&mut self, change: Change) {
        match change {
            // It has had one, from an earlier hall.
            Change::Told(ServerMessage::Welcome(_)) if self.returning.is_some() => {}
            Change::Told(message) => {
                match message {
                    ServerMessage::Welcome(welcome) => {
                        let mut hello = self.hello.take().unwrap_or_default();
                        (hello.token, hello.password) =
                            (welcome.token.clone().or(hello.token), None);
                        let player = welcome.player.as_ref().map(|player| player.id);
                        self.returning = Some(Returning {
                            hello,
                            player,
                            follows_hall: false,
                            tournament: None,
                            shown: None,
                        });
                        self.remember(|_| true);
                        self.tell(ToEdge::Answered(self.taken));
                    }
                    ServerMessage::Tournament(about) => {
                        let open = Some(about.id).filter(|_| about.state != TournamentState::Ended);
                        self.remember(|it| std::mem::replace(&mut it.tournament, open) != open);
                    }
                    _ => {}
                }
                self.tell(ToEdge::Send(Encoded::of(message)));
            }
            Change::Sent(message) => self.tell(ToEdge::Send(message)),
            Change::Charged(_) => {}
            Change::Attends(generation, attendance) => {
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
        use ClientMessage::{Challenge, Create, Fill, FollowHall, Join, Queue, Rematch};
        match self.answering.take() {
            Some(true) => _ = self.held.lock().insert(self.id, self.taken),
            Some(false) => self.tell(ToEdge::Answered(self.taken)),
            None => {}
        }
        let json = ready!(self.requests.poll_recv(context)).ok_or(Closed(None))?;
        let request = serde_json::from_str(&json);
        (self.taken, self.answering) = (self.taken + 1, Some(false));
        if let Ok(Inbound::Other(message)) = &request {
            match &**message {
                ClientMessage::Hello(hello) if self.returning.is_none() => {
                    self.hello = Some(hello.clone())
                }
                FollowHall => self.remember(|it| !std::mem::replace(&mut it.follows_hall, true)),
                Create(_) | Join(_) | Fill(_) | Queue(_) | Challenge(_) | Rematch(_) => {
                    self.answering = Some(true)
                }
                _ => {}
            }
        }
        Poll::Ready(Ok(
            request.map_err(|error| Error::new(ErrorCode::BadMessage, error.to_string()))
        ))
    }
}
