//! The way to one connection. Anyone can send on it at once, and nobody ever waits for it.

mod channel;
mod decoder;
mod farewell;
pub(crate) mod inbound;
mod inlet;
mod line;
mod outlet;
mod tcp;

use std::future::poll_fn;
use std::sync::Arc;
use std::task::{Context, Poll};

use parking_lot::Mutex;
use tiltyard_games::lab::prefetch;
use tiltyard_protocol::Seat;
use tiltyard_protocol::server::ServerMessage;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
pub(crate) use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

use self::channel::Channel;
pub(crate) use self::farewell::{Closed, Farewell};
use self::inbound::RawCommand;
pub(crate) use self::inlet::Heard;
pub(crate) use self::line::{Line, frame_text};
pub(crate) use self::tcp::Berth;
use crate::matches::MatchHandle;
use crate::settings::Limits;

pub(crate) struct Link(Mutex<State>);

struct State {
    channel: Channel,
    attendance: Option<Attendance>,
    /// Rises whenever the attendance changes, which cuts off the match attended before.
    ticket: u64,
}

/// The match that a connection plays in or watches.
#[derive(Clone)]
pub(crate) struct Attendance {
    pub(crate) handle: Arc<MatchHandle>,
    pub(crate) seat: Option<Seat>,
    pub(crate) viewer: Viewer,
}

impl Link {
    /// `unread` is what came in behind the request for the upgrade.
    pub(crate) fn new(stream: TcpStream, unread: &[u8], limits: &Limits) -> Arc<Self> {
        let channel = Channel::new(stream, unread, limits);
        Arc::new(Self(Mutex::new(State { channel, attendance: None, ticket: 0 })))
    }

    /// Tells one link from every other that is open.
    pub(crate) fn id(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    pub(crate) fn send(&self, message: &ServerMessage) {
        self.send_line(Line::of(message));
    }

    pub(crate) fn send_line(&self, line: Line) {
        self.0.lock().channel.send(line);
    }

    /// Sends only if the connection is in the hall, not at a match.
    pub(crate) fn send_in_hall(&self, line: &Line) {
        let mut state = self.0.lock();
        if state.attendance.is_none() {
            state.channel.send(line.clone());
        }
    }

    /// What was sent before still goes out, then the error, then a close frame.
    pub(crate) fn close(&self, farewell: Farewell) {
        let mut state = self.0.lock();
        state.set_attendance(None);
        state.channel.close(farewell);
    }

    pub(crate) fn attend(
        self: &Arc<Self>,
        handle: &Arc<MatchHandle>,
        seat: Option<Seat>,
    ) -> Viewer {
        let mut state = self.0.lock();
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
        self.0.lock().set_attendance(None);
    }

    pub(crate) fn attendance(&self) -> Option<Attendance> {
        self.0.lock().attendance.clone()
    }

    /// For the connection's own task: writes what is waiting, and reads the next message.
    pub(crate) fn poll_message(&self, context: &mut Context) -> Poll<Heard> {
        self.0.lock().channel.poll_message(context)
    }

    pub(crate) fn ping(&self) {
        self.send_line(Line::control(Frame::ping(Vec::new())));
    }

    /// Whether anything has come since the last call.
    pub(crate) fn take_sign_of_life(&self) -> bool {
        self.0.lock().channel.take_sign_of_life()
    }

    /// Writes what is waiting and the farewell, and waits for the peer to hang up.
    pub(crate) async fn part(&self, farewell: Option<Farewell>) -> Option<()> {
        let (mut tcp, mut outlet) = self.0.lock().channel.release();
        let last_words = farewell.into_iter().flat_map(Farewell::lines);
        last_words.for_each(|line| outlet.queue_regardless(line));
        poll_fn(|context| outlet.poll_write(&mut tcp, context)).await.ok()?;
        let mut stream = tcp.into_stream()?;
        stream.shutdown().await.ok()?;
        // Closing over unread bytes resets the connection, which can destroy the farewell.
        tokio::io::copy(&mut stream, &mut tokio::io::sink()).await.ok().map(drop)
    }

    /// Closes the socket now, though a match may hold the link a little longer.
    pub(crate) fn sever(&self) {
        drop(self.0.lock().channel.release());
    }
}

impl State {
    fn set_attendance(&mut self, attendance: Option<Attendance>) {
        self.ticket += 1;
        self.attendance = attendance;
        self.channel.set_berth(None);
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
        self.if_present(|state| state.channel.send(line.clone()))
    }

    /// Spares a wake-up for each frame. It makes a system call, so it is not for a crowd.
    pub(crate) fn send_now(&self, framed: &[u8]) {
        self.if_present(|state| state.channel.send_now(framed));
    }

    /// While it has a berth, a player's commands come only through [`Viewer::hear`] or by mail.
    pub(crate) fn set_berth(&self, berth: Option<Berth>) {
        self.if_present(|state| state.channel.set_berth(berth));
    }

    /// To be called whenever the berth reports the socket, saying if it will not do so again.
    /// Nothing else is read from it while `take` runs. True if the task was left something.
    pub(crate) fn hear(
        &self,
        room: &mut [u8],
        last_report: bool,
        take: impl FnMut(RawCommand),
    ) -> bool {
        let mut recalled = false;
        self.if_present(|state| recalled = state.channel.hear(room, last_report, take));
        recalled
    }

    pub(crate) fn prefetch(&self) {
        prefetch(&*self.link);
    }

    pub(crate) fn is_present(&self) -> bool {
        self.if_present(|_| {})
    }

    /// Sends a last message, and returns the viewer to the hall.
    pub(crate) fn dismiss(&self, line: &Line) {
        self.if_present(|state| {
            state.channel.send(line.clone());
            state.set_attendance(None);
        });
    }

    /// Turns a player into a spectator.
    pub(crate) fn unseat(&self) {
        self.if_present(|state| {
            state.attendance.iter_mut().for_each(|at| at.seat = None);
            state.channel.set_berth(None);
        });
    }

    fn if_present(&self, action: impl FnOnce(&mut State)) -> bool {
        let mut state = self.link.0.lock();
        (state.ticket == self.ticket).then(|| action(&mut state)).is_some()
    }
}
