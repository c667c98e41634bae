//! The feint tournament: every loadout against every other, then the levels and the scripts.

use anyhow::Result;
use tiltyard_games::arena::feint::{Feint, MOVES, moves, picks};
use tiltyard_games::{Bot, BoxedBot, Dice, Game, Referee, Seed, Seen, Sight};
use tiltyard_protocol::arena::Loadout;
use tiltyard_protocol::arena::feint::{Command, Move, Options};
use tiltyard_protocol::{BotLevel, Seat};

use super::parallel;
use super::table::{Table, check_classes, check_seats, check_variety};
use crate::targets::{Targets, percent, quantile};

const DUELS: u64 = 2000;

/// A way of playing, with its loadout unless it picks for itself.
#[derive(Clone, Copy, PartialEq)]
struct Player(Style, Option<Loadout>);

#[derive(Clone, Copy, PartialEq)]
enum Style {
    House(BotLevel),
    Random,
    /// Makes this move, or its stance once the spell cannot be paid for.
    Script(Move),
}

const HARD: Style = Style::House(BotLevel::Hard);

#[derive(Clone)]
struct Seated {
    player: Player,
    seat: Seat,
    house: BoxedBot<Feint>,
    dice: Dice,
}

impl Bot<Sight<Feint>, Command> for Seated {
    fn act(&mut self, sight: &Sight<Feint>) -> Option<Command> {
        let choices = &sight.status.choices[self.seat.index()];
        match (self.player, sight.entities.get(self.seat.index())) {
            (Player(_, Some(pick)), None) => Some(Command::Choose(pick)),
            (Player(Style::House(_), _), _) => self.house.act(sight),
            (Player(Style::Script(wanted), _), Some(own)) => {
                let stance = own.moves.iter().find(|it| it.name == wanted)?.stance;
                [wanted, stance].map(Command::play).into_iter().find(|it| choices.contains(it))
            }
            _ => self.dice.pick(choices).copied(),
        }
    }
}

/// How the first of two players fared.
#[derive(Default)]
struct Record {
    won: f64,
    drawn: f64,
    turns: Vec<f64>,
    /// The duels in which it had each of `MOVES`, and those in which it made it.
    moves: [(f64, f64); MOVES.len()],
}

/// Two different players swap seats each duel. Two alike do not, so their record is seat 0's.
fn play(number: u64, [first, second]: [Player; 2], duels: u64) -> Result<Record> {
    let mut record = Record::default();
    for duel in 0..duels {
        let (seed, own) = (number << 32 | duel, Seat(u8::from(first != second && duel % 2 == 1)));
        let mut referee =
            Referee::<Feint>::trial(&Options::default(), &[("A", None), ("B", None)], seed)?;
        for (seat, player) in [(own, first), (own.other(), second)] {
            let dice = || Dice::new(Seed::from(u128::from(seed)), seat.0 + 1);
            let level = if let Style::House(level) = player.0 { level } else { BotLevel::Easy };
            let house = Feint::bot(level, seat, dice());
            referee.seat_bot(seat, Box::new(Seated { player, seat, house, dice: dice() }));
        }
        let verdict = loop {
            referee.step();
            if let Some(verdict) = referee.verdict() {
                break verdict;
            }
        };
        let Seen { status, entities, .. } = referee.sight();
        record.won += f64::from(verdict.winners == [own]) * 100.0 / duels as f64;
        record.drawn += f64::from(verdict.drawn) * 100.0 / duels as f64;
        record.turns.push(status.turn.into());
        for (name, (had, made)) in MOVES.into_iter().zip(&mut record.moves) {
            *had += f64::from(entities[own.index()].moves.iter().any(|it| it.name == name));
            *made +=
                f64::from(status.history.iter().any(|it| it[own.index()].chosen == Some(name)));
        }
    }
    Ok(record)
}

pub(super) fn run(share: u64, targets: &mut Targets) -> Result<()> {
    let duels = DUELS * share / 100;
    let table = Table::play(picks(), |number, pair| {
        let record = play(number, pair.map(|pick| Player(HARD, Some(pick))), duels)?;
        Ok(record.won + record.drawn / 2.0)
    })?;
    println!("\nFeint duel: duels won by the row, in percent, between hard bots");
    println!("({duels} duels a pair; a draw counts half)\n\n{table}");
    check_classes(&table, 5.0, targets);
    check_seats(&table, targets);
    check_variety(&table, targets);
    check_skill(5 * duels, targets)?;
    check_scripts(duels / 4, targets)
}

/// Here all pick for themselves.
fn check_skill(duels: u64, targets: &mut Targets) -> Result<()> {
    let [easy, normal] = [BotLevel::Easy, BotLevel::Normal].map(Style::House);
    let pairs = [[HARD, Style::Random], [HARD, normal], [normal, easy], [HARD, easy], [HARD, HARD]];
    let records = parallel::map(&pairs, |number, pair| {
        play(number, pair.map(|style| Player(style, None)), duels)
    })?;
    let wanted = [
        ("hard beats random play", 75.0),
        ("hard beats normal", 55.0),
        ("normal beats easy", 55.0),
        ("hard beats easy", 75.0),
    ];
    for ((what, least), Record { won, .. }) in wanted.into_iter().zip(&records) {
        targets.check(what, percent(*won), &format!("at least {least}%"), *won >= least);
    }
    let turns = || records.iter().flat_map(|record| record.turns.iter().copied());
    let [least, median, most] = [0.0, 0.5, 1.0].map(|share| quantile(turns(), share));
    let (figure, met) = (format!("{least}, {median}, {most}"), least >= 6.0 && most <= 20.0);
    targets.check("turns in those duels: fewest, median, most", figure, "6-20", met);
    for (name, (had, made)) in
        MOVES.iter().zip(records.last().map_or(Default::default(), |it| it.moves))
    {
        let (what, share) =
            (format!("duels between hard bots in which one uses {name}"), 100.0 * made / had);
        targets.check(&what, percent(share), "at least 20%", share >= 20.0);
    }
    Ok(())
}

/// Each script is tried with every loadout that has its move, and judged by the best.
fn check_scripts(duels: u64, targets: &mut Targets) -> Result<()> {
    let scripts = picks().flat_map(|pick| {
        moves(pick.class).iter().map(move |&only| Player(Style::Script(only), Some(pick)))
    });
    let won = parallel::map(&scripts.collect::<Vec<_>>(), |number, script| {
        Ok(play(number, [Player(HARD, None), script], duels)?.won)
    })?;
    let least = quantile(won, 0.0);
    targets.check(
        "hard beats the best script of one move",
        percent(least),
        "at least 75%",
        least >= 75.0,
    );
    Ok(())
}
