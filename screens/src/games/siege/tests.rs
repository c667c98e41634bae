use insta::assert_snapshot;
use serde_json::{Value, json};
use tiltyard_protocol::siege::{Entity, Kind};
use tiltyard_protocol::{BotLevel, Seat};

use crate::games::rig::Rig;
use crate::look::paint;

const ADA: (&str, Option<BotLevel>) = ("Ada", None);

fn siege(options: Value) -> Rig {
    Rig::new("siege/campaign", options, &[ADA], 1)
}

/// Two house bots, well into the last village.
fn melee() -> Rig {
    let options = json!({"village": tiltyard_games::lab::siege::VILLAGES[2]});
    let seats = [("Ada", Some(BotLevel::Easy)), ("Brin", Some(BotLevel::Hard))];
    let mut rig = Rig::new("siege/campaign", options, &seats, 2);
    rig.advance(752);
    rig
}

fn type_keys(rig: &mut Rig, keys: &str) {
    keys.chars().for_each(|key| rig.press(key).unwrap());
}

fn entities(rig: &Rig) -> Vec<Entity> {
    rig.board.state().view.entities.iter().filter_map(|entity| entity.decode()).collect()
}

#[test]
fn a_newcomer_sees_the_village_and_both_heroes_before_choosing() {
    assert_snapshot!(siege(json!({})).screen());
}

#[test]
fn the_queen_has_her_sights_and_each_troop_its_mark() {
    let mut rig = siege(json!({}));
    type_keys(&mut rig, "2dzzz");
    for key in "oyvl8".chars() {
        rig.advance(20);
        rig.press(key).unwrap();
    }
    assert_snapshot!(rig.screen());
}

#[test]
fn a_spectator_follows_a_melee_in_ascii() {
    let mut rig = melee();
    rig.sit(None);
    rig.look.ascii = true;
    rig.advance(11);
    assert_snapshot!(rig.screen());
}

#[test]
fn a_wide_terminal_adds_the_legend_and_the_transcript() {
    assert_snapshot!(paint::text_of(&melee().buffer(120, 29)));
}

#[test]
fn a_large_terminal_doubles_the_map() {
    assert_snapshot!(paint::text_of(&melee().buffer(146, 41)));
}

#[test]
fn each_troop_is_on_its_three_keys() {
    let rows = [
        ("zxc", Kind::Barbarian),
        ("iop", Kind::Archer),
        ("tyu", Kind::StealthArcher),
        ("vbn", Kind::Dragon),
        ("jkl", Kind::Balloon),
        ("789", Kind::Healer),
    ];
    let mut rig = siege(json!({}));
    type_keys(&mut rig, "1");
    for (keys, kind) in rows {
        for (key, (x, y)) in keys.chars().zip([(0, 8), (17, 0), (35, 9)]) {
            rig.press(key).unwrap();
            let troop = entities(&rig).pop().unwrap();
            assert_eq!(troop.kind, kind);
            assert!(troop.x.abs_diff(x) + troop.y.abs_diff(y) <= 1, "{key} put it at {troop:?}");
        }
    }
}

#[test]
fn mashing_a_key_that_is_spent_or_not_ready_brings_no_refusal() {
    let mut rig = siege(json!({}));
    type_keys(&mut rig, "1vvvvvrrhh11   ");
    let screen = rig.screen();
    assert!(screen.contains("Dragon ×0") && screen.contains("Rage 40 s"), "{screen}");
    assert!(screen.contains("Axe 6 s"), "{screen}");
    assert_eq!(rig.board.step_ticks(rig.play.tick(), &rig.look), 2);
}

#[test]
fn a_king_who_faces_an_explosive_wall_is_warned_and_then_blown_up() {
    let mut rig = siege(json!({"village": "wall: 3\n1...TTT\n2@#.TTT\n3...TTT\n....TTT"}));
    type_keys(&mut rig, "1d");
    assert!(rig.screen().contains("Stand clear!"));
    while entities(&rig).iter().any(|entity| entity.kind == Kind::King) {
        type_keys(&mut rig, " ");
    }
    rig.advance(3);
    assert_snapshot!(rig.screen());
}

#[test]
fn a_won_level_shows_its_stars_and_the_result_sums_them() {
    let mut rig = siege(json!({"village": "name: Thorp\n1.TTT\n2@TTT\n3.TTT\n..TTT"}));
    type_keys(&mut rig, "1d");
    while rig.play.outcome().is_none() {
        type_keys(&mut rig, " ");
    }
    assert!(rig.screen().contains("Thorp is taken!") && rig.screen().contains(" ★★★ "));
    let seat = &rig.play.outcome().unwrap().seats[0];
    assert_eq!(rig.board.sum_up(seat), format!("3 of 3 stars, score {}", seat.score));

    let mut rig = siege(json!({}));
    rig.play.resign(Seat(0)).unwrap();
    let seat = &rig.play.outcome().unwrap().seats[0];
    assert_eq!(rig.board.sum_up(seat), "0 of 9 stars, 0% of level 1, score 0");
}
