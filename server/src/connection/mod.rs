//! One WebSocket's reading and sending. Anyone can send on it at once, and nobody ever waits for it.

mod close;
mod encoded;
pub(crate) mod inbound;
mod reader;
mod send_queue;
mod tcp;
mod transport;

use std::future::poll_fn;
use std::sync::Arc;
use std::task::{Context, Poll};

use parking_lot::Mutex;
use tiltyard_protocol::server::{Error, ServerMessage};
use tiltyard_protocol::{MatchId, Seat};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
pub(crate) use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

pub(crate) use self::close::{CloseReason, Closed};
pub(crate) use self::encoded::{Encoded, frame_text};
use self::inbound::RawCommand;
use self::reader::Reader;
pub(crate) use self::reader::Received;
pub(crate) use self::tcp::Registration;
use self::transport::Transport;
use crate::clock::Clock;
use crate::limits::Budget;
use crate::settings::Limits;

const DRAINED_BYTES: u64 = 1 << 20;

pub(crate) struct Connection(Mutex<State>);

struct State {
    transport: Transport,
    attendance: Option<Attendance>,
    /// Rises whenever the attendance changes, which cuts off the match attended before.
    generation: u64,
}

/// The match that a connection plays in or watches.
#[derive(Clone, Copy)]
pub(crate) struct Attendance {
    pub(crate) match_id: MatchId,
    pub(crate) seat: Option<Seat>,
}

impl Connection {
    /// `unread` is what came in behind the request for the upgrade.
    pub(crate) fn new(
        stream: TcpStream,
        unread: &[u8],
        limits: &Limits,
        budget: Budget,
        clock: Arc<Clock>,
    ) -> Arc<Self> {
        let transport = Transport::new(stream, unread, limits, Reader::new(limits, budget, clock));
        Arc::new(Self(Mutex::new(State { transport, attendance: None, generation: 0 })))
    }

    /// Tells one connection from every other that is open.
    pub(crate) fn id(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    pub(crate) fn budget(&self) -> Budget {
        self.0.lock().transport.reader.budget.clone()
    }

    pub(crate) fn set_budget(&self, budget: Budget) {
        self.0.lock().transport.reader.budget = budget;
    }

    /// For what is large and was asked for, and so is charged for.
    pub(crate) fn send_snapshot(&self, message: &Encoded) {
        self.0.lock().send_snapshot(message);
    }

    pub(crate) fn send(&self, message: &ServerMessage) {
        self.send_encoded(Encoded::of(message));
    }

    fn send_encoded(&self, message: Encoded) {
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

    pub(crate) fn attend(self: &Arc<Self>, match_id: MatchId, seat: Option<Seat>) -> Viewer {
        let mut state = self.0.lock();
        state.set_attendance(Some(Attendance { match_id, seat }));
        Viewer { connection: self.clone(), generation: state.generation }
    }

    /// Nothing more from the match arrives after this.
    pub(crate) fn stop_attending(&self) {
        self.0.lock().set_attendance(None);
    }

    pub(crate) fn attendance(self: &Arc<Self>) -> Option<(Attendance, Viewer)> {
        let state = self.0.lock();
        Some((state.attendance?, Viewer { connection: self.clone(), generation: state.generation }))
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
        std::mem::take(&mut self.0.lock().transport.reader.sign_of_life)
    }

    /// Writes what is waiting and the reason, and waits for the peer to hang up.
    pub(crate) async fn shut_down(&self, reason: Option<CloseReason>) -> Option<()> {
        let (mut tcp, mut queue) = self.0.lock().transport.release();
        reason
            .into_iter()
            .flat_map(CloseReason::encode)
            .for_each(|last| queue.push_regardless(last));
        poll_fn(|context| queue.poll_write(&mut tcp, context)).await.ok()?;
        let stream = tcp.into_stream()?;
        drain(stream).await.ok()
    }

    /// Closes the socket now, though a match may hold the connection a little longer.
    pub(crate) fn abort(&self) {
        drop(self.0.lock().transport.release());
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
    fn send_snapshot(&mut self, message: &Encoded) {
        self.transport.reader.budget.charge_snapshot(message.0.len());
        self.transport.send(message.clone());
    }

    fn set_attendance(&mut self, attendance: Option<Attendance>) {
        self.generation += 1;
        self.attendance = attendance;
        self.transport.set_registration(None);
    }
}

/// A match's way to one viewer, which works until that viewer goes elsewhere.
#[derive(Clone)]
pub(crate) struct Viewer {
    connection: Arc<Connection>,
    generation: u64,
}

impl Viewer {
    /// False if the viewer has gone.
    pub(crate) fn send(&self, message: &Encoded) -> bool {
        self.if_present(|state| state.transport.send(message.clone()))
    }

    /// As [`Connection::send_snapshot`].
    pub(crate) fn send_snapshot(&self, message: &Encoded) {
        self.if_present(|state| state.send_snapshot(message));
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

    /// Turns a player into a spectator.
    pub(crate) fn unseat(&self) {
        self.if_present(|state| {
            state.attendance.iter_mut().for_each(|at| at.seat = None);
            state.transport.set_registration(None);
        });
    }

    fn if_present(&self, action: impl FnOnce(&mut State)) -> bool {
        let mut state = self.connection.0.lock();
        (state.generation == self.generation).then(|| action(&mut state)).is_some()
    }
}
