//! The way to one connection. Anyone can send on it at once, and nobody ever waits for it.

mod outlet;

use std::sync::Arc;
use std::task::{Context, Poll, Waker, ready};

use axum::extract::ws::{CloseCode, Message, Utf8Bytes, WebSocket, close_code};
use futures_util::StreamExt;
use parking_lot::Mutex;
use tiltyard_protocol::server::{Error, ServerMessage};
use tiltyard_protocol::{ErrorCode, Seat};

use self::outlet::Outlet;
use crate::matches::MatchHandle;

/// A serialised message. Cloning it copies nothing.
pub(crate) type Line = Utf8Bytes;

pub(crate) fn line(message: &ServerMessage) -> Line {
    serde_json::to_string(message).unwrap_or_default().into()
}

pub(crate) struct Link {
    backlog_limit: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    outlet: Outlet,
    farewell: Option<Farewell>,
    /// The connection's own task, while it sleeps.
    task: Option<Waker>,
    attendance: Option<Attendance>,
    /// Rises whenever the attendance changes, which cuts off the match attended before.
    ticket: u64,
}

/// Why the server closes a connection.
#[derive(Clone)]
pub(crate) struct Farewell {
    pub(crate) close_code: CloseCode,
    pub(crate) error: Error,
}

impl Farewell {
    pub(crate) fn new(close_code: CloseCode, code: ErrorCode, message: impl Into<String>) -> Self {
        Self { close_code, error: Error::new(code, message) }
    }

    pub(crate) fn shutting_down() -> Self {
        let message = "The server is stopping. Matches are saved.";
        Self::new(close_code::AWAY, ErrorCode::ShuttingDown, message)
    }
}

/// Why there is nothing more to read.
pub(crate) enum Break {
    Farewell(Farewell),
    Failed(axum::Error),
    HungUp,
}

/// The match that a connection plays in or watches.
#[derive(Clone)]
pub(crate) struct Attendance {
    pub(crate) handle: Arc<MatchHandle>,
    pub(crate) seat: Option<Seat>,
    pub(crate) viewer: Viewer,
}

impl Link {
    pub(crate) fn new(socket: WebSocket, backlog_limit: usize) -> Arc<Self> {
        let mut state = State::default();
        state.outlet.socket = Some(socket);
        Arc::new(Self { backlog_limit, state: Mutex::new(state) })
    }

