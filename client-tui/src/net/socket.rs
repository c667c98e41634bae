//! One attempt at the WebSocket, as a task. When to try again is for the screens to say.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tiltyard_protocol::client::ClientMessage;
use tiltyard_protocol::compact::Decoder;
use tiltyard_protocol::server::ServerMessage;
use tiltyard_screens::MESSAGE_BYTES;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message};

use super::remote::{Remote, TIMEOUT, within};

const TO_SEND: usize = 256;
/// Few, since each may be as large as `MESSAGE_BYTES`.
const RECEIVED: usize = 8;
/// After this much silence either way a ping goes out. After twice as much from the server, it counts
/// as gone.
const QUIET: Duration = Duration::from_secs(5);
/// For the server's silence while others may be waiting, when another node may be there to go to.
const QUIET_IN_A_SEAT: Duration = Duration::from_millis(2500);

pub(crate) enum SocketEvent {
    Opened { server_id: String },
    Message(Box<ServerMessage>),
    Pong(Duration),
    Closed(String),
}

/// Dropping it closes the socket.
pub(crate) struct Socket {
    outgoing: mpsc::Sender<ClientMessage>,
    pub(crate) events: mpsc::Receiver<SocketEvent>,
}

impl Socket {
    pub(crate) fn open(remote: Remote) -> Self {
        let (outgoing, to_send) = mpsc::channel(TO_SEND);
        let (report, events) = mpsc::channel(RECEIVED);
        tokio::spawn(async move {
            if let Err(cause) = converse(&remote, to_send, &report).await {
                let _ = report.send(SocketEvent::Closed(cause)).await;
            }
        });
        Self { outgoing, events }
    }

    /// With the queue full the connection is as good as dead, and is soon found to be.
    pub(crate) fn send(&self, message: ClientMessage) {
        let _ = self.outgoing.try_send(message);
    }

    /// Waits a moment for what was sent to go out.
    pub(crate) async fn close(self) {
        let Self { outgoing, mut events } = self;
        drop(outgoing);
        let drained = async { while events.recv().await.is_some() {} };
        let _ = tokio::time::timeout(Duration::from_millis(300), drained).await;
    }
}

async fn converse(
    remote: &Remote,
    mut to_send: mpsc::Receiver<ClientMessage>,
    report: &mpsc::Sender<SocketEvent>,
) -> Result<(), String> {
    let server_id = remote.health().await?.server_id;
    let config =
        WebSocketConfig::default().read_buffer_size(8 << 10).max_message_size(Some(MESSAGE_BYTES));
    let mut socket = remote.socket(config).await?;
    let _ = report.send(SocketEvent::Opened { server_id }).await;
    let mut decoder = Decoder::default();
    let (mut ping_at, mut heard_at) = (Instant::now(), Instant::now());
    // The last ping, until anything comes, and until its own answer does.
    let (mut unheard_since, mut pinged_at) = (None, None);
    let mut quiet = QUIET;
    loop {
        let deadline = match unheard_since {
            None => ping_at.min(heard_at + quiet),
            Some(since) => (heard_at + quiet).max(since) + quiet,
        };
        tokio::select! {
            biased;
            message = to_send.recv() => {
                let Some(message) = message else { return Ok(within(TIMEOUT, socket.close(None)).await?) };
                let json = serde_json::to_string(&message).map_err(|error| error.to_string())?;
                within(TIMEOUT, socket.send(Message::text(json))).await?;
                // Its ack measures the line as well as a ping would.
                if let ClientMessage::Command(_) = message {
                    ping_at = Instant::now() + QUIET;
                }
            }
            message = socket.next() => {
                (heard_at, unheard_since) = (Instant::now(), None);
                // What this client cannot read comes from a later release, and is passed over.
                let parse = |json: &[u8]| serde_json::from_slice(json).ok().map(SocketEvent::Message);
                let event = match message.transpose().map_err(describe)? {
                    None | Some(Message::Close(_)) => return Err("the server closed the connection".into()),
                    Some(Message::Text(json)) => {
                        decoder.text(json.as_bytes());
                        parse(json.as_bytes())
                    }
                    Some(Message::Binary(bytes)) => parse(&decoder.binary(&bytes).map_err(|error| error.to_string())?),
                    Some(Message::Pong(_)) => pinged_at.take().map(|at| SocketEvent::Pong(heard_at - at)),
                    Some(_) => None,
                };
                if let Some(SocketEvent::Message(message)) = &event {
                    match &**message {
                        ServerMessage::Snapshot(it) if it.seat.is_some() => quiet = QUIET_IN_A_SEAT,
                        ServerMessage::Ended(_) | ServerMessage::Left(_) => quiet = QUIET,
                        _ => {}
                    }
                }
                if let Some(event) = event {
                    let _ = report.send(event).await;
                }
            }
            () = sleep_until(deadline) => {
                let now = Instant::now();
                if unheard_since.replace(now).is_some() {
                    return Err("the server has gone silent".into());
                }
                (pinged_at, ping_at) = (Some(now), now + QUIET);
                within(TIMEOUT, socket.send(Message::Ping(bytes::Bytes::new()))).await?;
            }
        }
    }
}

fn describe(error: tungstenite::Error) -> String {
    match error {
        tungstenite::Error::Io(error) => error.to_string(),
        _ => "the connection broke".into(),
    }
}
