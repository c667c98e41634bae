//! The match-up table: how each loadout fares against each other, between hard bots.

use std::collections::HashMap;
use std::fmt;

use tiltyard_games::lab::tactical::{is_fully_equipped, loadouts};
use tiltyard_protocol::arena::tactical::Loadout;

use super::players::Player;
use super::rounds::play;

pub(super) struct Table(HashMap<(Loadout, Loadout), f64>);

impl Table {
    pub(super) fn play(rounds: u64, mirror_rounds: u64) -> anyhow::Result<Self> {
        let pairs: Vec<_> = loadouts()
            .enumerate()
            .flat_map(|(index, row)| loadouts().skip(index).map(move |column| (row, column)))
            .collect();
        let pairings = pairs.iter().map(|&(row, column)| {
            ([row, column].map(Player::Hard), if row == column { mirror_rounds } else { rounds })
        });
        let mut shares = HashMap::new();
        for (&(row, column), record) in pairs.iter().zip(play(&pairings.collect::<Vec<_>>())?) {
            let share = record.won_percent() + record.drawn_percent() / 2.0;
            shares.insert((column, row), 100.0 - share);
            shares.insert((row, column), share);
        }
        Ok(Self(shares))
    }

    #[cfg(test)]
    pub(super) fn of(share: impl Fn(Loadout, Loadout) -> f64) -> Self {
        let pairs = loadouts().flat_map(|pick| loadouts().map(move |foe| (pick, foe)));
        Self(pairs.map(|(pick, foe)| ((pick, foe), share(pick, foe))).collect())
    }

    /// The percentage of rounds that `pick` takes from `foe`. In a mirror match it is seat 0's.
    pub(super) fn share(&self, pick: Loadout, foe: Loadout) -> f64 {
        self.0[&(pick, foe)]
    }
}

/// The fully equipped loadouts, as a Markdown table whose columns are numbered like its rows.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown: Vec<_> = loadouts().filter(|&loadout| is_fully_equipped(loadout)).collect();
        write!(f, "| {:<28} |", "")?;
        (1..=shown.len()).try_for_each(|number| write!(f, "{number:>3} |"))?;
        writeln!(f, "\n| {:-<28} |{}", "", " --:|".repeat(shown.len()))?;
        for (number, &row) in (1..).zip(&shown) {
            write!(f, "| {number:>2} {:<25} |", row.to_string())?;
            shown.iter().try_for_each(|&column| write!(f, "{:>3.0} |", self.share(row, column)))?;
            writeln!(f)?;
        }
        Ok(())
    }
}
