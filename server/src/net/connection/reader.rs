//! Turns what a connection sends into messages, within the limits on their size and rate.

use std::io::{self, Read, Write};
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::server::Error;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig, WebSocketContext};
use tokio_tungstenite::tungstenite::{self, Message};

use super::inbound::{self, Inbound};
use super::send_queue::SendQueue;
use super::{CloseCode, CloseReason, Closed, Encoded};
use crate::base::clock::Clock;
use crate::base::settings::Limits;
use crate::net::limits::{Budget, Excess};

/// It is zeroed before every read, and most messages are under 100 bytes.
const READ_BUFFER: usize = 128;
/// Frame headers are no part of a message, and empty frames are nothing else. This many bytes of
/// them count as a message more,
const HEADERS_A_MESSAGE: usize = 256;
/// and this many within one message make it too large.
const MOST_HEADERS: usize = 16 << 10;

/// A message, or what is wrong with it, or the end of the connection.
pub(crate) type Received = Result<Result<Inbound, Error>, Closed>;

pub(super) struct Reader {
    websocket: WebSocketContext,
    most_bytes: usize,
    /// Bytes read since the last message.
    pending_bytes: usize,
    pub(super) budget: Budget,
    /// Messages that are paid for, or free: the first, and those that may have piled up in a stall.
    credit: u64,
    clock: Arc<Clock>,
    stalled: Duration,
    deepest: u32,
    /// Set by every message, a pong too.
    pub(super) sign_of_life: bool,
}

/// Tungstenite's view of a connection. All that it writes is answers to pings and to a close.
struct Duplex<'a, R> {
    source: R,
    queue: &'a mut SendQueue,
    pending_bytes: &'a mut usize,
    most_pending: usize,
}

impl<R: Read> Read for Duplex<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if *self.pending_bytes > self.most_pending {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.source.read(buffer).inspect(|count| *self.pending_bytes += count)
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
    pub(super) fn new(limits: &Limits, budget: Budget, clock: Arc<Clock>) -> Self {
        let most_bytes = limits.message_bytes.get() as usize;
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER)
            .max_message_size(Some(most_bytes))
            .max_frame_size(Some(most_bytes));
        Self {
            websocket: WebSocketContext::new(Role::Server, Some(config)),
            most_bytes,
            pending_bytes: 0,
            budget,
            credit: 1,
            stalled: clock.stalled(),
            clock,
            deepest: limits.message_depth.get(),
            sign_of_life: false,
        }
    }

    /// Pending once `source` would block.
    pub(super) fn next(&mut self, mut source: impl Read, queue: &mut SendQueue) -> Poll<Received> {
        loop {
            let message = match self.read(&mut source, queue) {
                Ok(Message::Text(json)) => {
                    let refusal = self.count(&json);
                    return Poll::Ready(
                        refusal.unwrap_or_else(|| Ok(inbound::parse(&json, self.deepest))),
                    );
                }
                Ok(Message::Close(_)) => {
                    queue.seal();
                    return Poll::Ready(Err(Closed(None)));
                }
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

    /// The next message in bytes that have been read already. It is pending once they are used up.
    pub(super) fn next_of(&mut self, bytes: &mut &[u8], queue: &mut SendQueue) -> Poll<Received> {
        self.next(bytes.chain(NoMoreYet), queue)
    }

    fn read(&mut self, source: impl Read, queue: &mut SendQueue) -> tungstenite::Result<Message> {
        let (pending_bytes, most_pending) =
            (&mut self.pending_bytes, self.most_bytes + MOST_HEADERS);
        let stream = &mut Duplex { source, queue, pending_bytes, most_pending };
        let message = self.websocket.read(stream)?;
        if message.is_ping() || message.is_close() {
            let _ = self.websocket.flush(stream);
        }
        // Tungstenite reads ahead, and what it has of the next message is not headers.
        let headers =
            std::mem::take(&mut self.pending_bytes).saturating_sub(message.len() + READ_BUFFER);
        for _ in 0..headers / HEADERS_A_MESSAGE {
            // If there is none left, the message itself is refused.
            let _ = self.pay();
        }
        Ok(message)
    }

    fn pay(&mut self) -> Result<(), Excess> {
        if self.credit == 0 {
            self.credit = self.budget.take_messages()?;
        }
        self.credit -= 1;
        Ok(())
    }

    /// Gives a refusal if the message is one too many.
    fn count(&mut self, json: &str) -> Option<Received> {
        self.sign_of_life = true;
        let excess = self.pay().err()?;
        let (most, stalled) = (self.budget.messages_a_second, self.clock.stalled());
        let lost = stalled - std::mem::replace(&mut self.stalled, stalled);
        if !lost.is_zero() && self.clock.is_catching_up() {
            self.credit = (lost.as_secs_f64() * most as f64) as u64;
            return None;
        }
        let advice = match excess {
            Excess::Address => "Your address is sending too many messages.".to_owned(),
            Excess::Own | Excess::Flood => format!("Send at most {most} messages a second."),
        };
        let mut error = Error::new(ErrorCode::RateLimited, advice);
        error.seq = inbound::seq_of(json);
        Some(match excess {
            Excess::Flood => {
                Err(Closed(Some(CloseReason { close_code: CloseCode::Policy, error })))
            }
            Excess::Own | Excess::Address => Ok(Err(error)),
        })
    }

    fn explain(&self, error: &tungstenite::Error) -> Closed {
        use tungstenite::Error::{Capacity, Io, Protocol, Utf8};
        let too_large = |message| (CloseCode::Size, ErrorCode::MessageTooLarge, message);
        let (close_code, code, message) = match error {
            Capacity(_) => {
                too_large(format!("A message may have at most {} bytes.", self.most_bytes))
            }
            Io(error) if error.kind() == io::ErrorKind::FileTooLarge => {
                too_large("A message is cut into too many frames.".to_owned())
            }
            Utf8(_) => {
                (CloseCode::Invalid, ErrorCode::BadMessage, "Text must be UTF-8.".to_owned())
            }
            Protocol(ProtocolError::ResetWithoutClosingHandshake) => return Closed(None),
            Protocol(cause) => (
                CloseCode::Protocol,
                ErrorCode::BadMessage,
                format!("Bad WebSocket frame: {cause}."),
            ),
            _ => return Closed(None),
        };
        Closed(Some(CloseReason::new(close_code, code, message)))
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;
    use tiltyard_games::Dice;
    use tokio_tungstenite::tungstenite::protocol::frame::Frame;
    use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

    use super::*;
    use crate::base::settings::Settings;
    use crate::net::limits::Limiter;

    fn reader() -> Reader {
        let settings = Settings::parse_from(["server", "--message-bytes", "400"]);
        let budget =
            Limiter::new(&settings).budget(std::net::IpAddr::from([127, 0, 0, 1]).into(), None);
        Reader::new(&settings.limits, budget, Clock::new().into())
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
            (vec![reserved], Some(CloseCode::Protocol)),
            (vec![part(b"{", Data::Text, false), text(b"{}")], Some(CloseCode::Protocol)),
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
