//! A connection's socket, and the messages that wait to be written to it.

use std::collections::VecDeque;
use std::task::{Context, Poll, ready};

use axum::Error;
use axum::extract::ws::{Message, WebSocket};
use futures_util::SinkExt;

use super::Line;

#[derive(Default)]
pub(super) struct Outlet {
    /// `None` once the connection has taken it back to close it.
    pub(super) socket: Option<WebSocket>,
    pub(super) ping_due: bool,
    backlog: VecDeque<Line>,
    backlog_bytes: usize,
    unflushed: bool,
}

impl Outlet {
    /// False, with the backlog dropped, if that was already over the limit.
    pub(super) fn queue(&mut self, line: Line, limit: usize) -> bool {
        let fits = self.backlog_bytes <= limit;
        if fits {
            self.backlog_bytes += line.len();
            self.backlog.push_back(line);
        } else {
            (self.backlog, self.backlog_bytes) = (VecDeque::new(), 0);
        }
        fits
    }

    /// Hands over all that is waiting and flushes once, so that a tick costs a viewer one write.
    pub(super) fn poll_write(&mut self, context: &mut Context) -> Poll<Result<(), Error>> {
        let Some(socket) = &mut self.socket else { return Poll::Ready(Ok(())) };
        while self.ping_due || !self.backlog.is_empty() {
            ready!(socket.poll_ready_unpin(context))?;
            if std::mem::take(&mut self.ping_due) {
                socket.start_send_unpin(Message::Ping(Default::default()))?;
            } else if let Some(line) = self.backlog.pop_front() {
                self.backlog_bytes -= line.len();
                socket.start_send_unpin(Message::Text(line))?;
            }
            self.unflushed = true;
        }
        if self.unflushed {
            ready!(socket.poll_flush_unpin(context))?;
            self.unflushed = false;
        }
        Poll::Ready(Ok(()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backlog_over_its_limit_is_dropped() {
        let mut outlet = Outlet::default();
        assert_eq!(
            ["123456", "123456", "1"].map(|line| outlet.queue(line.into(), 10)),
            [true, true, false]
        );
        assert!(outlet.backlog.is_empty());
    }
}
