//! A client for any game: it sends 5 commands a second at random, and resigns after a while.

use std::time::Duration;

use tiltyard_games::{Catalog, Dice};
use tokio::time::Instant;
use tokio_tungstenite::tungstenite::Message;

use super::duelist::RESIGN;
use super::{Driver, MATCH_SECONDS, Tally};

pub(super) struct Masher {
    commands: Vec<Message>,
    dice: Dice,
    resign_at: Option<Instant>,
    due: Instant,
}

impl Masher {
    pub(super) fn new(
        game: &str,
        mode: &str,
        dice: Dice,
        resign_at: Option<Instant>,
    ) -> anyhow::Result<Self> {
        let (_, commands) = Catalog::default().find(game, mode)?.samples();
        let wrap = |command| {
            Message::text(serde_json::json!({ "type": "command", "command": command }).to_string())
        };
        Ok(Self {
            commands: commands.into_iter().map(wrap).collect(),
            dice,
            resign_at,
            due: Instant::now(),
        })
    }
}

impl Driver for Masher {
    fn due(&self) -> Option<Instant> {
        Some(self.due)
    }

    fn command(&mut self, now: Instant, _: &mut Tally) -> Option<Message> {
        self.due = now + Duration::from_millis(self.dice.roll(150..=250) as u64);
        if let Some(at) = self.resign_at.as_mut().filter(|at| **at <= now) {
            *at = now + Duration::from_secs(MATCH_SECONDS.into());
            return Some(Message::text(RESIGN));
        }
        self.dice.pick(&self.commands).cloned()
    }

    fn hear(&mut self, message: &[u8], _: Instant, tally: &mut Tally) -> Option<Message> {
        if message.starts_with(br#"{"type":"frame""#) {
            tally.frames += 1;
        }
        message.starts_with(br#"{"type":"ended""#).then(|| tally.rematch(message))?
    }
}
