use serde_json::json;
use tiltyard_protocol::Reason;
use tiltyard_protocol::http::InputKind;
use tiltyard_protocol::siege::Spell;

use super::*;
use crate::game::{Game, Verdict};
use crate::play::Play;

fn hero_kinds(field: &Field) -> Vec<Kind> {
    field.entities().iter().filter(|entity| entity.seat.is_some()).map(|hero| hero.kind).collect()
}

fn spawn_all(field: &mut Field, picked: impl Fn(Kind) -> bool) {
    for reserve in field.status().reserves.clone().iter().filter(|reserve| picked(reserve.troop)) {
        (0..reserve.left).for_each(|_| field.order(Command::spawn(reserve.troop, 1)));
    }
}

fn kill(field: &mut Field, picked: impl Fn(&Body) -> bool) {
    let bodies = field.referee.game_mut().battle.bodies_mut();
    bodies.filter(|body| picked(body)).for_each(|body| body.health = 0);
    field.run(1);
}

#[test]
fn victory_is_three_levels_won_with_a_hero_chosen_and_everything_afresh_for_each() {
    let mut field = Field::choosing(&Options::default(), 1);
    for (level, hero) in (1..).zip([Kind::Queen, Kind::King, Kind::Queen]) {
        field.run_until(|field| field.status().phase == Phase::Choose);
        assert_eq!(field.refusal(Command::Attack).code, ErrorCode::WrongPhase);
        field.order(Command::choose(hero));
        assert_eq!((field.status().level, hero_kinds(&field)), (level, vec![hero]));
        assert!(field.status().reserves.iter().all(|reserve| reserve.left == reserve.limit));
        let id = field.put_hero(0, 9, Direction::Up);
        assert_eq!(std::mem::replace(&mut field.body(id).health, 50), 200);
        field.order(Command::cast(Spell::Rage));
        field.order(Command::spawn(Kind::Dragon, 1));
        assert_eq!(field.referee.verdict(), None);
        field.demolish(|building| building.kind != Kind::Wall);
        assert_eq!(field.status().phase, Phase::Won);
    }
    assert_eq!(field.referee.verdict(), Some(Verdict::won([ADA], Reason::PlayedOut)));
    let standing = field.referee.game().seat_score(ADA);
    assert_eq!(standing.characters, ["queen", "king"]);
    assert_eq!((standing.score, &standing.details["levels_won"]), (9000 + 3 * 179, &json!(3)));
}

#[test]
fn defeat_needs_the_hero_and_every_troop_but_the_healers_spawned_and_dead() {
    let mut field = Field::new(&[]);
    field.put(Kind::Healer, 0, 0);
    spawn_all(&mut field, |troop| troop != Kind::Healer && troop != Kind::Dragon);
    kill(&mut field, |body| body.kind != Kind::Healer);
    assert_eq!(field.referee.verdict(), None);
    spawn_all(&mut field, |troop| troop == Kind::Dragon);
    assert_eq!(field.referee.verdict(), None);
    kill(&mut field, |body| body.kind == Kind::Dragon);
    assert_eq!(field.referee.verdict(), Some(Verdict::won([], Reason::PlayedOut)));
}

#[test]
fn running_out_of_time_after_3_minutes_is_defeat() {
    let mut field = Field::new(&[]);
    assert_eq!(field.run_until(|field| field.referee.verdict().is_some()), 180 * SECOND);
    assert_eq!(field.referee.verdict(), Some(Verdict::won([], Reason::TimedOut)));
}

#[test]
fn half_the_buildings_and_the_town_hall_are_a_star_each_and_are_kept_in_defeat() {
    let huts = [0, 2, 4].map(|x| (Kind::Hut, x, 0, 1));
    let mut field = Field::new(&[&huts[..], &[(Kind::Wall, 0, 5, 1)]].concat());
    for (x, destroyed, stars) in [(0, 25, 0), (2, 50, 1), (33, 75, 2)] {
        field.demolish(|building| building.x == x);
        assert_eq!(
            (field.status().destroyed, &field.status().stars[..]),
            (destroyed, &[stars][..])
        );
    }
    Referee::withdraw(&mut field.referee, ADA, InputKind::Resign).unwrap();
    assert_eq!(field.referee.game().seat_score(ADA).score, 2000);
}

