//! The quest: how often each way of playing finishes, and what each boon, habit and vow is worth.

use std::collections::BTreeMap;

use anyhow::Result;
use tiltyard_games::arena::champions::{BOONS, Boon};
use tiltyard_games::quest::{FOES, Quest, Quester, Style, VOWS};
use tiltyard_games::{Dice, Game, Referee, Seed};
use tiltyard_protocol::Seat;
use tiltyard_protocol::arena::{Class, feint};
use tiltyard_protocol::quest::{Command, Details, Entity, Options, Phase};

use super::parallel;
use crate::targets::{Targets, percent, quantile};

const RUNS: u64 = 2000;
const CLASSES: [Class; 2] = [Class::Fighter, Class::Wizard];
/// A boon's partner counts once the bot has been offered the boon so often while it had the partner.
const FEWEST_OFFERS: f64 = 100.0;

#[derive(Clone, Copy, Default)]
struct Trial {
    /// `None` plays at random.
    style: Option<Style>,
    /// With `None`, the runs take turns.
    class: Option<Class>,
    boon: Option<&'static Boon>,
    vow: Option<&'static str>,
}

const HARD: Trial = Trial { style: Some(Style::Knowing), class: None, boon: None, vow: None };

#[derive(Default)]
pub(super) struct Run {
    pub(super) details: Details,
    /// The hero as each duel with a monster began, and the monster's id.
    duels: Vec<(feint::Entity, String)>,
    /// For each choice among free boons: those that the hero had, those on offer, and the one taken.
    picks: Vec<(Vec<String>, Vec<String>, String)>,
    other_choices: u32,
    /// In which the player could only wait.
    ticks: u32,
}

fn dice(seed: u64, stream: u8) -> Dice {
    Dice::new(Seed::from(u128::from(seed)), stream)
}

fn play(trial: Trial, seed: u64) -> Result<Run> {
    let class = trial.class.unwrap_or(CLASSES[seed as usize % 2]);
    let options =
        Options { class, vows: Vec::from_iter(trial.vow.map(Into::into)), ..Options::default() };
    let mut referee = Referee::<Quest>::trial(&options, &[("A", None)], seed)?;
    trial.boon.into_iter().for_each(|boon| referee.game_mut().grant(boon));
    if let Some(vow) = trial.vow {
        referee.apply(Seat(0), Command::Take { offer: vow.into() })?;
    }
    let mut quester = trial.style.map(|style| Quester::new(style, dice(seed, 1)));
    let (mut run, mut chance) = (Run::default(), dice(seed, 2));
    referee.step();
    while referee.verdict().is_none() {
        let sight = referee.sight();
        let command = match &mut quester {
            Some(quester) => quester.decide(sight),
            None => chance.pick(&sight.status.choices[0]).cloned(),
        };
        if let Some(command) = command {
            run.note(sight, &command);
            referee.apply(Seat(0), command)?;
        }
        referee.leap();
    }
    let details = serde_json::from_value(referee.game().seat_score(Seat(0)).details.into())?;
    Ok(Run { details, ticks: referee.sight().tick.0, ..run })
}

impl Run {
    fn note(&mut self, sight: &tiltyard_games::Sight<Quest>, command: &Command) {
        let (status, mut duelists) =
            (&sight.status, sight.entities.iter().filter_map(Entity::duelist));
        let (Some(hero), foe) = (duelists.next(), duelists.next()) else { return };
        self.other_choices += u32::from(status.phase != Phase::Battle);
        let foe = foe.and_then(|foe| foe.sheet.as_ref()?.foe.as_ref());
        self.duels.extend(
            foe.filter(|_| status.history.is_empty()).map(|id| (hero.clone(), id.to_string())),
        );
        let boon = |command: &Command| match command {
            Command::Take { offer } => Some(Boon::named(offer)?.id.to_owned()),
            _ => None,
        };
        if let Some(taken) = boon(command).filter(|_| status.prompt.picture.is_none()) {
            let had = hero.sheet.iter().flat_map(|it| &it.boons).map(|it| it.id.to_string());
            let offered = status.choices[0].iter().filter_map(boon);
            self.picks.push((had.collect(), offered.collect(), taken));
        }
    }
}

fn runs(trial: Trial, count: u64) -> Result<Vec<Run>> {
    parallel::map(&Vec::from_iter(0..count), |_, seed| play(trial, seed))
}

pub(super) fn hard_runs(count: u64) -> Result<Vec<Run>> {
    runs(HARD, count)
}

fn share(runs: &[Run], holds: impl Fn(&Details) -> bool) -> f64 {
    100.0 * runs.iter().filter(|run| holds(&run.details)).count() as f64 / runs.len() as f64
}

fn rate(trial: Trial, count: u64) -> Result<f64> {
    Ok(share(&runs(trial, count)?, |it| it.finished))
}

