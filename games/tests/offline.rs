//! What must hold for every mode when it is played with no clock.
#![allow(clippy::unwrap_used, clippy::panic)]

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tiltyard_games::offline::{self, Entrant};
use tiltyard_games::{Catalog, Dice, Mode, Run, Seed};
use tiltyard_protocol::http::Input;
use tiltyard_protocol::{BotLevel, MatchId, Object, Seat, Tick};

/// A match in which seat 0 is a program that plays at random, and any other may be.
struct Trial {
    mode: Mode,
    run: Box<dyn Run>,
    dice: Dice,
}

impl Trial {
    fn new(mode: Mode, options: &Object, entrants: &[Entrant], seed: u128) -> Self {
        let run =
            offline::start(mode, offline::setup(mode, seed.into(), options, entrants)).unwrap();
        Self { mode, run, dice: Dice::new(seed.into(), 99) }
    }

    fn named(mode: &str, options: Value, seats: usize, seed: u128) -> Self {
        let mode = Catalog::default().named(mode).unwrap();
        Self::new(mode, options.as_object().unwrap(), &vec![program(); seats], seed)
    }

    fn copy(&self) -> Self {
        Self { mode: self.mode, run: self.run.clone_run(), dice: self.dice.clone() }
    }

    fn redealt(&self, seed: u128) -> Self {
        let mut copy = self.copy();
        copy.run.redeal(Seat(0), seed.into());
        copy
    }

    fn choices(&self, seat: Seat) -> Vec<Value> {
        serde_json::from_str(&self.run.choices_json(seat)).unwrap()
    }

    fn view(&self) -> Value {
        serde_json::from_str(&self.run.view_json()).unwrap()
    }

    fn send(&mut self, seat: u8, command: Value) {
        self.run.command_json(Seat(seat), &command.to_string()).unwrap();
    }

    /// Plays so many decisions, and gives the tick and the view after each.
    fn play(&mut self, decisions: usize) -> Vec<(Tick, String)> {
        let mut views = Vec::new();
        while views.len() < decisions && self.run.play().outcome().is_none() {
            for seat in self.run.asked() {
                let choices = self.choices(seat);
                let command = self.dice.pick(&choices).unwrap().clone();
                // A partner may just have taken the last troop, or cast the spell.
                let is_contested = seat > Seat(0) && !self.mode.is_versus();
                if self.dice.chance(95) {
                    let sent = self.run.command_json(seat, &command.to_string());
                    assert!(sent.is_ok() || is_contested, "{}: {command}: {sent:?}", self.mode);
                }
            }
            self.run.play_on();
            views.push((self.run.play().tick(), self.run.view_json()));
        }
        views
    }
}

fn program() -> Entrant {
    Entrant::Program("Mine".into())
}

/// Every mode with each form of its options: alone or against a house bot, and among programs.
fn trials() -> impl Iterator<Item = Trial> {
    let modes = Catalog::default().modes().to_vec();
    modes.into_iter().flat_map(|mode| {
        let options = mode.samples().0.into_iter().take(3);
        let (fewest, most) = mode.seats().into_inner();
        let seatings =
            [(fewest, program()), (most, Entrant::House(BotLevel::Hard)), (most, program())];
        options.zip(0..).flat_map(move |(options, seed)| {
            seatings.clone().into_iter().zip(3 * seed..).map(move |((seats, other), seed)| {
                let mut entrants = vec![other; seats.into()];
                entrants[0] = program();
                Trial::new(mode, &options, &entrants, seed)
            })
        })
    })
}

/// The server plays every tick, and asks its house bots on each.
#[test]
fn a_match_is_the_same_as_with_every_tick_played_and_each_choice_is_accepted() {
    for mut trial in trials() {
        let views = trial.play(120);
        let mut recorded = Vec::new();
        trial.run.play().write_inputs(0, &mut recorded);
        let inputs = serde_json::Deserializer::from_slice(&recorded).into_iter::<Input>();
        let players = &trial.run.setup().players;
        let is_programs = |input: &Input| players[input.seat.unwrap().index()].bot.is_none();
        let mut inputs = inputs.map(Result::unwrap).filter(is_programs).peekable();
        let mut ticked = trial.mode.start(trial.run.setup().clone()).unwrap();
        for (tick, view) in views {
            while ticked.tick() < tick {
                while let Some(input) = inputs.next_if(|it| it.tick == ticked.tick() + 1) {
                    ticked.command(input.seat.unwrap(), &input.command.unwrap()).unwrap();
                }
                ticked.advance(&mut Vec::new());
            }
            let mut snapshot = Vec::new();
            ticked.write_snapshot(None, 0, &mut snapshot);
            let snapshot = String::from_utf8(snapshot).unwrap();
            assert!(snapshot.ends_with(&format!("\"view\":{view}}}")), "{} at {tick}", trial.mode);
        }
        assert_eq!(ticked.outcome(), trial.run.play().outcome());
    }
}

