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
use super::message::{Asked, Json, Message, NodeId, ToEdge, ToHall, ToRunner};
use super::sessions::Returning;
use crate::base::settings::Limits;
use crate::net::caller::Caller;
use crate::net::connection::inbound::Inbound;
use crate::net::connection::{Attendance, CloseReason, Connection, Encoded, Stamp, Viewer};
use crate::net::limits::Limiter;
use crate::services::node::Question;

/// Long enough for a new hall to take over.
const ANSWER_PATIENCE: Duration = Duration::from_secs(6);
const MOST_EARLY: usize = 1024;
/// In bytes, of one client's requests.
const MOST_WHILE_CUT_OFF: usize = 2048;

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
    connection: Arc<Connection>,
    caller: Caller,
    returning: Option<Box<Returning>>,
    unanswered: VecDeque<Asked>,
    /// The requests that have been answered, until what they did has been saved.
    held: Vec<Asked>,
    halls: u64,
    /// As the hall counts them.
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
    fn take_request(&mut self, number: u64) -> Option<Asked> {
        self.unanswered.remove(self.unanswered.iter().position(|it| it.number == number)?)
    }

    fn is_seated(&self) -> bool {
        self.attending.as_ref().is_some_and(|(at, _)| at.seat.is_some())
    }

    fn remember(&mut self, returning: Box<Returning>, limiter: &Limiter) {
        if self.returning.is_none() && returning.player.is_some() {
            self.connection.set_budget(limiter.budget(self.caller.address, returning.player));
        }
        self.returning = Some(returning);
    }

    fn show(&mut self, runner: NodeId, message: &Encoded, is_alone: bool) {
        if let Some((at, viewer)) = &self.attending {
            (self.runner, self.shown) = (Some(runner), Some(at.match_id));
            // A match is stored before it is shown, and it ends whatever wait has led to it.
            self.held.retain(|_| at.seat.is_none());
            if is_alone { viewer.send_now(message.bytes()) } else { _ = viewer.send(message) }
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

    fn tell_runner(&self, number: u64, client: &Client, news: impl FnOnce(u64, u64) -> ToRunner) {
        client.runner.inspect(|runner| {
            self.bus.send(*runner, Message::Runner(news(number, client.generation)))
        });
    }

    pub(super) fn admit(&self, connection: Arc<Connection>, caller: Caller) -> u64 {
        let state = &mut *self.state.lock();
        if state.is_closed {
            connection.close(CloseReason::shutting_down());
        }
        state.last_number += 1;
        let client = Client {
            connection,
            caller,
            returning: None,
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
        self.introduce(
            state.hall,
            state.last_number,
            state.clients.entry(state.last_number).or_insert(client),
        );
        state.last_number
    }

    fn introduce(&self, hall: Option<NodeId>, number: u64, client: &mut Client) {
        // Beyond any that an earlier hall may have given out, even unheard.
        client.halls += 1;
        let generation = client.halls << 32;
        let returning =
            client.returning.clone().map(|it| Returning { shown: client.shown, ..*it }.into());
        self.tell_hall(
            hall,
            ToHall::Open {
                number,
                generation,
                caller: client.caller.clone(),
                returning: Json(returning),
            },
        );
        client.held.drain(..).rev().for_each(|asked| client.unanswered.push_front(asked));
        client.unanswered.iter_mut().for_each(|asked| self.put(hall, number, asked));
    }

    fn put(&self, hall: Option<NodeId>, number: u64, asked: &mut Asked) {
        self.tell_hall(hall, ToHall::Request(number, asked.clone()));
        asked.stamp.is_repeat |= hall.is_some();
    }

    pub(super) fn turn_to(&self, hall: Option<NodeId>) {
        let state = &mut *self.state.lock();
        state.hall = hall;
        state.clients.iter_mut().for_each(|(number, client)| self.introduce(hall, *number, client));
        for (number, (question, _)) in &state.questions {
            self.tell_hall(hall, ToHall::Ask(*number, question.clone()));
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
                self.tell_runner(number, client, |number, generation| {
                    ToRunner::Command(number, generation, Json(command))
                });
            }
            request => {
                let json = serde_json::to_string(&request).unwrap_or_default();
                let waiting = client.unanswered.iter().chain(&client.held);
                let waiting: usize = waiting.map(|it| it.json.len()).sum();
                if waiting > self.most_bytes
                    || self.bus.is_cut_off() && waiting + json.len() > MOST_WHILE_CUT_OFF
                {
                    return Err(Error::new(
                        ErrorCode::LimitReached,
                        "The hall is busy. Try again.",
                    ));
                }
                state.last_number += 1;
                let asked = Asked {
                    number: state.last_number,
                    json,
                    stamp: Stamp::new(),
                    was_seated: is_seated,
                };
                self.put(state.hall, number, client.unanswered.push_back_mut(asked));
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
            && let Client { has_hung_up: true, returning, unanswered, .. } = entry.get()
            && (returning.is_none() || unanswered.is_empty())
        {
            let client = entry.remove();
            self.tell_runner(number, &client, ToRunner::HungUp);
            for (runner, generation, _) in client.early {
                self.bus.send(runner, Message::Runner(ToRunner::HungUp(number, generation)));
            }
            self.tell_hall(state.hall, ToHall::HungUp(number));
        }
    }

    pub(super) fn show(&self, runner: NodeId, viewers: &[(u64, u64)], message: &Encoded) {
        let mut state = self.state.lock();
        for &(number, generation) in viewers {
            match state.clients.get_mut(&number) {
                Some(client) if client.generation == generation => {
                    client.show(runner, message, viewers.len() == 1)
                }
                Some(client)
                    if client.generation < generation && client.early.len() < MOST_EARLY =>
                {
                    client.early.push((runner, generation, message.clone()));
                }
                Some(client) if client.generation < generation => {
                    client
                        .connection
                        .close(CloseReason::too_slow("The hall has fallen behind. Connect again."));
                }
                Some(_) => {
                    self.bus.send(runner, Message::Runner(ToRunner::Left(number, generation)))
                }
                None => {
                    self.bus.send(runner, Message::Runner(ToRunner::HungUp(number, generation)))
                }
            }
        }
    }

    pub(super) fn obey(&self, number: u64, order: ToEdge, limiter: &Limiter) {
        let mut state = self.state.lock();
        let Some(client) = state.clients.get_mut(&number) else { return };
        match order {
            ToEdge::Send(message) => client.connection.send_encoded(message),
            ToEdge::Attend(generation, attendance) => {
                self.attend(number, client, generation, attendance)
            }
            ToEdge::Answered(request) => _ = client.take_request(request),
            ToEdge::Saved(request) => client.held.retain(|it| it.number > request),
            ToEdge::Held { request, replaces_earlier } => {
                let is_playing = client.is_seated() && client.runner.is_some();
                let asked = client.take_request(request).filter(|_| !is_playing);
                client.held.retain(|_| !replaces_earlier);
                client.held.extend(asked);
            }
            ToEdge::Welcome(message, Json(returning)) => {
                client.unanswered.pop_front();
                client.remember(returning, limiter);
                client.connection.send_encoded(message);
            }
            ToEdge::Remember(Json(returning)) => client.remember(returning, limiter),
            ToEdge::Close(code, Json(error)) => {
                client.unanswered.clear();
                client.held.clear();
                client.connection.close(CloseReason { close_code: code.into(), error })
            }
        }
        self.forget_if_done(&mut state, number);
    }

    fn attend(
        &self,
        number: u64,
        client: &mut Client,
        generation: u64,
        attendance: Option<Attendance>,
    ) {
        if generation != client.generation {
            self.tell_runner(number, client, ToRunner::Left);
            (client.generation, client.runner) = (generation, None);
        }
        client.shown.take_if(|shown| attendance.is_none_or(|at| at.match_id != *shown));
        client.connection.stop_attending();
        client.attending = attendance.map(|at| (at, client.connection.attend(at)));
        for (runner, meant_for, message) in std::mem::take(&mut client.early) {
            if meant_for == generation {
                client.show(runner, &message, false);
            } else if meant_for > generation {
                client.early.push((runner, meant_for, message));
            }
        }
    }

    pub(super) fn cut_off(&self, is_cut_off: bool) {
        let paused =
            Encoded::of(&ServerMessage::Presence(Presence { paused: true, ..Default::default() }));
        for (number, client) in
            self.state.lock().clients.iter().filter(|(_, it)| it.runner.is_some())
        {
            match is_cut_off {
                true => client.connection.send_encoded(paused.clone()),
                false => self.tell_runner(*number, client, ToRunner::Refresh),
            }
        }
    }

    pub(super) async fn ask(&self, question: &Question) -> Option<String> {
        let (reply, answer) = Some(oneshot::channel()).filter(|_| !self.bus.is_cut_off())?;
        {
            let state = &mut *self.state.lock();
            state.last_number += 1;
            state.questions.retain(|_, (_, reply)| !reply.is_closed());
            state.questions.insert(state.last_number, (question.clone(), reply));
            self.tell_hall(state.hall, ToHall::Ask(state.last_number, question.clone()));
        }
        timeout(ANSWER_PATIENCE, answer).await.ok()?.ok()
    }

    pub(super) fn take_answer(&self, number: u64, json: String) {
        self.state.lock().questions.remove(&number).map(|(_, reply)| reply.send(json));
    }

    pub(super) fn close(&self) {
        let mut state = self.state.lock();
        state.is_closed = true;
        state
            .clients
            .values()
            .for_each(|client| client.connection.close(CloseReason::shutting_down()));
    }
}
