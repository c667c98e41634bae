//! A client for any game: it sends commands at random, and resigns after a while.

use std::time::Duration;

use tiltyard_games::Catalog;
use tiltyard_games::lab::Dice;
use tokio::time::Instant;
use tokio_tungstenite::tungstenite::Message;

use super::duelist::RESIGN;
use super::{Driver, MATCH_SECONDS, Tally};

pub(super) struct Masher {
    commands: Vec<Message>,
    dice: Dice,
    resign_at: Option<Instant>,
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
        Ok(Self { commands: commands.into_iter().map(wrap).collect(), dice, resign_at })
    }
}

impl Driver for Masher {
    fn command(&mut self, now: Instant) -> Option<Message> {
        if let Some(at) = self.resign_at.as_mut().filter(|at| **at <= now) {
            *at = now + Duration::from_secs(MATCH_SECONDS.into());
            return Some(Message::text(RESIGN));
        }
        self.dice.pick(&self.commands).cloned()
    }

    fn hear(&mut self, message: &[u8], _: Instant, tally: &mut Tally) -> Option<Message> {
        if message.starts_with(br#"{"type":"frame""#) {
            tally.frame(message);
        }
        message.starts_with(br#"{"type":"ended""#).then(|| tally.rematch(message))?
    }
}
