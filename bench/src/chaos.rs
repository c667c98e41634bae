//! Kills the server again and again under live matches, and holds it to what its clients saw.

use std::collections::{BTreeMap, HashMap};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tiltyard_games::lab::Dice;
use tiltyard_games::{Catalog, Mode};
use tiltyard_protocol::TICK_RATE;
use tiltyard_tests::{Peer, Server};
use tokio::task::JoinSet;
use tokio::time::sleep;

use crate::machine::Machine;
use crate::targets::Targets;

const PLAYERS: usize = 400;
/// Real-time matches count to 3 before going on, so some lives must be longer than that.
const LONGEST_LIFE_MS: u32 = 6000;

/// What the clients were told.
#[derive(Default)]
struct Witness {
    /// Each match seen. If its end was announced: its outcome, and after how many kills.
    matches: HashMap<String, Option<(Value, u32)>>,
    kills: u32,
    resumptions: u64,
    furthest_back: u64,
    losses: BTreeMap<&'static str, u64>,
    closing: bool,
}

impl Witness {
    fn count_if(&mut self, lost: bool, what: &'static str) {
        *self.losses.entry(what).or_default() += u64::from(lost);
    }
}

struct Player {
    token: Value,
    mode: Mode,
    dice: Dice,
    /// The match, and the last tick heard of it.
    playing: Option<(String, u64)>,
}

impl Player {
    /// Ends with an error when the server dies, and without one when the run is over.
    async fn play(&mut self, address: SocketAddr, witness: &Mutex<Witness>) -> Result<()> {
        let mut peer = Peer::greet(address, json!({ "token": self.token })).await?;
        let life = witness.lock().kills;
        let queue = json!({ "type": "queue", "game": self.mode.game(), "mode": self.mode.name() });
        if peer.welcome["playing"].is_null() {
            self.playing = None;
            peer.send(queue.clone()).await?;
        }
        let ((_, commands), mut resuming) = (self.mode.samples(), true);
        let mut beat = tokio::time::interval(Duration::from_millis(300));
        loop {
            tokio::select! {
                message = peer.next() => {
                    if self.hear(message?, life, &mut resuming, &mut witness.lock()) {
                        peer.send(queue.clone()).await?;
                    }
                }
                _ = beat.tick() => {
                    let closing = witness.lock().closing;
                    match self.playing {
                        None if closing => return peer.ask(json!({ "type": "leave" }), "left").await.map(drop),
                        None => {}
                        Some(_) if closing || self.dice.below(200) == 0 => peer.send(json!({ "type": "resign" })).await?,
                        Some(_) => peer.command(json!(self.dice.pick(&commands))).await?,
                    }
                }
            }
        }
    }

    /// Says whether to queue again.
    fn hear(
        &mut self,
        message: Value,
        life: u32,
        resuming: &mut bool,
        witness: &mut Witness,
    ) -> bool {
        let (id, tick) =
            (message["match"].as_str().unwrap_or_default(), message["tick"].as_u64().unwrap_or(0));
        match (message["type"].as_str(), &mut self.playing) {
            (Some("frame"), Some((_, reached))) => *reached = tick,
            (Some("snapshot"), before) => {
                if let Some((_, reached)) =
                    before.as_ref().filter(|(same, _)| same == id && *resuming)
                {
                    let back = reached.saturating_sub(tick);
                    witness.resumptions += 1;
                    witness.furthest_back = witness.furthest_back.max(back);
                    witness.count_if(back > TICK_RATE.into(), "resumed over a second back");
                }
                let ended = witness.matches.entry(id.to_owned()).or_default();
                let undead = ended.as_ref().is_some_and(|(_, then)| *then < life);
                witness.count_if(undead, "came back after its end was announced");
                // Someone who resigned while the other plays on is free to go.
                (*before, *resuming) =
                    (Some((id.to_owned(), tick)).filter(|_| !message["seat"].is_null()), false);
                return before.is_none() && !witness.closing;
            }
            (Some("ended"), playing) => {
                witness.matches.insert(id.to_owned(), Some((message["outcome"].clone(), life)));
                *playing = None;
                return !witness.closing;
            }
            _ => {}
        }
        false
    }
}

