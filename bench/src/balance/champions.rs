//! Whether champions from different depths get a fair fight, and whether a ghost plays as its player.

use anyhow::Result;
use tiltyard_games::arena::champions::{Champions, PastDuel, fit};
use tiltyard_games::arena::feint::{Feint, MOVES};
use tiltyard_games::{Dice, Referee, Seed};
use tiltyard_protocol::arena::champion::{self, Champion, Habits};
use tiltyard_protocol::arena::feint::{Command, Entity, Move, Options, PlayedMove};
use tiltyard_protocol::arena::{Armor, Class, Loadout, Weapon};
use tiltyard_protocol::{BotLevel, Seat};

use super::{parallel, quest};
use crate::targets::{Targets, percent, quantile};

const DUELS: u64 = 2000;
const FITS: u64 = 100;
const FITTED_TO: u64 = 20;
const TRIED_IN: u64 = 100;
const STANCES: [Move; 3] = [Move::Strike, Move::Feint, Move::Guard];

pub(super) fn run(share: u64, targets: &mut Targets) -> Result<()> {
    check_depths((DUELS * share / 100).max(20), targets)?;
    check_ghosts((FITS * share / 100).max(1), targets)
}

fn check_depths(duels: u64, targets: &mut Targets) -> Result<()> {
    println!("\nChampions: {duels} duels between hard bots for each pair of depths\n");
    let runs = quest::hard_runs(duels / 4)?;
    // A shallow champion is a deep one as it was earlier.
    let champion = |number: u64, boons: usize| {
        let run = &runs[number as usize % runs.len()].details;
        let boons = run.boons.iter().take(boons).cloned().collect();
        Champion { class: run.class, boons, ..Champion::default() }
    };
    for (deep, shallow) in [(5, 0), (10, 0), (20, 0), (10, 5), (20, 5), (20, 10)] {
        let results = parallel::map(&Vec::from_iter(0..duels), |_, seed| {
            let (own, mut sides) =
                (Seat(seed as u8 % 2), [champion(seed, deep), champion(seed / 2 + 7, shallow)]);
            sides.rotate_left(own.index());
            let [host, guest] = sides.map(Some);
            let options = champion::Options { ghost: None, host, guest };
            let mut referee =
                Referee::<Champions>::trial(&options, &[("A", Some(BotLevel::Hard)); 2], seed)?;
            loop {
                referee.step();
                if let Some(verdict) = referee.verdict() {
                    let won = if verdict.drawn { 0.5 } else { f64::from(verdict.winners == [own]) };
                    return Ok((won, f64::from(referee.sight().status.turn)));
                }
            }
        })?;
        let won = 100.0 * results.iter().map(|it| it.0).sum::<f64>() / duels as f64;
        let turns = quantile(results.iter().map(|it| it.1), 0.5);
        let what = format!("up to {deep} boons beat {shallow}, in {turns} turns");
        targets.check(&what, percent(won), "45-55%", (45.0..=55.0).contains(&won));
    }
    Ok(())
}

/// So often it makes the move of its habit, and otherwise any that it can.
struct Script {
    name: &'static str,
    class: Class,
    percent: u32,
    /// Is given the last turn, with its own move first.
    habit: fn(&Entity, [PlayedMove; 2]) -> Move,
}

fn place(played: PlayedMove) -> usize {
    let stances = [0, 1, 2, 0, 0, 1, 2];
    MOVES.iter().position(|&it| Some(it) == played.chosen).map_or(0, |it| stances[it])
}

#[rustfmt::skip]
const SCRIPTS: [Script; 8] = {
    use Class::{Fighter, Wizard};
    [
        Script { name: "mostly strikes", class: Fighter, percent: 60, habit: |_, _| Move::Strike },
        Script { name: "goes round", class: Fighter, percent: 100, habit: |_, [own, _]| STANCES[(place(own) + 1) % 3] },
        Script { name: "copies", class: Fighter, percent: 70, habit: |_, [_, foe]| STANCES[place(foe)] },
        Script { name: "beats the last move", class: Wizard, percent: 70, habit: |_, [_, foe]| STANCES[(place(foe) + 2) % 3] },
        Script { name: "repeats a win", class: Fighter, percent: 80,
            habit: |_, [own, foe]| STANCES[(place(own) + usize::from(own.damage <= foe.damage)) % 3] },
        Script { name: "guards after a strike", class: Fighter, percent: 80,
            habit: |_, [own, _]| if own.chosen == Some(Move::Strike) { Move::Guard } else { Move::Strike } },
        Script { name: "plays its biggest", class: Fighter, percent: 75, habit: |own, _| {
            let biggest = own.moves.iter().rev().max_by_key(|it| it.damage.iter().max().copied());
            biggest.map_or(Move::Strike, |it| it.name)
        } },
        Script { name: "casts Fireball", class: Wizard, percent: 60, habit: |_, _| Move::Fireball },
    ]
};

