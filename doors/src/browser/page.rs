//! A page, as the end of a door.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tiltyard_screens::{App, BrowserView, Display, Effect, Event, Identity, Key};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

use super::runs;
use super::wire::{FromPage, Open, ToPage, Why};
use crate::frontend::{FromVisitor, Frontend, Size};

const MESSAGE_BYTES: usize = 16 << 10;
/// Small messages that may wait behind a screen. A page that lets more pile up is dropped.
const WAITING: usize = 64;
/// The lines kept for a screen reader while the page is behind.
const LINES: usize = 20;

pub(super) struct Page {
    socket: WebSocketStream<TcpStream>,
    waiting: VecDeque<Message>,
    /// Something has been given to the socket, and is not yet all written.
    flushing: bool,
    /// The socket would take no more, when it was last tried.
    held_up: bool,
    frontage: BrowserView,
    say: VecDeque<String>,
}

impl Page {
    pub(super) async fn new(stream: TcpStream, unread: Vec<u8>) -> Self {
        let config = WebSocketConfig::default()
            .read_buffer_size(512)
            .max_write_buffer_size(1 << 20)
            .max_message_size(Some(MESSAGE_BYTES))
            .max_frame_size(Some(MESSAGE_BYTES));
        let socket =
            WebSocketStream::from_partially_read(stream, unread, Role::Server, Some(config));
        Self {
            socket: socket.await,
            waiting: VecDeque::new(),
            flushing: false,
            held_up: false,
            frontage: BrowserView::default(),
            say: VecDeque::new(),
        }
    }

    pub(super) async fn opening(&mut self) -> Option<serde_json::Result<Open>> {
        Some(serde_json::from_slice(&self.socket.next().await?.ok()?.into_data()))
    }

    pub(super) async fn close(mut self, farewell: Option<(Why, String)>) {
        if let Some((why, text)) = farewell {
            self.send(&ToPage::Closed { why, text: &text });
        }
        self.waiting.push_back(Message::Close(None));
        // Closing over unread bytes would reset the connection, and could destroy the farewell.
        let _ =
            timeout(Duration::from_secs(1), async { while self.next().await.is_some() {} }).await;
    }

    fn send(&mut self, message: &ToPage) {
        self.waiting.extend(serde_json::to_string(message).map(Message::text));
    }

    /// `None` if the socket has failed.
    fn poll_send(&mut self, context: &mut Context) -> Poll<Option<()>> {
        while self.flushing || !self.waiting.is_empty() {
            if self.flushing {
                let flushed = ready!(self.socket.poll_flush_unpin(context));
                self.flushing = false;
                if flushed.is_err() {
                    return Poll::Ready(None);
                }
            } else if let Some(message) = self.waiting.pop_front() {
                self.flushing = true;
                if self.socket.start_send_unpin(message).is_err() {
                    return Poll::Ready(None);
                }
            }
        }
        Poll::Ready(Some(()))
    }

    /// `None` for what is no message of the page's.
    fn input(&mut self, json: &str) -> Option<FromVisitor> {
        Some(FromVisitor::Event(match serde_json::from_str(json).ok()? {
            FromPage::Size { columns, rows } => {
                return Some(FromVisitor::Resize(Size::new(columns, rows)));
            }
            FromPage::Click { x, y } => Event::ClickAt(x, y),
            FromPage::Ping => {
                self.send(&ToPage::Pong);
                return None;
            }
            FromPage::Press { key, typed } => match (Key::named(&key)?, typed) {
                (Key::Char(key), Some(typed)) => Event::PressTyping { key, typed },
                (key, _) => Event::Press(key),
            },
            FromPage::Release { key } => Event::Release(Key::named(&key)?),
            FromPage::Paste { text } => Event::Paste(text),
            FromPage::Seek { tick, paused } => Event::Seek { tick, paused },
            FromPage::Blur => Event::FocusLost,
        }))
    }
}

impl Frontend for Page {
    async fn next(&mut self) -> Option<FromVisitor> {
        poll_fn(|context| {
            match self.poll_send(context) {
                Poll::Ready(None) => return Poll::Ready(None),
                Poll::Pending if self.waiting.len() > WAITING => return Poll::Ready(None),
                Poll::Pending => self.held_up = true,
                Poll::Ready(Some(())) if std::mem::take(&mut self.held_up) => {
                    return Poll::Ready(Some(FromVisitor::CaughtUp));
                }
                Poll::Ready(Some(())) => {}
            }
            let message = ready!(self.socket.poll_next_unpin(context)).and_then(Result::ok);
            Poll::Ready(message.map(|message| {
                match message {
                    Message::Pong(_) => FromVisitor::Pong,
                    _ => message
                        .to_text()
                        .ok()
                        .and_then(|json| self.input(json))
                        .unwrap_or(FromVisitor::Alive),
                }
            }))
        })
        .await
    }

    fn is_behind(&self) -> bool {
        self.held_up
    }

    fn show(&mut self, app: &mut App, display: &mut Display, Size(size): Size) {
        let (size, runs) = display.update(
            size,
            |buffer| app.draw(buffer),
            |update| (update.resized.then_some(size), runs::of(update)),
        );
        let frontage = Some(app.browser_view()).filter(|new| *new != self.frontage);
        let say = Vec::from(std::mem::take(&mut self.say));
        if size.is_some() || !runs.is_empty() || frontage.is_some() || !say.is_empty() {
            self.send(&ToPage::Screen { size, runs, frontage: frontage.as_ref(), say });
        }
        if let Some(frontage) = frontage {
            self.frontage = frontage;
        }
    }

    fn perform(&mut self, effect: Effect) {
        match effect {
            Effect::Forget { player, .. } => self.send(&ToPage::Forget { player }),
            Effect::Announce(line) => {
                self.say.push_back(line);
                self.say.drain(..self.say.len().saturating_sub(LINES));
            }
            _ => {}
        }
    }

    fn keep(&mut self, identity: &Identity, cookie: Option<String>) {
        self.send(&ToPage::Keep { identity, cookie });
    }

    fn probe(&mut self) {
        self.waiting.push_back(Message::Ping(Default::default()));
    }
}
