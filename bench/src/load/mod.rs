//! The load: pairs of clients that play, and what they observe.

mod beat;
mod duelist;
mod masher;
mod rivals;
pub(crate) mod tape;

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use futures_util::{SinkExt, StreamExt, TryStreamExt, stream};
use parking_lot::Mutex;
use serde_json::json;
use tiltyard_games::Dice;
use tiltyard_tests::{Peer, Server};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};
use tokio_tungstenite::tungstenite::Message;

pub(crate) use self::duelist::Duelist;
use self::tape::Moment;
use crate::machine::{cpu_seconds, resident_kib};
use crate::targets::quantile;

/// About as long as one of the load's duels. Each pair's first match is cut to a random part of
/// this, so that matches end at an even rate from the start.
const MATCH_SECONDS: u32 = 45;
const JOINING_AT_ONCE: usize = 32;
const MIX: [&str; 5] =
    ["arena/tactical", "arena/classic", "siege/campaign", "maze/race", "arena/tactical"];

#[derive(Clone)]
pub(crate) enum Kind {
    Duels,
    /// Two duels, a classic duel, a siege and a race in every five.
    Mix,
    Colyseus(Arc<[Moment]>),
    Floor(Arc<[Moment]>),
}

#[derive(Default)]
pub(crate) struct Tally {
    commands: u64,
    frames: u64,
    /// Of all that is received, with WebSocket's headers.
    bytes: u64,
    ended: u64,
    dropped: u64,
    /// In milliseconds.
    latencies: Vec<f64>,
}

/// One client's mind.
pub(crate) trait Driver: Send {
    /// When it next has a command to send.
    fn due(&self) -> Option<Instant>;

    fn command(&mut self, now: Instant, tally: &mut Tally) -> Option<Message>;

    /// May answer at once.
    fn hear(&mut self, message: &[u8], now: Instant, tally: &mut Tally) -> Option<Message>;
}

type Pair = [(Peer, Box<dyn Driver>); 2];

/// Each command's `seq`, and when it was sent.
#[derive(Default)]
struct Unanswered(VecDeque<(u64, Instant)>);

impl Unanswered {
    fn add(&mut self, seq: u64, now: Instant, tally: &mut Tally) {
        tally.commands += 1;
        self.0.push_back((seq, now));
    }

    /// An answer stands for the commands before it too.
    fn answer(&mut self, is_answered: impl Fn(u64) -> bool, now: Instant, tally: &mut Tally) {
        let count = self.0.iter().position(|(seq, _)| is_answered(*seq)).map_or(0, |at| at + 1);
        let waits = self.0.drain(..count).map(|(_, sent)| (now - sent).as_secs_f64() * 1000.0);
        tally.latencies.extend(waits);
    }
}

pub(crate) struct Load {
    addresses: Vec<SocketAddr>,
    kind: Kind,
    pub(crate) matches: usize,
    pub(crate) tokens: Vec<serde_json::Value>,
    tally: Arc<Mutex<Tally>>,
    clients: JoinSet<()>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    /// CPU milliseconds for each second of each match.
    pub(crate) cpu: f64,
    pub(crate) resident_kib: f64,
    /// A second, for each client.
    pub(crate) bytes: f64,
    pub(crate) frames: f64,
    pub(crate) commands: f64,
    /// The share of commands that were answered, and so timed.
    pub(crate) timed: f64,
    pub(crate) p50: f64,
    pub(crate) p99: f64,
    pub(crate) on_schedule: f64,
    pub(crate) ended: u64,
    /// The share of its own core that the load took.
    pub(crate) load_cpu: f64,
    pub(crate) dropped: u64,
}

impl Sample {
    pub(crate) fn keeps_up(&self) -> bool {
        self.p99 < 100.0 && self.timed >= 0.9 && self.on_schedule >= 0.95 && self.dropped == 0
    }
}

impl std::fmt::Display for Sample {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { cpu, frames, commands, bytes, p50, p99, ended, dropped, .. } = self;
        let (megabytes, on_schedule, load) =
            (self.resident_kib / 1024.0, self.on_schedule * 100.0, self.load_cpu * 100.0);
        write!(
            f,
            "{cpu:.3} ms CPU, {megabytes:.0} MiB, {commands:.1} commands, {frames:.1} frames and {bytes:.0} B/s, "
        )?;
        write!(
            f,
            "p50 {p50:.0} p99 {p99:.0} ms, {on_schedule:.1}% on schedule, {ended} ended, {dropped} dropped, load {load:.0}%"
        )
    }
}

impl Load {
    pub(crate) fn new(server: &Server, kind: Kind) -> Self {
        Self::over(std::slice::from_ref(server), kind)
    }

    /// Each client goes to any of the nodes, whichever its opponent is on.
    pub(crate) fn over(nodes: &[Server], kind: Kind) -> Self {
        let addresses = nodes.iter().map(|node| node.address).collect();
        let (tally, clients) = (Arc::default(), JoinSet::new());
        Self { addresses, kind, matches: 0, tokens: Vec::new(), tally, clients }
    }

    pub(crate) async fn grow_to(&mut self, matches: usize) -> Result<()> {
        let (all, kind) = (&self.addresses, &self.kind);
        let both = |number: usize| [number, number / all.len()].map(|at| all[at % all.len()]);
        let pairs =
            stream::iter(self.matches..matches).map(|number| pair(both(number), kind, number));
        let mut pairs = pairs.buffer_unordered(JOINING_AT_ONCE);
        while let Some(pair) = pairs.try_next().await? {
            for (peer, mut driver) in pair {
                let tally = self.tally.clone();
                self.tokens.push(peer.welcome["token"].clone());
                self.clients.spawn(async move {
                    drive(peer, &mut *driver, &tally).await;
                    tally.lock().dropped += 1;
                });
            }
            self.matches += 1;
        }
        Ok(())
    }

