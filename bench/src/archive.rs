//! Times every filter and pair of filters, every page and the statistics over a large archive and one
//! a tenth of its size; the upgrade of a released one; and seeking in the longest replays.

use std::time::Duration;

use anyhow::{Error, Result, ensure};
use serde_json::json;
use tiltyard_games::{Catalog, Match};
use tiltyard_protocol::{BotLevel, Direction, Seat, Tick};
use tiltyard_screens::Playback;
use tiltyard_tests::{Server, Web, made_up_replays};
use tiltyard_tests::{seed, seed_as_released, seed_played};
use tokio::time::Instant;

use crate::machine::{Machine, resident_kib};
use crate::targets::{Targets, quantile};

const REPEATS: usize = 200;
const SEEKS: u32 = 100;
/// Both archives span the same 100 days from 2026-01-01, so one date is as deep in each.
const SPAN_MICROSECONDS: i64 = 100 * 86_400_000_000;
const DEEP: &str = "2026-01-11";

/// One tactical duel in this many has frames when it is upgraded, or the file would be many GB.
const WITH_FRAMES: u32 = 10;

/// Values that match much, and values that match little or rule each other out.
const FILTERS: [(&str, [&str; 2]); 12] = [
    ("player", ["Zo%C3%AB+0", "Zo%C3%AB+77"]),
    ("opponent", ["Zo%C3%AB+1", "Zo%C3%AB+0"]),
    ("winner", ["Zo%C3%AB+0", "Zo%C3%AB+78"]),
    ("game", ["arena", "maze"]),
    ("mode", ["tactical", "campaign"]),
    ("character", ["wizard", "queen"]),
    ("rated", ["false", "true"]),
    ("bots", ["false", "true"]),
    ("origin", ["table", "queue"]),
    ("played", ["true", "false"]),
    ("since", ["2026-01-02", "2026-04-09"]),
    ("until", ["2026-04-01", "2026-01-03"]),
];

