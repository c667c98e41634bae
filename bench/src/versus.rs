//! Tiltyard, Colyseus and the floor under the same load, one after another on the same core.

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tiltyard_tests::Server;
use tokio::time::sleep;

use crate::load::{Kind, Load, Sample};
use crate::machine::{Machine, project, resident_kib};
use crate::targets::{Targets, quantile};

const MATCHES: usize = 500;
/// The search for capacity goes up by a fifth at a time, and no further than this.
const MOST_MATCHES: usize = 4000;
const NAMES: [&str; 3] = ["Tiltyard", "Colyseus", "floor"];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// End with one line of JSON that holds the ratios
    #[arg(long)]
    json: bool,
    /// How many runs to take the medians of; each takes about 5 minutes
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=9))]
    runs: u8,
    /// Leave out the search for capacity
    #[arg(long)]
    quick: bool,
}

struct Figures {
    sample: Sample,
    kib_a_connection: f64,
    capacity: f64,
}

async fn measure(
    name: &str,
    mut server: Server,
    kind: Kind,
    warm_up: u64,
    args: &Args,
) -> Result<Figures> {
    server.start().await?;
    sleep(Duration::from_millis(500)).await;
    let idle_kib = resident_kib(server.pid())?;
    let mut load = Load::new(&server, kind);
    load.grow_to(MATCHES).await?;
    sleep(Duration::from_secs(warm_up)).await;
    let sample = load.measure(&server, 15).await?;
    eprintln!("{name:<9}{MATCHES:>5}: {sample}");
    let mut capacity = if sample.keeps_up() { MATCHES } else { 0 };
    while !args.quick && capacity == load.matches && capacity < MOST_MATCHES {
        let more = (capacity * 6 / 5 / 50 * 50).min(MOST_MATCHES);
        if !matches!(
            tokio::time::timeout(Duration::from_secs(60), load.grow_to(more)).await,
            Ok(Ok(()))
        ) {
            eprintln!("{name:<9}{more:>5}: could not seat them");
            break;
        }
        // New duels count down for 3 s before they cost what the others do.
        sleep(Duration::from_secs(if let Kind::Duels = kind { 3 } else { 1 })).await;
        // A step has failed only if it does so twice, since one stall of the machine can fail it.
        for _ in 0..2 {
            let step = load.measure(&server, 4).await?;
            eprintln!("{name:<9}{more:>5}: {step}");
            if step.keeps_up() {
                capacity = more;
                break;
            }
        }
    }
    let kib_a_connection = (sample.resident_kib - idle_kib) / (2 * MATCHES) as f64;
    Ok(Figures {
        sample,
        kib_a_connection,
        capacity: if args.quick { f64::NAN } else { capacity as f64 },
    })
}

async fn one_run(machine: &Machine, args: &Args) -> Result<[Figures; 3]> {
    let ours = measure(NAMES[0], machine.tiltyard()?, Kind::Duels, 30, args).await?;
    let Sample { frames, bytes_a_frame, timed, .. } = ours.sample;
    let (frames, bytes) = (format!("--frames={frames}"), format!("--bytes={bytes_a_frame:.0}"));
    let script = project().join("bench/colyseus/server.mjs");
    let colyseus = machine.server(&[
        "env",
        "NODE_ENV=production",
        "node",
        &script.to_string_lossy(),
        &frames,
    ])?;
    let colyseus = measure(NAMES[1], colyseus, Kind::Colyseus(timed), 10, args).await?;
    let floor =
        machine.server(&[&std::env::current_exe()?.to_string_lossy(), "floor", &frames, &bytes])?;
    Ok([ours, colyseus, measure(NAMES[2], floor, Kind::Floor(timed), 2, args).await?])
}

fn install_colyseus() -> Result<()> {
    let folder = project().join("bench/colyseus");
    if !folder.join("node_modules").exists() {
        let mut npm = Command::new("npm");
        let status = npm
            .args(["ci", "--no-audit", "--no-fund"])
            .current_dir(folder)
            .stdout(std::io::stderr())
            .status();
        ensure!(
            status.context("Colyseus needs Node.js and npm")?.success(),
            "npm could not install Colyseus"
        );
    }
    Ok(())
}

pub(crate) async fn run(args: &Args, targets: &mut Targets) -> Result<()> {
    install_colyseus()?;
    let machine = Machine::divided()?;
    let mut runs = Vec::new();
    for _ in 0..args.runs {
        runs.push(one_run(&machine, args).await?);
    }
    // An overloaded server skips work, so its CPU looks better than it is.
    let median = |figure: fn(&Figures) -> f64| -> [f64; 3] {
        std::array::from_fn(|server| {
            quantile(
                runs.iter().map(|run| &run[server]).filter(|f| f.sample.keeps_up()).map(figure),
                0.5,
            )
        })
    };
    let (cpu, memory, capacity) =
        (median(|f| f.sample.cpu), median(|f| f.kib_a_connection), median(|f| f.capacity));
    let frames = median(|f| f.sample.frames);
    println!(
        "\n{:<34}{:>10}{:>10}{:>10}",
        format!("medians of {}, at {MATCHES} matches", args.runs),
        NAMES[0],
        NAMES[1],
        NAMES[2]
    );
    for (what, decimals, figures) in [
        ("CPU ms per match-second", 3, cpu),
        ("KiB per connection", 1, memory),
        ("frames a second per client", 1, frames),
        ("bytes per frame", 0, median(|f| f.sample.bytes_a_frame)),
        ("command to frame, p50 ms", 0, median(|f| f.sample.p50)),
        ("command to frame, p99 ms", 0, median(|f| f.sample.p99)),
        ("capacity in matches", 0, capacity),
    ] {
        println!("{what:<34}{}", figures.map(|figure| format!("{figure:>10.decimals$}")).concat());
    }
    println!();
    let mismatch = (frames[1] / frames[0] - 1.0).abs().max((frames[2] / frames[0] - 1.0).abs());
    targets.check(
        "the rivals' frames a second differ from Tiltyard's by",
        format!("{:.1}%", 100.0 * mismatch),
        "at most 10%",
        mismatch <= 0.1,
    );
    let mut ratios = serde_json::Map::new();
    for (name, ratio, allowed, target) in [
        ("cpu_vs_colyseus", cpu[0] / cpu[1], 0.0..=0.7, "at most 0.7"),
        ("memory_vs_colyseus", memory[0] / memory[1], 0.0..=0.33, "at most 0.33"),
        ("capacity_vs_colyseus", capacity[0] / capacity[1], 1.6..=f64::MAX, "at least 1.6"),
        ("cpu_vs_floor", cpu[0] / cpu[2], 0.0..=1.2, "at most 1.2"),
    ] {
        if args.quick && name == "capacity_vs_colyseus" {
            continue;
        }
        targets.check(name, format!("{ratio:.2}"), target, allowed.contains(&ratio));
        ratios.insert(name.to_owned(), ((ratio * 1000.0).round() / 1000.0).into());
    }
    if args.json {
        println!("{}", serde_json::Value::from(ratios));
    }
    Ok(())
}