    pub(crate) async fn measure(&self, server: &Server, seconds: u64) -> Result<Sample> {
        self.measure_all(std::slice::from_ref(server), seconds).await
    }

    pub(crate) async fn measure_all(&self, nodes: &[Server], seconds: u64) -> Result<Sample> {
        let read = async || -> Result<[f64; 4]> {
            let [mut cpu, mut ticks, mut on_schedule] = [0.0; 3];
            for node in nodes {
                // A connection kept from the last reading could be closed as idle just as it is used.
                let mut web = node.web();
                on_schedule += web.metric("tick_lateness_seconds_bucket{le=\"0.025\"}").await?;
                ticks += web.metric("tick_lateness_seconds_count").await?;
                cpu += cpu_seconds(node.pid())?;
            }
            Ok([cpu, cpu_seconds(std::process::id())?, ticks, on_schedule])
        };
        let before = read().await?;
        let (start, dropped) = (Instant::now(), std::mem::take(&mut *self.tally.lock()).dropped);
        self.tally.lock().dropped = dropped;
        sleep(Duration::from_secs(seconds)).await;
        let (after, seconds) = (read().await?, start.elapsed().as_secs_f64());
        let [cpu, load_cpu, ticks, on_schedule] =
            std::array::from_fn(|index| after[index] - before[index]);
        let match_seconds = self.matches as f64 * seconds;
        // A tick that never ran is not on schedule.
        let due = ticks.max(20.0 * match_seconds);
        let tally = self.tally.lock();
        Ok(Sample {
            cpu: 1000.0 * cpu / match_seconds,
            resident_kib: nodes.iter().map(|node| resident_kib(node.pid())).sum::<Result<_>>()?,
            bytes: tally.bytes as f64 / match_seconds / 2.0,
            frames: tally.frames as f64 / match_seconds / 2.0,
            commands: tally.commands as f64 / match_seconds / 2.0,
            timed: tally.latencies.len() as f64 / tally.commands as f64,
            p50: quantile(tally.latencies.iter().copied(), 0.5),
            p99: quantile(tally.latencies.iter().copied(), 0.99),
            on_schedule: (on_schedule / due).min(1.0),
            ended: tally.ended / 2,
            load_cpu: load_cpu / seconds,
            dropped: tally.dropped,
        })
    }
}

async fn pair([address, other]: [SocketAddr; 2], kind: &Kind, number: usize) -> Result<Pair> {
    let mode = match kind {
        Kind::Colyseus(tape) => return rivals::colyseus(address, tape, number).await,
        Kind::Floor(tape) => return rivals::floor(address, tape, number).await,
        Kind::Duels => MIX[0],
        Kind::Mix => MIX[number % MIX.len()],
    };
    let (game, name) = mode.split_once('/').context("a mode has a game")?;
    let greet = async |seat, address| {
        let name = format!("Load {number} {seat}");
        let hello =
            json!({ "name": name, "encoding": "compact", "all_compact": true, "acks": true });
        Peer::greet(address, hello).await
    };
    let (mut host, mut guest) = tokio::try_join!(greet("a", address), greet("b", other))?;
    let table = host
        .ask(json!({ "type": "create", "game": game, "mode": name, "seats": 2 }), "table")
        .await?;
    guest.send(json!({ "type": "join", "code": table["code"] })).await?;
    let mut dice = Dice::new((number as u128).into(), 1);
    let resign_at = Instant::now() + Duration::from_millis(dice.below(1000 * MATCH_SECONDS).into());
    let driver = |seat: u8, resign_at| -> Result<Box<dyn Driver>> {
        let dice = Dice::new((number as u128).into(), 2 + seat);
        Ok(match name {
            "tactical" => Box::new(Duelist::new(dice, resign_at)),
            _ => Box::new(masher::Masher::new(game, name, dice, resign_at)?),
        })
    };
    Ok([(host, driver(0, Some(resign_at))?), (guest, driver(1, None)?)])
}

/// Returns once the connection is lost.
pub(crate) async fn drive(peer: Peer, driver: &mut dyn Driver, tally: &Mutex<Tally>) -> Option<()> {
    let Peer { mut socket, mut decoder, .. } = peer;
    let mut timer = std::pin::pin!(sleep_until(Instant::now()));
    loop {
        let due = driver.due();
        if let Some(due) = due.filter(|due| *due != timer.deadline()) {
            timer.as_mut().reset(due);
        }
        let answer = tokio::select! {
            biased;
            message = socket.next() => {
                let (message, tally) = (message?.ok()?, &mut *tally.lock());
                tally.bytes += message.len() as u64 + if message.len() < 126 { 2 } else { 4 };
                match (message, &mut decoder) {
                    (Message::Binary(bytes), Some(decoder)) => driver.hear(&decoder.binary(&bytes).ok()?, Instant::now(), tally),
                    (message, _) => driver.hear(&message.into_data(), Instant::now(), tally),
                }
            }
            () = &mut timer, if due.is_some() => driver.command(Instant::now(), &mut tally.lock()),
        };
        if let Some(message) = answer {
            socket.send(message).await.ok()?;
        }
    }
}

impl Tally {
    /// Counts a match's end, and asks for the next.
    fn rematch(&mut self, ended: &[u8]) -> Option<Message> {
        self.ended += 1;
        let ended: serde_json::Value = serde_json::from_slice(ended).ok()?;
        Some(Message::text(json!({ "type": "rematch", "match": ended["match"] }).to_string()))
    }
}
