//! Tiltyard, Colyseus and the floor under the same load, one after another on the same core.

mod colyseus;
pub(crate) mod floor;
mod frames;
mod report;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use tiltyard_tests::Server;
use tokio::time::{sleep, timeout};

use crate::load::{Kind, Load, Sample, tape};
use crate::machine::{Machine, resident_kib};
use crate::targets::Targets;

const MATCHES: usize = 500;
/// With two sockets each, they fit in the limit on open files.
const MOST_MATCHES: usize = 9000;
const NAMES: [&str; 4] = ["Tiltyard", "Colyseus, Node.js", "Colyseus, Bun", "floor"];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// End with one line of JSON that holds the ratios
    #[arg(long)]
    json: bool,
    /// How many runs to take the medians of; each takes about 10 minutes
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=9))]
    runs: u8,
    /// Leave out the search for capacity
    #[arg(long)]
    quick: bool,
}

/// In the order of `NAMES`. `None` for a server that could not be measured at all.
type Run = [Option<Figures>; 4];

struct Figures {
    sample: Sample,
    kib_a_connection: f64,
    /// The most matches that it kept up with, and the first number that it did not.
    capacity: (f64, f64),
    /// What was measured at that last step.
    last_step: Sample,
}

async fn measure(name: &str, mut server: Server, kind: Kind, args: &Args) -> Result<Figures> {
    server.start().await?;
    sleep(Duration::from_millis(500)).await;
    let idle_kib = resident_kib(server.pid())?;
    // Tiltyard's duels all begin at once, and a JIT needs time. The floor has neither.
    let (warm_up, settling) = match kind {
        Kind::Floor(_) => (2, 1),
        Kind::Colyseus(_) => (20, 1),
        _ => (30, 3),
    };
    let mut load = Load::new(&server, kind);
    load.grow_to(MATCHES).await?;
    sleep(Duration::from_secs(warm_up)).await;
    let sample = load.measure(&server, 15).await?;
    eprintln!("{name:<18}{MATCHES:>5}: {sample}");
    let kib_a_connection = (sample.resident_kib - idle_kib) / (2 * MATCHES) as f64;
    let mut figures =
        Figures { sample, kib_a_connection, capacity: (f64::NAN, f64::NAN), last_step: sample };
    if args.quick {
        return Ok(figures);
    }
    let (mut kept_up, mut step) = (0, sample);
    while step.keeps_up() && load.matches < MOST_MATCHES {
        kept_up = load.matches;
        // The steps are fine once either core is well loaded, or ticks begin to be late.
        let busy = (step.cpu * kept_up as f64 / 1000.0).max(step.load_cpu - 0.2);
        let percent = if busy > 0.5 || step.on_schedule < 0.985 {
            5
        } else if busy > 0.3 {
            15
        } else {
            40
        };
        let more = (kept_up + kept_up * percent / 100).min(MOST_MATCHES);
        let seated = timeout(Duration::from_secs(60), load.grow_to(more)).await;
        if let Err(cause) = seated.unwrap_or_else(|late| Err(late.into())) {
            eprintln!("{name:<18}{more:>5}: could not seat them: {cause:#}");
            break;
        }
        sleep(Duration::from_secs(settling)).await;
        // A step has failed only if it does so twice, since one stall of the machine can fail it.
        for _ in 0..2 {
            step = load.measure(&server, 4).await?;
            eprintln!("{name:<18}{more:>5}: {step}");
            if step.keeps_up() {
                kept_up = more;
                break;
            }
        }
    }
    (figures.capacity, figures.last_step) = ((kept_up as f64, load.matches as f64), step);
    Ok(figures)
}

pub(crate) async fn run(args: &Args, targets: &mut Targets) -> Result<()> {
    println!("Tiltyard {}, {}", env!("CARGO_PKG_VERSION"), colyseus::install()?);
    let machine = Machine::divided()?;
    let (tape, tape_file): (Arc<[_]>, _) =
        (tape::record()?.into(), tempfile::NamedTempFile::new()?);
    std::fs::write(&tape_file, colyseus::lay_out(&tape)?.to_string())?;
    let colyseus = |runtime: &str| -> Result<_> {
        let script = colyseus::folder().join("server.mjs");
        let flag = format!("--tape={}", tape_file.path().display());
        let command = ["env", "NODE_ENV=production", runtime, &script.to_string_lossy(), &flag];
        Ok((machine.server(&command)?, Kind::Colyseus(tape.clone())))
    };
    let mut runs = Vec::new();
    for _ in 0..args.runs {
        let floor = machine.server(&[&std::env::current_exe()?.to_string_lossy(), "floor"])?;
        let servers = [
            (machine.tiltyard()?, Kind::Duels),
            colyseus("node")?,
            colyseus(&colyseus::bun().to_string_lossy())?,
            (floor, Kind::Floor(tape.clone())),
        ];
        let mut run = Run::default();
        for ((name, (server, kind)), figures) in NAMES.into_iter().zip(servers).zip(&mut run) {
            let measured = measure(name, server, kind, args).await;
            *figures = measured.inspect_err(|error| println!("{name} failed: {error:#}")).ok();
        }
        runs.push(run);
    }
    report::print_table(&runs);
    let ratios = report::check_ratios(&runs, targets);
    frames::run(targets)?;
    if args.json {
        println!("{}", serde_json::Value::from(ratios));
    }
    Ok(())
}