pub(crate) async fn run(kills: u32, targets: &mut Targets) -> Result<()> {
    let mut server = Machine::shared()?.tiltyard()?;
    server.start().await?;
    let (witness, address, mut players) =
        (Arc::new(Mutex::new(Witness::default())), server.address, JoinSet::new());
    let modes: Vec<_> = Catalog::default()
        .modes()
        .iter()
        .copied()
        .filter(|mode| mode.seats().contains(&2))
        .collect();
    for number in 0..PLAYERS {
        let token = server.player(&format!("P{number}")).await?.welcome["token"].take();
        let mut player = Player {
            token,
            mode: modes[number % modes.len()],
            dice: Dice::new((number as u128).into(), 0),
            playing: None,
        };
        let witness = witness.clone();
        players.spawn(async move {
            while player.play(address, &witness).await.is_err() {
                sleep(Duration::from_millis(100)).await;
            }
        });
    }
    let (mut dice, mut running) = (Dice::new(7.into(), 0), 0.0);
    for kill in 1..=kills {
        sleep(Duration::from_millis(dice.below(LONGEST_LIFE_MS).into())).await;
        running += server.web().metric("matches").await?;
        server.kill();
        witness.lock().kills = kill;
        server.start().await?;
        if kill % 10 == 0 {
            eprintln!("{kill} kills, {} matches seen", witness.lock().matches.len());
        }
    }
    witness.lock().closing = true;
    tokio::time::timeout(Duration::from_secs(180), players.join_all()).await?;
    let mut witness = std::mem::take(&mut *witness.lock());
    audit(&server, &mut witness).await?;
    let Witness { matches, resumptions, furthest_back, losses, .. } = &witness;
    println!(
        "{kills} kills under {:.0} matches on average: {} matches in all, {resumptions} returns to a seat, at most {furthest_back} ticks back",
        running / f64::from(kills),
        matches.len()
    );
    for (what, count) in losses {
        targets.check(what, count, "0", *count == 0);
    }
    Ok(())
}

async fn audit(server: &Server, witness: &mut Witness) -> Result<()> {
    let mut web = server.web();
    let export = web.text("/api/v1/replays.ndjson").await?;
    let replays: Vec<Value> = export.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    for (id, announced) in witness.matches.clone() {
        let stored: Vec<_> = replays.iter().filter(|replay| replay["id"] == id).collect();
        witness.count_if(stored.len() != 1, "without exactly one replay");
        let Some(outcome) = stored.first().map(|replay| &replay["outcome"]) else { continue };
        witness.count_if(
            announced.is_some_and(|(announced, _)| announced != *outcome),
            "stored with another outcome than was announced",
        );
        let reason = outcome["reason"].as_str().unwrap_or_default();
        witness.count_if(
            !["played_out", "resigned"].contains(&reason),
            "lost on time, forfeited, abandoned or aborted",
        );
        witness.count_if(
            web.json(&format!("/api/v1/replays/{id}/verify")).await?["verified"] != true,
            "do not verify",
        );
    }
    for name in (0..PLAYERS).map(|number| format!("P{number}")) {
        let has_seat = |replay: &&Value| {
            replay["players"].as_array().into_iter().flatten().any(|player| player["name"] == name)
        };
        let rated =
            replays.iter().filter(has_seat).filter(|replay| replay["rated"] == true).count();
        let changes = web.json(&format!("/api/v1/players/{name}")).await?["ratings"][0]["games"]
            .as_u64()
            .unwrap_or(0);
        witness
            .count_if(changes != rated as u64, "players without one rating change a rated match");
    }
    Ok(())
}
