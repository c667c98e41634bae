//! Turns what a connection sends into messages, within the limits on their size and rate.

use std::io::{self, Read, Write};
use std::num::NonZeroU32;
use std::task::Poll;

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::server::Error;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig, WebSocketContext};
use tokio_tungstenite::tungstenite::{self, Message};

use super::inbound::{self, Inbound};
use super::send_queue::SendQueue;
use super::{CloseCode, CloseReason, Closed, Encoded};
use crate::settings::Limits;

/// It is zeroed before every read, and most messages are under 100 bytes.
const READ_BUFFER: usize = 256;
const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(3).unwrap();
/// Each refusal for rate counts up and each accepted message down; at this count the socket closes.
const FLOOD: u32 = 200;

/// A message, or what is wrong with it, or the end of the connection.
pub(crate) type Received = Result<Result<Inbound, Error>, Closed>;

pub(super) struct Reader {
    websocket: WebSocketContext,
    most_bytes: usize,
    rate: DefaultDirectRateLimiter,
    flood: u32,
    most_a_second: NonZeroU32,
    deepest: u32,
    /// Set by every message, a pong too.
    pub(super) sign_of_life: bool,
}

/// Tungstenite's view of a connection. All that it writes is answers to pings and to a close.
struct Duplex<'a, R> {
    source: R,
    queue: &'a mut SendQueue,
}

impl<R: Read> Read for Duplex<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.source.read(buffer)
    }
}

impl<R> Write for Duplex<'_, R> {
    fn write(&mut self, frames: &[u8]) -> io::Result<usize> {
        self.queue.push(Encoded::framed(frames));
        Ok(frames.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct NoMoreYet;

impl Read for NoMoreYet {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::ErrorKind::WouldBlock.into())
    }
}

