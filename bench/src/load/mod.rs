//! The load: pairs of clients that each send 5 commands a second, and what they observe.

mod duelist;
mod masher;
mod rivals;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use futures_util::{SinkExt, StreamExt, TryStreamExt, stream};
use parking_lot::Mutex;
use serde_json::json;
use tiltyard_games::lab::Dice;
use tiltyard_tests::{Peer, Server, Socket};
use tokio::task::JoinSet;
use tokio::time::{Instant, MissedTickBehavior, interval_at, sleep};
use tokio_tungstenite::tungstenite::Message;

use crate::machine::{cpu_seconds, resident_kib};
use crate::targets::quantile;

const BETWEEN_COMMANDS: Duration = Duration::from_millis(200);
/// About as long as one of the load's duels. Each pair's first match is cut to a random part of
/// this, so that matches end at an even rate from the start.
const MATCH_SECONDS: u32 = 45;
const JOINING_AT_ONCE: usize = 32;
const MIX: [&str; 5] =
    ["arena/tactical", "arena/classic", "siege/campaign", "maze/race", "arena/tactical"];

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Duels,
    /// Two duels, a classic duel, a siege and a race in every five.
    Mix,
    /// With the share of commands that are answered by a frame.
    Colyseus(f64),
    Floor(f64),
}

#[derive(Default)]
struct Tally {
    commands: u64,
    frames: u64,
    bytes: u64,
    ended: u64,
    dropped: u64,
    /// In milliseconds.
    latencies: Vec<f64>,
}

/// One client's mind.
trait Driver: Send {
    /// Called 5 times a second.
    fn command(&mut self, now: Instant) -> Option<Message>;

    /// May answer at once.
    fn hear(&mut self, message: &[u8], now: Instant, tally: &mut Tally) -> Option<Message>;
}

pub(crate) struct Load {
    address: SocketAddr,
    kind: Kind,
    pub(crate) matches: usize,
    pub(crate) tokens: Vec<serde_json::Value>,
    tally: Arc<Mutex<Tally>>,
    clients: JoinSet<()>,
    dice: Dice,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    /// CPU milliseconds for each second of each match.
    pub(crate) cpu: f64,
    pub(crate) resident_kib: f64,
    pub(crate) bytes_a_frame: f64,
    /// A second, for each client.
    pub(crate) frames: f64,
    pub(crate) commands: f64,
    /// The share of commands whose latency could be timed.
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
        self.p99 < 100.0 && self.on_schedule >= 0.95 && self.dropped == 0
    }
}

impl std::fmt::Display for Sample {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { cpu, frames, commands, bytes_a_frame, p50, p99, ended, dropped, .. } = self;
        let (megabytes, on_schedule, load) =
            (self.resident_kib / 1024.0, self.on_schedule * 100.0, self.load_cpu * 100.0);
        write!(
            f,
            "{cpu:.3} ms CPU, {megabytes:.0} MiB, {commands:.1} commands and {frames:.1} frames/s of {bytes_a_frame:.0} B, "
        )?;
        write!(
            f,
            "p50 {p50:.0} p99 {p99:.0} ms, {on_schedule:.1}% on schedule, {ended} ended, {dropped} dropped, load {load:.0}%"
        )
    }
}

impl Load {
    pub(crate) fn new(server: &Server, kind: Kind) -> Self {
        let (tally, dice) = (Arc::default(), Dice::new(1.into(), 0));
        Self {
            address: server.address,
            kind,
            matches: 0,
            tokens: Vec::new(),
            tally,
            clients: JoinSet::new(),
            dice,
        }
    }

    pub(crate) async fn grow_to(&mut self, matches: usize) -> Result<()> {
        let (address, kind) = (self.address, self.kind);
        let pairs = stream::iter(self.matches..matches).map(|number| pair(address, kind, number));
        let mut pairs = pairs.buffer_unordered(JOINING_AT_ONCE);
        while let Some(pair) = pairs.try_next().await? {
            for (peer, driver) in pair {
                self.tokens.push(peer.welcome["token"].clone());
                self.add(peer.socket, driver);
            }
            self.matches += 1;
        }
        Ok(())
    }

    fn add(&mut self, socket: Socket, driver: Box<dyn Driver>) {
        let (tally, dice) =
            (self.tally.clone(), Dice::new(u128::from(self.dice.below(u32::MAX)).into(), 0));
        self.clients.spawn(async move {
            drive(socket, driver, dice, &tally).await;
            tally.lock().dropped += 1;
        });
    }