#[test]
fn a_clone_plays_on_alike_and_leaves_the_match_alone() {
    for mut trial in trials() {
        trial.play(3);
        let cloned = trial.copy().play(60);
        assert!(!cloned.is_empty(), "{}", trial.mode);
        assert!(trial.play(60) == cloned, "{}", trial.mode);
    }
}

/// If a first deal could change what a second leads to, the second would keep something unseen.
#[test]
fn a_redeal_keeps_the_view_and_nothing_that_an_earlier_one_changed() {
    for mut trial in trials() {
        for decisions in [0, 4, 30] {
            trial.play(decisions);
            let (mut once, mut twice) = (trial.redealt(1), trial.redealt(2).redealt(1));
            assert_eq!(
                (once.view(), once.choices(Seat(0))),
                (trial.view(), trial.choices(Seat(0)))
            );
            assert!(once.play(30) == twice.play(30), "{} after {decisions}", trial.mode);
        }
    }
}

/// How many different things `look` finds, in 12 deals.
fn variety(trial: &Trial, look: impl Fn(Trial) -> Value) -> usize {
    BTreeSet::from_iter((0..12).map(|seed| look(trial.redealt(seed)).to_string())).len()
}

#[test]
fn a_redeal_changes_the_opponent_s_unseen_choice_and_not_the_seat_s_own() {
    let pick = json!({"do": "choose", "class": "wizard", "weapon": "staff", "armor": "none"});
    for (mode, loadout) in
        [("feint", "/entities/SEAT/weapon"), ("tactical", "/status/sides/SEAT/loadout")]
    {
        let mut trial = Trial::named(mode, json!({}), 2, 0);
        trial.send(0, pick.clone());
        trial.send(1, pick.clone());
        let shown = |seat| {
            variety(&trial, |mut trial| {
                trial.run.play_on();
                trial.view().pointer(&loadout.replace("SEAT", seat)).unwrap().clone()
            })
        };
        assert_eq!((shown("0"), shown("1") > 2), (1, true), "{mode}");
    }
}

#[test]
fn a_redeal_changes_the_maps_to_come_the_first_turn_and_the_dice() {
    let later = |pointer: &'static str, is_due: fn(&Value) -> bool| {
        move |mut trial: Trial| {
            while !is_due(&trial.view()["status"]) {
                trial.play(1);
            }
            trial.view().pointer(pointer).unwrap().clone()
        }
    };
    let first_turn = later("/status/turn", |status| status["phase"] == "battle");
    assert_eq!(variety(&Trial::named("classic", json!({}), 2, 0), first_turn), 2);
    assert_eq!(variety(&Trial::named("classic", json!({"first_seat": 1}), 2, 0), first_turn), 1);
    let second_map = later("/status/map", |status| status["round"] == 2);
    assert_eq!(variety(&Trial::named("tactical", json!({}), 2, 0), second_map), 3);
}

#[test]
fn a_redeal_changes_unseen_ground_and_keeps_what_has_been_seen() {
    for (mode, options, decisions) in
        [("maze/solo", json!({"difficulty": "dark"}), 150), ("quest", json!({}), 40)]
    {
        let trial = Trial::named(mode, options, 1, 1);
        let cells = |view: &Value| view["terrain"].to_string().into_bytes();
        let explored = |mut copy: Trial| {
            copy.play(decisions);
            let mut pairs = cells(&trial.view()).into_iter().zip(cells(&copy.view()));
            assert!(pairs.all(|(before, after)| before == b'?' || before == after));
            copy.view()["terrain"].clone()
        };
        assert!(variety(&trial, explored) > 6, "{mode}");
    }
}

#[test]
fn a_replay_opens_at_any_tick_and_plays_on() {
    for mut trial in trials() {
        let views = trial.play(40);
        Seat::first(4).for_each(|seat| trial.run.forfeit(seat));
        trial.run.play_on();
        let file = offline::replay_file(trial.mode, &*trial.run, MatchId::default()).unwrap();
        let file = String::from_utf8(file).unwrap();
        let open = |tick| offline::open_replay(&file, tick, |_| None).unwrap().1;
        assert_eq!(open(None).play().outcome(), trial.run.play().outcome());
        let (tick, view) = &views[views.len() / 3];
        trial.run = open(Some(*tick));
        assert_eq!((trial.run.play().tick(), &trial.run.view_json()), (*tick, view));
        assert!(trial.play(1)[0].0 > *tick);
    }
}

#[test]
fn a_program_that_does_nothing_sees_every_mode_end() {
    for mode in Catalog::default().modes() {
        let seats = vec![program(); usize::from(*mode.seats().start())];
        let mut run =
            offline::start(*mode, offline::setup(*mode, Seed::from(0), &Object::new(), &seats))
                .unwrap();
        let asked = std::iter::from_fn(|| run.play().outcome().is_none().then(|| run.play_on()));
        assert!((2..40_000).contains(&asked.take(40_000).count()), "{mode}");
    }
}
