//! Villages 4 to 9: none falls without thought, and each can be razed.

use tiltyard_protocol::BotLevel;
use tiltyard_protocol::siege::{Kind, Options};

use super::players::Style;
use super::{MOVEMENTS, wins};
use crate::balance::parallel;
use crate::targets::{Targets, percent, quantile};

const STYLES: [(&str, Style); 8] = [
    ("spread", Style::Rush { spread: true }),
    ("massed", Style::Rush { spread: false }),
    ("mashed", Style::Mash),
    ("King", Style::Alone(Kind::King)),
    ("Queen", Style::Alone(Kind::Queen)),
    ("easy", Style::House(BotLevel::Easy)),
    ("normal", Style::House(BotLevel::Normal)),
    ("hard", Style::House(BotLevel::Hard)),
];

pub(super) fn run(seeds: u64, targets: &mut Targets) -> anyhow::Result<()> {
    println!("\nSiege, villages 4 to 9: percent won in {seeds} seeds");
    println!("{:<16}{}", "", STYLES.map(|(name, _)| format!("{name:>8}")).concat());
    let mut rows = Vec::new();
    for (level, (movement, name)) in (4..=9).flat_map(|level| MOVEMENTS.map(|it| (level, it))) {
        let options = Options { movement, level: Some(level), ..Default::default() };
        let rates = parallel::map(&STYLES, |_, (_, style)| {
            let won = (0..seeds).map(|seed| wins(style, &options, seed).map(f64::from));
            Ok(won.sum::<anyhow::Result<f64>>()? * 100.0 / seeds as f64)
        })?;
        println!(
            "{level}, {name:<13}{}",
            String::from_iter(rates.iter().map(|it| format!("{it:>8.0}")))
        );
        rows.push(rates);
    }
    let most = |styles: std::ops::Range<usize>| {
        rows.iter().map(move |row| quantile(row[styles.clone()].to_vec(), 1.0))
    };
    for (what, styles) in
        [("all at once wins any of them", 0..3), ("a hero alone wins any of them", 3..5)]
    {
        let rate = quantile(most(styles), 1.0);
        targets.check(what, percent(rate), "at most 20%", rate <= 20.0);
    }
    let razed = most(5..8).filter(|rate| *rate > 0.0).count();
    targets.check(
        "villages and movements in which a bot gets three stars",
        razed,
        "all 12",
        razed == 12,
    );
    Ok(())
}
