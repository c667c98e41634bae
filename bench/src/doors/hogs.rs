//! Visitors who take all that they can of a door.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use anyhow::{Result, bail};
use futures_util::{SinkExt, StreamExt};
use serde_json::json;
use tiltyard_tests::Page;
use tokio::task::coop;
use tokio::time::sleep;
use tokio_tungstenite::tungstenite::Message;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Hog {
    /// Reads a message a second of its siege.
    SlowReader,
    /// Changes the hall's chosen game as fast as its socket will take keys.
    Flood,
    /// Plays a siege.
    HugeWindow,
}

impl Hog {
    pub(super) const ALL: [Self; 3] = [Self::SlowReader, Self::Flood, Self::HugeWindow];

    /// Each kind has an address of its own, and all ask for the largest window. It returns only if
    /// it fails.
    pub(super) async fn run(self, server: SocketAddr, name: String) -> Result<()> {
        let mut page = Page::named(server, Ipv4Addr::new(127, 2, 0, 1 + self as u8), &name).await?;
        page.resize(u16::MAX, u16::MAX).await?;
        if self != Self::Flood {
            for key in ["3", "Enter", "Enter"] {
                page.tap(key).await?;
            }
            page.sees("choose your hero").await?;
            page.tap("2").await?;
        }
        let (mut sink, mut stream) = page.socket.split();
        let message =
            |kind, key: &str| Message::text(json!({"type": kind, "key": key}).to_string());
        let pressing = async {
            let down = message("press", "ArrowDown");
            for key in "zwiatsvdjw7axsodywbakscd".chars().cycle() {
                if self == Self::Flood {
                    sink.feed(down.clone()).await?;
                    coop::consume_budget().await;
                } else {
                    sink.feed(message("press", &key.to_string())).await?;
                    sink.send(message("release", &key.to_string())).await?;
                    sleep(Duration::from_millis(200)).await;
                }
            }
            Ok(())
        };
        let reading = async {
            while stream.next().await.transpose()?.is_some() {
                if self == Self::SlowReader {
                    sleep(Duration::from_secs(1)).await;
                }
            }
            bail!("the server hung up")
        };
        tokio::select! { failure = pressing => failure, failure = reading => failure }
    }
}
