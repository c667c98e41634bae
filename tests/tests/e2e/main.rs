//! End to end: real server and client processes, real sockets, databases and pseudo-terminals.
#![cfg(unix)]
#![allow(clippy::unwrap_used, clippy::panic)]

mod absence;
mod accounts;
mod answers;
mod archive;
mod backups;
mod bad_input;
mod boards;
#[cfg(feature = "tools")]
mod browser;
#[cfg(feature = "tools")]
mod browser_controls_tools;
#[cfg(feature = "tools")]
mod browser_hall_tools;
#[cfg(feature = "tools")]
mod browser_moderate_tools;
#[cfg(feature = "tools")]
mod browser_names_tools;
#[cfg(feature = "tools")]
mod browser_quest_tools;
#[cfg(feature = "tools")]
mod browser_screens_tools;
#[cfg(feature = "tools")]
mod browser_ssh_tools;
#[cfg(feature = "tools")]
mod browser_tools;
mod challenges;
mod champions;
mod client;
#[cfg(feature = "cluster")]
mod cluster;
#[cfg(feature = "cluster")]
mod cluster_faults;
#[cfg(feature = "cluster")]
mod cluster_nats;
#[cfg(feature = "cluster")]
mod cluster_postgres;
#[cfg(feature = "cluster")]
mod cluster_repeats;
mod compact;
#[cfg(feature = "tools")]
mod compose_tools;
mod conversation;
mod crashes;
mod daily;
mod damage;
mod duel;
mod editor;
#[cfg(feature = "tools")]
mod editor_tools;
mod erasure;
mod feint;
mod fixtures;
mod formats;
#[cfg(feature = "tools")]
mod games_tools;
mod hall;
mod host;
#[cfg(feature = "tools")]
mod https_tools;
mod invitations;
mod keys;
mod lesson;
mod limits;
mod moderators;
mod mutes;
mod networks;
#[cfg(feature = "tools")]
mod openapi_tools;
mod pages;
#[cfg(feature = "tools")]
mod pages_tools;
mod parsers;
mod pausing;
mod places;
mod private;
mod programs;
mod proxies;
mod pty;
mod quest;
mod raids;
mod recount;
mod release_features;
mod releases;
mod replays;
mod reports;
mod restore;
mod rounds;
mod rules;
mod schedules;
mod seated;
mod sign_ins;
mod sim;
mod spreadsheet;
#[cfg(feature = "tools")]
mod ssh_limits_tools;
#[cfg(feature = "tools")]
mod ssh_tools;
mod statistics;
mod storage;
mod take_over;
mod terminal;
#[cfg(feature = "tools")]
mod tools;
mod tournaments;
mod upgrade;
mod waiting;
mod webhooks;
mod websocket;

use anyhow::Result;
use serde_json::{Value, json};
use tiltyard_tests::{Peer, Server, Urls, eventually};

/// The keys that choose a mode in the hall: its game's digit, and ↑ for the last of its modes.
const CLASSIC: &str = "1\x1b[A";
const RAID: &str = "3\x1b[A";
#[cfg(feature = "tools")]
const RACE: &str = "4\x1b[A";

const SERVER: &str = env!("CARGO_BIN_EXE_test-server");

async fn serve(flags: &[&str]) -> Result<Server> {
    let mut server = Server::new([SERVER].iter().chain(flags))?;
    server.start().await?;
    Ok(server)
}

/// For a test of what only SQLite has.
async fn serve_file() -> Result<Server> {
    let mut server = Server::on_file([SERVER])?;
    server.start().await?;
    Ok(server)
}

/// What a host's command prints, or why it failed.
async fn try_order(server: &Server, words: &[&str]) -> Result<Result<String, String>> {
    let output = tokio::process::Command::from(server.program()).args(words).output().await?;
    let [out, error] = [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).into());
    Ok(if output.status.success() { Ok(out) } else { Err(error) })
}

async fn order(server: &Server, words: &[&str]) -> Result<String> {
    try_order(server, words).await?.map_err(anyhow::Error::msg)
}

/// The code of the error that a `hello` gets, or `welcome`.
async fn answer_to(server: &Server, hello: Value) -> Result<String> {
    let mut peer = Peer::connect(server.address).await?;
    peer.hello(hello).await?;
    let answer = peer.next().await?;
    Ok(answer["code"].as_str().or(answer["type"].as_str()).unwrap().to_owned())
}

/// A new player, connected as a web client is.
async fn in_browser(server: &Server, name: &str) -> Result<Peer> {
    let mut peer = Peer::open(server.address, "/ws?browser=true", None).await?;
    peer.hello(json!({ "name": name })).await?;
    peer.welcome = peer.expect("welcome").await?;
    Ok(peer)
}

fn token_of(peer: &Peer) -> Value {
    json!({ "token": peer.welcome["token"] })
}

fn say(text: &str) -> Value {
    json!({ "type": "chat", "text": text })
}

fn queue(mode: &str) -> Value {
    with(table(mode), "type", "queue")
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

/// A second connection to the server's file.
async fn database(server: &Server) -> Result<sqlx::SqliteConnection> {
    use sqlx::ConnectOptions;
    Ok(sqlx::sqlite::SqliteConnectOptions::new()
        .filename(server.database())
        .create_if_missing(true)
        .connect()
        .await?)
}

/// `None` too while a file waits to be imported.
fn postgres(server: &Server) -> Option<&Urls> {
    server.urls.as_ref().filter(|_| !server.database().exists())
}

async fn sql(server: &Server, statement: &str) -> Result<()> {
    if let Some(postgres) = postgres(server) {
        return postgres.sql(statement).map(drop);
    }
    let mut db = database(server).await?;
    sqlx::raw_sql(sqlx::AssertSqlSafe(statement)).execute(&mut db).await?;
    Ok(sqlx::Connection::close(db).await?)
}

async fn count(server: &Server, query: &'static str) -> Result<u32> {
    Ok(match postgres(server) {
        Some(postgres) => postgres.sql(query)?.parse()?,
        None => sqlx::query_scalar(query).fetch_one(&mut database(server).await?).await?,
    })
}

async fn await_count(server: &Server, query: &'static str, number: u32) -> Result<()> {
    eventually(query, async || (count(server, query).await.ok()? == number).then_some(())).await
}
