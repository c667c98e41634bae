//! The tactical tournament: every loadout against every other, then the levels and the exploits.

mod players;
mod rounds;

use tiltyard_games::arena::tactical::{loadouts, picks};
use tiltyard_protocol::arena::Class;
use tiltyard_protocol::arena::tactical::{Command, Spell};
use tiltyard_protocol::{BotLevel, TICK_RATE};

use self::players::Player;
use self::rounds::{Record, play, play_pairing};
use super::table::{Table, check_classes, check_seats, check_variety};
use crate::targets::{Targets, percent};

const ROUNDS: u64 = 1000;
/// The band for a seat is narrow, and it is checked many times, so chance must be kept well inside it.
const MIRROR_ROUNDS: u64 = 4000;

pub(super) fn run(percent: u64, targets: &mut Targets) -> anyhow::Result<()> {
    let rounds = ROUNDS * percent / 100;
    let table = Table::play(loadouts(), |number, pair| {
        let rounds = if pair[0] == pair[1] { MIRROR_ROUNDS * percent / 100 } else { rounds };
        let record = play_pairing(number, (pair.map(Player::Hard), rounds))?;
        Ok(record.won_percent() + record.drawn_percent() / 2.0)
    })?;
    println!("\nTactical duel: rounds won by the row, in percent, between hard bots");
    println!("({rounds} rounds a pair; a draw counts half)\n\n{table}");
    check_classes(&table, 10.0, targets);
    check_seats(&table, targets);
    check_variety(&table, targets);
    check_skill(rounds, targets)?;
    check_exploits(rounds, targets)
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
    let statues = picks().flat_map(|loadout| {
        let spells = [Spell::Fireball, Spell::LightningBolt].map(Command::cast);
        let spells = spells.into_iter().filter(move |_| loadout.class == Class::Wizard);
        spells.chain([Command::Attack]).map(move |attack| Player::Statue(loadout, attack))
    });
    let exploits = [
        ("normal beats the best who stands and repeats one attack", statues.collect::<Vec<_>>()),
        ("normal beats the best who only runs away", picks().map(Player::Runner).collect()),
    ];
    for (what, players) in exploits {
        let normal = Player::House(BotLevel::Normal);
        let pairs: Vec<_> = players.into_iter().map(|player| ([normal, player], rounds)).collect();
        let least = play(&pairs)?.iter().map(Record::won_percent).fold(100.0, f64::min);
        targets.check(what, percent(least), "at least 80%", least >= 80.0);
    }
    Ok(())
}
