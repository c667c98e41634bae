//! Judges what a connection sends, by the limits on its size and rate.

use std::io::{self, Read};
use std::num::NonZeroU32;
use std::task::Poll;

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::server::Error;
use tokio_tungstenite::tungstenite::{self, Message};

use super::decoder::Decoder;
use super::inbound::{self, Inbound};
use super::outlet::Outlet;
use super::{CloseCode, Closed, Farewell};
use crate::settings::Limits;

const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(3).unwrap();
/// Each refusal for rate counts up and each accepted message down; at this count the socket closes.
const FLOOD: u32 = 200;

/// A message, or what is wrong with it, or the end of the connection.
pub(crate) type Heard = Result<Result<Inbound, Error>, Closed>;

pub(super) struct Inlet {
    decoder: Decoder,
    rate: DefaultDirectRateLimiter,
    flood: u32,
    most_a_second: NonZeroU32,
    deepest: u32,
    /// Set by every message, a pong too.
    pub(super) sign_of_life: bool,
}

struct NoMoreYet;

impl Read for NoMoreYet {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::ErrorKind::WouldBlock.into())
    }
}

impl Inlet {
    pub(super) fn new(limits: &Limits) -> Self {
        let most_a_second = limits.messages_per_second;
        let burst = most_a_second.saturating_mul(BURST_SECONDS);
        Self {
            decoder: Decoder::new(limits.message_bytes.get() as usize),
            rate: RateLimiter::direct(Quota::per_second(most_a_second).allow_burst(burst)),
            flood: 0,
            most_a_second,
            deepest: limits.message_depth.get(),
            sign_of_life: false,
        }
    }

    /// Pending once `source` would block.
    pub(super) fn next(&mut self, mut source: impl Read, outlet: &mut Outlet) -> Poll<Heard> {
        loop {
            let message = match self.decoder.read(&mut source, outlet) {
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
    pub(super) fn next_of(&mut self, bytes: &mut &mut [u8], outlet: &mut Outlet) -> Poll<Heard> {
        if let Some(text) = self.decoder.shortcut(bytes) {
            let text = str::from_utf8(text).map_err(|error| self.explain(&error.into()))?;
            return Poll::Ready(self.judge(text));
        }
        if bytes.is_empty() && self.decoder.is_empty() {
            return Poll::Pending;
        }
        let mut rest = &**bytes;
        let heard = self.next(Read::chain(&mut rest, NoMoreYet), outlet);
        let used = bytes.len() - rest.len();
        *bytes = &mut std::mem::take(bytes)[used..];
        heard
    }

    fn judge(&mut self, json: &str) -> Heard {
        self.count(json).unwrap_or_else(|| {
            self.flood = self.flood.saturating_sub(1);
            Ok(inbound::parse(json, self.deepest))
        })
    }

    /// Gives a refusal if the message is one too many.
    fn count(&mut self, json: &str) -> Option<Heard> {
        self.sign_of_life = true;
        self.rate.check().err()?;
        let advice = format!("Send at most {} messages a second.", self.most_a_second);
        let mut error = Error::new(ErrorCode::RateLimited, advice);
        error.seq = inbound::seq_of(json);
        self.flood += 1;
        if self.flood < FLOOD {
            return Some(Ok(Err(error)));
        }
        Some(Err(Closed(Some(Farewell { close_code: CloseCode::Policy, error }))))
    }

    fn explain(&self, error: &tungstenite::Error) -> Closed {
        Closed(match error {
            tungstenite::Error::Capacity(_) => {
                let message =
                    format!("A message may have at most {} bytes.", self.decoder.most_bytes);
                Some(Farewell::new(CloseCode::Size, ErrorCode::MessageTooLarge, message))
            }
            tungstenite::Error::Utf8(_) => Some(Farewell::new(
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

    fn inlet() -> Inlet {
        Inlet::new(&Settings::parse_from(["server", "--message-bytes", "400"]).limits)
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
            let (mut inlet, mut outlet, mut heard) = (inlet(), Outlet::new(1000), Vec::new());
            for mut bytes in stream.chunks_mut(1 + dice.below(700) as usize) {
                while let Poll::Ready(message) = inlet.next_of(&mut bytes, &mut outlet) {
                    let Ok(Ok(Inbound::Command(command))) = message else { break };
                    heard.extend(command.seq);
                }
            }
            assert_eq!(heard, Vec::from_iter(0..12), "seed {seed}");
        }
    }

    #[test]
    fn the_shortcut_lets_through_nothing_that_tungstenite_refuses() {
        let text = |bytes: &[u8]| part(bytes, Data::Text, true);
        let mut reserved = text(b"{}");
        reserved.header_mut().rsv1 = true;
        for (frames, close_code) in [
            (vec![text(&[b' '; 401])], Some(CloseCode::Size)),
            (vec![text(b"\xff")], Some(CloseCode::Invalid)),
            (vec![reserved], None),
            (vec![part(b"{", Data::Text, false), text(b"{}")], None),
        ] {
            let (mut inlet, mut outlet, mut last) = (inlet(), Outlet::new(1000), Poll::Pending);
            for frame in frames {
                let mut bytes = Vec::new();
                masked(frame, &mut bytes);
                last = inlet.next_of(&mut &mut bytes[..], &mut outlet);
            }
            let closed = last.map_err(|Closed(farewell)| farewell.map(|why| why.close_code));
            assert_eq!(closed.map_ok(drop), Poll::Ready(Err(close_code)));
        }
    }
}