async fn archive(machine: &Machine, replays: u32) -> Result<Server> {
    let (mut server, start) = (machine.tiltyard()?, Instant::now());
    // Players grow with the archive, so that an ordinary one has as many replays in each.
    let summaries =
        made_up_replays(replays, (replays / 100).max(100), SPAN_MICROSECONDS / i64::from(replays));
    seed(&server.database(), summaries).await?;
    let tactical = Catalog::default().find("arena", "tactical")?;
    seed_played(&server.database(), tactical, Default::default(), Some(BotLevel::Normal), |_| {})
        .await?;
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

/// The pages, and the requests that count or follow a player.
fn heavier_paths() -> Vec<String> {
    let mut paths = ["/", "/leaderboards", "/stats", "/replays", "/daily", "/tournaments"]
        .map(String::from)
        .to_vec();
    paths.extend(Catalog::default().modes().iter().map(|mode| format!("/leaderboards/{mode}")));
    for (player, other) in [(0, 1), (77, 0), (77, 78)] {
        let [player, other] = [player, other].map(|number| format!("Zo%C3%AB%20{number}"));
        paths.extend([
            format!("/players/{player}?versus={other}"),
            format!("/replays?player={player}&opponent={other}&until={DEEP}"),
            format!("/stats?player={player}&bots=false"),
            format!("/api/v1/replays.csv?player={player}&limit=100"),
            format!("/api/v1/players/{player}/versus/{other}"),
            format!("/api/v1/leaderboards/arena/tactical?limit=1&player={player}"),
            format!("/api/v1/players/{player}/ratings/arena/tactical"),
        ]);
    }
    for player in ["", "Zo%C3%AB+0", "Zo%C3%AB+77"] {
        for filters in ["", "rated=true&bots=false", "mode=classic&bots=true"] {
            let spans =
                (1..9).map(|day| format!("since=2026-01-0{day}T0{day}:00&until=2026-04-0{day}"));
            let spans = spans.chain([String::new()]);
            paths.extend(
                spans.map(|span| format!("/api/v1/stats?player={player}&{filters}&{span}")),
            );
        }
    }
    paths
}

pub(crate) async fn run(replays: u32, targets: &mut Targets) -> Result<()> {
    let machine = Machine::shared()?;
    let servers = [archive(&machine, replays / 10).await?, archive(&machine, replays).await?];
    let mut webs = servers.each_ref().map(Server::web);
    let searches = paths(&mut webs[1]).await?;
    let growth = time(&mut webs, searches, 20.0, targets).await?;
    targets.check(
        "its median, against a tenth of the archive",
        format!("{growth:.2}"),
        "at most 2",
        growth <= 2.0,
    );
    time(&mut webs, heavier_paths(), 50.0, targets).await?;
    for format in ["ndjson", "csv"] {
        let (before, start) = (resident_kib(servers[1].pid())?, Instant::now());
        let lines = webs[1].text(&format!("/api/v1/replays.{format}")).await?.lines().count();
        let grown = (resident_kib(servers[1].pid())? - before) / 1024.0;
        println!(
            "{lines} lines of {format} in {:.1?}, and the server grew by {grown:.1} MiB",
            start.elapsed()
        );
    }
    if servers[1].urls.is_none() {
        upgrade(&machine, &servers[1], replays).await?;
    }
    seek(&machine, targets).await
}

/// Kills the server once it says that it is halfway, and starts it again.
async fn upgrade(machine: &Machine, today: &Server, replays: u32) -> Result<()> {
    let mut server = machine.tiltyard()?;
    seed_as_released(&server.database(), &today.database(), WITH_FRAMES).await?;
    let (before, start, mut killed) = (server.database().metadata()?.len(), Instant::now(), false);
    server.spawn()?;
    while !server.log().contains("listening on") {
        ensure!(start.elapsed() < Duration::from_secs(3600), "no end to it: {}", server.log());
        tokio::time::sleep(Duration::from_millis(200)).await;
        let done = server
            .log()
            .rsplit_once("archive: ")
            .and_then(|(_, it)| it.split(' ').next()?.parse().ok());
        if !killed && done > Some(replays / 2) {
            server.kill();
            server.spawn()?;
            killed = true;
        }
    }
    let (took, after) = (start.elapsed(), server.database().metadata()?.len());
    server.terminate().await?;
    server.start().await?;
    for query in ["game=siege&bots=false", "game=maze&bots=true", "mode=race&player=Zo%C3%AB+0"] {
        let path = format!("/api/v1/stats?{query}");
        ensure!(
            server.web().text(&path).await? == today.web().text(&path).await?,
            "{path} differs"
        );
    }
    let megabytes = [before, after].map(|bytes| bytes / 1_000_000);
    println!(
        "a released archive upgraded in {took:.0?}, {megabytes:?} MB; killed halfway: {killed}"
    );
    Ok(())
}

/// Gives the most that a request's median grows with the archive.
async fn time(
    webs: &mut [Web; 2],
    paths: Vec<String>,
    limit: f64,
    targets: &mut Targets,
) -> Result<f64> {
    let mut timed = Vec::new();
    for path in paths {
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
            &format!("under {limit}"),
            *p99 < limit,
        );
    }
    let (path, .., growth) =
        timed.into_iter().max_by(|a, b| a.3.total_cmp(&b.3)).unwrap_or_default();
    println!("grows most, {growth:.2} times: {path}");
    Ok(growth)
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
    let siege =
        seed_played(&server.database(), siege, Default::default(), Some(BotLevel::Normal), |_| {})
            .await?;
    let race = seed_played(&server.database(), race, Default::default(), None, pace).await?;
    let duel = catalog.find("arena", "tactical")?;
    let duel =
        seed_played(&server.database(), duel, Default::default(), Some(BotLevel::Normal), |_| {})
            .await?;
    server.start().await?;
    let mut web = server.web();
    for (name, id) in [("duel", duel), ("siege", siege), ("race", race)] {
        let mut page = Vec::new();
        for _ in 0..SEEKS {
            page.push(milliseconds(&mut web, &format!("/replays/{id}")).await?);
        }
        let page = quantile(page, 0.99);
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
        targets.check("  its page's p99, in ms", format!("{page:.1}"), "under 50", page < 50.0);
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