/// What the script saw before a move, and the odds with which it made each of `MOVES`.
struct Situation(Entity, Option<[PlayedMove; 2]>, Move, [f64; MOVES.len()]);

/// Against the normal bot.
fn duel(script: &Script, seed: u64) -> Result<(PastDuel, Vec<Situation>)> {
    let seats = [("A", None), ("B", Some(BotLevel::Normal))];
    let mut referee = Referee::<Feint>::trial(&Options::default(), &seats, seed)?;
    let armor = if script.class == Class::Wizard { Armor::None } else { Armor::Chain };
    referee.apply(Seat(0), Command::Choose(Loadout::new(script.class, Weapon::Dagger, armor)))?;
    let (mut dice, mut situations) = (Dice::new(Seed::from(u128::from(seed)), 9), Vec::new());
    while referee.verdict().is_none() {
        referee.step();
        let sight = referee.sight();
        let (choices, last) = (&sight.status.choices[0], sight.status.history.last().copied());
        let Some(own) = sight.entities.first().filter(|_| !choices.is_empty()) else { continue };
        let wanted = (script.habit)(own, last.unwrap_or_default());
        let wanted = if choices.contains(&Command::play(wanted)) { wanted } else { Move::Strike };
        let weights = MOVES.map(|it| {
            let any = (100 - script.percent) * u32::from(choices.contains(&Command::play(it)));
            any + script.percent * choices.len() as u32 * u32::from(it == wanted)
        });
        let odds = weights.map(|it| f64::from(it) / choices.len() as f64);
        situations.push(Situation(own.clone(), last, wanted, odds));
        referee.apply(Seat(0), Command::play(MOVES[dice.weighted(&weights)]))?;
    }
    let sight = referee.sight();
    let loadouts = [0, 1]
        .map(|seat| &sight.entities[seat])
        .map(|it| Loadout::new(it.kind, it.weapon, it.armor));
    let turns = sight.status.history.iter().map(|turn| turn.map(|it| it.chosen)).collect();
    Ok((PastDuel { loadouts: Some(loadouts), turns }, situations))
}

/// The most points by which the ghost's share of any move differs from the script's.
fn gap<'a>(
    habits: &Habits,
    situations: impl Iterator<Item = &'a Situation>,
    dice: &mut Dice,
) -> f64 {
    const DRAWS: u32 = 20;
    let (mut gaps, mut count) = ([0.0; MOVES.len()], 0.0);
    for Situation(own, last, _, odds) in situations {
        count += 1.0;
        gaps.iter_mut().zip(odds).for_each(|(gap, odds)| *gap += odds);
        for _ in 0..DRAWS {
            let chosen = Champions::ghost_move(habits, own, *last, dice);
            let place = MOVES.iter().position(|&it| it == chosen).unwrap_or(0);
            gaps[place] -= 100.0 / f64::from(DRAWS);
        }
    }
    gaps.into_iter().fold(0.0, |most, gap| f64::max(most, gap.abs() / f64::max(count, 1.0)))
}

fn check_ghosts(fits: u64, targets: &mut Targets) -> Result<()> {
    println!(
        "\nGhosts: {fits} of each script, each fitted to {FITTED_TO} duels, in the situations of {TRIED_IN} others."
    );
    println!("The figures are the largest gap for any move, in the median ghost and the worst:");
    println!("over all situations, and over those that call for the same move.\n");
    for script in &SCRIPTS {
        let tried =
            parallel::map(&Vec::from_iter(0..TRIED_IN), |_, seed| Ok(duel(script, seed)?.1))?;
        let gaps = parallel::map(&Vec::from_iter(1..=fits), |_, number| {
            let duels = (0..FITTED_TO).map(|it| Ok(duel(script, number << 32 | it)?.0));
            let habits = fit(&duels.collect::<Result<Vec<_>>>()?);
            let (all, dice) = (|| tried.iter().flatten(), &mut Dice::new(Seed::from(0), 0));
            let apart = MOVES.map(|wanted| gap(&habits, all().filter(|it| it.2 == wanted), dice));
            Ok([gap(&habits, all(), dice), quantile(apart, 1.0)])
        })?;
        let [whole, apart] = [0, 1]
            .map(|kind| [0.5, 1.0].map(|share| quantile(gaps.iter().map(|it| it[kind]), share)));
        let figure = format!("{:.0}, {:.0}; {:.0}, {:.0}", whole[0], whole[1], apart[0], apart[1]);
        targets.check(
            script.name,
            figure,
            "medians within 10",
            whole[0] <= 10.0 && apart[0] <= 10.0,
        );
    }
    Ok(())
}
