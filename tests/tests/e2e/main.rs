//! End to end: real server and client processes, real sockets, SQLite and pseudo-terminals.
#![cfg(unix)]
#![allow(clippy::unwrap_used, clippy::panic)]

mod absence;
mod accounts;
mod archive;
mod bad_input;
mod client;
mod conversation;
mod crashes;
mod damage;
mod duel;
mod fixtures;
mod hall;
mod keys;
mod limits;
mod networks;
#[cfg(feature = "tools")]
mod openapi_tools;
mod parsers;
mod pty;
mod releases;
mod replays;
mod restore;
mod rules;
mod seated;
mod storage;
mod terminal;
#[cfg(feature = "tools")]
mod tools;
mod websocket;

use anyhow::Result;
use serde_json::{Value, json};
use tiltyard_tests::{Peer, Server, eventually};

const SERVER: &str = env!("CARGO_BIN_EXE_test-server");

async fn serve(flags: &[&str]) -> Result<Server> {
    let mut server = Server::new([SERVER].iter().chain(flags))?;
    server.start().await?;
    Ok(server)
}

fn table(mode: &str) -> Value {
    let (game, mode) = mode.split_once('/').unwrap();
    json!({ "type": "create", "game": game, "mode": mode })
}

fn with(mut message: Value, field: &str, value: impl Into<Value>) -> Value {
    message[field] = value.into();
    message
}

fn id_of(message: &Value) -> String {
    message["match"].as_str().unwrap().to_owned()
}

/// Two new players in a new match, and its id.
async fn pair(server: &Server, names: [&str; 2], create: Value) -> Result<(Peer, Peer, String)> {
    let (mut host, mut guest) = (server.player(names[0]).await?, server.player(names[1]).await?);
    let snapshot = host.host(&mut guest, create).await?;
    Ok((host, guest, id_of(&snapshot)))
}

async fn ada_and_brin(server: &Server, mode: &str) -> Result<(Peer, Peer, String)> {
    pair(server, ["Ada", "Brin"], table(mode)).await
}

/// A whole classic duel, which seat 0 wins: a Fighter with a sword against a Wizard.
async fn short_duel(server: &Server, names: [&str; 2]) -> Result<String> {
    let create = with(table("arena/classic"), "options", json!({ "first_seat": 0 }));
    let (mut fighter, mut wizard, id) = pair(server, names, create).await?;
    for command in [
        json!({"do": "choose", "class": "fighter"}),
        json!({"do": "wield", "weapon": "sword"}),
        json!({"do": "ready"}),
    ] {
        fighter.command(command).await?;
    }
    wizard.command(json!({"do": "choose", "class": "wizard"})).await?;
    wizard.command(json!({"do": "ready"})).await?;
    for (seat, peer) in [(0, &mut fighter), (1, &mut wizard)] {
        peer.until(|message| message["status"]["turn"] == seat).await?;
        peer.command(json!({"do": "attack"})).await?;
    }
    fighter.until(|message| message["status"]["turn"] == 0).await?;
    fighter.command(json!({"do": "attack"})).await?;
    fighter.expect("ended").await?;
    Ok(id)
}

async fn verification(server: &Server, id: &str) -> Result<Value> {
    server.web().json(&format!("/api/v1/replays/{id}/verify")).await
}

async fn assert_verifies(server: &Server, id: &str) -> Result<()> {
    assert_eq!(verification(server, id).await?, json!({ "verified": true }));
    Ok(())
}

async fn await_metric(server: &Server, name: &str, value: f64) -> Result<()> {
    let mut web = server.web();
    eventually(&format!("{name} to be {value}"), async || {
        (web.metric(name).await.ok()? == value).then_some(())
    })
    .await
}

async fn await_replay(server: &Server, id: &str) -> Result<Value> {
    let mut web = server.web();
    eventually("a replay", async || web.json(&format!("/api/v1/replays/{id}")).await.ok()).await
}

/// A second connection to the server's database.
async fn database(server: &Server) -> Result<sqlx::SqliteConnection> {
    use sqlx::ConnectOptions;
    Ok(sqlx::sqlite::SqliteConnectOptions::new()
        .filename(server.database())
        .create_if_missing(true)
        .connect()
        .await?)
}

async fn sql(server: &Server, statement: &'static str) -> Result<()> {
    let mut db = database(server).await?;
    sqlx::raw_sql(statement).execute(&mut db).await?;
    Ok(sqlx::Connection::close(db).await?)
}
