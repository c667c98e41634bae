//! A duel's match-up table: how each loadout fares against each other, between hard bots.

#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::fmt;

use tiltyard_games::arena::tactical::is_fully_equipped;
use tiltyard_protocol::arena::{Armor, Class, Loadout, Weapon};

use super::parallel;
use crate::targets::{Targets, percent};

pub(super) struct Table {
    loadouts: Vec<Loadout>,
    shares: HashMap<(Loadout, Loadout), f64>,
}

impl Table {
    /// `share` is given each pair once, with its number, and gives the first one's share.
    pub(super) fn play(
        loadouts: impl Iterator<Item = Loadout>,
        share: impl Fn(u64, [Loadout; 2]) -> anyhow::Result<f64> + Sync,
    ) -> anyhow::Result<Self> {
        let loadouts: Vec<_> = loadouts.collect();
        let rows = loadouts.iter().enumerate();
        let pairs =
            rows.flat_map(|(index, &row)| loadouts[index..].iter().map(move |&it| [row, it]));
        let (pairs, mut shares) = (pairs.collect::<Vec<_>>(), HashMap::new());
        for (&[row, column], share) in pairs.iter().zip(parallel::map(&pairs, share)?) {
            shares.insert((column, row), 100.0 - share);
            shares.insert((row, column), share);
        }
        Ok(Self { loadouts, shares })
    }

    fn loadouts(&self) -> impl Iterator<Item = Loadout> + Clone {
        self.loadouts.iter().copied()
    }

    /// The percentage of games that `pick` takes from `foe`. In a mirror match it is seat 0's.
    fn share(&self, pick: Loadout, foe: Loadout) -> f64 {
        self.shares[&(pick, foe)]
    }
}

/// The fully equipped loadouts, as a Markdown table whose columns are numbered like its rows.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown: Vec<_> = self.loadouts().filter(|&loadout| is_fully_equipped(loadout)).collect();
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

/// The best of a class is the loadout whose worst match-up against the other class is best.
pub(super) fn check_classes(table: &Table, slack: f64, targets: &mut Targets) {
    let of = |class| table.loadouts().filter(move |loadout| loadout.class == class);
    let best = |class, other| {
        let worst = |pick| of(other).map(|foe| table.share(pick, foe)).fold(100.0, f64::min);
        of(class).max_by(|&one, &next| worst(one).total_cmp(&worst(next))).unwrap_or_default()
    };
    let (fighter, wizard) =
        (best(Class::Fighter, Class::Wizard), best(Class::Wizard, Class::Fighter));
    let share = table.share(fighter, wizard);
    let what = format!("best ({fighter}) against best ({wizard})");
    let band = format!("{}-{}%", 50.0 - slack, 50.0 + slack);
    targets.check(&what, percent(share), &band, (share - 50.0).abs() <= slack);
}

pub(super) fn check_seats(table: &Table, targets: &mut Targets) {
    let shares = table.loadouts().map(|loadout| table.share(loadout, loadout));
    let (least, most) = (shares.clone().fold(100.0, f64::min), shares.fold(0.0, f64::max));
    let (figure, met) = (format!("{least:.0}-{most:.0}%"), least >= 45.0 && most <= 55.0);
    targets.check("seat 0 in the mirror match of each loadout", figure, "45-55%", met);
}

pub(super) fn check_variety(table: &Table, targets: &mut Targets) {
    let answer = |foe| {
        let others = table.loadouts().filter(|&pick| pick != foe);
        others.map(|pick| table.share(pick, foe)).fold(0.0, f64::max)
    };
    let weakest = table.loadouts().map(answer).fold(100.0, f64::min);
    targets.check(
        "the best answer to the safest loadout",
        percent(weakest),
        "over 50%",
        weakest > 50.0,
    );

    // Anything beats bare hands, so only answers to a fully equipped opponent count.
    let mut check_item = |item: String, has_it: &dyn Fn(&Loadout) -> bool| {
        let shortfalls = table.loadouts().filter(|&foe| is_fully_equipped(foe)).map(|foe| {
            let picks = table.loadouts().filter(|pick| has_it(pick) && *pick != foe);
            (answer(foe) - picks.map(|pick| table.share(pick, foe)).fold(0.0, f64::max), foe)
        });
        let (short, foe) =
            shortfalls.min_by(|one, next| one.0.total_cmp(&next.0)).unwrap_or_default();
        let what = format!("{item}: short of the best answer to ({foe})");
        targets.check(&what, format!("{short:.1}"), "at most 3 points", short <= 3.0);
    };
    for weapon in [Weapon::Dagger, Weapon::Axe, Weapon::Staff, Weapon::Sword] {
        check_item(weapon.to_string(), &|pick| pick.weapon == weapon);
    }
    for armor in [Armor::Plate, Armor::Chain, Armor::Leather] {
        check_item(armor.to_string(), &|pick| pick.armor == armor);
    }
}