pub(super) fn run(percent_of_runs: u64, targets: &mut Targets) -> Result<()> {
    let count = (RUNS * percent_of_runs / 100).max(2);
    println!("\nQuest: {count} runs for each figure, and four times as many for each class\n");
    let [fighters, wizards] =
        CLASSES.map(|class| runs(Trial { class: Some(class), ..HARD }, 4 * count));
    let by_class = [fighters?, wizards?];
    let rates @ [fighter, wizard] = by_class.each_ref().map(|runs| share(runs, |it| it.finished));
    let (hard, all) = (fighter.midpoint(wizard), Vec::from_iter(by_class.into_iter().flatten()));
    targets.check("the hard bot finishes", percent(hard), "25-45%", (25.0..=45.0).contains(&hard));
    let (figure, met) = (format!("{fighter:.1}, {wizard:.1}"), (fighter - wizard).abs() <= 10.0);
    targets.check("as a Fighter, and as a Wizard", figure, "within 10 points", met);
    let random = rate(Trial::default(), count)?;
    targets.check("random play finishes", percent(random), "under 2%", random < 2.0);
    let biggest = rate(Trial { style: Some(Style::Biggest), ..HARD }, count)?;
    targets.check(
        "the biggest number finishes",
        percent(biggest),
        "at most half",
        2.0 * biggest <= hard,
    );
    describe("hard", &all);
    describe("normal", &runs(Trial { style: Some(Style::Learning), ..HARD }, count)?);
    check_foes(&all, count, targets)?;
    for vow in &VOWS {
        let gain = rate(Trial { vow: Some(vow.id), ..HARD }, count)? - hard;
        targets.check(&format!("the {}", vow.title), format!("{gain:+.1}"), "no gain", gain <= 0.0);
    }
    for boon in &BOONS {
        let usual = boon.class.map_or(hard, |class| rates[usize::from(class == Class::Wizard)]);
        let gain = rate(Trial { class: boon.class, boon: Some(boon), ..HARD }, count)? - usual;
        let (partner, taken) = best_partner(boon, &all);
        let what = format!("{}, taken {taken:.0}% of the time beside {partner}", boon.id);
        let met = (-5.0..=15.0).contains(&gain) && taken > 100.0 / 3.0;
        targets.check(&what, format!("{gain:+.1}"), "-5 to +15; taken over 33%", met);
    }
    Ok(())
}

fn describe(level: &str, runs: &[Run]) {
    let [second, third] = [2, 3].map(|floor| share(runs, |it| it.floor >= floor));
    let finish = share(runs, |it| it.finished);
    println!(
        "The {level} bot reaches floor 2 in {second:.0}%, floor 3 in {third:.0}%, and the end in {finish:.0}%."
    );
    let whole = || runs.iter().filter(|run| run.details.floor == 3);
    let median = |figure: fn(&Run) -> u32| quantile(whole().map(|run| figure(run).into()), 0.5);
    println!(
        "A run to floor 3 has {} wins, {} turns, {} other choices and {:.1} minutes of animation.",
        median(|it| it.details.wins),
        median(|it| it.details.turns),
        median(|it| it.other_choices),
        median(|it| it.ticks) / 1200.0,
    );
}

/// The boon beside which the hard bot takes this one most often, and how often in percent.
fn best_partner(boon: &Boon, runs: &[Run]) -> (String, f64) {
    let mut counts = BTreeMap::<&str, [f64; 2]>::new();
    let picks = runs.iter().flat_map(|run| &run.picks);
    for (had, _, taken) in picks.filter(|(_, offered, _)| offered.iter().any(|id| id == boon.id)) {
        for partner in had {
            let [takes, offers] = counts.entry(partner).or_default();
            (*takes, *offers) = (*takes + f64::from(taken == boon.id), *offers + 1.0);
        }
    }
    let counted = counts.into_iter().filter(|(_, [_, offers])| *offers >= FEWEST_OFFERS);
    let shares =
        counted.map(|(partner, [takes, offers])| (partner.to_owned(), 100.0 * takes / offers));
    shares.max_by(|one, next| one.1.total_cmp(&next.1)).unwrap_or_default()
}

/// The heroes are those with which the hard bot met the foe. Few fall to an early foe in the health
/// that they came with, so each also fights it with a fifth of that.
fn check_foes(runs: &[Run], count: u64, targets: &mut Targets) -> Result<()> {
    let rates = parallel::map(&Vec::from_iter(&FOES), |number, foe| {
        let duels = runs.iter().flat_map(|run| &run.duels).filter(|(_, id)| id == foe.id);
        let heroes = Vec::from_iter(duels.take(count as usize).map(|(hero, _)| hero));
        Ok([1, 5].map(|divisor| {
            [Style::Knowing, Style::Blind].map(|style| {
                let (mut quester, mut dice) =
                    (Quester::new(style, dice(number, 1)), dice(number, 0));
                let won = heroes
                    .iter()
                    .filter(|it| quester.beats(it, (it.health / divisor).max(1), foe, &mut dice));
                100.0 * won.count() as f64 / heroes.len() as f64
            })
        }))
    })?;
    for (foe, [[knowing, blind], [hurt_knowing, hurt_blind]]) in FOES.iter().zip(rates) {
        let what = format!(
            "{}: {knowing:.0} to {blind:.0}% as met, {hurt_knowing:.0} to {hurt_blind:.0}% hurt",
            foe.id
        );
        let gain = (knowing - blind).max(hurt_knowing - hurt_blind);
        targets.check(&what, format!("{gain:+.0}"), "at least +20", gain >= 20.0);
    }
    Ok(())
}