#[test]
fn each_movement_is_ranked_apart_and_own_villages_and_pairs_not_at_all() {
    let board = |options, seats| Field::choosing(&options, seats).referee.game().board();
    assert_eq!(board(Options::default(), 1), Some("avoid_walls"));
    assert_eq!(
        board(Options { movement: Movement::BreakWalls, ..Default::default() }, 1),
        Some("break_walls")
    );
    assert_eq!(board(Options { village: Some(village(&[])), ..Default::default() }, 1), None);
    assert_eq!(board(Options::default(), 2), None);
}

#[test]
fn a_partner_who_has_not_chosen_in_30_seconds_gets_the_king() {
    let mut field = Field::choosing(&Options::default(), 2);
    field.order(Command::choose(Kind::Queen));
    assert_eq!(field.refusal(Command::choose(Kind::King)).code, ErrorCode::NotAllowed);
    assert_eq!(field.run_until(|field| field.status().phase == Phase::Battle), 30 * SECOND - 1);
    assert_eq!(hero_kinds(&field), [Kind::Queen, Kind::King]);
}

#[test]
fn a_lone_player_has_10_minutes_to_choose() {
    let mut field = Field::choosing(&Options::default(), 1);
    field.run(600 * SECOND - 1);
    assert_eq!(field.status().phase, Phase::Choose);
    field.run(1);
    assert_eq!(hero_kinds(&field), [Kind::King]);
}

fn pair() -> Field {
    let mut field =
        Field::choosing(&Options { village: Some(village(&[])), ..Default::default() }, 2);
    field.referee.apply(BRIN, Command::choose(Kind::Queen)).unwrap();
    field.order(Command::choose(Kind::King));
    field
}

#[test]
fn partners_share_troops_and_spells_and_lose_only_when_both_heroes_are_dead() {
    let mut field = pair();
    field.order(Command::cast(Spell::Heal));
    spawn_all(&mut field, |_| true);
    assert!(field.referee.apply(BRIN, Command::cast(Spell::Heal)).is_err());
    assert!(field.referee.apply(BRIN, Command::spawn(Kind::Dragon, 1)).is_err());
    kill(&mut field, |body| body.kind != Kind::Queen);
    assert_eq!(field.referee.verdict(), None);
    kill(&mut field, |_| true);
    assert_eq!(field.status().phase, Phase::Lost);
}

#[test]
fn a_partner_plays_on_and_wins_alone_when_the_other_resigns() {
    let mut field = pair();
    Referee::withdraw(&mut field.referee, ADA, InputKind::Resign).unwrap();
    field.demolish(|_| true);
    assert_eq!(hero_kinds(&field), [Kind::Queen]);
    assert_eq!(field.referee.verdict(), Some(Verdict::won([BRIN], Reason::PlayedOut)));
}

#[test]
fn a_missing_or_unknown_value_is_refused_with_the_right_ones() {
    let mut field = Field::choosing(&Options::default(), 1);
    let refusal = |field: &mut Field, command| {
        field
            .referee
            .command_json(ADA, &serde_json::Value::to_string(&command))
            .unwrap_err()
            .message
    };
    assert!(refusal(&mut field, json!({"do": "choose", "hero": "jack"})).contains("king or queen"));
    field.order(Command::choose(Kind::King));
    assert!(refusal(&mut field, json!({"do": "move"})).contains("up, down, left or right"));
    assert!(refusal(&mut field, json!({"do": "cast"})).contains("rage or heal"));
    let options = serde_json::from_value(json!({"movement": "fly"})).unwrap();
    let refused = Referee::<Siege>::trial(&options, &[("Ada", None)], 0).err().unwrap();
    assert!(refused.message.contains("avoid_walls or break_walls"));
}
