//! Tiltyard's measurements. Each starts its own servers on loopback, and stops by itself.

mod abuse;
mod archive;
mod balance;
mod chaos;
mod feel;
mod ladder;
mod line;
mod load;
mod machine;
#[cfg(unix)]
mod nodes;
mod paired;
mod scale;
mod screen;
mod sim;
mod ssh;
mod targets;
mod tournament;
mod versus;
mod web;

use std::process::ExitCode;

use clap::Parser;

use crate::targets::Targets;

#[derive(Parser)]
#[command(about, version)]
enum Benchmark {
    /// Plays bots against each other, and fails if a game is out of balance
    Balance(balance::Args),
    /// Simulates cheats and classrooms on the ladder of ratings
    Ladder,
    /// Races the server against Colyseus, and against a server that does nothing
    Versus(versus::Args),
    /// Compares the CPU of builds of the server, side by side
    Paired(paired::Args),
    /// 100 to 1,000 matches, and a mix of duels, sieges and races
    Scale,
    /// 1,000 spectators on one match, and 10,000 idle connections
    Crowd,
    /// Clients that ask for all they can get, beside 200 honest duels
    Abuse,
    /// Visitors over SSH
    Ssh(ssh::Args),
    /// From a key to the screen, on slow lines
    Feel(feel::Args),
    /// The web client, in Chromium
    Web(web::Args),
    /// Bots with no clock: the Python package beside OpenSpiel and PettingZoo, and contests
    Sim,
    /// A restart with 1,000 live matches
    Restart,
    /// Matches and players come and go, while memory and the journal are watched
    Churn {
        #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(4..=240))]
        minutes: u32,
    },
    /// How long 500 players in one tournament wait for each match
    Tournament,
    /// Breaks the server at random moments under 200 matches, and counts what was lost
    Chaos(chaos::Args),
    /// What a match costs in a hall of 1, 2 and 4 nodes
    #[cfg(unix)]
    Nodes,
    /// Searches a large archive, and seeks in the longest replays
    Archive {
        #[arg(long, default_value_t = 1_000_000, value_parser = clap::value_parser!(u32).range(10_000..=10_000_000))]
        replays: u32,
    },
    /// The floor's own process, which `versus` starts
    #[command(hide = true)]
    Floor(versus::floor::Args),
}

fn main() -> anyhow::Result<ExitCode> {
    let benchmark = Benchmark::parse();
    rlimit::increase_nofile_limit(20_000)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let targets = &mut Targets::default();
    runtime.block_on(async {
        match benchmark {
            Benchmark::Balance(args) => balance::run(&args, targets),
            Benchmark::Ladder => ladder::run(targets).await,
            Benchmark::Versus(args) => versus::run(&args, targets).await,
            Benchmark::Paired(args) => paired::run(&args).await,
            Benchmark::Scale => scale::scale(targets).await,
            Benchmark::Crowd => scale::crowd(targets).await,
            Benchmark::Abuse => abuse::run(targets).await,
            Benchmark::Ssh(args) => ssh::run(&args, targets).await,
            Benchmark::Feel(args) => feel::run(&args, targets).await,
            Benchmark::Web(args) => web::run(&args, targets).await,
            Benchmark::Sim => sim::run(targets),
            Benchmark::Restart => scale::restart(targets).await,
            Benchmark::Churn { minutes } => scale::churn(minutes, targets).await,
            Benchmark::Tournament => tournament::run(targets).await,
            Benchmark::Chaos(args) => chaos::run(&args, targets).await,
            #[cfg(unix)]
            Benchmark::Nodes => nodes::run(targets).await,
            Benchmark::Archive { replays } => archive::run(replays, targets).await,
            Benchmark::Floor(args) => versus::floor::serve(&args),
        }
    })?;
    Ok(if targets.all_met() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
