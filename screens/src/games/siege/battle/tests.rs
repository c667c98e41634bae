use insta::assert_snapshot;
use serde_json::{Value, json};
use tiltyard_protocol::http::InputKind;
use tiltyard_protocol::siege::{Entity, Kind};
use tiltyard_protocol::{BotLevel, Seat};

use crate::games::rig::Rig;
use crate::ui::look::paint;

const ADA: (&str, Option<BotLevel>) = ("Ada", None);

fn siege(options: Value) -> Rig {
    Rig::new("siege/campaign", options, &[ADA], 1)
}

/// Two house bots, well into the last village.
fn melee() -> Rig {
    let options = json!({"village": tiltyard_games::siege::VILLAGES[2]});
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
    assert_eq!(rig.board.move_state(rig.play.tick(), &rig.look).unwrap().step_ticks, 2);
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
    rig.play.withdraw(Seat(0), InputKind::Resign).unwrap();
    let seat = &rig.play.outcome().unwrap().seats[0];
    assert_eq!(rig.board.sum_up(seat), "0 of 9 stars, 0% of level 1, score 0");
}

/// Whether a hero who stands where he starts is hit, with any of many throws of the dice.
fn starts_under_fire(village: &str) -> bool {
    (0..40).any(|seed| {
        let seats = [ADA, ("Brin", None)];
        let mut rig = Rig::new("siege/campaign", json!({"village": village}), &seats, seed);
        (0..2).for_each(|seat| rig.command(seat, json!({"do": "choose", "hero": "king"})));
        rig.advance(60);
        entities(&rig).iter().any(|hero| hero.seat.is_some() && hero.health < hero.max_health)
    })
}

#[test]
fn only_twinford_can_start_a_hero_under_fire() {
    assert!(!starts_under_fire(include_str!("../../../../../examples/outpost.village")));
    // A cannon of level 4 or 5 reaches Twinford's start. To move either takes a new rules version.
    assert_eq!(tiltyard_games::siege::VILLAGES.map(starts_under_fire), [false, true, false]);
}

#[test]
fn the_legend_shows_things_as_the_map_does_at_either_zoom() {
    for ((width, height), map_width, ascii) in
        [((126, 23), 80, false), ((192, 41), 146, false), ((192, 41), 146, true)]
    {
        let mut rig = siege(json!({}));
        rig.look.ascii = ascii;
        type_keys(&mut rig, "1");
        for key in "zivj7".chars() {
            rig.press(key).unwrap();
            rig.advance(20);
        }
        let screen = paint::text_of(&rig.buffer(width, height));
        let rows = screen.lines().map(|row| row.chars().collect::<Vec<_>>());
        let part = |row: &[char], from, to| String::from_iter(row.iter().take(to).skip(from));
        let (map, legend): (Vec<_>, Vec<_>) =
            rows.map(|row| (part(&row, 0, map_width), part(&row, map_width + 2, 999))).unzip();
        let map = map[..map.len() - 4].join("\n");
        for name in
            ["explosive wall", "wizard tower", "cannon", "in range", "wall  ", "hut", "balloon"]
        {
            let sample = legend
                .iter()
                .find_map(|row| {
                    row.split_once(&format!(" {name}"))
                        .filter(|(sample, _)| !sample.contains("explosive"))
                })
                .unwrap()
                .0
                .trim();
            assert!(!sample.is_empty() && map.contains(sample), "{name} is {sample}:\n{screen}");
        }
    }
}

#[test]
fn rage_is_not_the_colour_of_harm_and_shows_without_colour() {
    let mut rig = siege(json!({}));
    type_keys(&mut rig, "1zr");
    let buffer = rig.buffer(80, 23);
    for symbol in ["K", "b"] {
        let unit = buffer.content[80..80 * 19].iter().find(|cell| cell.symbol() == symbol).unwrap();
        assert_ne!(Some(unit.fg), crate::ui::look::palette::BAD.fg);
        assert!(unit.modifier.contains(ratatui_core::style::Modifier::UNDERLINED));
    }
}
