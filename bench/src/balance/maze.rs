//! The dark maze: how often each bot gets through, and how much of that it owes to its ears.

use anyhow::Result;
use tiltyard_games::maze::{Explorer, Solo};
use tiltyard_games::{Dice, Referee, Seed};
use tiltyard_protocol::maze::{Difficulty, Options};
use tiltyard_protocol::{BotLevel, Reason, Seat, TICK_RATE};

use super::parallel;
use crate::targets::{Targets, percent, quantile};

const MAZES: u64 = 2000;

pub(super) fn run(share: u64, targets: &mut Targets) -> Result<()> {
    let seeds = Vec::from_iter(0..MAZES * share / 100);
    println!("\nDark maze: {} mazes", seeds.len());
    let row = |label: &str, level, is_deaf| {
        let runs = parallel::map(&seeds, |_, seed| seconds_to_finish(level, is_deaf, seed))?;
        let finished: Vec<_> = runs.into_iter().flatten().collect();
        let share = finished.len() as f64 * 100.0 / seeds.len() as f64;
        println!(
            "{label:<24} survives {}, in a median of {:.0} s",
            percent(share),
            quantile(finished, 0.5)
        );
        anyhow::Ok(share)
    };
    row("easy", BotLevel::Easy, false)?;
    row("normal", BotLevel::Normal, false)?;
    let hard = row("hard", BotLevel::Hard, false)?;
    let deaf = row("hard, ignoring sounds", BotLevel::Hard, true)?;
    targets.check("the hard bot survives", percent(hard), "60-85%", (60.0..=85.0).contains(&hard));
    let half = format!("at most {}", percent(hard / 2.0));
    targets.check(
        "the same bot survives, ignoring sounds",
        percent(deaf),
        &half,
        deaf <= hard / 2.0,
    );
    Ok(())
}

/// `None` if the hero dies.
fn seconds_to_finish(level: BotLevel, is_deaf: bool, seed: u64) -> Result<Option<f64>> {
    let options = Options { difficulty: Difficulty::Dark };
    let mut referee = Referee::<Solo>::trial(&options, &[("Ada", None)], seed)?;
    let bot = Explorer::new(level, Seat(0), Dice::new(Seed::from(u128::from(seed)), 1));
    referee.seat_bot(Seat(0), Box::new(if is_deaf { bot.deaf() } else { bot }));
    loop {
        referee.step();
        if let Some(verdict) = referee.verdict() {
            anyhow::ensure!(verdict.reason == Reason::PlayedOut, "a bot is stuck in maze {seed}");
            let seconds = f64::from(referee.sight().tick.0) / f64::from(TICK_RATE);
            return Ok((!verdict.winners.is_empty()).then_some(seconds));
        }
    }
}