    /// Tells one link from every other that is open.
    pub(crate) fn id(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    pub(crate) fn send(&self, message: &ServerMessage) {
        self.send_line(line(message));
    }

    pub(crate) fn send_line(&self, line: Line) {
        self.state.lock().push(line, self.backlog_limit);
    }

    /// Sends only if the connection is in the hall, not at a match.
    pub(crate) fn send_in_hall(&self, line: &Line) {
        let mut state = self.state.lock();
        if state.attendance.is_none() {
            state.push(line.clone(), self.backlog_limit);
        }
    }

    /// What was sent before still goes out, then the error, then a close frame.
    pub(crate) fn close(&self, farewell: Farewell) {
        let mut state = self.state.lock();
        state.farewell.get_or_insert(farewell);
        state.set_attendance(None);
        state.wake();
    }

    pub(crate) fn attend(
        self: &Arc<Self>,
        handle: &Arc<MatchHandle>,
        seat: Option<Seat>,
    ) -> Viewer {
        let mut state = self.state.lock();
        let viewer = Viewer { link: self.clone(), ticket: state.ticket + 1 };
        state.set_attendance(Some(Attendance {
            handle: handle.clone(),
            seat,
            viewer: viewer.clone(),
        }));
        viewer
    }

    /// Nothing more from the match arrives after this.
    pub(crate) fn stop_attending(&self) {
        self.state.lock().set_attendance(None);
    }

    pub(crate) fn attendance(&self) -> Option<Attendance> {
        self.state.lock().attendance.clone()
    }

    /// For the connection's own task: writes what is waiting, and reads the next message.
    pub(crate) fn poll_message(&self, context: &mut Context) -> Poll<Result<Message, Break>> {
        let state = &mut *self.state.lock();
        if let Some(farewell) = &state.farewell {
            return Poll::Ready(Err(Break::Farewell(farewell.clone())));
        }
        state.task.get_or_insert_with(|| context.waker().clone());
        // A peer that has stopped reading leaves this pending, and may still be read from.
        let _ = state.outlet.poll_write(context).map_err(Break::Failed)?;
        let socket = state.outlet.socket.as_mut().ok_or(Break::HungUp)?;
        Poll::Ready(
            ready!(socket.poll_next_unpin(context)).ok_or(Break::HungUp)?.map_err(Break::Failed),
        )
    }

    pub(crate) fn ping(&self) {
        self.state.lock().outlet.ping_due = true;
    }

    /// Gives up the socket once all that was waiting has been written.
    pub(crate) fn poll_release(&self, context: &mut Context) -> Poll<Option<WebSocket>> {
        let outlet = &mut self.state.lock().outlet;
        outlet.poll_write(context).map(|written| outlet.socket.take().filter(|_| written.is_ok()))
    }

    /// Closes the socket now, though a match may hold the link a little longer.
    pub(crate) fn sever(&self) {
        self.state.lock().outlet.socket = None;
    }
}

impl State {
    fn queue(&mut self, line: Line, limit: usize) {
        if self.farewell.is_none() && !self.outlet.queue(line, limit) {
            let message = "Your connection fell too far behind. Connect again.";
            self.farewell = Some(Farewell::new(close_code::AGAIN, ErrorCode::TooSlow, message));
        }
    }

    fn push(&mut self, line: Line, limit: usize) {
        self.queue(line, limit);
        self.wake();
    }

    /// Writes on the caller's thread, and wakes the connection's task only if that would block.
    fn write_through(&mut self, line: Line, limit: usize) {
        self.queue(line, limit);
        let Some(task) = &self.task else { return };
        let written = self.outlet.poll_write(&mut Context::from_waker(task));
        if self.farewell.is_some() || !matches!(written, Poll::Ready(Ok(()))) {
            self.wake();
        }
    }

    fn wake(&mut self) {
        if let Some(task) = self.task.take() {
            task.wake();
        }
    }

    fn set_attendance(&mut self, attendance: Option<Attendance>) {
        self.ticket += 1;
        self.attendance = attendance;
    }
}

/// A match's way to one viewer, which works until that viewer goes elsewhere.
#[derive(Clone)]
pub(crate) struct Viewer {
    link: Arc<Link>,
    ticket: u64,
}

impl Viewer {
    /// False if the viewer has gone.
    pub(crate) fn send(&self, line: &Line) -> bool {
        self.if_present(|state| state.push(line.clone(), self.link.backlog_limit))
    }

    /// Spares a wake-up for each frame. It makes a system call, so it is not for a crowd.
    pub(crate) fn send_now(&self, line: &Line) {
        self.if_present(|state| state.write_through(line.clone(), self.link.backlog_limit));
    }

    pub(crate) fn is_present(&self) -> bool {
        self.if_present(|_| {})
    }

    /// Sends a last message, and returns the viewer to the hall.
    pub(crate) fn dismiss(&self, line: &Line) {
        self.if_present(|state| {
            state.push(line.clone(), self.link.backlog_limit);
            state.set_attendance(None);
        });
    }

    /// Turns a player into a spectator.
    pub(crate) fn unseat(&self) {
        self.if_present(|state| state.attendance.iter_mut().for_each(|at| at.seat = None));
    }

    fn if_present(&self, action: impl FnOnce(&mut State)) -> bool {
        let mut state = self.link.state.lock();
        (state.ticket == self.ticket).then(|| action(&mut state)).is_some()
    }
}
