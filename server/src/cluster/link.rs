//! Messages to and from one other node, in order and each once. NATS drops what it cannot deliver at
//! once, so what has not been acknowledged is sent again.

use std::time::Duration;

use bytes::{Buf, BufMut, Bytes, BytesMut};
use rmp_serde::decode;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::time::Instant;

/// Where the packet's bytes begin in all that its sender has sent, and how many it has received.
const HEADER_BYTES: usize = 16;
/// The most in one packet, unless NATS takes less.
const PACKET_BYTES: usize = 256 << 10;
const IN_FLIGHT_BYTES: usize = 4 << 20;
const RESEND_AFTER: Duration = Duration::from_millis(400);
const ACKNOWLEDGE_AFTER: Duration = Duration::from_millis(100);
const SIGN_OF_LIFE_AFTER: Duration = Duration::from_millis(400);

pub(super) struct Link {
    /// Each message after its length, from byte `acknowledged` on.
    outgoing: BytesMut,
    acknowledged: u64,
    in_flight: usize,
    waiting_since: Instant,
    last_sent: Instant,
    incoming: BytesMut,
    received: u64,
    owes_acknowledgement: bool,
    pub(super) last_heard: Instant,
    /// When the other node last acknowledged more, or was heard with nothing left to acknowledge.
    pub(super) last_progress: Instant,
}

impl Link {
    pub(super) fn new() -> Self {
        let now = Instant::now();
        Self {
            outgoing: BytesMut::new(),
            acknowledged: 0,
            in_flight: 0,
            waiting_since: now,
            last_sent: now,
            incoming: BytesMut::new(),
            received: 0,
            owes_acknowledgement: false,
            last_heard: now,
            last_progress: now,
        }
    }

    pub(super) fn push(&mut self, message: &impl Serialize) {
        let bytes = rmp_serde::to_vec(message).unwrap_or_default();
        self.outgoing.put_u32(bytes.len() as u32);
        self.outgoing.put(&bytes[..]);
    }

    pub(super) fn backlog(&self) -> usize {
        self.outgoing.len()
    }

    /// The next packet that is due, of at most `most_bytes`.
    pub(super) fn packet(&mut self, most_bytes: usize) -> Option<Vec<u8>> {
        let now = Instant::now();
        let room = most_bytes.saturating_sub(HEADER_BYTES).min(PACKET_BYTES);
        if self.in_flight == 0 || now - self.waiting_since >= RESEND_AFTER {
            (self.in_flight, self.waiting_since) = (0, now);
        }
        let (start, end) =
            (self.in_flight, self.outgoing.len().min(self.in_flight + room).min(IN_FLIGHT_BYTES));
        let quiet = if self.owes_acknowledgement { ACKNOWLEDGE_AFTER } else { SIGN_OF_LIFE_AFTER };
        if start == end && now - self.last_sent < quiet {
            return None;
        }
        (self.in_flight, self.last_sent, self.owes_acknowledgement) = (end, now, false);
        let header = [self.acknowledged + start as u64, self.received].map(u64::to_be_bytes);
        Some([header.as_flattened(), &self.outgoing[start..end]].concat())
    }

    pub(super) fn receive(&mut self, mut bytes: Bytes) {
        let (Ok(offset), Ok(received)) = (bytes.try_get_u64(), bytes.try_get_u64()) else { return };
        let now = Instant::now();
        self.last_heard = now;
        let done = (received.saturating_sub(self.acknowledged) as usize).min(self.outgoing.len());
        if done > 0 {
            self.outgoing.advance(done);
            self.acknowledged += done as u64;
            (self.in_flight, self.waiting_since) = (self.in_flight.saturating_sub(done), now);
        }
        if done > 0 || self.outgoing.is_empty() {
            self.last_progress = now;
        }
        self.owes_acknowledgement |= !bytes.is_empty();
        // What follows a gap is dropped, and comes again.
        if let Some(new) =
            self.received.checked_sub(offset).and_then(|known| bytes.get(known as usize..))
        {
            self.incoming.put(new);
            self.received += new.len() as u64;
        }
    }

    /// The next message that has come whole.
    pub(super) fn message<T: DeserializeOwned>(&mut self) -> Option<Result<T, decode::Error>> {
        let (length, rest) = self.incoming.split_first_chunk()?;
        let length = u32::from_be_bytes(*length) as usize;
        let message = rmp_serde::from_slice(rest.get(..length)?);
        self.incoming.advance(4 + length);
        Some(message)
    }
}

#[cfg(test)]
mod tests {
    use tiltyard_games::Dice;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn messages_come_once_and_in_order_whatever_is_lost_doubled_or_overtaken() {
        for seed in 0..40_u128 {
            let mut dice = Dice::new(seed.into(), 0);
            let mut ends = [(); 2].map(|()| (Link::new(), Vec::<Bytes>::new(), Vec::new()));
            let size = |number: usize| if number == 7 { 3 * PACKET_BYTES } else { number };
            for step in 0..600 {
                tokio::time::advance(Duration::from_millis(50)).await;
                for near in [0, 1] {
                    if step < 50 {
                        ends[near].0.push(&"x".repeat(size(step)));
                    }
                    while let Some(packet) = ends[near].0.packet(PACKET_BYTES) {
                        let (copies, on_its_way) = (dice.below(3) as usize, &mut ends[1 - near].1);
                        assert!(packet.len() <= PACKET_BYTES);
                        on_its_way.extend(vec![Bytes::from(packet); copies]);
                    }
                    let (link, on_its_way, heard) = &mut ends[near];
                    while !on_its_way.is_empty() && dice.chance(90) {
                        let next = if dice.chance(90) { 0 } else { on_its_way.len() - 1 };
                        link.receive(on_its_way.remove(next));
                    }
                    while let Some(message) = link.message::<String>() {
                        heard.push(message.unwrap().len());
                    }
                }
            }
            for (link, _, heard) in ends {
                assert_eq!(heard, Vec::from_iter((0..50).map(size)), "seed {seed}");
                assert_eq!(link.backlog(), 0, "seed {seed}");
            }
        }
    }
}
