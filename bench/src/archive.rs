//! Times every filter and pair of filters over a large archive and one a tenth of its size, and
//! seeking in the longest replays.

use anyhow::{Error, Result};
use serde_json::json;
use tiltyard_games::{Catalog, Match};
use tiltyard_protocol::{BotLevel, Direction, Seat, Tick};
use tiltyard_screens::Playback;
use tiltyard_tests::{Server, Web, made_up_replays};
use tiltyard_tests::{seed, seed_played};
use tokio::time::Instant;

use crate::machine::{Machine, resident_kib};
use crate::targets::{Targets, quantile};

const REPEATS: usize = 200;
const SEEKS: u32 = 100;
/// Both archives span the same 100 days from 2026-01-01, so one date is as deep in each.
const SPAN_MICROSECONDS: i64 = 100 * 86_400_000_000;
const DEEP: &str = "2026-01-11";

/// Values that match much, and values that match little or rule each other out.
const FILTERS: [(&str, [&str; 2]); 9] = [
    ("player", ["Zo%C3%AB+0", "Zo%C3%AB+77"]),
    ("opponent", ["Zo%C3%AB+1", "Zo%C3%AB+0"]),
    ("winner", ["Zo%C3%AB+0", "Zo%C3%AB+78"]),
    ("game", ["arena", "maze"]),
    ("mode", ["tactical", "campaign"]),
    ("character", ["wizard", "queen"]),
    ("rated", ["false", "true"]),
    ("since", ["2026-01-02", "2026-04-09"]),
    ("until", ["2026-04-01", "2026-01-03"]),
];

async fn archive(machine: &Machine, replays: u32) -> Result<Server> {
    let (mut server, start) = (machine.tiltyard()?, Instant::now());
    // Players grow with the archive, so that an ordinary one has as many replays in each.
    let summaries =
        made_up_replays(replays, (replays / 100).max(100), SPAN_MICROSECONDS / i64::from(replays));
    seed(&server.database(), summaries).await?;
    eprintln!(
        "{replays} replays stored in {:.0?}, {} MB",
        start.elapsed(),
        server.database().metadata()?.len() / 1_000_000
    );
    server.start().await?;
    Ok(server)
}

async fn milliseconds(web: &mut Web, path: &str) -> Result<f64> {
    let start = Instant::now();
    web.text(path).await?;
    Ok(start.elapsed().as_secs_f64() * 1000.0)
}

async fn paths(web: &mut Web) -> Result<Vec<String>> {
    let cursor = web.json(&format!("/api/v1/replays?until={DEEP}")).await?["next_cursor"].take();
    let mut queries = vec![String::new()];
    for variant in 0..2 {
        let filters = FILTERS.map(|(name, values)| format!("{name}={}", values[variant]));
        for (index, one) in filters.iter().enumerate() {
            queries.push(one.clone());
            queries.extend(filters[..index].iter().map(|other| format!("{other}&{one}")));
        }
    }
    let pages = |query| {
        ["", cursor.as_str().unwrap_or_default()]
            .map(|cursor| format!("/api/v1/replays?{query}&cursor={cursor}"))
    };
    let boards = Catalog::default()
        .modes()
        .iter()
        .map(|mode| format!("/api/v1/leaderboards/{mode}"))
        .collect::<Vec<_>>();
    Ok(queries.into_iter().flat_map(pages).chain(boards).chain(["/api/v1/stats".into()]).collect())
}

pub(crate) async fn run(replays: u32, targets: &mut Targets) -> Result<()> {
    let machine = Machine::shared()?;
    let servers = [archive(&machine, replays / 10).await?, archive(&machine, replays).await?];
    let mut webs = servers.each_ref().map(Server::web);
    let mut timed = Vec::new();
    for path in paths(&mut webs[1]).await? {
        let mut times = [Vec::new(), Vec::new()];
        for turn in 0..2 * REPEATS {
            times[turn % 2].push(milliseconds(&mut webs[turn % 2], &path).await?);
        }
        let [small, large] = times.each_ref().map(|times| quantile(times.iter().copied(), 0.5));
        timed.push((path, large, quantile(times[1].iter().copied(), 0.99), large / small));
    }
    println!(
        "{} requests, {REPEATS} times each; the median one takes {:.2} ms",
        timed.len(),
        quantile(timed.iter().map(|t| t.1), 0.5)
    );
    if let Some((path, _, p99, _)) = timed.iter().max_by(|a, b| a.2.total_cmp(&b.2)) {
        println!("slowest: {path}");
        targets.check(
            "the slowest request's p99, in ms",
            format!("{p99:.2}"),
            "under 20",
            *p99 < 20.0,
        );
    }
    if let Some((path, _, _, growth)) = timed.iter().max_by(|a, b| a.3.total_cmp(&b.3)) {
        println!("grows most: {path}");
        targets.check(
            "its median, against a tenth of the archive",
            format!("{growth:.2}"),
            "at most 2",
            *growth <= 2.0,
        );
    }
    let (before, start) = (resident_kib(servers[1].pid())?, Instant::now());
    let exported = webs[1].text("/api/v1/replays.ndjson").await?.lines().count();
    let grown = (resident_kib(servers[1].pid())? - before) / 1024.0;
    println!(
        "exported {exported} in {:.1?}, and the server grew by {grown:.1} MiB",
        start.elapsed()
    );
    seek(&machine, targets).await
}

/// Four racers who pace to and fro at full speed for the whole half hour.
fn pace(play: &mut Match) {
    let Tick(tick) = play.tick();
    let command = json!({ "do": "move", "direction": Direction::ALL[tick as usize / 2 % 4] });
    for (seat, command) in Seat::first(4).zip(std::iter::repeat(command.as_object())) {
        command
            .filter(|_| tick % 2 == 0)
            .into_iter()
            .for_each(|command| drop(play.command(seat, command)));
    }
}

async fn seek(machine: &Machine, targets: &mut Targets) -> Result<()> {
    let (mut server, catalog) = (machine.tiltyard()?, Catalog::default());
    let (siege, race) = (catalog.find("siege", "campaign")?, catalog.find("maze", "race")?);
    let siege = seed_played(&server.database(), siege, Some(BotLevel::Normal), |_| {}).await?;
    let race = seed_played(&server.database(), race, None, pace).await?;
    server.start().await?;
    let mut web = server.web();
    for (name, id) in [("siege", siege), ("race", race)] {
        let file = web.text(&format!("/api/v1/replays/{id}/frames")).await?;
        let kilobytes = file.len() / 1000;
        let playback = Playback::parse(file).map_err(Error::msg)?;
        let (mut over_http, mut in_client) = (0.0_f64, 0.0_f64);
        for tick in (1..=SEEKS).map(|step| playback.last_tick().0 * step / SEEKS) {
            over_http = over_http.max(
                milliseconds(&mut web, &format!("/api/v1/replays/{id}/state?tick={tick}")).await?,
            );
            let start = Instant::now();
            std::hint::black_box(playback.state_at(Tick(tick)));
            in_client = in_client.max(start.elapsed().as_secs_f64() * 1000.0);
        }
        println!("the {name}: {} ticks, {kilobytes} KB of frames", playback.last_tick());
        targets.check(
            "  slowest seek over HTTP, in ms",
            format!("{over_http:.1}"),
            "under 50",
            over_http < 50.0,
        );
        targets.check(
            "  slowest seek in the client, in ms",
            format!("{in_client:.1}"),
            "under 50",
            in_client < 50.0,
        );
    }
    Ok(())
}
