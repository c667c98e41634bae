//! A terminal on an SSH channel.

use std::collections::VecDeque;
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, OptionFuture};
use russh::server::{Handle, Msg};
use russh::{Channel, ChannelMsg, ChannelReadHalf, ChannelWriteHalf};
use tiltyard_protocol::text;
use tiltyard_screens::{App, Display, Event, Keyboard, ansi};
use tokio::time::{Instant, sleep_until};

use crate::request::{self, Size};

const STANDARD_ERROR: u32 = 1;

pub(crate) enum FromVisitor {
    Event(Event),
    Resize(Size),
    /// A sign of life, and nothing more.
    Alive,
    /// The answer to a probe.
    Pong,
    /// All that was sent has been taken.
    CaughtUp,
}

/// It waits for the visitor only in `next`, which also does the sending, and in `close`.
pub(crate) struct Terminal {
    reader: ChannelReadHalf,
    writer: Arc<ChannelWriteHalf<Msg>>,
    handle: Handle,
    /// It says whether the channel is still open.
    writing: Option<BoxFuture<'static, bool>>,
    probing: Option<BoxFuture<'static, ()>>,
    /// The screen has been taken over, or is with the next drawing.
    entered: bool,
    /// For the next drawing to begin with.
    copied: String,
    reporting_releases: bool,
    start: Instant,
    keyboard: Keyboard,
    events: VecDeque<Event>,
}

impl Terminal {
    pub(crate) fn new(channel: Channel<Msg>, handle: Handle) -> Self {
        let (reader, writer) = channel.split();
        Self {
            reader,
            writer: writer.into(),
            handle,
            writing: None,
            probing: None,
            entered: false,
            copied: String::new(),
            reporting_releases: false,
            start: Instant::now(),
            keyboard: Keyboard::default(),
            events: VecDeque::new(),
        }
    }

    pub(crate) fn enter(&mut self) {
        self.entered = true;
        self.write(ansi::ENTER.into());
    }

    pub(crate) async fn close(self, result: Result<(), String>) {
        let Self { reader, writer, writing, .. } = self;
        // The session would wait for room in it.
        drop(reader);
        OptionFuture::from(writing).await;
        if self.entered {
            let releases = if self.reporting_releases { ansi::report_releases(false) } else { "" };
            let _ = writer.data_bytes([releases, ansi::LEAVE].concat()).await;
        }
        if let Err(cause) = &result {
            let line = text::printable(cause) + "\r\n";
            let _ = writer.extended_data_bytes(STANDARD_ERROR, line).await;
        }
        let _ = writer.exit_status(result.is_err().into()).await;
        let _ = writer.eof().await;
        let _ = writer.close().await;
    }

    fn write(&mut self, text: String) {
        let writer = self.writer.clone();
        self.writing = Some(async move { writer.data_bytes(text).await.is_ok() }.boxed());
    }

    /// `None` once the visitor has gone. Nothing is lost if this is cancelled.
    pub(crate) async fn next(&mut self) -> Option<FromVisitor> {
        if let Some(event) = self.events.pop_front() {
            return Some(FromVisitor::Event(event));
        }
        let deadline = self.keyboard.deadline().map(|at| sleep_until(self.start + at));
        let events = tokio::select! {
            biased;
            Some(open) = OptionFuture::from(self.writing.as_mut()) => {
                self.writing = None;
                return open.then_some(FromVisitor::CaughtUp);
            }
            Some(()) = OptionFuture::from(self.probing.as_mut()) => {
                self.probing = None;
                return Some(FromVisitor::Pong);
            }
            message = self.reader.wait() => match message? {
                ChannelMsg::Data { data } => self.keyboard.read(&data, self.start.elapsed()),
                ChannelMsg::WindowChange { col_width, row_height, .. } => {
                    return Some(FromVisitor::Resize(request::size(col_width, row_height)));
                }
                ChannelMsg::Close => return None,
                _ => Vec::new(),
            },
            Some(()) = OptionFuture::from(deadline) => self.keyboard.expire(self.start.elapsed()),
        };
        self.events = events.into();
        Some(self.events.pop_front().map_or(FromVisitor::Alive, FromVisitor::Event))
    }

    pub(crate) fn is_behind(&self) -> bool {
        self.writing.is_some()
    }

    /// Draws, and sends what has changed. It must not be called while the terminal is behind.
    pub(crate) fn show(&mut self, app: &mut App, display: &mut Display, size: Size) {
        let (mut text, wanted) = (std::mem::take(&mut self.copied), app.wants_releases());
        if std::mem::replace(&mut self.reporting_releases, wanted) != wanted {
            text += ansi::report_releases(wanted);
        }
        text += &display.draw(app, size);
        if !text.is_empty() {
            self.write(text);
        }
    }

    pub(crate) fn copy(&mut self, text: &str) {
        self.copied = ansi::copy(text);
    }

    /// Asks for a sign of life. Every client refuses this request, which is an answer. Russh's own
    /// keep-alive would also be sent to someone who is typing a passphrase, and OpenSSH hangs up on that.
    pub(crate) fn probe(&mut self) {
        let handle = self.handle.clone();
        let asking = async move { _ = handle.cancel_forward_tcpip(String::new(), 0).await };
        self.probing.get_or_insert(asking.boxed());
    }
}
