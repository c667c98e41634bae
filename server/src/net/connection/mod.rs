//! One WebSocket's reading and sending. Anyone can send on it at once, and nobody ever waits for it.

mod close;
mod encoded;
pub(crate) mod inbound;
mod reader;
mod relay;
mod send_queue;
mod stamp;
mod stream;
mod transport;

use std::future::poll_fn;
use std::net::IpAddr;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tiltyard_protocol::server::{Error, ServerMessage};
use tiltyard_protocol::{MatchId, Seat};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
pub(crate) use tokio_tungstenite::tungstenite::protocol::frame::coding::{CloseCode, Data};

pub(crate) use self::close::{CloseReason, Closed};
pub(crate) use self::encoded::{Encoded, Wants, frame};
use self::inbound::RawCommand;
use self::reader::Reader;
pub(crate) use self::reader::Received;
pub(crate) use self::relay::{Change, ConnectionId, Relay};
pub(crate) use self::stamp::Stamp;
pub(crate) use self::stream::{Registration, Stream};
use self::transport::Transport;
use super::limits::Budget;
use crate::base::clock::Clock;
use crate::base::settings::Limits;

const DRAINED_BYTES: u64 = 1 << 20;

pub(crate) struct Connection(Mutex<State>);

struct State {
    transport: Transport,
    attendance: Option<Attendance>,
    /// Rises whenever the attendance changes, which cuts off the match attended before.
    generation: u64,
    wants: Wants,
}

/// The match that a connection plays in or watches.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Attendance {
    pub(crate) match_id: MatchId,
    pub(crate) seat: Option<Seat>,
    /// Its silence may be thought, and not absence.
    pub(crate) may_think: bool,
}

impl Attendance {
    pub(crate) fn at(match_id: MatchId, seat: Option<Seat>) -> Self {
        Self { match_id, seat, may_think: false }
    }
}

impl Connection {
    /// `unread` is what came in behind the request for the upgrade.
    pub(crate) fn new(
        stream: Stream,
        unread: &[u8],
        limits: &Limits,
        budget: Budget,
        clock: Arc<Clock>,
    ) -> Arc<Self> {
        let transport = Transport::new(stream, unread, limits, Reader::new(limits, budget, clock));
        let wants = Wants::default();
        Arc::new(Self(Mutex::new(State { transport, attendance: None, generation: 0, wants })))
    }

    pub(crate) fn relayed(
        relay: impl Relay + 'static,
        generation: u64,
        limits: &Limits,
        budget: Budget,
        clock: Arc<Clock>,
    ) -> Arc<Self> {
        let connection = Self::new(Stream::Closed, &[], limits, budget, clock);
        {
            let mut state = connection.0.lock();
            state.transport.relay = Some(Box::new(relay));
            state.generation = generation;
        }
        connection
    }

