//! One WebSocket: writes the link's backlog, reads within the limits, and notices silence.

use std::error::Error as _;
use std::future::poll_fn;
use std::num::NonZeroU32;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use futures_util::{SinkExt, StreamExt};
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::server::{Error, ServerMessage};
use tokio::time::{Instant, Sleep, sleep, timeout};
use tokio_tungstenite::tungstenite;

use super::inbound::{self, Inbound};
use crate::link::{Break, Farewell, Link, line};
use crate::server::Services;

const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(3).unwrap();
/// Each refusal for rate counts up and each accepted message down; at this count the socket closes.
const FLOOD: u32 = 200;
const GOODBYE: Duration = Duration::from_secs(1);
/// Silence is measured in this many beats. A ping goes out on the second.
const BEATS: u32 = 5;

/// The connection is over: the peer has gone, or the server has a reason to close it.
pub(super) struct Closed(pub(super) Option<Farewell>);

pub(super) struct Wire {
    pub(super) link: Arc<Link>,
    services: Arc<Services>,
    rate: DefaultDirectRateLimiter,
    flood: u32,

    beat: Pin<Box<Sleep>>,
    silent_beats: u32,
    pinged_at_beat: Option<u32>,
}

impl Wire {
    pub(super) fn new(socket: WebSocket, services: Arc<Services>) -> Self {
        let limits = &services.config.limits;
        let per_second = limits.messages_per_second;
        let quota =
            Quota::per_second(per_second).allow_burst(per_second.saturating_mul(BURST_SECONDS));
        Self {
            link: Link::new(socket, limits.backlog_bytes.get() as usize),
            rate: RateLimiter::direct(quota),
            beat: Box::pin(sleep(limits.silence_seconds / BEATS)),
            flood: 0,

            silent_beats: 0,
            pinged_at_beat: None,
            services,
        }
    }

    pub(super) fn refuse(&self, error: Error) {
        self.services.metrics.refused(error.code);
        self.link.send(&ServerMessage::Error(error));
    }

    /// The next well-formed message. All else that the socket needs is done while waiting for it.
    pub(super) async fn next(&mut self) -> Result<Inbound, Closed> {
        loop {
            let message = poll_fn(|context| self.poll_message(context)).await?;
            (self.silent_beats, self.pinged_at_beat) = (0, None);
            let parsed = match message {
                Message::Close(_) => return Err(Closed(None)),
                _ if self.rate.check().is_err() => Err(self.too_fast(&message)?),
                Message::Text(json) => {
                    self.flood = self.flood.saturating_sub(1);
                    inbound::parse(&json, self.services.config.limits.message_depth.get())
                }
                Message::Binary(_) => {
                    Err(Error::new(ErrorCode::BadMessage, "Send JSON in text frames."))
                }
                Message::Ping(_) | Message::Pong(_) => continue,
            };
            match parsed {
                Ok(message) => return Ok(message),
                Err(error) => self.refuse(error),
            }
        }
    }

    fn too_fast(&mut self, message: &Message) -> Result<Error, Closed> {
        let most = self.services.config.limits.messages_per_second;
        let mut error =
            Error::new(ErrorCode::RateLimited, format!("Send at most {most} messages a second."));
        error.seq = message.to_text().ok().and_then(inbound::seq_of);
        self.flood += 1;
        if self.flood < FLOOD {
            return Ok(error);
        }
        Err(Closed(Some(Farewell { close_code: close_code::POLICY, error })))
    }

    fn poll_message(&mut self, context: &mut Context) -> Poll<Result<Message, Closed>> {
        while self.beat.as_mut().poll(context).is_ready() {
            self.count_beat()?;
        }
        self.link.poll_message(context).map_err(|cause| match cause {
            Break::Farewell(farewell) => Closed(Some(farewell)),
            Break::Failed(error) => Closed(self.explain(&error)),
            Break::HungUp => Closed(None),
        })
    }

    /// Only a player's silence holds others up, so everyone else is pinged less often.
    fn count_beat(&mut self) -> Result<(), Closed> {
        let silence = self.services.config.limits.silence_seconds;
        self.beat.as_mut().reset(Instant::now() + silence / BEATS);
        self.silent_beats += 1;
        let seated = self.link.attendance().is_some_and(|at| at.seat.is_some());
        let patience = if seated { 1 } else { 4 };
        match self.pinged_at_beat {
            None if self.silent_beats >= 2 * patience => {
                self.link.ping();
                self.pinged_at_beat = Some(self.silent_beats);
            }
            Some(pinged) if self.silent_beats - pinged >= (BEATS - 2) * patience => {
                let message = "Nothing was heard from you, not even a pong.";
                return Err(Closed(Some(Farewell::new(
                    close_code::AGAIN,
                    ErrorCode::TooSlow,
                    message,
                ))));
            }
            _ => {}
        }
        Ok(())
    }

    fn explain(&self, error: &axum::Error) -> Option<Farewell> {
        let most = self.services.config.limits.message_bytes;
        match error.source()?.downcast_ref()? {
            tungstenite::Error::Capacity(_) => {
                let message = format!("A message may have at most {most} bytes.");
                Some(Farewell::new(close_code::SIZE, ErrorCode::MessageTooLarge, message))
            }
            tungstenite::Error::Utf8(_) => Some(Farewell::new(
                close_code::INVALID,
                ErrorCode::BadMessage,
                "Text must be UTF-8.",
            )),
            _ => None,
        }
    }

    pub(super) async fn close(&mut self, Closed(farewell): Closed) {
        if let Some(farewell) = &farewell {
            self.services.metrics.refused(farewell.error.code);
        }
        let goodbye = async {
            let mut socket = poll_fn(|context| self.link.poll_release(context)).await?;
            let Some(Farewell { close_code, error }) = farewell else {
                return socket.close().await.ok();
            };
            let (code, reason) = (close_code, error.code.to_string().into());
            socket.feed(Message::Text(line(&ServerMessage::Error(error)))).await.ok()?;
            socket.send(Message::Close(Some(CloseFrame { code, reason }))).await.ok()?;
            // Closing over unread bytes resets the connection, which can destroy the farewell.
            while let Some(Ok(_)) = socket.next().await {}
            if close_code == close_code::SIZE {
                sleep(GOODBYE).await;
            }
            Some(())
        };
        let _ = timeout(GOODBYE, goodbye).await;
    }
}

impl Drop for Wire {
    fn drop(&mut self) {
        self.link.sever();
    }
}
