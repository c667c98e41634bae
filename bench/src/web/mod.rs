//! The web client in a real Chromium.

mod visitor;

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use tiltyard_tests::{Peer, Server};

use self::visitor::Visitor;
use crate::line::Line;
use crate::machine::Machine;
use crate::targets::{Targets, quantile};

const ARRIVALS: usize = 7;
/// So few that a duel's fire has not yet closed in.
const STEPS_A_MATCH: usize = 50;
const SIEGES: usize = 3;
const SIEGE_SECONDS: u64 = 10;
const TROOPS: u64 = 42;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The parts to run
    #[arg(default_values = ["arrival", "feel", "frames"])]
    parts: Vec<Part>,
    /// Print when each file and message of the median arrival came
    #[arg(long)]
    waterfall: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Part {
    /// From an invitation's link to the duel's first picture
    Arrival,
    /// From a key or a touch to the screen, on a slow line
    Feel,
    /// The script time of a frame in the busiest siege, on a slow phone
    Frames,
}

/// Its times are in milliseconds since the link was followed.
#[derive(Deserialize)]
struct Arrival {
    picture: f64,
    /// A file's name is its path.
    waterfall: Vec<Span>,
}

#[derive(Deserialize)]
struct Span {
    name: String,
    start: f64,
    end: f64,
    bytes: usize,
}

pub(crate) async fn run(args: &Args, targets: &mut Targets) -> Result<()> {
    let mut server = Machine::shared()?.tiltyard()?;
    server.start().await?;
    let mut bench = Bench { server, visitor: Visitor::start()?, targets };
    for part in &args.parts {
        match part {
            Part::Arrival => bench.arrival(args.waterfall).await?,
            Part::Feel => bench.feel().await?,
            Part::Frames => bench.frames().await?,
        }
    }
    bench.visitor.close().await
}

struct Bench<'a> {
    server: Server,
    visitor: Visitor,
    targets: &'a mut Targets,
}

impl Bench<'_> {
    /// Also gives the kB that went up the line, and down it.
    async fn arrive(&mut self, mode: &str) -> Result<(Arrival, [f64; 2])> {
        let line = Line::narrow(Duration::from_millis(150), 1_600_000);
        let near = line.open(self.server.address).await?;
        let create = json!({ "game": "arena", "mode": mode });
        let table = self.visitor.invite(&self.server, near, create).await?;
        let command = json!({ "do": "arrive", "device": "phone" });
        let arrival = self.visitor.visit(table, command, async |_| Ok(())).await?;
        Ok((arrival, line.delivered().map(|bytes| bytes as f64 / 1000.0)))
    }

    async fn arrival(&mut self, prints_waterfall: bool) -> Result<()> {
        for mode in ["tactical", "feint"] {
            let mut runs = Vec::new();
            for _ in 0..ARRIVALS {
                runs.push(self.arrive(mode).await?);
            }
            runs.sort_by(|(one, _), (other, _)| one.picture.total_cmp(&other.picture));
            let (Arrival { waterfall, .. }, [up, down]) = &runs[ARRIVALS / 2];
            println!("The median {mode} arrival sent {up:.0} kB, and received {down:.0}.");
            if prints_waterfall {
                for Span { name, start, end, bytes } in waterfall {
                    println!("{start:>6.0} to {end:>5.0} ms {bytes:>7} B  {name}");
                }
            }
            let totals = runs.iter().map(|(_, [up, down])| up + down);
            let [median, worst] = [0.5, 1.0].map(|at| quantile(totals.clone(), at));
            let what = format!("{mode}: kB to the first picture, median and worst");
            let figure = format!("{median:.0}, {worst:.0}");
            self.targets.check(&what, figure, "at most 150", worst <= 150.0);
            let [median, worst] = [ARRIVALS / 2, ARRIVALS - 1].map(|at| runs[at].0.picture / 1e3);
            let what = format!("{mode}: seconds to it, median and worst");
            let figure = format!("{median:.2}, {worst:.2}");
            self.targets.check(&what, figure, "at most 2", worst <= 2.0);
        }
        Ok(())
    }

    async fn feel(&mut self) -> Result<()> {
        let near = Line::jittery(Duration::from_millis(250)).open(self.server.address).await?;
        let fighter =
            json!({ "do": "choose", "class": "fighter", "weapon": "sword", "armor": "chain" });
        // The host's one command, the key of the guest's pick, and the matches for each device.
        let games = [
            ("arena", "tactical", fighter, Some("Enter"), 4),
            ("siege", "campaign", json!({ "do": "choose", "hero": "queen" }), Some("1"), 1),
            ("maze", "race", Value::Null, None, 1),
        ];
        for (game, mode, opening, pick, matches) in games {
            for (input, device) in [("key", "laptop"), ("touch", "phone")] {
                let mut times = Vec::new();
                while times.len() < matches * STEPS_A_MATCH {
                    let create = json!({ "game": game, "mode": mode });
                    let table = self.visitor.invite(&self.server, near, create).await?;
                    let command = json!({ "do": "step", "device": device, "pick": pick, "count": STEPS_A_MATCH });
                    let open = async |host: &mut Peer| match pick {
                        Some(_) => host.command(opening.clone()).await,
                        None => Ok(()),
                    };
                    let steps: Vec<Option<f64>> = self.visitor.visit(table, command, open).await?;
                    times.extend(steps.into_iter().map(|time| time.unwrap_or(f64::INFINITY)));
                }
                let [p50, p99] = [0.5, 0.99].map(|at| quantile(times.iter().copied(), at));
                let what =
                    format!("{mode}: {input} to screen in {} steps, p50 and p99", times.len());
                let figure = format!("{p50:.1}, {p99:.1}");
                self.targets.check(&what, figure, "p99 under 33 ms", p99 < 33.0);
            }
        }
        Ok(())
    }

    async fn frames(&mut self) -> Result<()> {
        let mut times = Vec::new();
        for _ in 0..SIEGES {
            let create = json!({ "game": "siege", "mode": "campaign", "options": { "level": 3 } });
            let table = self.visitor.invite(&self.server, self.server.address, create).await?;
            let command =
                json!({ "do": "besiege", "device": "phone", "pick": "1", "count": SIEGE_SECONDS });
            times.extend(self.visitor.visit::<Vec<f64>>(table, command, send_every_troop).await?);
        }
        let rate = times.len() as f64 / (SIEGES as f64 * SIEGE_SECONDS as f64);
        println!("The siege ran at {rate:.0} frames a second, drawn in software.");
        let [p50, p95] = [0.5, 0.95].map(|at| quantile(times.iter().copied(), at));
        let (what, figure) =
            ("siege: script in a frame, p50 and p95", format!("{p50:.1}, {p95:.1}"));
        self.targets.check(what, figure, "p95 under 16 ms", p95 < 16.0);
        Ok(())
    }
}

async fn send_every_troop(host: &mut Peer) -> Result<()> {
    host.command(json!({ "do": "choose", "hero": "queen" })).await?;
    let frame = host.until(|message| message["status"]["phase"] == "battle").await?;
    let mut sent = 0;
    for reserve in frame["status"]["reserves"].as_array().context("no reserves")? {
        for _ in 0..reserve["left"].as_u64().context("no count")? {
            let spawn = json!({ "do": "spawn", "troop": reserve["troop"], "point": 1 + sent % 3 });
            host.command(spawn).await?;
            sent += 1;
        }
    }
    ensure!(sent == TROOPS, "the army has {sent} troops");
    Ok(())
}
