//! What must hold for every mode in the catalog, under random play beside the house bots.
#![allow(clippy::unwrap_used, clippy::panic)]

use std::cell::Cell;
use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::Value;
use tiltyard_games::{Catalog, Dice, Match, Mode, Seed, Setup, WORDS};
use tiltyard_protocol::compact::{Decoder, Encoder};
use tiltyard_protocol::http::InputKind;
use tiltyard_protocol::server::{ServerMessage, Snapshot};
use tiltyard_protocol::{BotLevel, EntityId, Frame, MatchId, Object, Seat, SeatedPlayer, View};

/// Runs a property on seeded cases of every mode. `MODE=siege` keeps to those that match.
fn for_every_mode(cases: u32, property: impl Fn(RandomPlay)) {
    let only = std::env::var("MODE").unwrap_or_default();
    let mut modes = Catalog::default().modes().to_vec();
    modes.retain(|mode| mode.to_string().contains(&only));
    assert!(!modes.is_empty(), "no mode matches {only}");
    modes.into_iter().for_each(|mode| for_cases(mode, cases, &property));
}

fn for_cases(mode: Mode, cases: u32, property: impl Fn(RandomPlay)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&any::<u64>(), |seed| {
        property(RandomPlay::new(mode, seed));
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{mode}: {failure}"));
}

struct RandomPlay {
    mode: Mode,
    setup: Setup,
    play: Match,
    commands: Vec<Object>,
    dice: Dice,
    /// When the seats begin to resign, so that every case ends.
    resigns_after: u32,
}

impl RandomPlay {
    fn new(mode: Mode, seed: u64) -> Self {
        let seed = Seed::from(u128::from(seed));
        let mut dice = Dice::new(seed, 99);
        let (options, commands) = mode.samples();
        let seats: Vec<_> = mode.seats().collect();
        let bots = [None, None, Some(BotLevel::Easy), Some(BotLevel::Normal), Some(BotLevel::Hard)];
        let players = Seat::first(usize::from(*dice.pick(&seats).unwrap()))
            .map(|seat| {
                let bot = *dice.pick(&bots).unwrap();
                SeatedPlayer { seat, name: format!("Player {seat}"), bot, ..Default::default() }
            })
            .collect();
        let options = dice.pick(&options).unwrap().clone();
        let setup = Setup::new(MatchId::default(), seed, options, players);
        let resigns_after = dice.roll(200..=1500) as u32;
        Self {
            mode,
            play: mode.start(setup.clone()).unwrap(),
            setup,
            commands,
            dice,
            resigns_after,
        }
    }

    fn any_seat(&mut self) -> Seat {
        self.dice.pick(&self.setup.players).unwrap().seat
    }

    fn any_command(&mut self) -> Object {
        self.dice.pick(&self.commands).unwrap().clone()
    }

    /// Plays a tick of random inputs, many of them refused, and gives the lines sent.
    fn tick(&mut self) -> Vec<String> {
        for _ in 0..self.dice.below(3) {
            let (seat, command) = (self.any_seat(), self.any_command());
            let _ = self.play.command(seat, &command);
        }
        if self.play.tick().0 > self.resigns_after && self.dice.chance(5) {
            let seat = self.any_seat();
            match self.dice.below(5) {
                0 => self.play.abandon(),
                1 | 2 => drop(self.play.withdraw(seat, InputKind::Forfeit)),
                _ => drop(self.play.withdraw(seat, InputKind::Resign)),
            }
        }
        assert!(self.play.tick().0 < 5000, "the match outlived all its seats");
        advance(&mut self.play)
    }
}

fn advance(play: &mut Match) -> Vec<String> {
    let mut frame = Vec::new();
    let published = play.advance(&mut frame);
    let frame = published.frame.then(|| String::from_utf8(frame).unwrap());
    frame.into_iter().chain(published.new_scene.then(|| snapshot_line(play))).collect()
}

fn snapshot_line(play: &Match) -> String {
    let mut line = Vec::new();
    play.write_snapshot(None, 0, &mut line);
    String::from_utf8(line).unwrap()
}

fn snapshot(play: &Match) -> Snapshot {
    serde_json::from_str(&snapshot_line(play)).unwrap()
}

#[test]
fn folding_the_frames_gives_the_servers_view() {
    for_every_mode(6, |mut random| {
        let mut view = snapshot(&random.play).view;
        let mut retired = BTreeSet::<EntityId>::new();
        while random.play.outcome().is_none() {
            for line in random.tick() {
                match serde_json::from_str(&line).unwrap() {
                    ServerMessage::Snapshot(snapshot) => view = snapshot.view,
                    ServerMessage::Frame(frame) => {
                        assert_eq!(frame.tick, random.play.tick());
                        retired.extend(&frame.removed);
                        view.fold(&frame);
                    }
                    other => panic!("a game sent {other:?}"),
                }
            }
            if random.dice.chance(4) || random.play.outcome().is_some() {
                assert_eq!(view, snapshot(&random.play).view);
                assert_well_formed(&view, &retired);
            }
        }
    });
}

/// The same text folds to the same state. A viewer may come at any tick.
#[test]
fn compact_messages_decode_to_the_json_that_they_stand_for() {
    let welcome = format!(r#"{{"type":"welcome","words":{}}}"#, Value::from(WORDS.list.clone()));
    let newcomer = |snapshot: &str| {
        let (mut decoder, mut bytes) = (Decoder::default(), Vec::new());
        decoder.text(welcome.as_bytes());
        WORDS.write_whole(snapshot.as_bytes(), &mut bytes);
        assert_eq!(decoder.binary(&bytes).unwrap(), snapshot.as_bytes());
        decoder
    };
    for_every_mode(4, |mut random| {
        let first = snapshot_line(&random.play);
        let (mut encoder, mut decoder) = (Encoder::after(first.as_bytes()), newcomer(&first));
        while random.play.outcome().is_none() {
            for line in random.tick() {
                let mut bytes = Vec::new();
                if line.starts_with(r#"{"type":"snapshot""#) {
                    encoder = Encoder::after(line.as_bytes());
                    encoder.write_whole(&WORDS, line.as_bytes(), &mut bytes);
                } else {
                    encoder.write_frame(&WORDS, line.as_bytes(), &mut bytes);
                }
                assert_eq!(String::from_utf8(decoder.binary(&bytes).unwrap()).unwrap(), line);
            }
            if random.play.tick().0 % 200 == 199 {
                decoder = newcomer(&snapshot_line(&random.play));
            }
        }
    });
}

fn assert_well_formed(view: &View, retired: &BTreeSet<EntityId>) {
    assert!(view.status["phase"].is_string());
    assert!(view.entities.is_sorted_by(|one, next| one.id < next.id), "two entities share an id");
    for entity in &view.entities {
        assert!(!retired.contains(&entity.id), "{entity:?} has a used id");
        let has = |field| entity.fields.contains_key(field);
        assert_eq!(has("health"), has("max_health"), "{entity:?}");
        assert_eq!(has("x"), has("y"), "{entity:?}");
    }
}

#[test]
fn a_tick_that_is_said_to_be_quiet_is() {
    for (game, mode, cases) in [
        ("arena", "tactical", 120),
        ("arena", "feint", 8),
        ("arena", "champions", 12),
        ("quest", "solo", 8),
    ] {
        check_quiet_ticks(Catalog::default().find(game, mode).unwrap(), cases);
    }
}

fn check_quiet_ticks(mode: Mode, cases: u32) {
    let quiet = Cell::new(0);
    for_cases(mode, cases, |mut random| {
        while random.play.outcome().is_none() {
            random.tick();
            for _ in 0..random.play.quiet_ticks().min(random.dice.below(12)) {
                let was_over = random.play.outcome().is_some();
                assert!(was_over || advance(&mut random.play).is_empty());
                assert_eq!(random.play.outcome().is_some(), was_over);
                quiet.update(|count| count + 1);
            }
        }
    });
    assert!(quiet.get() > 1000, "{mode}: {quiet:?}");
}

/// Refused commands are not among the inputs, so this also shows that they change nothing.
#[test]
fn running_the_inputs_again_gives_the_same_frames() {
    for_every_mode(8, |mut random| {
        let mut ticks = Vec::new();
        while random.play.outcome().is_none() {
            if random.dice.chance(2) {
                let seat = random.any_seat();
                random.play.take_over(seat);
            }
            ticks.push(random.tick());
        }
        let mut inputs = Vec::new();
        random.play.write_inputs(0, &mut inputs);
        let mut again = random.mode.start(random.setup.clone()).unwrap();
        again.script(&inputs, random.play.tick()).unwrap();
        let seed = random.setup.seed.to_string();
        for lines in ticks {
            assert_eq!(advance(&mut again), lines);
            assert!(!lines.concat().contains(&seed), "the seed was sent");
        }
        assert_eq!(again.outcome(), random.play.outcome());
    });
}

/// A legal command takes effect. Any other is refused, or fails in the open with a `failed` event.
#[test]
fn the_legal_commands_are_those_that_take_effect() {
    let lists_them =
        |mode: &Mode| snapshot(&RandomPlay::new(*mode, 0).play).view.status.contains_key("legal");
    let modes: Vec<_> = Catalog::default().modes().iter().copied().filter(lists_them).collect();
    assert_eq!(modes.iter().map(Mode::to_string).collect::<Vec<_>>(), ["arena/classic"]);
    for mode in modes {
        let (legal_tried, others_tried) = (Cell::new(0), Cell::new(0));
        for_cases(mode, 24, |mut random| {
            let mut view = snapshot(&random.play).view;
            while random.play.outcome().is_none() && random.play.tick().0 < 2500 {
                let (seat, command) = (random.any_seat(), random.any_command());
                let turn = view.status.get("turn").and_then(Value::as_u64);
                let legal = turn == Some(seat.0.into())
                    && view.status["legal"].as_array().unwrap().contains(&command.clone().into());
                let is_person = random.setup.players[seat.index()].bot.is_none();
                let accepted = is_person && random.play.command(seat, &command).is_ok();
                let mut failed = false;
                for line in advance(&mut random.play) {
                    let frame: Frame = serde_json::from_str(&line).unwrap();
                    failed |= frame.events.iter().any(|event| event.kind == "failed");
                    view.fold(&frame);
                }
                if is_person && turn.is_some() {
                    assert_eq!(accepted && !failed, legal, "seat {seat} sent {command:?}");
                    if legal { &legal_tried } else { &others_tried }.update(|count| count + 1);
                }
            }
        });
        let tried = [legal_tried.get(), others_tried.get()];
        assert!(tried.iter().all(|count| *count >= 50), "{mode} tried only {tried:?}");
    }
}

#[test]
fn a_game_takes_just_the_choices_that_it_lists() {
    for (game, mode, cases) in
        [("arena", "feint", 8), ("arena", "champions", 12), ("quest", "solo", 3)]
    {
        check_choices(Catalog::default().find(game, mode).unwrap(), cases);
    }
}

fn check_choices(mode: Mode, cases: u32) {
    let counts = [Cell::new(0), Cell::new(0)];
    for_cases(mode, cases, |mut random| {
        while random.play.outcome().is_none() && random.play.tick().0 < 2500 {
            let seat = random.any_seat();
            let choices = snapshot(&random.play).view.status["choices"][seat.index()].clone();
            let listed =
                random.dice.pick(choices.as_array().unwrap()).filter(|_| random.dice.chance(20));
            let command = listed
                .and_then(|it| it.as_object().cloned())
                .unwrap_or_else(|| random.any_command());
            let is_listed = choices.as_array().unwrap().contains(&command.clone().into());
            assert_eq!(random.play.command(seat, &command).is_ok(), is_listed, "{command:?}");
            counts[usize::from(is_listed)].update(|count| count + 1);
            (0..3).for_each(|_| drop(advance(&mut random.play)));
        }
    });
    assert!(counts.iter().all(|count| count.get() >= 50), "{mode}: {counts:?}");
}

#[test]
fn a_seat_s_commands_are_bounded_and_it_can_still_resign() {
    let players = Seat::first(2).map(|seat| SeatedPlayer { seat, ..Default::default() }).collect();
    let setup = Setup::new(MatchId::default(), 1.into(), Object::new(), players);
    let mut race = Catalog::default().find("maze", "race").unwrap().start(setup).unwrap();
    let step = r#"{"do":"move","direction":"up"}"#;
    assert_eq!((0..130_000).filter(|_| race.command_json(Seat(0), step).is_ok()).count(), 120_000);
    assert_eq!(race.command_json(Seat(0), step).unwrap_err().code.to_string(), "limit_reached");
    assert!(
        race.command_json(Seat(1), step).is_ok()
            && race.withdraw(Seat(0), InputKind::Resign).is_ok()
    );
}
