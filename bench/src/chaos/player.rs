//! A client that plays at random, and comes back by any address whenever its connection fails.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Result, ensure};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tiltyard_games::{Dice, Mode};
use tiltyard_tests::Peer;
use tokio::time::{Instant, sleep, timeout};

use super::witness::Witness;

/// As for the terminal client in a seat.
const SILENCE: Duration = Duration::from_secs(5);
/// As for the load balancer, when it tries a node.
const CONNECTING: Duration = Duration::from_secs(1);

pub(super) struct Player {
    pub(super) number: usize,
    pub(super) token: Value,
    pub(super) mode: Mode,
    pub(super) is_entrant: bool,
    /// On average.
    pub(super) beats_to_resign: u32,
    pub(super) dice: Dice,
    /// The match, and the last tick heard of it.
    pub(super) playing: Option<(String, u64)>,
    pub(super) seq: u64,
}

impl Player {
    /// Returns when the run is over.
    pub(super) async fn run(mut self, addresses: &[SocketAddr], witness: &Mutex<Witness>) {
        let first = self.dice.below(addresses.len() as u32) as usize;
        for address in addresses.iter().cycle().skip(first) {
            if self.play(*address, witness).await.is_ok() {
                return;
            }
            sleep(Duration::from_millis(100)).await;
        }
    }

    async fn play(&mut self, address: SocketAddr, witness: &Mutex<Witness>) -> Result<()> {
        let (mut peer, mut since) =
            (timeout(CONNECTING, Peer::connect(address)).await??, Instant::now());
        peer.hello(json!({ "token": self.token, "acks": true })).await?;
        let welcome = timeout(2 * SILENCE, peer.expect("welcome")).await??;
        let queue = json!({ "type": "queue", "game": self.mode.game(), "mode": self.mode.name() });
        // The snapshot may come later than the first beat.
        let seat = welcome["playing"].as_str().map(|id| {
            self.playing.clone().filter(|(same, _)| same == id).unwrap_or((id.to_owned(), 0))
        });
        self.take_seat(seat, &mut witness.lock());
        if self.playing.is_none() && !self.is_entrant {
            peer.send(queue.clone()).await?;
        }
        let (commands, mut heard_at) = (self.mode.samples().1, Instant::now());
        let mut beat = tokio::time::interval(Duration::from_millis(300));
        loop {
            tokio::select! {
                message = peer.next() => {
                    heard_at = Instant::now();
                    if self.hear(message?, &mut since, &mut witness.lock()) && !self.is_entrant {
                        peer.send(queue.clone()).await?;
                    }
                }
                _ = beat.tick() => {
                    let closing = witness.lock().closing;
                    self.seq += 1;
                    let message = match self.playing {
                        None if closing => {
                            peer.send(json!({ "type": "step_out" })).await?;
                            return peer.ask(json!({ "type": "leave" }), "left").await.map(drop);
                        }
                        None => continue,
                        Some(_) if closing || self.dice.below(self.beats_to_resign) == 0 => json!({ "type": "resign" }),
                        Some(_) => json!({ "type": "command", "seq": self.seq, "command": self.dice.pick(&commands) }),
                    };
                    ensure!(heard_at.elapsed() < SILENCE, "silence");
                    peer.send(message).await?;
                }
            }
        }
    }

    fn take_seat(&mut self, seat: Option<(String, u64)>, witness: &mut Witness) {
        if seat.as_ref().map(|it| &it.0) != self.playing.as_ref().map(|it| &it.0) {
            witness.last_moved.remove(&self.number);
        }
        self.playing = seat;
    }

    /// Says whether to queue again. No match that ended before `since` can be shown to it.
    fn hear(&mut self, message: Value, since: &mut Instant, witness: &mut Witness) -> bool {
        let (id, tick) =
            (message["match"].as_str().unwrap_or_default(), message["tick"].as_u64().unwrap_or(0));
        // A refusal that has a `seq` is the game's, but for these.
        let is_held_up = message["code"] == "paused" || message["code"] == "not_in_match";
        let is_answer = message["seq"].is_u64() && !is_held_up;
        match (message["type"].as_str(), &mut self.playing) {
            (Some("frame"), Some((_, reached))) => *reached = tick,
            (Some("ack" | "error"), Some(_)) if is_answer => witness.note_move(self.number),
            (Some("snapshot"), before) => {
                if let Some((_, reached)) = before.as_ref().filter(|(same, _)| same == id) {
                    witness.resumptions += 1;
                    witness.furthest_back = witness.furthest_back.max(reached.saturating_sub(tick));
                }
                let ended = witness.matches.entry(id.to_owned()).or_default();
                let undead = ended.as_ref().is_some_and(|(_, then)| then <= since);
                witness.count_if(undead, "came back after its end was announced");
                // Someone who resigned while the other plays on is free to go.
                let is_free = message["seat"].is_null();
                self.take_seat((!is_free).then(|| (id.to_owned(), tick)), witness);
                return is_free && !witness.closing;
            }
            (Some("ended"), _) => {
                *since = Instant::now();
                let ended = witness.matches.entry(id.to_owned()).or_default();
                let (first, _) = ended.get_or_insert((message["outcome"].clone(), *since));
                let differs = *first != message["outcome"];
                witness.count_if(differs, "announced with two ends");
                self.take_seat(None, witness);
                return !witness.closing;
            }
            // It has resigned a match that is over, and whose result waits for the database.
            (Some("left"), Some(_)) => {
                self.take_seat(None, witness);
                return !witness.closing;
            }
            _ => {}
        }
        witness.last_heard.insert(self.number, message);
        false
    }
}
