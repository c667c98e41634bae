//! Messages to and from one other node, in order and each once. NATS drops what it cannot deliver at
//! once, so what has not been acknowledged is sent again.

use std::time::Duration;

use bytes::{Buf, BufMut, Bytes, BytesMut};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::time::Instant;

const HEADER_BYTES: usize = 24;
/// Unless NATS takes less.
const PACKET_BYTES: usize = 256 << 10;
const IN_FLIGHT_BYTES: usize = 4 << 20;
const RESEND_AFTER: Duration = Duration::from_millis(400);
const ACKNOWLEDGE_AFTER: Duration = Duration::from_millis(100);
const SIGN_OF_LIFE_AFTER: Duration = Duration::from_millis(400);

pub(super) struct Packet {
    pub(super) from: u64,
    /// Where its bytes begin in all that the sender has sent.
    offset: u64,
    /// How many bytes the sender has received.
    received: u64,
    bytes: Bytes,
}

impl Packet {
    /// Tells a node that its lease has ended.
    pub(super) fn dismissal(from: u64) -> Self {
        Self { from, offset: 0, received: u64::MAX, bytes: Bytes::new() }
    }

    pub(super) fn is_dismissal(&self) -> bool {
        self.received == u64::MAX
    }

    pub(super) fn read(mut bytes: Bytes) -> Option<Self> {
        let mut number = || bytes.try_get_u64().ok();
        Some(Self { from: number()?, offset: number()?, received: number()?, bytes })
    }

    pub(super) fn write(self) -> Bytes {
        let mut out = BytesMut::with_capacity(HEADER_BYTES + self.bytes.len());
        [self.from, self.offset, self.received].into_iter().for_each(|number| out.put_u64(number));
        out.put(self.bytes);
        out.freeze()
    }
}

pub(super) struct Link {
    own_id: u64,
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
    pub(super) fn new(own_id: u64, now: Instant) -> Self {
        Self {
            own_id,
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

    /// The next that is due. When written, it has at most `most_bytes`.
    pub(super) fn packet(&mut self, now: Instant, most_bytes: usize) -> Option<Packet> {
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
        let bytes = Bytes::copy_from_slice(&self.outgoing[start..end]);
        Some(Packet {
            from: self.own_id,
            offset: self.acknowledged + start as u64,
            received: self.received,
            bytes,
        })
    }

    pub(super) fn receive(&mut self, Packet { offset, received, bytes, .. }: Packet, now: Instant) {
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

    /// The next that has come whole.
    pub(super) fn message<T: DeserializeOwned>(
        &mut self,
    ) -> Option<Result<T, rmp_serde::decode::Error>> {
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

    #[test]
    fn messages_come_once_and_in_order_whatever_is_lost_doubled_or_overtaken() {
        for seed in 0..40_u128 {
            let (mut dice, mut now) = (Dice::new(seed.into(), 0), Instant::now());
            let mut ends = [1, 2].map(|id| (Link::new(id, now), Vec::<Bytes>::new(), Vec::new()));
            let size = |number: usize| if number == 7 { 3 * PACKET_BYTES } else { number };
            for step in 0..600 {
                now += Duration::from_millis(50);
                for near in [0, 1] {
                    if step < 50 {
                        ends[near].0.push(&"x".repeat(size(step)));
                    }
                    while let Some(packet) = ends[near].0.packet(now, PACKET_BYTES) {
                        let (copies, on_its_way) = (dice.below(3) as usize, &mut ends[1 - near].1);
                        let written = packet.write();
                        assert!(written.len() <= PACKET_BYTES);
                        on_its_way.extend(vec![written; copies]);
                    }
                    let (link, on_its_way, heard) = &mut ends[near];
                    while !on_its_way.is_empty() && dice.chance(90) {
                        let bytes = on_its_way.remove(if dice.chance(90) {
                            0
                        } else {
                            on_its_way.len() - 1
                        });
                        link.receive(Packet::read(bytes).unwrap(), now);
                    }
                    heard.extend(std::iter::from_fn(|| {
                        Some(link.message::<String>()?.unwrap().len())
                    }));
                }
            }
            for (link, _, heard) in ends {
                assert_eq!(
                    (heard, link.backlog()),
                    (Vec::from_iter((0..50).map(size)), 0),
                    "seed {seed}"
                );
            }
        }
    }
}
