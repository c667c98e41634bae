//! The hall's side of every socket. Each has an ordinary session, on a connection that is relayed.

use std::collections::HashMap;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use parking_lot::Mutex;
use tiltyard_protocol::client::{ClientMessage, Hello};
use tiltyard_protocol::http::ReplaySummary;
use tiltyard_protocol::server::{Ended, Error, Left, ServerMessage};
use tiltyard_protocol::tournament::TournamentState;
use tiltyard_protocol::{ErrorCode, TournamentId};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio_util::sync::CancellationToken;

use crate::archive::replays;
use crate::cluster::bus::Bus;
use crate::cluster::lease::Roster;
use crate::cluster::message::{ClientRequest, Json, Message, SavedSession, ToEdge, ViewerId};
use crate::features::tournaments;
use crate::hall::Visitor;
use crate::matches::unfinished;
use crate::net::caller::Caller;
use crate::net::connection::inbound::Inbound;
use crate::net::connection::{
    Change, CloseCode, CloseReason, Closed, Connection, ConnectionId, Encoded, Received, Relay,
    Stamp, Viewer,
};
use crate::services::Services;
use crate::session::Session;

/// Each client's last request that is to be acknowledged once the tables and queues have been saved.
pub(super) type Held = HashMap<ConnectionId, u64>;

pub(super) struct Clients {
    bus: Arc<Bus>,
    services: Arc<Services>,
    held: Arc<Mutex<Held>>,
    /// A client's edge limits how many of its requests wait. Dropping the sender ends its session.
    open: HashMap<ConnectionId, (Arc<Connection>, UnboundedSender<ClientRequest>)>,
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
        saved: Option<Box<SavedSession>>,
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
            session: saved.clone(),
        };
        let budget = limiter.budget(caller.address, None);
        let connection =
            Connection::relayed(relay, generation, &settings.limits, budget, clock.clone());
        self.open.insert(id, (connection.clone(), sender));
        let session = Session::new(&self.services, connection, caller);
        match saved {
            None => self.services.sessions.spawn(session.serve(())),
            Some(saved) => self.services.sessions.spawn(resume(session, *saved)),
        };
    }

    pub(super) fn request(&self, id: ConnectionId, asked: ClientRequest) {
        self.open.get(&id).inspect(|(_, requests)| _ = requests.send(asked));
    }

    pub(super) fn hang_up(&mut self, id: ConnectionId) {
        self.open.remove(&id);
    }

    pub(super) fn keep_those_of(&mut self, roster: &Roster) {
        self.open.retain(|id, _| roster.nodes.contains(&id.node));
    }

    pub(super) fn viewer(&self, id: ViewerId) -> Option<Viewer> {
        let (_, viewer) = self.open.get(&id.0)?.0.attendance()?;
        (viewer.id() == Some(id)).then_some(viewer)
    }

    pub(super) fn charge(&self, id: ConnectionId, bytes: usize) {
        self.open.get(&id).inspect(|(connection, _)| connection.budget().charge_snapshot(bytes));
    }
}

/// Serves a client that an earlier hall has welcomed.
async fn resume(mut session: Session, saved: SavedSession) {
    let closed = match Box::pin(take_back(&session, saved)).await {
        Ok(visitor) => session.converse(&visitor).await,
        Err(error) => Closed(Some(CloseReason { close_code: CloseCode::Again, error })),
    };
    Box::pin(session.close(closed)).await;
}

async fn take_back(session: &Session, saved: SavedSession) -> Result<Visitor, Error> {
    let Session { services, connection, .. } = session;
    let Services { catalog, hall, store, .. } = &**services;
    let hello = Inbound::Other(ClientMessage::Hello(saved.hello).into());
    let visitor = session.admit(hello, true).await?;
    if let Some(id) = saved.shown.filter(|_| connection.attendance().is_none())
        && hall.watch(&visitor, id).is_err()
    {
        // The match has ended or parked while there was no hall to say so.
        let last = if let Some(replay) = replays::find(store, id).await? {
            let ReplaySummary { game, mode, players, outcome, .. } = replay.summary;
            let why = catalog.explain(&game, &mode, &players, &outcome);
            ServerMessage::Ended(Ended { match_id: id, outcome, why })
        } else {
            let parked = unfinished::find(store, id).await?;
            let parked = parked.map(|(setup, tick)| setup.parked(tick, catalog));
            ServerMessage::Left(Left { parked })
        };
        // This sends nothing if the client has been paired meanwhile.
        connection.send_in_hall(&Encoded::of(&last));
    }
    connection.repeat_attendance();
    if saved.follows_hall {
        hall.follow(&visitor);
    }
    if let Some(id) = saved.tournament {
        tournaments::requests::follow(services, &visitor, id).await?;
    }
    Ok(visitor)
}

