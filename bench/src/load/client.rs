//! What each of the real clients sends besides its commands: its greeting, and its pings.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::Result;
use serde_json::json;
use tiltyard_tests::Peer;
use tokio::time::Instant;
use tokio_tungstenite::tungstenite::Message;

use super::{Driver, Duelist, Tally};

const BROWSER_SILENCE: Duration = Duration::from_secs(4);
const TERMINAL_SILENCE: Duration = Duration::from_millis(2500);
/// A terminal also pings when it has sent nothing for this long.
const TERMINAL_IDLE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Client {
    Browser,
    Terminal,
}

impl Client {
    pub(super) async fn greet(self, address: SocketAddr, name: &str) -> Result<Peer> {
        let (path, hello, requests): (_, _, &[_]) = match self {
            Self::Browser => (
                "/ws?browser=true",
                json!({ "name": name, "acks": true }),
                &["list_mutes", "follow_hall"],
            ),
            Self::Terminal => (
                "/ws",
                json!({ "name": name, "acks": true, "encoding": "compact", "all_compact": true }),
                &["follow_hall"],
            ),
        };
        let mut peer = Peer::open(address, path, None).await?;
        peer.hello(hello).await?;
        peer.welcome = peer.expect("welcome").await?;
        for request in requests {
            peer.send(json!({ "type": request })).await?;
        }
        Ok(peer)
    }

    pub(super) fn pinging(self, duelist: Duelist) -> impl Driver {
        Pinging { client: self, duelist, heard_at: Instant::now(), sent_at: Instant::now() }
    }
}

struct Pinging {
    client: Client,
    duelist: Duelist,
    heard_at: Instant,
    sent_at: Instant,
}

impl Driver for Pinging {
    fn due(&self) -> Option<Instant> {
        let ping_at = match self.client {
            Client::Browser => self.heard_at + BROWSER_SILENCE,
            Client::Terminal => {
                (self.heard_at + TERMINAL_SILENCE).min(self.sent_at + TERMINAL_IDLE)
            }
        };
        Some(self.duelist.due().map_or(ping_at, |due| due.min(ping_at)))
    }

    fn command(&mut self, now: Instant, tally: &mut Tally) -> Option<Message> {
        self.sent_at = now;
        if self.duelist.due().is_some_and(|due| due <= now) {
            return self.duelist.command(now, tally);
        }
        // One ping is enough for one silence.
        self.heard_at = now;
        Some(match self.client {
            Client::Browser => Message::text(r#"{"type":"ping"}"#),
            Client::Terminal => Message::Ping(Vec::new().into()),
        })
    }

    fn hear(&mut self, message: &[u8], now: Instant, tally: &mut Tally) -> Option<Message> {
        self.heard_at = now;
        self.duelist.hear(message, now, tally)
    }
}
