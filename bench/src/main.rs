//! Tiltyard's measurements: balance tournaments, load tests and the race against Colyseus.

mod balance;
mod targets;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(about)]
enum Benchmark {
    /// Plays bots against each other, and fails if a game is out of balance
    Balance(balance::Args),
}

fn main() -> anyhow::Result<ExitCode> {
    let met = match Benchmark::parse() {
        Benchmark::Balance(args) => balance::run(&args)?,
    };
    Ok(if met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