struct ToClient {
    bus: Arc<Bus>,
    stopping: CancellationToken,
    held: Arc<Mutex<Held>>,
    id: ConnectionId,
    requests: UnboundedReceiver<ClientRequest>,
    is_seated: bool,
    answering: Option<Answering>,
    hello: Option<Hello>,
    session: Option<Box<SavedSession>>,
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

fn unsaved_by(message: &ClientMessage, asked: &ClientRequest) -> Option<Unsaved> {
    use ClientMessage::*;
    match message {
        Create(_) | Join(_) | Queue(_) | Challenge(_) | Rematch(_) => {
            Some(Unsaved::Wait { replaces_earlier: true })
        }
        // To leave a match ends no table and no place in a queue.
        Leave(leave) => {
            Some(Unsaved::Wait { replaces_earlier: leave.match_id.or(asked.was_at).is_none() })
        }
        Fill(_) | Watch(_) | Daily(_) | Resume(_) => {
            Some(Unsaved::Wait { replaces_earlier: false })
        }
        CreateTournament(_) => Some(Unsaved::Tournament(asked.stamp.tournament)),
        FollowTournament(about) | Enter(about) | CancelTournament(about) => {
            Some(Unsaved::Tournament(about.tournament))
        }
        _ => None,
    }
}

/// Whether the client has since got the seat that it asked for, or lost the one that it gave up.
fn is_overtaken(message: &ClientMessage, asked: &ClientRequest, is_seated: bool) -> bool {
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
            self.bus.send(self.id.node, Message::Edge { client: self.id.number, order });
        }
    }

    fn remember(&mut self, change: impl FnOnce(&mut SavedSession) -> bool) {
        if self.session.as_deref_mut().is_some_and(change)
            && let Some(session) = self.session.clone()
        {
            self.tell(ToEdge::Remember(Json(session)));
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
            self.tell(ToEdge::Answered { request: number });
        }
    }
}

impl Relay for ToClient {
    fn id(&self) -> ConnectionId {
        self.id
    }

    fn report(&mut self, change: Change) {
        match change {
            // An earlier hall has welcomed it.
            Change::Told(ServerMessage::Welcome(_)) if self.session.is_some() => {}
            Change::Told(message @ ServerMessage::Welcome(welcome)) => {
                let mut hello = self.hello.take().unwrap_or_default();
                (hello.token, hello.password) = (welcome.token.clone().or(hello.token), None);
                let player = welcome.player.as_ref().map(|player| player.id);
                let session = Box::new(SavedSession { hello, player, ..Default::default() });
                self.tell(ToEdge::Welcome(Encoded::of(message), Json(session.clone())));
                (self.session, self.answering) = (Some(session), None);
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
                self.tell(ToEdge::Attend { generation, attendance })
            }
            Change::Closed(reason) => {
                let message = "The hall has dropped you. Connect again.";
                let failed = || CloseReason::new(CloseCode::Error, ErrorCode::Internal, message);
                let CloseReason { close_code, error } = reason.unwrap_or_else(failed);
                self.tell(ToEdge::Close { close_code: close_code.into(), error: Json(error) });
            }
        }
    }

    /// A session asks for a request only once it has answered the last.
    fn poll_message(&mut self, context: &mut Context) -> Poll<Received> {
        loop {
            self.acknowledge();
            let asked = ready!(self.requests.poll_recv(context)).ok_or(Closed(None))?;
            let (mut request, mut unsaved) = (serde_json::from_str(&asked.json), None);
            if let Ok(Inbound::Other(message)) = &mut request {
                // A `leave` that is repeated must not end a second thing.
                if let ClientMessage::Leave(leave) = &mut **message
                    && asked.stamp.is_repeat
                {
                    leave.match_id = leave.match_id.or(asked.was_at);
                }
                match &**message {
                    message if is_overtaken(message, &asked, self.is_seated) => {
                        self.tell(ToEdge::Answered { request: asked.number });
                        continue;
                    }
                    ClientMessage::Hello(hello) if self.session.is_none() => {
                        self.hello = Some(hello.clone())
                    }
                    ClientMessage::FollowHall => {
                        self.remember(|it| !std::mem::replace(&mut it.follows_hall, true))
                    }
                    message => unsaved = unsaved_by(message, &asked),
                }
            }
            self.answering = Some(Answering { number: asked.number, stamp: asked.stamp, unsaved });
            let request = request.map_err(|it| Error::new(ErrorCode::BadMessage, it.to_string()));
            return Poll::Ready(Ok(request));
        }
    }

    fn stamp(&self) -> Option<Stamp> {
        self.answering.as_ref().map(|request| request.stamp.clone())
    }
}
