//! A node's sockets. Their commands go straight to their matches' runners, and all else to the hall.
//! When the hall moves, they are taken to the new one with the requests that were not answered.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tiltyard_protocol::server::{Error, Presence, ServerMessage};
use tiltyard_protocol::{ErrorCode, MatchId};
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::bus::Bus;
use super::message::{
    ClientRequest, EdgeViewer, FromViewer, Json, Message, NodeId, SavedSession, ToEdge, ToHall,
};
use crate::base::settings::Limits;
use crate::net::caller::Caller;
use crate::net::connection::inbound::Inbound;
use crate::net::connection::{Attendance, CloseReason, Connection, Encoded, Stamp, Viewer};
use crate::net::limits::Limiter;
use crate::services::node::Question;

/// Long enough for a new hall to take over.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(6);
const MOST_EARLY_MESSAGES: usize = 1024;
/// Of one client's requests.
const MOST_BYTES_WHILE_CUT_OFF: usize = 2048;

pub(super) struct Edge {
    bus: Arc<Bus>,
    /// Of one client's requests that wait for the hall.
    most_bytes: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    hall: Option<NodeId>,
    last_number: u64,
    clients: HashMap<u64, Client>,
    questions: HashMap<u64, (Question, oneshot::Sender<String>)>,
    is_closed: bool,
}

struct Client {
    number: u64,
    connection: Arc<Connection>,
    caller: Caller,
    session: Option<Box<SavedSession>>,
    unanswered: VecDeque<ClientRequest>,
    /// The requests that have been answered, until what they did has been saved.
    held: Vec<ClientRequest>,
    /// How many halls it has been introduced to.
    halls: u64,
    generation: u64,
    attending: Option<(Attendance, Viewer)>,
    shown: Option<MatchId>,
    /// Whichever node has shown it the match in this generation.
    runner: Option<NodeId>,
    /// What a runner has sent for a generation that the hall has yet to announce.
    early: Vec<(NodeId, u64, Encoded)>,
    has_hung_up: bool,
}

impl Client {
    fn take_request(&mut self, number: u64) -> Option<ClientRequest> {
        self.unanswered.remove(self.unanswered.iter().position(|it| it.number == number)?)
    }

    fn tell_runner(&self, bus: &Bus, news: FromViewer) {
        let viewer = EdgeViewer { client: self.number, generation: self.generation };
        self.runner.inspect(|runner| bus.tell_runner(*runner, viewer, news));
    }

    fn is_seated(&self) -> bool {
        self.attending.as_ref().is_some_and(|(at, _)| at.seat.is_some())
    }

    fn remember(&mut self, session: Box<SavedSession>, limiter: &Limiter) {
        if self.session.is_none() && session.player.is_some() {
            self.connection.set_budget(limiter.budget(self.caller.address, session.player));
        }
        self.session = Some(session);
    }

    fn show(&mut self, runner: NodeId, message: &Encoded, is_alone: bool) {
        if let Some((at, viewer)) = &self.attending {
            (self.runner, self.shown) = (Some(runner), Some(at.match_id));
            // A match is stored before it is shown, and it ends whatever wait has led to it.
            self.held.retain(|_| at.seat.is_none());
            if is_alone { viewer.send_now(message.bytes()) } else { _ = viewer.send(message) }
        }
    }

    fn attend(&mut self, bus: &Bus, generation: u64, attendance: Option<Attendance>) {
        if generation != self.generation {
            self.tell_runner(bus, FromViewer::Left);
            (self.generation, self.runner) = (generation, None);
        }
        self.shown.take_if(|shown| attendance.is_none_or(|at| at.match_id != *shown));
        self.connection.stop_attending();
        self.attending = attendance.map(|at| (at, self.connection.attend(at)));
        for (runner, meant_for, message) in std::mem::take(&mut self.early) {
            if meant_for == generation {
                self.show(runner, &message, false);
            } else if meant_for > generation {
                self.early.push((runner, meant_for, message));
            }
        }
    }
}

impl Edge {
    pub(super) fn new(bus: Arc<Bus>, limits: &Limits) -> Self {
        let most_bytes = limits.backlog_bytes.max(limits.message_bytes).get() as usize;
        Self { bus, most_bytes, state: Mutex::default() }
    }

