//! Moves a connection's bytes, for its own task or for the lane of the match that it plays in.
//!
//! A command does nothing until its match ticks, so waking a task for each one buys no latency. A
//! seated player's socket therefore lies in a berth, where the lane reads its commands and writes
//! its frames. Anything else (another message, a long one, a hang-up) recalls the task, which reads
//! on until the socket is drained. A socket too full to write to leaves its berth until it has room.

use std::io::{self, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::task::{Context, Poll, Waker};

use bytes::{Buf, Bytes};
use tokio::net::TcpStream;

use super::inbound::{Inbound, RawCommand};
use super::inlet::{Heard, Inlet};
use super::outlet::Outlet;
use super::tcp::{Berth, Tcp};
use super::{Closed, Farewell, Line};
use crate::settings::Limits;

pub(super) struct Channel {
    tcp: Tcp,
    outlet: Outlet,
    inlet: Inlet,
    /// Read from the socket, and not yet decoded.
    unread: Bytes,
    /// What the lane heard and left for the task.
    held: Option<Box<Heard>>,
    berth: Option<Berth>,
    /// The socket may lie in a berth that is no longer its own.
    moved: bool,
    /// It is the task's turn to read, and the lane keeps off.
    recalled: bool,
    farewell: Option<Box<Farewell>>,
    /// The connection's own task, while it sleeps.
    task: Option<Waker>,
}

impl Channel {
    pub(super) fn new(stream: TcpStream, unread: &[u8], limits: &Limits) -> Self {
        Self {
            tcp: Tcp::Waking(stream),
            outlet: Outlet::new(limits.backlog_bytes.get() as usize),
            inlet: Inlet::new(limits),
            unread: Bytes::copy_from_slice(unread),
            held: None,
            berth: None,
            moved: false,
            recalled: false,
            farewell: None,
            task: None,
        }
    }

    pub(super) fn send(&mut self, line: Line) {
        if self.farewell.is_none() {
            self.outlet.queue(line);
            self.wake();
        }
    }

    pub(super) fn close(&mut self, farewell: Farewell) {
        self.farewell.get_or_insert(farewell.into());
        self.recall();
    }

    pub(super) fn set_berth(&mut self, berth: Option<Berth>) {
        if self.berth.is_some() || berth.is_some() {
            (self.berth, self.moved) = (berth, true);
            self.recall();
        }
    }

    pub(super) fn take_sign_of_life(&mut self) -> bool {
        std::mem::take(&mut self.inlet.sign_of_life)
    }

    fn recall(&mut self) {
        self.recalled = true;
        self.wake();
    }

    fn wake(&mut self) {
        if let Some(task) = self.task.take() {
            task.wake();
        }
    }

    /// For the lane: writes at once, and leaves to the task only what the socket does not take.
    pub(super) fn send_now(&mut self, mut framed: &[u8]) {
        if self.outlet.is_idle() {
            framed = &framed[self.tcp.try_write(framed)..];
        }
        if !framed.is_empty() {
            self.send(Line::framed(framed));
        }
    }

    /// For the lane: takes the commands that have come, and says if it has left the task any more.
    pub(super) fn hear(
        &mut self,
        room: &mut [u8],
        last_report: bool,
        take: impl FnMut(RawCommand),
    ) -> bool {
        // A panic in a parser must cost one connection, not the lane.
        if catch_unwind(AssertUnwindSafe(|| self.read_once(room, last_report, take))).is_err() {
            self.held = Some(Err(Closed(None)).into());
            self.recall();
        }
        self.recalled
    }

    fn read_once(&mut self, room: &mut [u8], last_report: bool, mut take: impl FnMut(RawCommand)) {
        let Some(stream) = self.tcp.berthed().filter(|_| !self.recalled) else { return };
        let count = match stream.read(room) {
            Ok(count) if count > 0 => count,
            Err(error) if error.kind() == io::ErrorKind::WouldBlock && !last_report => return,
            _ => return self.recall(),
        };
        let more_may_wait = last_report || count == room.len();
        let mut bytes = &mut room[..count];
        while let Poll::Ready(heard) = self.inlet.next_of(&mut bytes, &mut self.outlet) {
            if let Ok(Ok(Inbound::Command(command))) = heard {
                take(command);
            } else {
                (self.held, self.unread) = (Some(heard.into()), Bytes::copy_from_slice(bytes));
                return self.recall();
            }
        }
        // The lane is told only of bytes that come later, so any that are left need the task.
        if more_may_wait || !self.outlet.is_idle() {
            self.recall();
        }
    }

    /// For the task: writes what is waiting, and reads the next message.
    pub(super) fn poll_message(&mut self, context: &mut Context) -> Poll<Heard> {
        if let Some(farewell) = self.farewell.clone() {
            return Poll::Ready(Err(Closed(Some(*farewell))));
        }
        self.task.get_or_insert_with(|| context.waker().clone());
        if std::mem::take(&mut self.moved) {
            self.tcp.unberth()?;
        }
        if let Some(heard) = self.held.take() {
            return Poll::Ready(*heard);
        }
        // A peer that has stopped reading leaves this pending, and may still be read from.
        let _ = self.outlet.poll_write(&mut self.tcp, context)?;
        if self.recalled || self.tcp.berthed().is_none() {
            let mut socket = self.tcp.reader(context);
            let source = Read::chain((&mut self.unread).reader(), &mut socket);
            if let Poll::Ready(heard) = self.inlet.next(source, &mut self.outlet) {
                return Poll::Ready(heard);
            }
            self.recalled = socket.yielded;
            let written = self.outlet.poll_write(&mut self.tcp, context)?;
            if let Some(berth) = self.berth.as_ref().filter(|_| written.is_ready()) {
                self.tcp.berth(berth)?;
            }
        }
        if self.outlet.is_overrun() {
            let farewell =
                Farewell::too_slow("Your connection fell too far behind. Connect again.");
            return Poll::Ready(Err(Closed(Some(farewell))));
        }
        Poll::Pending
    }

    /// Gives up the socket, with all that is still to be written to it.
    pub(super) fn release(&mut self) -> (Tcp, Outlet) {
        self.task = None;
        (std::mem::take(&mut self.tcp), std::mem::replace(&mut self.outlet, Outlet::new(0)))
    }
}
