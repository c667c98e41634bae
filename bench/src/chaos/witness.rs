//! What the clients were told, and whether the archive agrees.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use anyhow::Result;
use serde_json::Value;
use tiltyard_tests::Server;
use tokio::time::Instant;

#[derive(Default)]
pub(super) struct Witness {
    /// Each match seen. If its end was announced: its outcome, and when.
    pub(super) matches: HashMap<String, Option<(Value, Instant)>>,
    /// For each player who has a seat: when its match last answered a command without being paused.
    pub(super) last_moved: HashMap<usize, Instant>,
    /// For each player, to explain a match that does not go on.
    pub(super) last_heard: HashMap<usize, Value>,
    /// The longest that a player has waited for such an answer since this was last taken.
    pub(super) longest_pause: Duration,
    pub(super) resumptions: u64,
    pub(super) furthest_back: u64,
    pub(super) losses: BTreeMap<&'static str, u64>,
    pub(super) closing: bool,
}

impl Witness {
    pub(super) fn count_if(&mut self, lost: bool, what: &'static str) {
        *self.losses.entry(what).or_default() += u64::from(lost);
    }

    pub(super) fn note_move(&mut self, player: usize) {
        let pause = self.last_moved.insert(player, Instant::now()).map(|last| last.elapsed());
        self.longest_pause = self.longest_pause.max(pause.unwrap_or_default());
    }
}

pub(super) async fn audit(server: &Server, players: usize, witness: &mut Witness) -> Result<()> {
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
    for name in (0..players).map(|number| format!("P{number}")) {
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
