//! How long a tournament's players wait to be paired, and whether its points add up.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tiltyard_games::{Catalog, Mode};
use tiltyard_protocol::SeatResult;
use tiltyard_protocol::http::ReplaySummary;
use tiltyard_protocol::tournament::Tournament;
use tiltyard_tests::{Peer, Server};
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout_at};

use crate::machine::{Machine, cpu_seconds};
use crate::targets::{Targets, quantile};

const PLAYERS: usize = 500;
const DELAY: Duration = Duration::from_secs(15);
const LENGTH: Duration = Duration::from_secs(40);

pub(crate) async fn create(maker: &mut Peer, mode: Mode, delay_minutes: f64) -> Result<Value> {
    let request = json!({
        "type": "create_tournament", "name": "Cup", "game": mode.game(), "mode": mode.name(),
        "minutes": 720, "starts_in_minutes": delay_minutes,
    });
    maker.ask(request, "tournament").await
}

/// Gives each wait in seconds: from the start to the first match, then from each end to the next.
async fn play(mut peer: Peer, start: Instant) -> Result<Vec<f64>> {
    let (mut waits, mut free_since) = (Vec::new(), start);
    while let Ok(snapshot) = timeout_at(start + LENGTH, peer.expect("snapshot")).await {
        waits.push(free_since.elapsed().as_secs_f64());
        if snapshot?["seat"] == 0 {
            peer.send(json!({ "type": "resign" })).await?;
        }
        peer.expect("ended").await?;
        free_since = Instant::now();
    }
    // Someone who was passed over counts too.
    waits.push(free_since.elapsed().as_secs_f64());
    peer.send(json!({ "type": "step_out" })).await?;
    Ok(waits)
}

pub(crate) async fn run(targets: &mut Targets) -> Result<()> {
    let (mut server, mode) =
        (Machine::divided()?.tiltyard()?, Catalog::default().find("arena", "tactical")?);
    server.start().await?;
    let (mut maker, mut players) = (server.player("Maker").await?, JoinSet::new());
    let start = Instant::now() + DELAY;
    let id = create(&mut maker, mode, DELAY.as_secs_f64() / 60.0).await?["id"].take();
    for number in 0..PLAYERS {
        let mut peer = server.player(&format!("P{number}")).await?;
        peer.send(json!({ "type": "enter", "tournament": id })).await?;
        players.spawn(play(peer, start));
    }
    tokio::time::sleep_until(start).await;
    let cpu_before = cpu_seconds(server.pid())?;
    let waits: Vec<_> = players.join_all().await.into_iter().collect::<Result<_>>()?;
    let load = (cpu_seconds(server.pid())? - cpu_before) / LENGTH.as_secs_f64();
    println!("{PLAYERS} players, {:.0}% of a core", 100.0 * load);
    let first: Vec<_> = waits.iter().map(|own| own[0]).collect();
    let later = waits.iter().flat_map(|own| own[1..].to_vec()).collect();
    for (what, waits) in [("the start", first), ("a match's end", later)] {
        let [median, worst] = [0.5, 1.0].map(|share| quantile(waits.clone(), share));
        let what = format!("longest of {} waits from {what} (median {median:.2} s)", waits.len());
        targets.check(&what, format!("{worst:.2} s"), "under 3 s", worst < 3.0);
    }
    Ok(())
}

/// Counts the points again from the replays. Nobody may be playing in it.
pub(crate) async fn audit(
    server: &Server,
    mode: Mode,
    id: &Value,
    targets: &mut Targets,
) -> Result<()> {
    let (mut web, id) = (server.web(), id.as_str().context("a tournament has an id")?);
    let export = web.text(&format!("/api/v1/replays.ndjson?tournament={id}")).await?;
    let mut replays: Vec<ReplaySummary> =
        export.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    replays.sort_by_key(|replay| replay.ended_at);
    let mut counted = HashMap::<_, [u32; 3]>::new();
    for ReplaySummary { id, players, outcome, .. } in &replays {
        let inputs = web.json(&format!("/api/v1/replays/{id}/inputs")).await?["inputs"].take();
        let mut inputs = inputs.as_array().into_iter().flatten();
        let is_earned = mode.was_contested(outcome) || inputs.all(|it| it["kind"] == "command");
        for (player, seat) in players.iter().zip(&outcome.seats) {
            let [points, played, streak] = counted.entry(&player.name).or_default();
            let factor = if is_earned && *streak >= 2 { 2 } else { 1 };
            (*points, *streak) = match seat.result {
                SeatResult::Win => (*points + 2 * factor, *streak + u32::from(is_earned)),
                SeatResult::Draw => (*points + factor, 0),
                _ => (*points, 0),
            };
            *played += 1;
        }
    }
    let about: Tournament =
        serde_json::from_value(web.json(&format!("/api/v1/tournaments/{id}")).await?)?;
    let standings = about.standings.iter();
    let wrong = standings
        .filter(|it| counted.get(&it.name).unwrap_or(&[0; 3])[..2] != [it.points, it.played])
        .count();
    let what = format!("wrong standings after {} matches of {mode}", replays.len());
    targets.check(&what, wrong, "0", wrong == 0 && !replays.is_empty());
    Ok(())
}