    /// Tells one connection from every other that is open.
    pub(crate) fn id(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    /// The stamp of the request that is being answered. Without a relay, each call gives a new one.
    pub(crate) fn stamp(&self) -> Stamp {
        let relayed = self.0.lock().transport.relay.as_ref().and_then(|relay| relay.stamp());
        relayed.unwrap_or_else(Stamp::new)
    }

    pub(crate) fn budget(&self) -> Budget {
        self.0.lock().transport.reader.budget.clone()
    }

    pub(crate) fn set_budget(&self, budget: Budget) {
        self.0.lock().transport.reader.budget = budget;
    }

    pub(crate) fn wants(&self) -> Wants {
        self.0.lock().wants
    }

    pub(crate) fn set_wants(&self, wants: Wants) {
        self.0.lock().wants = wants;
    }

    /// For what is large and was asked for, and so is charged for.
    pub(crate) fn send_snapshot(&self, message: &Encoded) {
        self.0.lock().send_snapshot(message, message.0.len());
    }

    pub(crate) fn send(&self, message: &ServerMessage) {
        if !self.0.lock().transport.report(Change::Told(message)) {
            self.send_encoded(Encoded::of(message));
        }
    }

    pub(crate) fn send_encoded(&self, message: Encoded) {
        self.0.lock().transport.send(message);
    }

    /// Sends only if the connection is in the hall, not at a match.
    pub(crate) fn send_in_hall(&self, message: &Encoded) {
        let mut state = self.0.lock();
        if state.attendance.is_none() {
            state.transport.send(message.clone());
        }
    }

    /// What was sent before still goes out, then the error, then a close frame.
    pub(crate) fn close(&self, reason: CloseReason) {
        let mut state = self.0.lock();
        state.set_attendance(None);
        state.transport.close(reason);
    }

    pub(crate) fn attend(self: &Arc<Self>, attendance: Attendance) -> Viewer {
        let mut state = self.0.lock();
        state.set_attendance(Some(attendance));
        self.viewer(&state)
    }

    fn viewer(self: &Arc<Self>, state: &State) -> Viewer {
        Viewer { connection: self.clone(), generation: state.generation, wants: state.wants }
    }

    /// Nothing more from the match arrives after this.
    pub(crate) fn stop_attending(&self) {
        self.0.lock().set_attendance(None);
    }

    /// For a relay whose socket has known another hall.
    pub(crate) fn repeat_attendance(&self) {
        self.0.lock().note_attendance();
    }

    pub(crate) fn attendance(self: &Arc<Self>) -> Option<(Attendance, Viewer)> {
        let state = self.0.lock();
        Some((state.attendance?, self.viewer(&state)))
    }

    /// For the connection's own task: writes what is waiting, and reads the next message.
    pub(crate) fn poll_message(&self, context: &mut Context) -> Poll<Received> {
        self.0.lock().transport.poll_message(context)
    }

    pub(crate) fn ping(&self) {
        self.send_encoded(Encoded::control(Frame::ping(Vec::new())));
    }

    /// Whether anything has come since the last call.
    pub(crate) fn take_sign_of_life(&self) -> bool {
        let transport = &mut self.0.lock().transport;
        std::mem::take(&mut transport.reader.sign_of_life) || transport.relay.is_some()
    }

    /// Writes what is waiting and the reason, and waits for the peer to hang up.
    pub(crate) async fn shut_down(&self, reason: Option<CloseReason>) -> Option<()> {
        let (mut stream, mut queue) = self.0.lock().transport.release(reason);
        poll_fn(|context| queue.poll_write(&mut stream, context)).await.ok()?;
        drain(stream.into_tcp()?).await.ok()
    }

    /// Closes the socket now, though a match may hold the connection a little longer.
    pub(crate) fn abort(&self) {
        drop(self.0.lock().transport.release(None));
    }
}

/// The next connection, and whom it is from.
pub(crate) async fn accept(listener: &TcpListener) -> (TcpStream, IpAddr) {
    loop {
        match listener.accept().await {
            Ok((stream, from)) => return (stream, from.ip().to_canonical()),
            Err(error) => tracing::warn!(%error, "cannot accept a connection"),
        }
        // Most likely no file descriptor is free, which trying at once would not change.
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}

/// Ends our side, and waits for the peer to end its own. Closing over unread bytes would reset the
/// connection, which can destroy what was sent last. A peer that sends on and on is
/// left to the caller's time-out.
pub(crate) async fn drain(mut stream: TcpStream) -> std::io::Result<()> {
    stream.shutdown().await?;
    let mut rest = (&mut stream).take(DRAINED_BYTES);
    if tokio::io::copy(&mut rest, &mut tokio::io::sink()).await? == DRAINED_BYTES {
        std::future::pending().await
    }
    Ok(())
}

impl State {
    fn send_snapshot(&mut self, message: &Encoded, json_bytes: usize) {
        self.transport.reader.budget.charge_snapshot(json_bytes);
        self.transport.report(Change::Charged(json_bytes));
        self.transport.send(message.clone());
    }

    fn set_attendance(&mut self, attendance: Option<Attendance>) {
        self.generation += 1;
        self.attendance = attendance;
        self.note_attendance();
    }

    fn note_attendance(&mut self) {
        self.transport.set_registration(None);
        self.transport.report(Change::Attends(self.generation, self.attendance));
    }
}

/// A match's way to one viewer, which works until that viewer goes elsewhere.
#[derive(Clone)]
pub(crate) struct Viewer {
    connection: Arc<Connection>,
    generation: u64,
    pub(crate) wants: Wants,
}

impl Viewer {
    /// False if the viewer has gone.
    pub(crate) fn send(&self, message: &Encoded) -> bool {
        self.if_present(|state| state.transport.send(message.clone()))
    }

    /// As [`Connection::send_snapshot`]. A compact one costs as much to make as its JSON.
    pub(crate) fn send_snapshot(&self, message: &Encoded, json_bytes: usize) {
        self.if_present(|state| state.send_snapshot(message, json_bytes));
    }

    /// Spares a wake-up for each frame. It makes a system call, so it is not for a crowd.
    pub(crate) fn send_now(&self, framed: &[u8]) {
        self.if_present(|state| state.transport.send_now(framed));
    }

    /// While it is registered, the socket wakes nobody, and [`Viewer::read_commands`] reads it.
    pub(crate) fn set_registration(&self, registration: Option<Registration>) {
        self.if_present(|state| state.transport.set_registration(registration));
    }

    /// To be called whenever the poller reports the socket, saying if it will not do so again.
    /// Nothing else is read from it while `take` runs. True if the task was left something.
    pub(crate) fn read_commands(
        &self,
        buffer: &mut [u8],
        last_report: bool,
        take: impl FnMut(RawCommand) -> Result<(), Error>,
    ) -> bool {
        let mut for_task = false;
        self.if_present(|state| {
            for_task = state.transport.read_commands(buffer, last_report, take)
        });
        for_task
    }

    pub(crate) fn is_present(&self) -> bool {
        self.if_present(|_| {})
    }

    /// Sends a last message, and returns the viewer to the hall.
    pub(crate) fn dismiss(&self, message: &Encoded) {
        self.if_present(|state| {
            state.transport.send(message.clone());
            state.set_attendance(None);
        });
    }

    pub(crate) fn dismiss_silently(&self) {
        self.if_present(|state| state.set_attendance(None));
    }

    /// Turns a player into a spectator.
    pub(crate) fn unseat(&self) {
        self.if_present(|state| {
            state.attendance.iter_mut().for_each(|at| at.seat = None);
            state.note_attendance();
        });
    }

    /// Cuts off whatever has sent the match so far, and gives the new way in with its seat.
    pub(crate) fn renew(&self) -> Option<(Self, Option<Seat>)> {
        let mut renewed = None;
        self.if_present(|state| {
            state.set_attendance(state.attendance);
            renewed = state.attendance.map(|at| (self.connection.viewer(state), at.seat));
        });
        renewed
    }

    /// The connection's id among the nodes, with its generation. `None` unless it is relayed.
    pub(crate) fn id(&self) -> Option<(ConnectionId, u64)> {
        Some((self.connection.0.lock().transport.relay.as_ref()?.id(), self.generation))
    }

    fn if_present(&self, action: impl FnOnce(&mut State)) -> bool {
        let mut state = self.connection.0.lock();
        (state.generation == self.generation).then(|| action(&mut state)).is_some()
    }
}
