//! Clients for the servers that Tiltyard is measured against. They follow the tape.

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::json;
use tiltyard_games::Dice;
use tiltyard_protocol::Tick;
use tiltyard_tests::{Peer, Web};
use tokio::time::Instant;
use tokio_tungstenite::tungstenite::Message;

use super::beat::Beat;
use super::tape::Moment;
use super::{Driver, Pair, Tally, Unanswered};

// The first byte of a Colyseus message.
const JOIN_ROOM: u8 = 0x0a;
const ROOM_DATA: u8 = 0x0d;
const STATE_PATCH: u8 = 0x0f;
const ROOM_BYTES: u8 = 0x11;

struct Follower {
    tape: Arc<[Moment]>,
    seat: usize,
    /// A Colyseus client has a room to join.
    is_colyseus: bool,
    has_joined: bool,
    dice: Dice,
    /// Ticks count on past the end of the tape, which begins again.
    heard: Option<Beat>,
    /// The tick of the next command.
    next: Tick,
    due: Option<Instant>,
    seq: u8,
    unanswered: Unanswered,
}

fn follower(
    tape: &Arc<[Moment]>,
    number: usize,
    seat: usize,
    is_colyseus: bool,
) -> Box<dyn Driver> {
    Box::new(Follower {
        tape: tape.clone(),
        seat,
        is_colyseus,
        has_joined: !is_colyseus,
        dice: Dice::new((number as u128).into(), seat as u8),
        heard: None,
        next: Tick(0),
        due: None,
        seq: 0,
        unanswered: Unanswered::default(),
    })
}

pub(super) async fn colyseus(
    address: SocketAddr,
    tape: &Arc<[Moment]>,
    number: usize,
) -> Result<Pair> {
    let mut web = Web::new(address);
    let mut join = async |path: String, seat| -> Result<_> {
        let held =
            web.request("POST", &path, &[("content-type", "application/json")]).await?.json();
        let field =
            |name: &str| held[name].as_str().with_context(|| format!("Colyseus said {held}"));
        let room = field("roomId")?.to_owned();
        let path = format!("/{}/{room}?sessionId={}", field("processId")?, field("sessionId")?);
        Ok((room, (Peer::open(address, &path, None).await?, follower(tape, number, seat, true))))
    };
    let (room, host) = join("/matchmake/create/duel".into(), 0).await?;
    let (_, guest) = join(format!("/matchmake/joinById/{room}"), 1).await?;
    Ok([host, guest])
}

pub(super) async fn floor(
    address: SocketAddr,
    tape: &Arc<[Moment]>,
    number: usize,
) -> Result<Pair> {
    let join = async |seat| -> Result<_> {
        let peer = Peer::open(address, &format!("/{number}"), None).await?;
        Ok((peer, follower(tape, number, seat, false)))
    };
    Ok([join(0).await?, join(1).await?])
}

impl Follower {
    /// Finds the first command after this tick.
    fn plan(&mut self, after: Tick) {
        let has_command =
            |tick: &u32| self.tape[*tick as usize % self.tape.len()].commands[self.seat];
        self.next = Tick((after.0 + 1..u32::MAX).find(has_command).unwrap_or(u32::MAX));
        self.due = self.heard.map(|heard| heard.time_for(self.next, &mut self.dice));
    }

    /// Each message of a rival's has the place on the tape.
    fn hear_place(&mut self, place: [u8; 2], now: Instant) {
        let (place, length) = (u32::from(u16::from_le_bytes(place)), self.tape.len() as u32);
        let last = self.heard.map(|Beat(tick, _)| tick);
        let tick =
            last.map_or(Tick(place), |last| last + (place + length - last.0 % length) % length);
        self.heard = Some(Beat(tick, now));
        if last.is_none() {
            self.plan(tick);
        }
    }
}

impl Driver for Follower {
    fn due(&self) -> Option<Instant> {
        self.due
    }

    fn command(&mut self, now: Instant, tally: &mut Tally) -> Option<Message> {
        self.plan(self.next);
        self.seq = self.seq % 127 + 1;
        self.unanswered.add(self.seq.into(), now, tally);
        let mut message = vec![if self.is_colyseus { ROOM_DATA } else { self.seq }];
        rmp_serde::encode::write(&mut message, "command").ok()?;
        let command = json!({ "do": "move", "direction": "left", "seq": self.seq });
        rmp_serde::encode::write(&mut message, &command).ok()?;
        Some(Message::binary(message))
    }

    fn hear(&mut self, message: &[u8], now: Instant, tally: &mut Tally) -> Option<Message> {
        if !std::mem::replace(&mut self.has_joined, true) {
            return Some(Message::binary(vec![JOIN_ROOM]));
        }
        let (place, ack, has_more) = match *message {
            // A patch opens with the root's fields: the place, and each seat's last `seq`.
            [STATE_PATCH, _, low, high, ref rest @ ..] if self.is_colyseus => {
                let acks =
                    rest.chunks_exact(2).take_while(|field| matches!(field[0] & 0x7f, 1 | 2));
                let own = acks.clone().find(|field| usize::from(field[0] & 0x7f) == 1 + self.seat);
                ([low, high], own.map(|field| field[1]), rest.len() > 2 * acks.count())
            }
            [ROOM_BYTES, 0, low, high, ack] if self.is_colyseus => ([low, high], Some(ack), false),
            [low, high, ack, ref rest @ ..] if !self.is_colyseus => {
                ([low, high], Some(ack).filter(|ack| *ack > 0), !rest.is_empty())
            }
            _ => return None,
        };
        tally.frames += u64::from(has_more);
        self.hear_place(place, now);
        self.unanswered.answer(|seq| Some(seq) == ack.map(u64::from), now, tally);
        None
    }
}
