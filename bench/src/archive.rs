//! Times searches, insights, pages and statistics over a large archive; the upgrade of a released one;
//! and seeking in the longest replays.

use std::time::Duration;

use anyhow::{Error, Result, ensure};
use serde_json::json;
use tiltyard_games::{Catalog, Match};
use tiltyard_protocol::{BotLevel, Direction, Ranked, Seat, Tick};
use tiltyard_screens::Playback;
use tiltyard_tests::{REGULAR, Server, Web, made_up_replays};
use tiltyard_tests::{seed, seed_as_released, seed_played};
use tokio::time::Instant;

use crate::machine::{Machine, resident_kib};
use crate::targets::{Targets, quantile};

/// Each request is timed a few times, and the slowest few of a list many times more.
const FIRST_REPEATS: usize = 3;
const SLOWEST: usize = 5;
const REPEATS: usize = 100;
const SEEKS: u32 = 100;
/// 100 days from 2026-01-01.
const SPAN_MICROSECONDS: i64 = 100 * 86_400_000_000;
const DEEP: &str = "2026-01-11";

/// One duel in this many has frames when it is upgraded, or the file would be many GB.
const WITH_FRAMES: u32 = 10;

/// Values that match much, and values that match little or rule each other out.
const FILTERS: [(&str, [&str; 2]); 25] = [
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
    ("as", ["fighter", "wizard"]),
    ("against", ["fighter", "wizard"]),
    ("weapon", ["staff", "axe"]),
    ("armor", ["none", "plate"]),
    ("result", ["win", "draw"]),
    ("health_below", ["30", "1"]),
    ("reason", ["played_out", "resigned"]),
    ("loadout", ["fighter/staff/none", "wizard/dagger/none"]),
    ("against_loadout", ["fighter/sword/chain", "wizard/none/none"]),
    ("map", ["The+Gates", "Four+Towers"]),
    ("opening", ["strike", "heal"]),
    ("previous_move", ["strike", "heal"]),
    ("move", ["guard", "none"]),
];

const DIMENSIONS: [&str; 15] = [
    "day",
    "week",
    "month",
    "mode",
    "opponent",
    "as",
    "against",
    "weapon",
    "armor",
    "loadout",
    "against_loadout",
    "map",
    "opening",
    "previous_move",
    "move",
];

/// Its ends are at noon, as far as can be from the whole days that are totalled.
const SPAN: &str = "since=2026-01-05T11:59&until=2026-04-05T12:01";

async fn archive(machine: &Machine, replays: u32) -> Result<Server> {
    let (mut server, start) = (machine.tiltyard()?, Instant::now());
    let summaries =
        made_up_replays(replays, (replays / 100).max(100), SPAN_MICROSECONDS / i64::from(replays));
    seed(&server.database(), summaries).await?;
    let tactical = Catalog::default().find("arena", "tactical")?;
    seed_played(&server.database(), tactical, Default::default(), Some(BotLevel::Normal), |_| {})
        .await?;
    server.spawn()?;
    await_upgrade(&mut server, None).await?;
    server.terminate().await?;
    eprintln!("{replays} replays stored in {:.0?}", start.elapsed());
    if server.urls.is_none() {
        eprintln!("they take {} MB", server.database().metadata()?.len() / 1_000_000);
    }
    server.start().await?;
    Ok(server)
}

async fn milliseconds(web: &mut Web, path: &str) -> Result<f64> {
    let start = Instant::now();
    web.text(path).await?;
    Ok(start.elapsed().as_secs_f64() * 1000.0)
}

/// Each item, and each pair of them.
fn pairs(items: &[impl AsRef<str>], between: &str) -> Vec<String> {
    let mut pairs = Vec::new();
    for (index, one) in items.iter().map(AsRef::as_ref).enumerate() {
        pairs.push(one.to_owned());
        pairs
            .extend(items[..index].iter().map(|other| format!("{}{between}{one}", other.as_ref())));
    }
    pairs
}