    fn tell_hall(&self, hall: Option<NodeId>, news: ToHall) {
        hall.inspect(|hall| self.bus.send(*hall, Message::Hall(news)));
    }

    pub(super) fn admit(&self, connection: Arc<Connection>, caller: Caller) -> u64 {
        let state = &mut *self.state.lock();
        if state.is_closed {
            connection.close(CloseReason::shutting_down());
        }
        state.last_number += 1;
        let mut client = Client {
            number: state.last_number,
            connection,
            caller,
            session: None,
            unanswered: VecDeque::new(),
            held: Vec::new(),
            halls: 0,
            generation: 0,
            attending: None,
            shown: None,
            runner: None,
            early: Vec::new(),
            has_hung_up: false,
        };
        self.introduce(state.hall, &mut client);
        state.clients.insert(client.number, client);
        state.last_number
    }

    fn introduce(&self, hall: Option<NodeId>, client: &mut Client) {
        // This is beyond any generation that an earlier hall may have given out, even unheard.
        client.halls += 1;
        let (generation, caller) = (client.halls << 32, client.caller.clone());
        let session = Json(
            client.session.clone().map(|it| SavedSession { shown: client.shown, ..*it }.into()),
        );
        self.tell_hall(hall, ToHall::Open { client: client.number, generation, caller, session });
        client.held.drain(..).rev().for_each(|request| client.unanswered.push_front(request));
        client.unanswered.iter_mut().for_each(|request| self.put(hall, client.number, request));
    }

    fn put(&self, hall: Option<NodeId>, client: u64, request: &mut ClientRequest) {
        self.tell_hall(hall, ToHall::Request { client, request: request.clone() });
        request.stamp.is_repeat |= hall.is_some();
    }

    pub(super) fn turn_to(&self, hall: Option<NodeId>) {
        let state = &mut *self.state.lock();
        state.hall = hall;
        state.clients.values_mut().for_each(|client| self.introduce(hall, client));
        for (&number, (question, _)) in &state.questions {
            self.tell_hall(hall, ToHall::Ask { number, question: question.clone() });
        }
    }

    pub(super) fn forward(&self, number: u64, message: Inbound) -> Result<(), Error> {
        let state = &mut *self.state.lock();
        let Some(client) = state.clients.get_mut(&number) else { return Ok(()) };
        let is_seated = client.is_seated();
        match message {
            Inbound::Command(command) if is_seated && self.bus.is_cut_off() => {
                return Err(command.refused(Error::new(ErrorCode::Paused, "The match is paused.")));
            }
            Inbound::Command(command) if is_seated && client.runner.is_some() => {
                client.tell_runner(&self.bus, FromViewer::Command(Json(command)));
            }
            request => {
                let json = serde_json::to_string(&request).unwrap_or_default();
                let waiting = client.unanswered.iter().chain(&client.held);
                let waiting: usize = waiting.map(|it| it.json.len()).sum();
                if waiting > self.most_bytes
                    || self.bus.is_cut_off() && waiting + json.len() > MOST_BYTES_WHILE_CUT_OFF
                {
                    let message = "The hall is busy. Try again.";
                    return Err(Error::new(ErrorCode::LimitReached, message));
                }
                state.last_number += 1;
                let attending = client.attending.as_ref().filter(|_| client.unanswered.is_empty());
                let request = ClientRequest {
                    number: state.last_number,
                    json,
                    stamp: Stamp::new(),
                    was_seated: is_seated,
                    was_at: attending.map(|(at, _)| at.match_id),
                };
                self.put(state.hall, number, client.unanswered.push_back_mut(request));
            }
        }
        Ok(())
    }

    pub(super) fn hang_up(&self, number: u64) {
        let state = &mut *self.state.lock();
        state.clients.entry(number).and_modify(|client| client.has_hung_up = true);
        self.forget_if_done(state, number);
    }

