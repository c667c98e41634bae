//! Compares builds of the server by running them at once on one core, each under the same load.
//!
//! The machine's speed drifts by more than most changes are worth. Side by side, it drifts for all.

use std::time::Duration;

use anyhow::{Result, ensure};
use futures_util::future::try_join_all;

use crate::load::{Kind, Load};
use crate::machine::Machine;
use crate::targets::quantile;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Server programs; each is compared with the first
    #[arg(required = true, num_args = 2..=6)]
    programs: Vec<String>,
    /// Duels on each
    #[arg(long, default_value_t = 500, value_parser = clap::value_parser!(u16).range(1..=2000))]
    matches: u16,
    /// Each takes about a minute, with new processes
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=9))]
    runs: u8,
}

pub(crate) async fn run(args: &Args) -> Result<()> {
    let machine = Machine::divided_for(args.programs[0].clone())?;
    let mut runs = Vec::new();
    for _ in 0..args.runs {
        runs.push(one_run(&machine, args).await?);
    }
    for (index, program) in args.programs.iter().enumerate() {
        let cpu = quantile(runs.iter().map(|run| run[index]), 0.5);
        let [least, median, most] =
            [0.0, 0.5, 1.0].map(|at| quantile(runs.iter().map(|run| run[index] / run[0]), at));
        println!("{cpu:.3} ms, {median:.3} of the first ({least:.3} to {most:.3})  {program}");
    }
    Ok(())
}

/// Each program's CPU milliseconds for a second of a match.
async fn one_run(machine: &Machine, args: &Args) -> Result<Vec<f64>> {
    let loaded = try_join_all(args.programs.iter().map(async |program| -> Result<_> {
        let mut server = machine.build_of_tiltyard(program)?;
        server.start().await?;
        let mut load = Load::new(&server, Kind::Duels);
        load.grow_to(args.matches.into()).await?;
        Ok((server, load))
    }))
    .await?;
    tokio::time::sleep(Duration::from_secs(15)).await;
    let samples =
        try_join_all(loaded.iter().map(|(server, load)| load.measure(server, 30))).await?;
    for sample in &samples {
        eprintln!("{sample}");
        ensure!(
            // A build that sends no acks has no latency to judge.
            sample.on_schedule >= 0.95 && sample.dropped == 0,
            "a server fell behind, and so skipped work. Use fewer --matches"
        );
    }
    Ok(samples.iter().map(|sample| sample.cpu).collect())
}
