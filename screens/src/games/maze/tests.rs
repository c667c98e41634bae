use std::collections::{BTreeSet, VecDeque};

use insta::assert_snapshot;
use ratatui_core::style::Modifier;
use serde_json::json;
use tiltyard_protocol::maze::{Creature, CreatureKind, Entity, Hero};
use tiltyard_protocol::{BotLevel, Cell, Direction, Seat};
use unicode_width::UnicodeWidthStr;

use crate::games::rig::Rig;
use crate::ui::keys::Key;
use crate::ui::look::{Colours, paint};

fn solo() -> Rig {
    Rig::new("maze/solo", json!({}), &[("Ada", None)], 1)
}

fn entities(rig: &Rig) -> Vec<Entity> {
    rig.board.state().view.entities.iter().map(|entity| entity.decode().unwrap()).collect()
}

fn hero(rig: &Rig) -> Hero {
    let is_own = |hero: &&Hero| Some(hero.seat) == rig.board.state().seat;
    entities(rig).iter().filter_map(Entity::hero).find(is_own).unwrap().clone()
}

fn creatures(rig: &Rig) -> Vec<Creature> {
    entities(rig).iter().filter_map(Entity::creature).copied().collect()
}

fn key_towards(rig: &Rig, goal: Cell) -> char {
    let terrain = &rig.board.state().view.terrain;
    let (mut frontier, mut seen) = (VecDeque::from([(hero(rig).cell, None)]), BTreeSet::new());
    loop {
        let (cell, first_key) = frontier.pop_front().unwrap();
        if cell == goal {
            return first_key.unwrap();
        }
        for (direction, key) in Direction::ALL.into_iter().zip("wsad".chars()) {
            let next = cell.step(direction);
            if terrain[next.y as usize].as_bytes()[next.x as usize] == b'-' && seen.insert(next) {
                frontier.push_back((next, first_key.or(Some(key))));
            }
        }
    }
}

/// Throws rock at any gamer on the way.
fn walk_to(rig: &mut Rig, goal: Cell) {
    while hero(rig).cell != goal && rig.play.outcome().is_none() {
        let key = if hero(rig).playing { '1' } else { key_towards(rig, goal) };
        rig.press(key).unwrap();
        rig.advance(1);
    }
}

fn walk_to_a(rig: &mut Rig, kind: CreatureKind) -> Cell {
    let cell = creatures(rig).iter().find(|creature| creature.kind == kind).unwrap().cell;
    walk_to(rig, cell);
    cell
}

fn meet_every_monster(rig: &mut Rig) {
    for monster in creatures(rig).iter().filter(|creature| creature.kind.is_monster()) {
        walk_to(rig, monster.cell);
    }
    while hero(rig).playing {
        rig.press('2').unwrap();
    }
}

/// The symbol on the map, and whether it is highlighted.
fn drawn_at(rig: &mut Rig, Cell { x, y }: Cell) -> (char, bool) {
    let drawn = &rig.buffer(80, 23)[(3 + 2 * x as u16, 1 + y as u16)];
    (drawn.symbol().chars().next().unwrap(), drawn.modifier.contains(Modifier::REVERSED))
}

#[test]
fn a_new_maze_shows_everything() {
    assert_snapshot!(solo().screen());
}

#[test]
fn a_gamer_asks_for_a_hand_and_the_walking_keys_rest() {
    let mut rig = solo();
    walk_to_a(&mut rig, CreatureKind::GamerGoblin);
    assert_snapshot!(rig.screen());
    assert_eq!(rig.board.press('s'.into(), rig.play.tick(), &rig.look), None);
}

#[test]
fn a_race_shows_the_standings_and_the_last_call() {
    let bots = [("Brin", BotLevel::Hard), ("Cato", BotLevel::Normal), ("Dara", BotLevel::Easy)];
    let seats = [&[("Ada", None)][..], &bots.map(|(name, level)| (name, Some(level)))].concat();
    let mut rig = Rig::new("maze/race", json!({"difficulty": "hard"}), &seats, 2);
    walk_to_a(&mut rig, CreatureKind::ThiefMonster);
    while rig.board.state().view.status["phase"] != "last_call" {
        rig.advance(1);
    }
    assert_snapshot!(rig.screen());
}

#[test]
fn a_monster_hides_the_hero_and_his_coordinates_stay_on_screen() {
    let mut rig = solo();
    let start = hero(&rig).cell;
    assert_eq!(drawn_at(&mut rig, start), ('H', true));
    let lair = walk_to_a(&mut rig, CreatureKind::ThiefMonster);
    assert_eq!(drawn_at(&mut rig, lair), ('M', true));
    assert!(rig.screen().contains(&format!("Ada at ({}, {})", lair.x, lair.y)));
}

#[test]
fn a_goblin_leaves_the_map_and_stays_in_the_list() {
    let mut rig = solo();
    let start = hero(&rig).cell;
    let den = walk_to_a(&mut rig, CreatureKind::WealthGoblin);
    walk_to(&mut rig, start);
    assert_eq!(drawn_at(&mut rig, den), ('-', false));
    let place = format!("{:>2},{:<2} wealth", den.x, den.y);
    assert!(rig.screen().lines().any(|line| line.contains(&place) && line.contains("met")));
}