    pub(crate) async fn measure(&self, server: &Server, seconds: u64) -> Result<Sample> {
        let read = async || -> Result<[f64; 4]> {
            // A connection kept from the last reading could be closed as idle just as it is used.
            let mut web = server.web();
            let on_schedule = web.metric("tick_lateness_seconds_bucket{le=\"0.025\"}").await?;
            let ticks = web.metric("tick_lateness_seconds_count").await?;
            Ok([cpu_seconds(server.pid())?, cpu_seconds(std::process::id())?, ticks, on_schedule])
        };
        let before = read().await?;
        let (start, dropped) = (Instant::now(), std::mem::take(&mut *self.tally.lock()).dropped);
        self.tally.lock().dropped = dropped;
        sleep(Duration::from_secs(seconds)).await;
        let (after, seconds) = (read().await?, start.elapsed().as_secs_f64());
        let [cpu, load_cpu, ticks, on_schedule] =
            std::array::from_fn(|index| after[index] - before[index]);
        let match_seconds = self.matches as f64 * seconds;
        // A tick that never ran is not on schedule. The floor has only the ticks that send.
        let due =
            if let Kind::Floor(_) = self.kind { ticks } else { ticks.max(20.0 * match_seconds) };
        let tally = self.tally.lock();
        Ok(Sample {
            cpu: 1000.0 * cpu / match_seconds,
            resident_kib: resident_kib(server.pid())?,
            bytes_a_frame: tally.bytes as f64 / tally.frames as f64,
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

async fn pair(
    address: SocketAddr,
    kind: Kind,
    number: usize,
) -> Result<[(Peer, Box<dyn Driver>); 2]> {
    let mode = match kind {
        Kind::Colyseus(answered) => return rivals::colyseus(address, answered).await,
        Kind::Floor(answered) => return rivals::floor(address, answered).await,
        Kind::Duels => MIX[0],
        Kind::Mix => MIX[number % MIX.len()],
    };
    let (game, name) = mode.split_once('/').context("a mode has a game")?;
    let greet = |seat| Peer::greet(address, json!({ "name": format!("Load {number} {seat}") }));
    let (mut host, mut guest) = tokio::try_join!(greet("a"), greet("b"))?;
    let table = host
        .ask(json!({ "type": "create", "game": game, "mode": name, "seats": 2 }), "table")
        .await?;
    guest.send(json!({ "type": "join", "code": table["code"] })).await?;
    let mut dice = Dice::new((number as u128).into(), 1);
    let resign_at = Instant::now() + Duration::from_millis(dice.below(1000 * MATCH_SECONDS).into());
    let driver = |seat: u8, resign_at| -> Result<Box<dyn Driver>> {
        let dice = Dice::new((number as u128).into(), 2 + seat);
        Ok(match name {
            "tactical" => Box::new(duelist::Duelist::new(dice, resign_at)),
            _ => Box::new(masher::Masher::new(game, name, dice, resign_at)?),
        })
    };
    Ok([(host, driver(0, Some(resign_at))?), (guest, driver(1, None)?)])
}

async fn drive(
    mut socket: Socket,
    mut driver: Box<dyn Driver>,
    mut dice: Dice,
    tally: &Mutex<Tally>,
) -> Option<()> {
    // People's clocks are not in step with the server's, nor with each other's.
    let period = BETWEEN_COMMANDS - Duration::from_millis(2)
        + Duration::from_micros(dice.below(4000).into());
    let mut beat = interval_at(Instant::now() + period * dice.below(1000) / 1000, period);
    beat.set_missed_tick_behavior(MissedTickBehavior::Skip);
    loop {
        let answer = tokio::select! {
            biased;
            message = socket.next() => match message?.ok()? {
                message @ (Message::Text(_) | Message::Binary(_)) => driver.hear(&message.into_data(), Instant::now(), &mut tally.lock()),
                _ => None,
            },
            _ = beat.tick() => driver.command(Instant::now()).inspect(|_| tally.lock().commands += 1),
        };
        if let Some(message) = answer {
            socket.send(message).await.ok()?;
        }
    }
}

impl Tally {
    fn frame(&mut self, message: &[u8]) {
        self.frames += 1;
        self.bytes += message.len() as u64;
    }

    fn latency(&mut self, sent: Instant, now: Instant) {
        self.latencies.push((now - sent).as_secs_f64() * 1000.0);
    }

    /// Counts a match's end, and asks for the next.
    fn rematch(&mut self, ended: &[u8]) -> Option<Message> {
        self.ended += 1;
        let ended: serde_json::Value = serde_json::from_slice(ended).ok()?;
        Some(Message::text(json!({ "type": "rematch", "match": ended["match"] }).to_string()))
    }
}
