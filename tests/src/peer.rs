//! A WebSocket client that speaks plain JSON, as an outside program would.

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::{Context, Result, bail};
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tiltyard_protocol::compact::Decoder;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use crate::{TIMEOUT, dial};

pub struct Peer {
    pub socket: WebSocketStream<TcpStream>,
    pub welcome: Value,
    /// From a welcome that has `words`.
    pub decoder: Option<Decoder>,
}

impl Peer {
    pub async fn connect(address: SocketAddr) -> Result<Self> {
        Self::open(address, "/ws", None).await
    }

    /// `forwarded_for` is what a proxy would add.
    pub async fn open(
        address: SocketAddr,
        path: &str,
        forwarded_for: Option<&str>,
    ) -> Result<Self> {
        Self::upgrade(dial(address, None).await?, path, forwarded_for).await
    }

    pub async fn connect_from(address: SocketAddr, from: Ipv4Addr) -> Result<Self> {
        Self::upgrade(dial(address, Some(from)).await?, "/ws", None).await
    }

    async fn upgrade(stream: TcpStream, path: &str, forwarded_for: Option<&str>) -> Result<Self> {
        let mut request = format!("ws://{}{path}", stream.peer_addr()?).into_client_request()?;
        if let Some(caller) = forwarded_for {
            request.headers_mut().insert("x-forwarded-for", caller.parse()?);
        }
        let config = WebSocketConfig::default().read_buffer_size(2048);
        let (socket, _) = client_async_with_config(request, stream, Some(config)).await?;
        Ok(Self { socket, welcome: Value::Null, decoder: None })
    }

    /// Connects, and says hello with these fields.
    pub async fn greet(address: SocketAddr, fields: Value) -> Result<Self> {
        let mut peer = Self::connect(address).await?;
        peer.hello(fields).await?;
        peer.welcome = peer.expect("welcome").await?;
        Ok(peer)
    }

    pub async fn hello(&mut self, mut fields: Value) -> Result<()> {
        (fields["type"], fields["protocol"]) = ("hello".into(), 1.into());
        self.send(fields).await
    }

    pub async fn send(&mut self, message: Value) -> Result<()> {
        Ok(self.socket.send(Message::text(message.to_string())).await?)
    }

    pub async fn command(&mut self, command: Value) -> Result<()> {
        self.send(json!({ "type": "command", "command": command })).await
    }

    /// A close frame is given as `{"type":"closed","code":…}`, and a binary message gains `"compact":true`.
    pub async fn next(&mut self) -> Result<Value> {
        let next = async {
            loop {
                match self.socket.next().await.context("the connection ended")?? {
                    Message::Text(text) => {
                        let message: Value = serde_json::from_str(&text)?;
                        if message.get("words").is_some() {
                            self.decoder = Some(Decoder::default());
                        }
                        self.decoder.iter_mut().for_each(|decoder| decoder.text(text.as_bytes()));
                        return Ok(message);
                    }
                    Message::Binary(bytes) => {
                        let json = self.decoder.as_mut().context("binary")?.binary(&bytes)?;
                        let mut message: Value = serde_json::from_slice(&json)?;
                        message["compact"] = true.into();
                        return Ok(message);
                    }
                    Message::Close(frame) => {
                        return Ok(
                            json!({ "type": "closed", "code": frame.map(|f| u16::from(f.code)) }),
                        );
                    }
                    _ => {}
                }
            }
        };
        tokio::time::timeout(TIMEOUT, next).await.context("the server sent nothing")?
    }

    /// Skips to the first message that fits. An error that does not fit is a failure.
    pub async fn until(&mut self, fits: impl Fn(&Value) -> bool) -> Result<Value> {
        let found = async {
            loop {
                match self.next().await? {
                    message if fits(&message) => return Ok(message),
                    message if message["type"] == "error" => bail!("the server refused: {message}"),
                    _ => {}
                }
            }
        };
        tokio::time::timeout(TIMEOUT, found).await.context("the awaited message never came")?
    }

    pub async fn expect(&mut self, kind: &str) -> Result<Value> {
        self.until(|message| message["type"] == kind)
            .await
            .with_context(|| format!("expecting {kind}"))
    }

    pub async fn ask(&mut self, message: Value, answer: &str) -> Result<Value> {
        self.send(message).await?;
        self.expect(answer).await
    }

    /// Sends a message that must be refused, and gives the error's code.
    pub async fn refusal(&mut self, message: Value) -> Result<String> {
        Ok(self.ask(message, "error").await?["code"].as_str().unwrap_or_default().to_owned())
    }

    /// Seats two players at a new table, and gives the host's snapshot.
    pub async fn host(&mut self, guest: &mut Self, mut create: Value) -> Result<Value> {
        create["seats"] = 2.into();
        let table = self.ask(create, "table").await?;
        guest.ask(json!({ "type": "join", "code": table["code"] }), "snapshot").await?;
        self.expect("snapshot").await
    }
}
