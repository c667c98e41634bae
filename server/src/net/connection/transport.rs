//! Moves a connection's bytes, for its own task or for the lane of the match that it plays in.
//!
//! A command does nothing until its match ticks, so waking a task for each one buys no latency. A
//! seated player's socket is therefore registered with its lane's poller, and the lane reads its
//! commands and writes its frames. Anything else (another message, a long one, a hang-up) is handed
//! to the task, which reads on until the socket is drained. A socket too full to write to leaves
//! the poller until it has room.

use std::io::{self, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::task::{Context, Poll, Waker};

use bytes::{Buf, Bytes};
use tiltyard_protocol::server::Error;

use super::inbound::{Inbound, RawCommand};
use super::reader::{Reader, Received};
use super::relay::{Change, Relay};
use super::send_queue::SendQueue;
use super::stream::{Registration, Stream};
use super::{CloseReason, Closed, Encoded};
use crate::base::settings::Limits;

pub(super) struct Transport {
    stream: Stream,
    queue: SendQueue,
    pub(super) reader: Reader,
    /// Read from the socket, and not yet decoded.
    unread: Bytes,
    /// What the lane read and left for the task.
    held: Option<Box<Received>>,
    registration: Option<Registration>,
    /// The socket may still be in a poller that is no longer its own.
    moved: bool,
    /// It is the task's turn to read, and the lane keeps off.
    tasks_turn: bool,
    closing: Option<Box<CloseReason>>,
    /// The connection's own task, while it sleeps.
    task: Option<Waker>,
    /// In place of the stream.
    pub(super) relay: Option<Box<dyn Relay>>,
}

impl Transport {
    pub(super) fn new(stream: Stream, unread: &[u8], limits: &Limits, reader: Reader) -> Self {
        Self {
            stream,
            queue: SendQueue::new(limits.backlog_bytes.get() as usize),
            reader,
            unread: Bytes::copy_from_slice(unread),
            held: None,
            registration: None,
            moved: false,
            tasks_turn: false,
            closing: None,
            task: None,
            relay: None,
        }
    }

    pub(super) fn send(&mut self, message: Encoded) {
        if self.closing.is_some() {
            return;
        }
        match &mut self.relay {
            Some(relay) => relay.report(Change::Sent(message)),
            None => {
                self.queue.push(message);
                self.wake();
            }
        }
    }

    /// False if there is no relay to take it.
    pub(super) fn report(&mut self, change: Change) -> bool {
        self.relay.as_mut().filter(|_| self.closing.is_none()).map(|it| it.report(change)).is_some()
    }

    pub(super) fn close(&mut self, reason: CloseReason) {
        self.closing.get_or_insert(reason.into());
        self.hand_to_task();
    }

    pub(super) fn set_registration(&mut self, registration: Option<Registration>) {
        if self.registration.is_some() || registration.is_some() {
            (self.registration, self.moved) = (registration, true);
            self.hand_to_task();
        }
    }

    fn hand_to_task(&mut self) {
        self.tasks_turn = true;
        self.wake();
    }

    fn wake(&mut self) {
        if let Some(task) = self.task.take() {
            task.wake();
        }
    }

    /// For the lane: writes at once, and leaves to the task only what the socket does not take.
    pub(super) fn send_now(&mut self, mut framed: &[u8]) {
        if self.queue.is_idle() {
            framed = &framed[self.stream.try_write(framed)..];
        }
        if !framed.is_empty() {
            self.send(Encoded::framed(framed));
        }
    }

    /// For the lane: takes the commands that have come, and says if it has left the task any more.
    pub(super) fn read_commands(
        &mut self,
        buffer: &mut [u8],
        last_report: bool,
        take: impl FnMut(RawCommand) -> Result<(), Error>,
    ) -> bool {
        // A panic in a parser must cost one connection, not the lane.
        if catch_unwind(AssertUnwindSafe(|| self.read_once(buffer, last_report, take))).is_err() {
            self.held = Some(Err(Closed(None)).into());
            self.hand_to_task();
        }
        self.tasks_turn
    }

    fn read_once(
        &mut self,
        buffer: &mut [u8],
        last_report: bool,
        mut take: impl FnMut(RawCommand) -> Result<(), Error>,
    ) {
        let Some(stream) = self.stream.polled().filter(|_| !self.tasks_turn) else { return };
        let count = match stream.read(buffer) {
            Ok(count) if count > 0 => count,
            Err(error) if error.kind() == io::ErrorKind::WouldBlock && !last_report => return,
            _ => return self.hand_to_task(),
        };
        let more_may_wait = last_report || count == buffer.len();
        let mut bytes = &buffer[..count];
        while let Poll::Ready(received) = self.reader.next_of(&mut bytes, &mut self.queue) {
            let held = match received {
                Ok(Ok(Inbound::Command(command))) => match take(command) {
                    Ok(()) => continue,
                    Err(error) => Ok(Err(error)),
                },
                other => other,
            };
            (self.held, self.unread) = (Some(held.into()), Bytes::copy_from_slice(bytes));
            return self.hand_to_task();
        }
        // The lane is told only of bytes that come later, so any that are left need the task.
        if more_may_wait || !self.queue.is_idle() {
            self.hand_to_task();
        }
    }

    /// For the task: writes what is waiting, and reads the next message.
    pub(super) fn poll_message(&mut self, context: &mut Context) -> Poll<Received> {
        if let Some(reason) = self.closing.clone() {
            return Poll::Ready(Err(Closed(Some(*reason))));
        }
        self.task.get_or_insert_with(|| context.waker().clone());
        if let Some(relay) = &mut self.relay {
            return relay.poll_message(context);
        }
        if std::mem::take(&mut self.moved) {
            self.stream.deregister()?;
        }
        if let Some(received) = self.held.take() {
            return Poll::Ready(*received);
        }
        // A peer that has stopped reading leaves this pending, and may still be read from.
        let _ = self.queue.poll_write(&mut self.stream, context)?;
        if self.tasks_turn || self.stream.polled().is_none() {
            let mut socket = self.stream.source(context);
            let source = Read::chain((&mut self.unread).reader(), &mut socket);
            if let Poll::Ready(received) = self.reader.next(source, &mut self.queue) {
                return Poll::Ready(received);
            }
            self.tasks_turn = socket.yielded;
            let written = self.queue.poll_write(&mut self.stream, context)?;
            if let Some(registration) = self.registration.as_ref().filter(|_| written.is_ready()) {
                self.stream.register(registration)?;
            }
        }
        if self.queue.is_overrun() {
            let reason =
                CloseReason::too_slow("Your connection fell too far behind. Connect again.");
            return Poll::Ready(Err(Closed(Some(reason))));
        }
        Poll::Pending
    }

    /// Gives up the socket, with all that is still to be written to it, and the reason.
    pub(super) fn release(&mut self, reason: Option<CloseReason>) -> (Stream, SendQueue) {
        self.task = None;
        match self.relay.take() {
            Some(mut relay) => relay.report(Change::Closed(reason)),
            None => reason
                .into_iter()
                .flat_map(CloseReason::encode)
                .for_each(|last| self.queue.push_regardless(last)),
        }
        (std::mem::take(&mut self.stream), std::mem::replace(&mut self.queue, SendQueue::new(0)))
    }
}