impl Reader {
    pub(super) fn new(limits: &Limits) -> Self {
        let most_a_second = limits.messages_per_second;
        let burst = most_a_second.saturating_mul(BURST_SECONDS);
        let most_bytes = limits.message_bytes.get() as usize;
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER)
            .max_message_size(Some(most_bytes))
            .max_frame_size(Some(most_bytes));
        Self {
            websocket: WebSocketContext::new(Role::Server, Some(config)),
            most_bytes,
            rate: RateLimiter::direct(Quota::per_second(most_a_second).allow_burst(burst)),
            flood: 0,
            most_a_second,
            deepest: limits.message_depth.get(),
            sign_of_life: false,
        }
    }

    /// Pending once `source` would block.
    pub(super) fn next(&mut self, source: impl Read, queue: &mut SendQueue) -> Poll<Received> {
        let stream = &mut Duplex { source, queue };
        loop {
            let message = self.websocket.read(stream);
            if let Ok(Message::Ping(_) | Message::Close(_)) = message {
                let _ = self.websocket.flush(stream);
            }
            let message = match message {
                Ok(Message::Text(json)) => return Poll::Ready(self.judge(&json)),
                Ok(Message::Close(_)) => return Poll::Ready(Err(Closed(None))),
                Ok(message) => message,
                Err(tungstenite::Error::Io(error)) if error.kind() == io::ErrorKind::WouldBlock => {
                    return Poll::Pending;
                }
                Err(error) => return Poll::Ready(Err(self.explain(&error))),
            };
            if let Some(refusal) = self.count("") {
                return Poll::Ready(refusal);
            }
            if message.is_binary() {
                let error = Error::new(ErrorCode::BadMessage, "Send JSON in text frames.");
                return Poll::Ready(Ok(Err(error)));
            }
        }
    }

    /// The same, for bytes that have been read already. It is pending once they are used up.
    pub(super) fn next_of(&mut self, bytes: &mut &[u8], queue: &mut SendQueue) -> Poll<Received> {
        self.next(bytes.chain(NoMoreYet), queue)
    }

    fn judge(&mut self, json: &str) -> Received {
        self.count(json).unwrap_or_else(|| {
            self.flood = self.flood.saturating_sub(1);
            Ok(inbound::parse(json, self.deepest))
        })
    }

    /// Gives a refusal if the message is one too many.
    fn count(&mut self, json: &str) -> Option<Received> {
        self.sign_of_life = true;
        self.rate.check().err()?;
        let advice = format!("Send at most {} messages a second.", self.most_a_second);
        let mut error = Error::new(ErrorCode::RateLimited, advice);
        error.seq = inbound::seq_of(json);
        self.flood += 1;
        if self.flood < FLOOD {
            return Some(Ok(Err(error)));
        }
        Some(Err(Closed(Some(CloseReason { close_code: CloseCode::Policy, error }))))
    }

    fn explain(&self, error: &tungstenite::Error) -> Closed {
        Closed(match error {
            tungstenite::Error::Capacity(_) => {
                let message = format!("A message may have at most {} bytes.", self.most_bytes);
                Some(CloseReason::new(CloseCode::Size, ErrorCode::MessageTooLarge, message))
            }
            tungstenite::Error::Utf8(_) => Some(CloseReason::new(
                CloseCode::Invalid,
                ErrorCode::BadMessage,
                "Text must be UTF-8.",
            )),
            _ => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;
    use tiltyard_games::lab::Dice;
    use tokio_tungstenite::tungstenite::protocol::frame::Frame;
    use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

    use super::*;
    use crate::settings::Settings;

    fn reader() -> Reader {
        Reader::new(&Settings::parse_from(["server", "--message-bytes", "400"]).limits)
    }

    fn masked(mut frame: Frame, out: &mut Vec<u8>) {
        frame.header_mut().mask = Some([7, 0, 200, out.len() as u8]);
        frame.format(out).unwrap();
    }

    fn part(text: &[u8], kind: Data, last: bool) -> Frame {
        Frame::message(text.to_vec(), OpCode::Data(kind), last)
    }

    #[test]
    fn commands_come_out_whole_and_in_order_however_they_are_framed_and_cut() {
        for seed in 0..300_u128 {
            let (mut dice, mut stream) = (Dice::new(seed.into(), 0), Vec::new());
            for seq in 0..12 {
                let padding = " ".repeat(dice.below(200) as usize);
                let json = format!(r#"{{"type":"command","seq":{seq},"command":{{}}}}{padding}"#);
                let (head, tail) = json.as_bytes().split_at(dice.below(30) as usize);
                let whole = dice.chance(90);
                let first = if whole { json.as_bytes() } else { head };
                masked(part(first, Data::Text, whole), &mut stream);
                if dice.chance(20) {
                    masked(Frame::ping(vec![1, 2]), &mut stream);
                }
                if !whole {
                    masked(part(tail, Data::Continue, true), &mut stream);
                }
            }
            let (mut reader, mut queue, mut received) =
                (reader(), SendQueue::new(1000), Vec::new());
            for mut bytes in stream.chunks(1 + dice.below(700) as usize) {
                while let Poll::Ready(message) = reader.next_of(&mut bytes, &mut queue) {
                    let Ok(Ok(Inbound::Command(command))) = message else { break };
                    received.extend(command.seq);
                }
            }
            assert_eq!(received, Vec::from_iter(0..12), "seed {seed}");
        }
    }

    #[test]
    fn a_frame_that_breaks_the_rules_closes_the_connection() {
        let text = |bytes: &[u8]| part(bytes, Data::Text, true);
        let mut reserved = text(b"{}");
        reserved.header_mut().rsv1 = true;
        for (frames, close_code) in [
            (vec![text(&[b' '; 401])], Some(CloseCode::Size)),
            (vec![text(b"\xff")], Some(CloseCode::Invalid)),
            (vec![reserved], None),
            (vec![part(b"{", Data::Text, false), text(b"{}")], None),
        ] {
            let (mut reader, mut queue, mut last) = (reader(), SendQueue::new(1000), Poll::Pending);
            for frame in frames {
                let mut bytes = Vec::new();
                masked(frame, &mut bytes);
                last = reader.next_of(&mut &bytes[..], &mut queue);
            }
            let closed = last.map_err(|Closed(reason)| reason.map(|why| why.close_code));
            assert_eq!(closed.map_ok(drop), Poll::Ready(Err(close_code)));
        }
    }
}