async fn searches(web: &mut Web) -> Result<Vec<String>> {
    let cursor = web.json(&format!("/api/v1/replays?until={DEEP}")).await?["next_cursor"].take();
    let filters =
        |variant: usize| FILTERS.map(|(name, values)| format!("{name}={}", values[variant]));
    let queries = [vec![String::new()], pairs(&filters(0), "&"), pairs(&filters(1), "&")].concat();
    let pages = |query| {
        ["", cursor.as_str().unwrap_or_default()]
            .map(|cursor| format!("/api/v1/replays?{query}&cursor={cursor}"))
    };
    Ok(queries.into_iter().flat_map(pages).collect())
}

fn insights(filters: &[&str], dimensions: &[&str]) -> Vec<String> {
    let questions = |filter| {
        pairs(dimensions, ",")
            .into_iter()
            .map(move |by| format!("/api/v1/insights?{filter}&by={by}"))
    };
    filters.iter().flat_map(questions).collect()
}

/// The pages, the boards, and the requests that count or follow a player.
fn other_paths() -> Vec<String> {
    let mut paths =
        ["/", "/leaderboards", "/stats", "/replays", "/insights", "/daily", "/tournaments"]
            .map(String::from)
            .to_vec();
    for mode in Catalog::default().modes().iter().filter(|mode| mode.ranked() != Ranked::Not) {
        paths.extend([format!("/leaderboards/{mode}"), format!("/api/v1/leaderboards/{mode}")]);
    }
    for (player, other) in [(REGULAR, 0), (77, 0), (77, 78)] {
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
    let stats =
        ["", "rated=true&bots=false", SPAN].map(|filters| format!("/api/v1/stats?{filters}"));
    [paths, stats.into()].concat()
}

pub(crate) async fn run(replays: u32, targets: &mut Targets) -> Result<()> {
    let machine = Machine::shared()?;
    let server = archive(&machine, replays).await?;
    let (mut web, regular) = (server.web(), format!("player=Zo%C3%AB+{REGULAR}"));
    let modes = web.json(&format!("/api/v1/stats?{regular}")).await?["modes"].take();
    let matches = modes.as_array().into_iter().flatten().filter_map(|it| it["matches"].as_u64());
    println!("the regular player has {} matches", matches.sum::<u64>());
    let but_opponent = Vec::from_iter(DIMENSIONS.into_iter().filter(|it| *it != "opponent"));
    let lists = [
        ("searches", searches(&mut web).await?, 50.0),
        (
            "insights for the regular",
            insights(&[&regular, &format!("{regular}&as=wizard&{SPAN}")], &DIMENSIONS),
            100.0,
        ),
        (
            "insights for the hall",
            insights(&["", "mode=tactical&bots=false", "as=wizard&against=fighter"], &but_opponent),
            100.0,
        ),
        ("pages, boards and statistics", other_paths(), 100.0),
    ];
    for (name, paths, limit) in lists {
        time(&mut web, name, paths, limit, targets).await?;
    }
    costlier(&server, &but_opponent).await?;
    for format in ["ndjson", "csv"] {
        let (before, start) = (resident_kib(server.pid())?, Instant::now());
        let lines = server.web().text(&format!("/api/v1/replays.{format}")).await?.lines().count();
        let grown = (resident_kib(server.pid())? - before) / 1024.0;
        println!(
            "{lines} lines of {format} in {:.1?}, and the server grew by {grown:.1} MiB",
            start.elapsed()
        );
    }
    if server.urls.is_none() {
        upgrade(&machine, &server, replays).await?;
    }
    seek(&machine, targets).await
}

/// Questions that the totals do not all serve. Each is asked once, as its address is charged for it.
async fn costlier(server: &Server, dimensions: &[&str]) -> Result<()> {
    let busiest = [
        "/api/v1/stats?player=",
        "/api/v1/insights?by=month&player=",
        "/players/",
        "/api/v1/players/Zo%C3%AB%201/versus/",
    ];
    let lists = [
        ("the hall in a span of time", insights(&[SPAN], dimensions)),
        ("the hall's losers", insights(&["result=loss"], dimensions)),
        ("the hall by opponent", insights(&["", "since=2026-04-08"], &["opponent"])),
        (
            "the player of a third of all matches",
            busiest.map(|path| format!("{path}Zo%C3%AB%200")).into(),
        ),
    ];
    for (name, paths) in lists {
        let (mut web, mut times, mut refused) = (server.web(), Vec::new(), 0);
        for path in &paths {
            let start = Instant::now();
            let reply = web.get(path).await?;
            let took = start.elapsed();
            if reply.status == 400 && reply.text().contains("Narrow it") {
                refused += 1;
            } else {
                ensure!(reply.status == 200, "{path}: {}", reply.text());
                times.push(took.as_secs_f64() * 1000.0);
            }
            // So that the next does not wait for what this one was charged.
            tokio::time::sleep(4 * took.saturating_sub(Duration::from_millis(100))).await;
        }
        let quick = times.iter().filter(|took| **took < 100.0).count();
        let slowest = times.into_iter().fold(0.0, f64::max);
        println!(
            "{name}: {quick} of {} under 100 ms, {refused} refused, the slowest {slowest:.0} ms",
            paths.len()
        );
    }
    Ok(())
}

/// With `kill_at`, it kills the server once that many replays are done, and starts it again.
async fn await_upgrade(server: &mut Server, mut kill_at: Option<u32>) -> Result<()> {
    let start = Instant::now();
    while !server.log().contains("listening on") {
        ensure!(start.elapsed() < Duration::from_secs(3600), "no end to it: {}", server.log());
        tokio::time::sleep(Duration::from_millis(200)).await;
        let log = server.log();
        let done =
            log.rsplit_once("archive: ").and_then(|(_, it)| it.split(' ').next()?.parse().ok());
        if kill_at.take_if(|at| done > Some(*at)).is_some() {
            server.kill();
            server.spawn()?;
        }
    }
    Ok(())
}

async fn upgrade(machine: &Machine, today: &Server, replays: u32) -> Result<()> {
    let mut server = machine.tiltyard()?;
    seed_as_released(&server.database(), &today.database(), WITH_FRAMES).await?;
    let (before, start) = (server.database().metadata()?.len(), Instant::now());
    server.spawn()?;
    await_upgrade(&mut server, Some(replays / 2)).await?;
    let took = start.elapsed();
    server.terminate().await?;
    let megabytes = [before, server.database().metadata()?.len()].map(|bytes| bytes / 1_000_000);
    server.start().await?;
    for query in ["game=siege&bots=false", "game=maze&bots=true", "mode=race&player=Zo%C3%AB+3"] {
        let path = format!("/api/v1/insights?{query}&reason=played_out&by=month,as");
        ensure!(
            server.web().text(&path).await? == today.web().text(&path).await?,
            "{path} differs"
        );
    }
    println!("a released archive upgraded in {took:.0?}, {megabytes:?} MB");
    Ok(())
}

async fn time(
    web: &mut Web,
    name: &str,
    paths: Vec<String>,
    limit: f64,
    targets: &mut Targets,
) -> Result<()> {
    let mut times = async |path: &str, repeats| {
        let mut times = Vec::new();
        for _ in 0..repeats {
            times.push(milliseconds(web, path).await?);
        }
        Ok::<_, Error>(times)
    };
    let mut medians = Vec::new();
    for path in &paths {
        medians.push((quantile(times(path, FIRST_REPEATS).await?, 0.5), path));
    }
    medians.sort_by(|one, other| other.0.total_cmp(&one.0));
    let over = medians.iter().filter(|(median, _)| *median >= limit).count();
    println!(
        "{} {name}: the median one takes {:.1} ms, and {over} take {limit} or more",
        paths.len(),
        medians[medians.len() / 2].0
    );
    let mut worst = 0.0_f64;
    for (_, path) in medians.into_iter().take(SLOWEST) {
        let p99 = quantile(times(path, REPEATS).await?, 0.99);
        println!("  p99 {p99:.1} ms: {path}");
        worst = worst.max(p99);
    }
    targets.check(
        "  the worst p99, in ms",
        format!("{worst:.1}"),
        &format!("under {limit}"),
        worst < limit,
    );
    Ok(())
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