#[test]
fn tab_marks_each_creature_in_turn_on_the_map_and_in_the_list() {
    let mut rig = solo();
    for Creature { cell, .. } in creatures(&rig) {
        rig.press(Key::Tab).unwrap();
        let (symbol, highlighted) = drawn_at(&mut rig, cell);
        assert!(highlighted);
        assert!(rig.screen().contains(&format!("►{symbol}  {:>2},{}", cell.x, cell.y)));
    }
}

#[test]
fn each_racer_sees_only_their_own_hero_highlighted() {
    let mut rig = Rig::new("maze/race", json!({}), &[("Ada", None), ("Brin", None)], 1);
    rig.advance(60);
    let start = hero(&rig).cell;
    rig.press(key_towards(&rig, creatures(&rig)[0].cell)).unwrap();
    let ahead = hero(&rig).cell;
    assert_eq!([ahead, start].map(|cell| drawn_at(&mut rig, cell)), [('H', true), ('H', false)]);
    rig.sit(Some(Seat(1)));
    assert_eq!([ahead, start].map(|cell| drawn_at(&mut rig, cell)), [('H', false), ('H', true)]);
}

#[test]
fn every_racer_has_a_number_on_the_map_and_in_the_standings_on_any_terminal() {
    let seats = [("Ada", None), ("Brin", None), ("Cato", None)];
    let mut rig = Rig::new("maze/race", json!({}), &seats, 1);
    rig.advance(60);
    // Each walks two steps further than the one before, so that none hides another.
    for seat in [0, 0, 0, 0, 1, 1] {
        rig.sit(Some(Seat(seat)));
        rig.press(key_towards(&rig, creatures(&rig)[0].cell)).unwrap();
        rig.advance(4);
    }
    for (colours, size) in [(Colours::None, 80), (Colours::None, 170), (Colours::True, 80)] {
        rig.look.colours = colours;
        let screen = paint::text_of(&rig.buffer(size, if size > 80 { 47 } else { 23 }));
        for (number, (name, _)) in (1..).zip(seats) {
            assert!(screen.contains(&format!("H{number} {name}")), "{screen}");
            assert_eq!(screen.matches(&format!("H{number}")).count(), 2, "{screen}");
        }
    }
}

#[test]
fn a_race_counts_down() {
    let mut rig = Rig::new("maze/race", json!({}), &[("Ada", None), ("Brin", None)], 1);
    for words in ["starts in 3", "starts in 2", "starts in 1", "30:00 left"] {
        assert!(rig.screen().contains(words), "{}", rig.screen());
        rig.advance(20);
    }
}

#[test]
fn a_racer_is_not_shown_the_lines_of_a_rival_whose_name_begins_with_their_own() {
    let seats = [("Ada", None), ("Ada Lee", Some(BotLevel::Hard))];
    let mut rig = Rig::new("maze/race", json!({}), &seats, 1);
    while rig.board.state().log.is_empty() {
        rig.advance(1);
    }
    assert!(!rig.screen().contains("Ada Lee meets"));
    rig.sit(Some(Seat(1)));
    assert!(rig.screen().contains("Ada Lee meets"));
}

#[test]
fn a_racers_result_stands_once_they_have_finished() {
    let mut rig = Rig::new("maze/race", json!({}), &[("Ada", None), ("Brin", None)], 1);
    rig.advance(60);
    assert!(!rig.board.result_stands(rig.play.tick(), &rig.look));
    meet_every_monster(&mut rig);
    assert!(rig.board.result_stands(rig.play.tick(), &rig.look));
    rig.sit(Some(Seat(1)));
    assert!(!rig.board.result_stands(rig.play.tick(), &rig.look));
}

#[test]
fn one_coin_and_one_step_are_singular() {
    let details = json!({"state": "dead", "coins": 1, "health": 0, "steps": 1});
    let seat =
        json!({"seat": 0, "result": "loss", "characters": [], "score": 0, "details": details});
    let seat = serde_json::from_value(seat).unwrap();
    assert_eq!(solo().board.sum_up(&seat), "died: 1 coin, 0 health, 1 step");
}

#[test]
fn a_run_is_won_by_keys_alone() {
    let mut rig = solo();
    meet_every_monster(&mut rig);
    let outcome = rig.play.outcome().unwrap();
    assert_eq!(outcome.winners, [Seat(0)]);
    let summary = rig.board.sum_up(&outcome.seats[0]);
    assert!(summary.starts_with(&outcome.seats[0].score.to_string()) && summary.width() <= 44);
}

#[test]
fn in_the_dark_the_unseen_is_fog_and_a_stalker_is_a_number_beside_the_hero() {
    let seats = [("Ada", Some(tiltyard_protocol::BotLevel::Hard))];
    let mut rig = Rig::new("maze/solo", json!({"difficulty": "dark"}), &seats, 2);
    let walls = |rig: &mut Rig| rig.screen().matches('▓').count();
    let at_first = walls(&mut rig);
    assert!(at_first < 80 && !rig.screen().contains('?') && rig.screen().contains("0 of 5"));
    while !rig.screen().contains("Heard: stalker →") {
        assert!(rig.play.outcome().is_none());
        rig.advance(4);
    }
    let steps = rig.screen().split("stalker → ").nth(1).unwrap()[..1].to_owned();
    assert!(rig.screen().contains(&format!("H {steps}!")) && walls(&mut rig) > at_first);
}
