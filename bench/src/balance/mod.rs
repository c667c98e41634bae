//! Tournaments that show whether skill decides each game.

mod champions;
mod feint;
mod maze;
mod parallel;
mod quest;
mod siege;
mod table;
mod tactical;

use clap::ValueEnum;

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

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Game {
    Siege,
    Tactical,
    Feint,
    Maze,
    Quest,
    Champions,
}

pub(crate) fn run(args: &Args, targets: &mut Targets) -> anyhow::Result<()> {
    for &game in
        Game::value_variants().iter().filter(|&&it| args.only.is_none_or(|only| only == it))
    {
        match game {
            Game::Siege => siege::run(args.percent, targets)?,
            Game::Tactical => tactical::run(args.percent, targets)?,
            Game::Feint => feint::run(args.percent, targets)?,
            Game::Maze => maze::run(args.percent, targets)?,
            Game::Quest => quest::run(args.percent, targets)?,
            Game::Champions => champions::run(args.percent, targets)?,
        }
    }
    Ok(())
}
