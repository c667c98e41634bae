//! Tournaments that show whether skill decides each game.

mod siege;
mod tactical;

use crate::targets::Targets;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Only this game
    #[arg(long)]
    only: Option<Game>,
    /// The share of the full count of games to play, in percent, for a quick look while tuning
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..=1000))]
    percent: u64,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Game {
    Siege,
    Tactical,
}

pub(crate) fn run(args: &Args, targets: &mut Targets) -> anyhow::Result<()> {
    if args.only != Some(Game::Tactical) {
        siege::run(args.percent, targets)?;
    }
    if args.only != Some(Game::Siege) {
        tactical::run(args.percent, targets)?;
    }
    Ok(())
}
