//! The messages that wait to be written to a connection.

use std::collections::VecDeque;
use std::io::{self, IoSlice};
use std::task::{Context, Poll, ready};

use bytes::{Buf, Bytes};

use super::Encoded;
use super::stream::Stream;

const MESSAGES_A_WRITE: usize = 16;

pub(super) struct SendQueue {
    /// The first may be the rest of a message that has been written in part.
    backlog: VecDeque<Bytes>,
    bytes: usize,
    limit: usize,
    overrun: bool,
    /// It ends with a close frame, which nothing may follow.
    sealed: bool,
}

impl SendQueue {
    pub(super) fn new(limit: usize) -> Self {
        Self { backlog: VecDeque::new(), bytes: 0, limit, overrun: false, sealed: false }
    }

    pub(super) fn is_idle(&self) -> bool {
        self.backlog.is_empty() && !self.overrun && !self.sealed
    }

    /// The backlog grew past its limit, and was dropped. Nothing has been queued since.
    pub(super) fn is_overrun(&self) -> bool {
        self.overrun
    }

    pub(super) fn push(&mut self, message: Encoded) {
        if self.bytes > self.limit {
            self.backlog.truncate(1);
            self.bytes = self.backlog.front().map_or(0, Bytes::len);
            self.overrun = true;
        }
        if !self.overrun {
            self.push_regardless(message);
        }
    }

    /// For a connection's last words.
    pub(super) fn push_regardless(&mut self, Encoded(message): Encoded) {
        if !self.sealed {
            self.bytes += message.len();
            self.backlog.push_back(message);
        }
    }

    pub(super) fn seal(&mut self) {
        self.sealed = true;
    }

    /// What is waiting goes out together, so that a tick costs a viewer one write.
    pub(super) fn poll_write(
        &mut self,
        stream: &mut Stream,
        context: &mut Context,
    ) -> Poll<io::Result<()>> {
        while !self.backlog.is_empty() {
            let mut parts = [IoSlice::new(&[]); MESSAGES_A_WRITE];
            parts
                .iter_mut()
                .zip(&self.backlog)
                .for_each(|(part, message)| *part = IoSlice::new(message));
            let count = self.backlog.len().min(MESSAGES_A_WRITE);
            match ready!(stream.poll_write(context, &parts[..count]))? {
                0 => return Poll::Ready(Err(io::ErrorKind::WriteZero.into())),
                written => self.forget(written),
            }
        }
        Poll::Ready(Ok(()))
    }

    fn forget(&mut self, mut written: usize) {
        self.bytes -= written;
        while let Some(message) = self.backlog.pop_front_if(|message| message.len() <= written) {
            written -= message.len();
        }
        if let Some(message) = self.backlog.front_mut() {
            message.advance(written);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backlog_over_its_limit_is_dropped_but_for_the_message_begun() {
        let mut queue = SendQueue::new(10);
        ["ab", "cdefgh", "ijklmn"]
            .iter()
            .for_each(|message| queue.push(Encoded((*message).into())));
        queue.forget(3);
        assert!(!queue.is_overrun());
        ["o", "p"].iter().for_each(|message| queue.push(Encoded((*message).into())));
        assert!(queue.is_overrun());
        assert_eq!(queue.backlog, ["defgh"]);
    }
}
