//! The way to one connection. Anyone can send on it at once, and nobody ever waits for it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::task::{Context, Waker};

use axum::extract::ws::{CloseCode, Utf8Bytes, close_code};
use parking_lot::Mutex;
use tiltyard_protocol::server::{Error, ServerMessage};
use tiltyard_protocol::{ErrorCode, Seat};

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
    backlog: VecDeque<Line>,
    backlog_bytes: usize,
    farewell: Option<Farewell>,
    writer: Option<Waker>,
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

/// The match that a connection plays in or watches.
#[derive(Clone)]
pub(crate) struct Attendance {
    pub(crate) handle: Arc<MatchHandle>,
    pub(crate) seat: Option<Seat>,
    pub(crate) viewer: Viewer,
}

impl Link {
    pub(crate) fn new(backlog_limit: usize) -> Arc<Self> {
        Arc::new(Self { backlog_limit, state: Mutex::default() })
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

    /// For the connection's own task: has it woken by the next send, and says if it must close.
    pub(crate) fn listen(&self, context: &Context) -> Option<Farewell> {
        let mut state = self.state.lock();
        if state.writer.is_none() {
            state.writer = Some(context.waker().clone());
        }
        state.farewell.clone()
    }

    pub(crate) fn has_backlog(&self) -> bool {
        !self.state.lock().backlog.is_empty()
    }

    pub(crate) fn next_line(&self) -> Option<Line> {
        let mut state = self.state.lock();
        let line = state.backlog.pop_front()?;
        state.backlog_bytes -= line.len();
        Some(line)
    }
}

impl State {
    fn push(&mut self, line: Line, limit: usize) {
        if self.farewell.is_some() {
            return;
        }
        if self.backlog_bytes > limit {
            (self.backlog, self.backlog_bytes) = (VecDeque::new(), 0);
            let message = "Your connection fell too far behind. Connect again.";
            self.farewell = Some(Farewell::new(close_code::AGAIN, ErrorCode::TooSlow, message));
        } else {
            self.backlog_bytes += line.len();
            self.backlog.push_back(line);
        }
        self.wake();
    }

    fn wake(&mut self) {
        if let Some(writer) = self.writer.take() {
            writer.wake();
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backlog_over_its_limit_is_dropped_and_closes_the_link() {
        let link = Link::new(10);
        let context = Context::from_waker(Waker::noop());
        link.send_line("123456".into());
        link.send_line("123456".into());
        assert!(link.listen(&context).is_none());
        link.send_line("1".into());
        assert_eq!(link.listen(&context).unwrap().error.code, ErrorCode::TooSlow);
        link.send_line("1".into());
        assert!(!link.has_backlog());
    }
}
