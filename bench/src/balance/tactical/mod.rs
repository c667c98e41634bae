//! The tactical tournament: every loadout against every other, then the levels and the exploits.

mod players;
mod rounds;
mod table;
#[cfg(test)]
mod tests;

use tiltyard_games::lab::tactical::{is_fully_equipped, loadouts};
use tiltyard_protocol::arena::tactical::{Command, Loadout, Spell};
use tiltyard_protocol::arena::{Armor, Class, Weapon};
use tiltyard_protocol::{BotLevel, TICK_RATE};

use self::players::Player;
use self::rounds::{Record, play};
use self::table::Table;
use crate::targets::Targets;

const ROUNDS: u64 = 1000;
/// The band for a seat is narrow, and it is checked many times, so chance must be kept well inside it.
const MIRROR_ROUNDS: u64 = 4000;

pub(super) fn run(percent: u64, targets: &mut Targets) -> anyhow::Result<()> {
    let rounds = ROUNDS * percent / 100;
    let table = Table::play(rounds, MIRROR_ROUNDS * percent / 100)?;
    println!("\nTactical duel: rounds won by the row, in percent, between hard bots");
    println!("({rounds} rounds a pair; a draw counts half)\n\n{table}");
    check_classes(&table, targets);
    check_seats(&table, targets);
    check_variety(&table, targets);
    check_skill(rounds, targets)?;
    check_exploits(rounds, targets)
}

/// The best of a class is the loadout whose worst match-up against the other class is best.
fn check_classes(table: &Table, targets: &mut Targets) {
    let of = |class| loadouts().filter(move |loadout| loadout.class == class);
    let best = |class, other| {
        let worst = |pick| of(other).map(|foe| table.share(pick, foe)).fold(100.0, f64::min);
        of(class).max_by(|&one, &next| worst(one).total_cmp(&worst(next))).unwrap_or_default()
    };
    let (fighter, wizard) =
        (best(Class::Fighter, Class::Wizard), best(Class::Wizard, Class::Fighter));
    let share = table.share(fighter, wizard);
    let what = format!("best ({fighter}) against best ({wizard})");
    targets.check(&what, percent(share), "40-60%", (40.0..=60.0).contains(&share));
}

fn check_seats(table: &Table, targets: &mut Targets) {
    let shares = loadouts().map(|loadout| table.share(loadout, loadout));
    let (least, most) = (shares.clone().fold(100.0, f64::min), shares.fold(0.0, f64::max));
    let (figure, met) = (format!("{least:.0}-{most:.0}%"), least >= 45.0 && most <= 55.0);
    targets.check("seat 0 in the mirror match of each loadout", figure, "45-55%", met);
}

fn check_variety(table: &Table, targets: &mut Targets) {
    let answer = |foe| {
        let others = loadouts().filter(|&pick| pick != foe);
        others.map(|pick| table.share(pick, foe)).fold(0.0, f64::max)
    };
    let weakest = loadouts().map(answer).fold(100.0, f64::min);
    targets.check(
        "the best answer to the safest loadout",
        percent(weakest),
        "over 50%",
        weakest > 50.0,
    );

    // Anything beats bare hands, so only answers to a fully equipped opponent count.
    let mut check_item = |item: String, has_it: &dyn Fn(&Loadout) -> bool| {
        let shortfalls = loadouts().filter(|&foe| is_fully_equipped(foe)).map(|foe| {
            let picks = loadouts().filter(|pick| has_it(pick) && *pick != foe);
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

/// Here the bots pick for themselves, as they do against people.
fn check_skill(rounds: u64, targets: &mut Targets) -> anyhow::Result<()> {
    let [easy, normal, hard] =
        [BotLevel::Easy, BotLevel::Normal, BotLevel::Hard].map(Player::House);
    let pairs = [[hard, normal], [normal, easy], [Player::Lagging, hard], [hard, hard]];
    let records = play(&pairs.map(|pair| (pair, rounds)))?;
    let wanted = [
        ("hard beats normal", 70.0),
        ("normal beats easy", 70.0),
        ("hard with 100 ms of added delay beats hard", 35.0),
    ];
    for ((what, least), record) in wanted.into_iter().zip(&records) {
        let won = record.won_percent();
        targets.check(what, percent(won), &format!("at least {least}%"), won >= least);
    }
    if let Some(even) = records.last() {
        let median = f64::from(even.median_ticks()) / f64::from(TICK_RATE);
        let (figure, met) = (format!("{median:.1} s"), (15.0..=60.0).contains(&median));
        targets.check("the median round between hard bots", figure, "15-60 s", met);
        let drawn = even.drawn_percent();
        targets.check("rounds drawn between hard bots", percent(drawn), "under 2%", drawn < 2.0);
    }
    Ok(())
}

/// Each exploit is tried with every loadout and attack, and judged by the one that does best.
fn check_exploits(rounds: u64, targets: &mut Targets) -> anyhow::Result<()> {
    let equipped = || loadouts().filter(|&loadout| is_fully_equipped(loadout));
    let statues = equipped().flat_map(|loadout| {
        let spells = [Spell::Fireball, Spell::LightningBolt].map(Command::cast);
        let spells = spells.into_iter().filter(move |_| loadout.class == Class::Wizard);
        spells.chain([Command::Attack]).map(move |attack| Player::Statue(loadout, attack))
    });
    let exploits = [
        ("normal beats the best who stands and repeats one attack", statues.collect::<Vec<_>>()),
        ("normal beats the best who only runs away", equipped().map(Player::Runner).collect()),
    ];
    for (what, players) in exploits {
        let normal = Player::House(BotLevel::Normal);
        let pairs: Vec<_> = players.into_iter().map(|player| ([normal, player], rounds)).collect();
        let least = play(&pairs)?.iter().map(Record::won_percent).fold(100.0, f64::min);
        targets.check(what, percent(least), "at least 80%", least >= 80.0);
    }
    Ok(())
}

fn percent(share: f64) -> String {
    format!("{share:.1}%")
}