    /// The news of a hang-up must not overtake the last requests, such as a resignation.
    fn forget_if_done(&self, state: &mut State, number: u64) {
        if let Entry::Occupied(entry) = state.clients.entry(number)
            && let Client { has_hung_up: true, session, unanswered, .. } = entry.get()
            && (session.is_none() || unanswered.is_empty())
        {
            let client = entry.remove();
            client.tell_runner(&self.bus, FromViewer::HungUp);
            for (runner, generation, _) in client.early {
                let viewer = EdgeViewer { client: number, generation };
                self.bus.tell_runner(runner, viewer, FromViewer::HungUp);
            }
            self.tell_hall(state.hall, ToHall::HungUp { client: number });
        }
    }

    pub(super) fn show(&self, runner: NodeId, viewers: &[EdgeViewer], message: &Encoded) {
        let mut state = self.state.lock();
        for &viewer in viewers {
            match state.clients.get_mut(&viewer.client) {
                None => self.bus.tell_runner(runner, viewer, FromViewer::HungUp),
                Some(client) if viewer.generation == client.generation => {
                    client.show(runner, message, viewers.len() == 1)
                }
                Some(client) if viewer.generation < client.generation => {
                    self.bus.tell_runner(runner, viewer, FromViewer::Left)
                }
                Some(client) if client.early.len() < MOST_EARLY_MESSAGES => {
                    client.early.push((runner, viewer.generation, message.clone()))
                }
                Some(client) => {
                    let reason =
                        CloseReason::too_slow("The hall has fallen behind. Connect again.");
                    client.connection.close(reason)
                }
            }
        }
    }

    pub(super) fn obey(&self, number: u64, order: ToEdge, limiter: &Limiter) {
        let mut state = self.state.lock();
        let Some(client) = state.clients.get_mut(&number) else { return };
        match order {
            ToEdge::Send(message) => client.connection.send_encoded(message),
            ToEdge::Attend { generation, attendance } => {
                client.attend(&self.bus, generation, attendance)
            }
            ToEdge::Answered { request } => _ = client.take_request(request),
            ToEdge::Saved { request } => client.held.retain(|it| it.number > request),
            ToEdge::Held { request, replaces_earlier } => {
                let is_playing = client.is_seated() && client.runner.is_some();
                let request = client.take_request(request).filter(|_| !is_playing);
                client.held.retain(|_| !replaces_earlier);
                client.held.extend(request);
            }
            ToEdge::Welcome(message, Json(session)) => {
                client.unanswered.pop_front();
                client.remember(session, limiter);
                client.connection.send_encoded(message);
            }
            ToEdge::Remember(Json(session)) => client.remember(session, limiter),
            ToEdge::Close { close_code, error: Json(error) } => {
                client.unanswered.clear();
                client.held.clear();
                client.connection.close(CloseReason { close_code: close_code.into(), error })
            }
        }
        self.forget_if_done(&mut state, number);
    }

    pub(super) fn cut_off(&self, is_cut_off: bool) {
        let paused = ServerMessage::Presence(Presence { paused: true, ..Default::default() });
        for client in self.state.lock().clients.values().filter(|it| it.runner.is_some()) {
            match is_cut_off {
                true => client.connection.send(&paused),
                false => client.tell_runner(&self.bus, FromViewer::Refresh),
            }
        }
    }

    pub(super) async fn ask(&self, question: &Question) -> Option<String> {
        if self.bus.is_cut_off() {
            return None;
        }
        let (reply, answer) = oneshot::channel();
        {
            let state = &mut *self.state.lock();
            state.last_number += 1;
            let number = state.last_number;
            state.questions.retain(|_, (_, reply)| !reply.is_closed());
            state.questions.insert(number, (question.clone(), reply));
            self.tell_hall(state.hall, ToHall::Ask { number, question: question.clone() });
        }
        timeout(ANSWER_TIMEOUT, answer).await.ok()?.ok()
    }

    pub(super) fn take_answer(&self, number: u64, json: String) {
        self.state.lock().questions.remove(&number).map(|(_, reply)| reply.send(json));
    }

    pub(super) fn close(&self) {
        let mut state = self.state.lock();
        state.is_closed = true;
        state.clients.values().for_each(|it| it.connection.close(CloseReason::shutting_down()));
    }
}
