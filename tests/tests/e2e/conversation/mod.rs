//! Says to today's server what each released client said to its own, and expects the same answers.
//!
//! A conversation is a line for each step: a `connection` and what it `sent`, `heard` or `closed`,
//! or a `get` with its `status` and `body`. An answer may have gained fields since.

mod recorder;

use std::collections::{HashMap, VecDeque};

use anyhow::{Context, ensure};

use super::*;

const FILE: &str = "conversation.ndjson";
/// Made by the server, and sent back to it later.
const NAMES: [&str; 6] = ["id", "match", "playing", "token", "code", "replay"];
/// These follow from the dice or the clock, so only their types must be the same.
const CHANCE: [&str; 23] = [
    "server_id",
    "version",
    "tick",
    "ticks",
    "at",
    "started_at",
    "ended_at",
    "created_at",
    "used_at",
    "ms_left",
    "resumes_in_ms",
    "log",
    "view",
    "score",
    "details",
    "why",
    "online_count",
    "online",
    "match_count",
    "matches",
    "waiting",
    "words",
    "url",
];

/// What today's server has named each thing that the recorded one named.
#[derive(Clone, Default)]
struct Renaming(HashMap<String, String>);

impl Renaming {
    fn apply(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, (then, now)| text.replace(then, now))
    }

    /// Whether `now` holds all that `then` did. If so, it learns the names in it.
    fn accepts(&mut self, then: &Value, now: &Value) -> bool {
        let mut trial = self.clone();
        let fits = trial.fits("", then, now);
        if fits {
            *self = trial;
        }
        fits
    }

    fn fits(&mut self, field: &str, then: &Value, now: &Value) -> bool {
        match (then, now) {
            _ if CHANCE.contains(&field) => {
                std::mem::discriminant(then) == std::mem::discriminant(now)
            }
            (Value::Object(then), Value::Object(now)) => then
                .iter()
                .all(|(field, then)| now.get(field).is_some_and(|now| self.fits(field, then, now))),
            (Value::Array(then), Value::Array(now)) => {
                then.len() == now.len()
                    && then.iter().zip(now).all(|(then, now)| self.fits("", then, now))
            }
            // An error's code is a word in lower case, and must not change.
            (Value::String(then), Value::String(now))
                if NAMES.contains(&field)
                    && !then.bytes().all(|b| b.is_ascii_lowercase() || b == b'_') =>
            {
                self.0.entry(then.clone()).or_insert_with(|| now.clone()) == now
            }
            _ if field == "message" => now.is_string(),
            _ => then == now,
        }
    }
}

/// Each connection goes to the next of the `nodes`.
async fn replay(conversation: &str, nodes: &[Server]) -> Result<()> {
    let (mut names, mut peers) = (Renaming::default(), HashMap::new());
    for (number, line) in (1..).zip(conversation.lines()) {
        let step: Value = serde_json::from_str(line)?;
        let server = &nodes[step["connection"].as_u64().unwrap_or(number) as usize % nodes.len()];
        let taken = take_step(server, &step, &mut names, &mut peers).await;
        taken.with_context(|| format!("in line {number}: {line}"))?;
    }
    Ok(())
}

async fn take_step(
    server: &Server,
    step: &Value,
    names: &mut Renaming,
    peers: &mut HashMap<u64, (Peer, VecDeque<Value>)>,
) -> Result<()> {
    if let Some(path) = step["get"].as_str() {
        let reply = server.web().get(&names.apply(path)).await?;
        let fits =
            step["status"] == reply.status && names.accepts(&step["body"], &recorder::body(&reply));
        ensure!(fits, "the answer is now {}: {}", reply.status, reply.text());
        return Ok(());
    }
    let number = step["connection"].as_u64().context("a step has a connection")?;
    let (mut peer, mut early) = match peers.remove(&number) {
        Some(peer) => peer,
        None => (Peer::connect(server.address).await?, VecDeque::new()),
    };
    if let Some(sent) = step.get("sent") {
        peer.send(serde_json::from_str(&names.apply(&sent.to_string()))?).await?;
    } else if let Some(heard) = step.get("heard") {
        // The hall's news and a match's messages race each other.
        let is_in_line = |it: &Value| (it["type"] == "hall") == (heard["type"] == "hall");
        loop {
            let message = match early.iter().position(is_in_line).and_then(|at| early.remove(at)) {
                Some(message) => message,
                None => peer.next().await?,
            };
            if names.accepts(heard, &message) {
                break;
            } else if !is_in_line(&message) {
                early.push_back(message);
                continue;
            }
            // How many of these come depends on the clock, and a client passes over new types.
            let kind = &message["type"];
            let repeats = ["frame", "hall", "presence"].iter().any(|known| kind == known);
            // A command that was sent as the opponent resigned may come too late.
            let is_late = message["message"] == "The match is over.";
            let is_other = *kind != heard["type"] && kind != "error";
            ensure!(repeats || is_late || is_other, "it is now {message}");
        }
    } else {
        return Ok(());
    }
    peers.insert(number, (peer, early));
    Ok(())
}

#[tokio::test]
async fn each_released_client_gets_the_answers_that_it_got() -> Result<()> {
    if let Some(folder) = releases::to_record(FILE) {
        std::fs::write(folder.join(FILE), recorder::record().await?)?;
    }
    for folder in releases::folders()? {
        let conversation = std::fs::read_to_string(folder.join(FILE))?;
        assert!(conversation.lines().count() > 100);
        replay(&conversation, &[serve(&[]).await?]).await?;
        #[cfg(feature = "cluster")]
        replay(&conversation, &cluster::three(&[]).await?.nodes).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_lost_field_a_changed_value_or_a_new_refusal_fails_a_conversation() -> Result<()> {
    let talk = async |sent: Value, heard: Value| {
        let steps =
            [json!({"connection": 0, "sent": sent}), json!({"connection": 0, "heard": heard})];
        replay(&format!("{}\n{}", steps[0], steps[1]), &[serve(&[]).await.unwrap()]).await.is_ok()
    };
    let hello = json!({"type": "hello", "protocol": 1, "name": "Ada"});
    let welcome = json!({"type": "welcome", "player": {"name": "Ada"}, "token": "0123"});
    assert!(talk(hello.clone(), welcome.clone()).await);
    assert!(!talk(hello.clone(), with(welcome.clone(), "motto", "none")).await);
    assert!(!talk(hello.clone(), with(welcome.clone(), "player", json!({"name": "Brin"}))).await);
    assert!(!talk(with(hello.clone(), "protocol", 0), welcome).await);
    assert!(!talk(with(hello, "protocol", 0), json!({"type": "error", "code": "bad_name"})).await);
    assert!(
        replay(r#"{"get":"/api/v1/gone","status":200,"body":{}}"#, &[serve(&[]).await?])
            .await
            .is_err()
    );
    Ok(())
}
