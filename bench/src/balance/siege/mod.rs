//! The siege tournament: how far each way of playing gets, and what a match costs the server.

mod cost;
mod later;
mod players;

use tiltyard_games::Referee;
use tiltyard_games::siege::{Siege, VILLAGES};
use tiltyard_protocol::siege::{Kind, Movement, Options};
use tiltyard_protocol::{BotLevel, Seat};

use self::players::Style;
use super::parallel;
use crate::targets::Targets;

const SEEDS: u64 = 200;
const MOVEMENTS: [(Movement, &str); 2] =
    [(Movement::AvoidWalls, "avoid_walls"), (Movement::BreakWalls, "break_walls")];

pub(super) fn run(percent: u64, targets: &mut Targets) -> anyhow::Result<()> {
    let seeds = (SEEDS * percent / 100).max(1);
    for (movement, name) in MOVEMENTS {
        println!("\nSiege, {name}: wins in {seeds} seeds");
        println!("{:<34}{:>10}{:>10}{:>10}{:>10}", "", "level 1", "level 2", "level 3", "campaign");
        let row = |label, style| Wins::measure(label, style, movement, seeds);
        let spread = row("all at once, over three points", Style::Rush { spread: true })?;
        let massed = row("all at once, at one point", Style::Rush { spread: false })?;
        let king = row("King alone, with spells", Style::Alone(Kind::King))?;
        let queen = row("Queen alone, with spells", Style::Alone(Kind::Queen))?;
        row("easy bot", Style::House(BotLevel::Easy))?;
        row("normal bot", Style::House(BotLevel::Normal))?;
        let hard = row("hard bot", Style::House(BotLevel::Hard))?;
        println!();

        let mut check = |what, rate: f64, target, met| {
            targets.check(&format!("siege, {name}: {what}"), format!("{rate:.1}%"), target, met);
        };
        // Each target is held against whichever form of the style is nearer to missing it.
        let rate = spread.levels[0].min(massed.levels[0]);
        check("all at once wins level 1", rate, "at least 70%", rate >= 70.0);
        let rate = spread.levels[2].max(massed.levels[2]);
        check("all at once wins level 3", rate, "at most 20%", rate <= 20.0);
        let rate = king.levels[2].max(queen.levels[2]);
        check("a hero alone wins level 3", rate, "at most 5%", rate <= 5.0);
        let rate = hard.campaign;
        check("the hard bot wins the campaign", rate, "at least 60%", rate >= 60.0);
    }
    later::run(seeds.div_ceil(4), targets)?;
    println!();
    cost::run(seeds.div_ceil(10), targets)
}

/// In percent.
struct Wins {
    levels: [f64; 3],
    campaign: f64,
}

impl Wins {
    /// Plays a row of the table, and prints it.
    fn measure(label: &str, style: Style, movement: Movement, seeds: u64) -> anyhow::Result<Self> {
        let rate = |village: Option<&str>| {
            let options =
                Options { movement, village: village.map(str::to_owned), ..Default::default() };
            let wins = (0..seeds).map(|seed| wins(style, &options, seed).map(u64::from));
            anyhow::Ok(wins.sum::<anyhow::Result<u64>>()? as f64 * 100.0 / seeds as f64)
        };
        let [first, second, third] = VILLAGES.map(Some);
        let rates = parallel::map(&[first, second, third, None], |_, village| rate(village))?;
        let (levels, campaign) = ([rates[0], rates[1], rates[2]], rates[3]);
        let rates: String =
            levels.iter().chain([&campaign]).map(|r| format!("{r:>9.1}%")).collect();
        println!("{label:<34}{rates}");
        Ok(Self { levels, campaign })
    }
}

fn wins(style: Style, options: &Options, seed: u64) -> anyhow::Result<bool> {
    let mut referee = Referee::<Siege>::trial(options, &[("Ada", None)], seed)?;
    referee.seat_bot(Seat(0), style.player(seed));
    loop {
        if let Some(verdict) = referee.verdict() {
            return Ok(!verdict.winners.is_empty());
        }
        referee.step();
    }
}
