//! A visitor that speaks the page's protocol, as `doors/src/browser/wire.rs` gives it.

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::{Context, Result, bail};
use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use crate::{Peer, Socket, TIMEOUT, Web, dial};

pub struct Page {
    pub socket: Socket,
    /// The first character of each cell.
    pub rows: Vec<Vec<char>>,
    /// Of all the messages that have been read.
    pub bytes: usize,
}

#[derive(Debug, PartialEq)]
pub enum Heard {
    Screen,
    Pong,
    Keep,
    Closed { why: String, text: String },
}

/// Any message. An enum would be parsed twice, and a benchmark reads thousands a second.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    r#type: String,
    size: Option<(usize, usize)>,
    runs: Vec<Run>,
    why: String,
    text: String,
}

#[derive(Deserialize)]
struct Run(usize, usize, #[expect(dead_code)] u32, String, #[serde(default)] Option<usize>);

impl Page {
    /// It has said nothing yet.
    pub async fn connect(address: SocketAddr, from: Ipv4Addr) -> Result<Self> {
        let peer = Peer::upgrade(dial(address, Some(from)).await?, "/play/socket", None).await?;
        Ok(Self { socket: peer.socket, rows: Vec::new(), bytes: 0 })
    }

    /// The first message of a page that this server has served.
    pub async fn opening(address: SocketAddr, from: Ipv4Addr) -> Result<Value> {
        let html = Web::new(address).calling_from(from).get("/play").await?.text();
        let version = html.split("data-version=\"").nth(1).and_then(|rest| rest.split('"').next());
        Ok(json!({
            "type": "open", "version": version, "place": "hall", "home": format!("http://{address}"),
            "offset_minutes": 0, "columns": 80, "rows": 24,
        }))
    }

    pub async fn open(address: SocketAddr, from: Ipv4Addr) -> Result<Self> {
        let mut page = Self::connect(address, from).await?;
        page.send(Self::opening(address, from).await?).await?;
        Ok(page)
    }

    /// A new player, in the hall.
    pub async fn named(address: SocketAddr, from: Ipv4Addr, name: &str) -> Result<Self> {
        let mut page = Self::open(address, from).await?;
        page.sees("What is your name?").await?;
        page.enter(name).await?;
        page.sees("Join by code").await?;
        Ok(page)
    }

    pub async fn send(&mut self, message: Value) -> Result<()> {
        Ok(self.socket.send(Message::text(message.to_string())).await?)
    }

    pub async fn tap(&mut self, key: &str) -> Result<()> {
        self.send(json!({"type": "press", "key": key})).await?;
        self.send(json!({"type": "release", "key": key})).await
    }

    /// Fills in the field, and presses Enter.
    pub async fn enter(&mut self, text: &str) -> Result<()> {
        self.send(json!({"type": "paste", "text": text})).await?;
        self.tap("Enter").await
    }

    pub async fn resize(&mut self, columns: u16, rows: u16) -> Result<()> {
        self.send(json!({"type": "size", "columns": columns, "rows": rows})).await
    }

    /// Nothing is lost if this is cancelled.
    pub async fn next(&mut self) -> Result<Heard> {
        let json = loop {
            let message = tokio::time::timeout(TIMEOUT, self.socket.next()).await;
            if let Message::Text(json) = message?.context("the connection ended")?? {
                break json;
            }
        };
        self.bytes += json.len();
        let Fields { r#type, size, runs, why, text } = serde_json::from_str(&json)?;
        if let Some((columns, rows)) = size {
            self.rows = vec![vec![' '; columns]; rows];
        }
        for Run(x, y, _, text, cells) in runs {
            for (x, symbol) in (x..).zip(text.chars().take(cells.map_or(usize::MAX, |_| 1))) {
                let cell = self.rows.get_mut(y).and_then(|row| row.get_mut(x));
                *cell.context("a run is off the screen")? = symbol;
            }
        }
        Ok(match &r#type[..] {
            "screen" => Heard::Screen,
            "pong" => Heard::Pong,
            "keep" => Heard::Keep,
            "closed" => Heard::Closed { why, text },
            _ => bail!("no such message: {json}"),
        })
    }

    pub fn size(&self) -> (usize, usize) {
        (self.rows.first().map_or(0, Vec::len), self.rows.len())
    }

    pub fn text(&self) -> String {
        self.rows.iter().flat_map(|row| row.iter().chain(&['\n'])).collect()
    }

    pub async fn until(&mut self, fits: impl Fn(&Self) -> bool) -> Result<()> {
        let found = tokio::time::timeout(TIMEOUT, async {
            while !fits(self) {
                if let Heard::Closed { text, .. } = self.next().await? {
                    bail!(text);
                }
            }
            Ok(())
        });
        let found = found.await.unwrap_or_else(|late| Err(late.into()));
        found.with_context(|| format!("the page shows:\n{}", self.text()))
    }

    pub async fn sees(&mut self, text: &str) -> Result<()> {
        let seen = self.until(|page| page.text().contains(text)).await;
        seen.with_context(|| format!("expecting {text:?}"))
    }
}
