//! Plays with two real clients, through a proxy that writes down what passes.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use futures_util::{SinkExt, StreamExt};
use tiltyard_tests::{Reply, Web};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio_tungstenite::tungstenite::Message;

use crate::pty::{Client, word_after};
use crate::*;

type Steps = Arc<Mutex<Vec<Value>>>;

/// Of a replay file, the first line and the last.
pub(super) fn body(reply: &Reply) -> Value {
    let lines = serde_json::Deserializer::from_slice(&reply.body).into_iter::<Value>();
    match &lines.map_while(Result::ok).collect::<Vec<_>>()[..] {
        [first, .., last] => json!([first, last]),
        _ => reply.json(),
    }
}

/// Frames are left to the replay fixtures, which hold them to the byte. Only the phase is kept,
/// since commands wait for it.
fn note_heard(steps: &Steps, connection: usize, mut message: Value, phase: &mut Value) {
    match message["type"].as_str() {
        Some("hall")
            if !steps
                .lock()
                .unwrap()
                .last()
                .is_some_and(|step| step["sent"]["type"] == "follow_hall") =>
        {
            return;
        }
        Some("snapshot") => *phase = message["view"]["status"]["phase"].clone(),
        Some("frame") => {
            let now = &message["status"]["phase"];
            if now.is_null() || std::mem::replace(phase, now.clone()) == *now {
                return;
            }
            message = json!({"type": "frame", "status": {"phase": phase}});
        }
        _ => {}
    }
    steps.lock().unwrap().push(json!({"connection": connection, "heard": message}));
}

async fn relay(
    stream: TcpStream,
    connection: usize,
    server: SocketAddr,
    steps: Steps,
) -> Result<()> {
    let note = |step| steps.lock().unwrap().push(step);
    let mut stream = BufReader::new(stream);
    let path = word_after(str::from_utf8(stream.fill_buf().await?)?, "GET ");
    if path != "/ws" {
        let reply = Web::new(server).get(&path).await?;
        note(json!({"get": path, "status": reply.status, "body": body(&reply)}));
        let head =
            format!("HTTP/1.1 {} -\r\ncontent-length: {}\r\n\r\n", reply.status, reply.body.len());
        return Ok(stream.write_all(&[head.as_bytes(), &reply.body].concat()).await?);
    }
    let mut client = tokio_tungstenite::accept_async(stream).await?;
    let (mut upstream, mut phase) = (Peer::connect(server).await?, Value::Null);
    loop {
        tokio::select! {
            message = client.next() => match message {
                Some(Ok(Message::Text(text))) => {
                    note(json!({"connection": connection, "sent": serde_json::from_str::<Value>(&text)?}));
                    upstream.socket.send(Message::Text(text)).await?;
                }
                Some(Ok(_)) => {}
                _ => break,
            },
            message = upstream.next() => {
                let message = message?;
                note_heard(&steps, connection, message.clone(), &mut phase);
                client.send(Message::text(message.to_string())).await?;
            }
        }
    }
    note(json!({"connection": connection, "closed": true}));
    Ok(())
}

pub(super) async fn record() -> Result<String> {
    let (server, steps) = (serve(&[]).await?, Steps::default());
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let (proxy, address, shared) =
        (listener.local_addr()?.to_string(), server.address, steps.clone());
    tokio::spawn(async move {
        for connection in 0.. {
            let (stream, _) = listener.accept().await.unwrap();
            tokio::spawn(relay(stream, connection, address, shared.clone()));
        }
    });
    let start = async |name, sees| {
        let client = Client::start(server.folder(), &["--server", &proxy, "--name", name], &[])?;
        client.sees(sees).await.map(|_| client)
    };
    let (mut ada, mut brin) =
        (start("Ada", "Join by code").await?, start("Brin", "Join by code").await?);
    ada.press_for("/hello\r", "Ada: hello").await?;
    brin.press_for("jzzzzz\r", "No open table").await?;
    let code = word_after(&ada.press_for(&format!("{CLASSIC}i"), "waiting…").await?, "/join/");
    brin.press_for(&format!("{code}\r"), "Choose your class").await?;
    for client in [&mut ada, &mut brin] {
        client.sees("Choose your class").await?;
        client.press_for("f", "Current Health: 40").await?;
        client.press("4\r")?;
    }
    ada.sees("turn").await?;
    drop(brin);
    ada.sees("Paused").await?;
    let mut brin = start("Brin", "turn").await?;
    brin.resign_for("by resignation").await?;
    ada.sees("by resignation").await?;
    ada.press_for("r", "Waiting for an answer").await?;
    brin.sees("wants a rematch").await?;
    brin.press_for("r", "Choose your class").await?;
    ada.sees("Choose your class").await?;
    ada.resign_for("by resignation").await?;
    ada.press_for("v", "seek").await?;
    ada.press_for("q", "by resignation").await?;
    for client in [&mut ada, &mut brin] {
        client.press_for("q", "Join by code").await?;
    }
    ada.press_for("1m", "quick match").await?;
    brin.press_for("1m", "Enter to fight").await?;
    for client in [&mut ada, &mut brin] {
        client.sees("Enter to fight").await?;
        client.press("\r")?;
    }
    ada.sees("Space attack").await?;
    let before = steps.lock().unwrap().len();
    ada.press(" ")?;
    let is_ack = |step: &Value| step["heard"]["type"] == "ack" && step["heard"]["seq"] == 2;
    let is_acked = || steps.lock().unwrap()[before..].iter().any(is_ack);
    eventually("the attack's ack", async || is_acked().then_some(())).await?;
    brin.resign_for("by resignation").await?;
    ada.sees("by resignation").await?;
    for client in [&mut ada, &mut brin] {
        client.press_for("q", "Join by code").await?;
    }
    ada.press_for("4\r", "Monsters met").await?;
    brin.sees("Maze: Ada").await?;
    brin.press_for("w", "Live").await?;
    brin.press_for("\r", "Watching").await?;
    brin.press_for("q", "Join by code").await?;
    ada.press_for("q", "Save and leave").await?;
    ada.press_for("\r", "Saved: Maze").await?;
    ada.press_for("4c", "Monsters met").await?;
    ada.resign_for("by resignation").await?;
    ada.press_for("q", "Join by code").await?;
    ada.press_for("1l", "1. Ada").await?;
    ada.press_for("\r", "Here since").await?;
    ada.press_for("qqr", "Ada beat Brin").await?;
    ada.press_for("qp", "set a password").await?;
    ada.press_for("pcorrect horse\rcorrect horse\r", "Password set").await?;
    Ok(steps.lock().unwrap().iter().map(|step| format!("{step}\n")).collect())
}
