//! Clients for the two servers that Tiltyard is measured against.

use std::net::SocketAddr;

use anyhow::{Context, Result};
use serde_json::json;
use tiltyard_tests::{Peer, Web};
use tokio::time::Instant;
use tokio_tungstenite::tungstenite::Message;

use super::{Driver, Tally};

type Pair = [(Peer, Box<dyn Driver>); 2];

/// Asks for a frame with the same share of its commands as a duelist is given one for.
struct Pacer {
    share: f64,
    credit: f64,
    sent: u32,
    timing: Option<(Instant, u32)>,
}

impl Pacer {
    fn new(share: f64) -> Self {
        Self { share, credit: 0.0, sent: 0, timing: None }
    }

    /// A direction, and a stamp if a frame is wanted.
    fn next(&mut self, now: Instant) -> (&'static str, Option<u32>) {
        self.sent += 1;
        self.credit += self.share;
        let stamp = (self.credit >= 1.0).then(|| {
            self.credit -= 1.0;
            // While one is unanswered its stamp is repeated, so that no patch can overtake it.
            let fresh = 0x5a00_0000 | (self.sent.wrapping_mul(2_654_435_761) >> 8);
            self.timing.get_or_insert((now, fresh)).1
        });
        (if self.sent.is_multiple_of(2) { "left" } else { "right" }, stamp)
    }
}

struct ColyseusClient {
    pacer: Pacer,
    joined: bool,
}

// The first byte of a Colyseus message.
const JOIN_ROOM: u8 = 0x0a;
const ROOM_DATA: u8 = 0x0d;
const STATE_PATCH: u8 = 0x0f;

pub(super) async fn colyseus(address: SocketAddr, answered: f64) -> Result<Pair> {
    let mut web = Web::new(address);
    let mut join = async |path: String, first_stamp| -> Result<_> {
        let seat =
            web.request("POST", &path, &[("content-type", "application/json")]).await?.json();
        let field =
            |name: &str| seat[name].as_str().with_context(|| format!("Colyseus said {seat}"));
        let path = format!(
            "/{}/{}?sessionId={}",
            field("processId")?,
            field("roomId")?,
            field("sessionId")?
        );
        let pacer = Pacer { sent: first_stamp, ..Pacer::new(answered) };
        let client: Box<dyn Driver> = Box::new(ColyseusClient { pacer, joined: false });
        Ok((field("roomId")?.to_owned(), (Peer::open(address, &path, None).await?, client)))
    };
    let (room, host) = join("/matchmake/create/duel".into(), 0).await?;
    let (_, guest) = join(format!("/matchmake/joinById/{room}"), 1 << 20).await?;
    Ok([host, guest])
}

impl Driver for ColyseusClient {
    fn command(&mut self, now: Instant) -> Option<Message> {
        let (direction, stamp) = self.joined.then(|| self.pacer.next(now))?;
        let mut message = vec![ROOM_DATA];
        rmp_serde::encode::write(&mut message, "command").ok()?;
        rmp_serde::encode::write(
            &mut message,
            &json!({ "do": "move", "direction": direction, "stamp": stamp }),
        )
        .ok()?;
        Some(Message::binary(message))
    }

    fn hear(&mut self, message: &[u8], now: Instant, tally: &mut Tally) -> Option<Message> {
        if !std::mem::replace(&mut self.joined, true) {
            return Some(Message::binary(vec![JOIN_ROOM]));
        }
        if message.first() == Some(&STATE_PATCH) {
            tally.frame(message);
            let answered = self
                .pacer
                .timing
                .take_if(|(_, stamp)| message.windows(4).any(|bytes| bytes == stamp.to_le_bytes()));
            answered.into_iter().for_each(|(sent, _)| tally.latency(sent, now));
        }
        None
    }
}

struct FloorClient(Pacer);

pub(super) async fn floor(address: SocketAddr, answered: f64) -> Result<Pair> {
    let (one, other) = tokio::try_join!(Peer::connect(address), Peer::connect(address))?;
    Ok([one, other]
        .map(|peer| (peer, Box::new(FloorClient(Pacer::new(answered))) as Box<dyn Driver>)))
}

impl Driver for FloorClient {
    fn command(&mut self, now: Instant) -> Option<Message> {
        let (direction, stamp) = self.0.next(now);
        let mark = if stamp.is_some() { "!" } else { "" };
        Some(Message::text(format!(
            r#"{{"type":"command","command":{{"do":"move","direction":"{direction}"}}}}{mark}"#
        )))
    }

    fn hear(&mut self, message: &[u8], now: Instant, tally: &mut Tally) -> Option<Message> {
        tally.frame(message);
        self.0.timing.take().into_iter().for_each(|(sent, _)| tally.latency(sent, now));
        None
    }
}
