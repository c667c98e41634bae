//! One attempt at the WebSocket, as a task. When to try again is for the screens to say.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tiltyard_protocol::client::ClientMessage;
use tiltyard_protocol::server::ServerMessage;
use tiltyard_screens::MESSAGE_BYTES;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message};

use super::remote::{PATIENCE, Remote, within};

const TO_SEND: usize = 256;
/// Few, since each may be as large as `MESSAGE_BYTES`.
const RECEIVED: usize = 8;
/// After this much silence a ping goes out, and after as much again the server counts as gone.
const QUIET: Duration = Duration::from_secs(5);

pub(crate) enum SocketEvent {
    Opened { server_id: String },
    Message(Box<ServerMessage>),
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
    let (mut deadline, mut pinged) = (Instant::now() + QUIET, false);
    loop {
        tokio::select! {
            biased;
            message = to_send.recv() => {
                let Some(message) = message else { return Ok(within(PATIENCE, socket.close(None)).await?) };
                let json = serde_json::to_string(&message).map_err(|error| error.to_string())?;
                within(PATIENCE, socket.send(Message::text(json))).await?;
            }
            message = socket.next() => {
                (deadline, pinged) = (Instant::now() + QUIET, false);
                match message.transpose().map_err(describe)? {
                    None | Some(Message::Close(_)) => return Err("the server closed the connection".into()),
                    // What this client cannot read comes from a later release, and is passed over.
                    Some(Message::Text(json)) => if let Ok(message) = serde_json::from_str(&json) {
                        let _ = report.send(SocketEvent::Message(message)).await;
                    },
                    Some(_) => {}
                }
            }
            () = sleep_until(deadline) => {
                if std::mem::replace(&mut pinged, true) {
                    return Err("the server has gone silent".into());
                }
                within(PATIENCE, socket.send(Message::Ping(bytes::Bytes::new()))).await?;
                deadline = Instant::now() + QUIET;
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
