use insta::assert_snapshot;
use ratatui_core::layout::Rect;
use ratatui_core::style::{Color, Modifier};
use serde_json::{Value, json};
use tiltyard_protocol::arena::tactical::Entity;
use tiltyard_protocol::{BotLevel, Direction, Seat};

use super::{Screen, TacticalScreen};
use crate::games::rig::Rig;
use crate::games::{Position, Prediction};
use crate::ui::keys::{Arrow, Key};
use crate::ui::look::colours::{Colours, brightness};

/// A seed whose first map leaves the middle row open.
const SEED: u128 = 1;

fn picking() -> Rig {
    Rig::new("arena/tactical", json!({}), &[("Ada", None), ("Brin", None)], SEED)
}

fn choose(class: &str, weapon: &str, armor: &str) -> Value {
    json!({"do": "choose", "class": class, "weapon": weapon, "armor": armor})
}

/// Ada the Fighter and Brin the Wizard, as the count-down starts.
fn counting_down() -> Rig {
    let mut rig = picking();
    rig.press(Key::Enter).unwrap();
    rig.command(1, choose("wizard", "staff", "none"));
    rig
}

/// The same two, after Brin has walked this many steps towards Ada.
fn fighting(steps: u32) -> Rig {
    let mut rig = counting_down();
    rig.advance(70);
    for _ in 0..steps {
        rig.command(1, json!({"do": "move", "direction": "left"}));
        rig.advance(3);
    }
    rig
}

fn cast(rig: &mut Rig, spell: &str) {
    rig.command(1, json!({"do": "cast", "spell": spell}));
}

fn assert_shows(rig: &mut Rig, text: &str) {
    let screen = rig.screen();
    assert!(screen.contains(text), "no {text:?} in\n{screen}");
}

#[test]
fn the_pick_screen_says_what_each_item_is_good_for() {
    assert_snapshot!(picking().screen());
}

#[test]
fn a_wizard_is_offered_only_what_a_wizard_may_use() {
    let mut rig = picking();
    for key in "dsd".chars() {
        rig.press(key).unwrap();
    }
    rig.press(Key::Enter).unwrap();
    assert_snapshot!(rig.screen());
}

#[test]
fn a_look_at_the_other_class_loses_no_gear() {
    let mut rig = picking();
    rig.press(Arrow::Right).unwrap();
    assert_shows(&mut rig, "fight as wizard, dagger");
    rig.press(Arrow::Left).unwrap();
    assert_shows(&mut rig, "fight as fighter, sword, chain");
}

#[test]
fn enter_alone_picks_and_the_count_down_shows_who_is_who() {
    assert_snapshot!(counting_down().screen());
}

#[test]
fn a_later_round_starts_from_the_last_pick() {
    let seats = [("Ada", None), ("Brin", Some(BotLevel::Hard))];
    let mut rig = Rig::new("arena/tactical", json!({}), &seats, SEED);
    rig.command(0, choose("fighter", "axe", "leather"));
    while rig.board.state().view.status["round"] == 1 {
        rig.advance(1);
    }
    assert_shows(&mut rig, "fight as fighter, axe, leather");
}

#[test]
fn a_lightning_bolt_shades_its_lane_before_it_strikes() {
    let mut rig = fighting(6);
    cast(&mut rig, "Lightning Bolt");
    assert_snapshot!(rig.screen());
    rig.advance(13);
    assert_shows(&mut rig, "/\\/");
    assert_shows(&mut rig, "-10");
}

#[test]
fn a_fireball_is_seen_in_the_hand_and_in_flight_in_ascii_too() {
    let mut rig = fighting(4);
    rig.look.ascii = true;
    cast(&mut rig, "Fireball");
    assert_shows(&mut rig, "* *");
    rig.advance(18);
    assert_snapshot!(rig.screen());
}

#[test]
fn a_spectator_sees_the_last_blow_and_who_won_the_round() {
    let mut rig = fighting(13);
    rig.sit(None);
    while rig.board.state().view.status.get("result").is_none() {
        rig.command(0, json!({"do": "attack"}));
    }
    assert_snapshot!(rig.screen());
}

#[test]
fn the_ground_smoulders_before_it_burns() {
    let mut rig = fighting(3);
    rig.advance(640);
    assert_snapshot!(rig.screen());
}

#[test]
fn a_rooted_duelist_is_drawn_hollow() {
    let mut rig = fighting(0);
    let is_solid = |rig: &mut Rig| {
        let buffer = rig.buffer(80, 23);
        let token = buffer.content.iter().rfind(|cell| cell.symbol() == "[").unwrap();
        token.modifier.contains(Modifier::REVERSED)
    };
    rig.press('d').unwrap();
    assert!(is_solid(&mut rig));
    rig.advance(5);
    rig.press(' ').unwrap();
    assert!(!is_solid(&mut rig));
}

/// Each cell of the field, with the brightest colour that it shows.
fn brightness_on_field(rig: &mut Rig) -> Vec<(u16, i32)> {
    let buffer = rig.buffer(80, 23);
    let of = |colour| if let Color::Rgb(r, g, b) = colour { brightness([r, g, b]) } else { 0 };
    let field = Rect::new(0, 3, 80, 17).positions();
    field.map(|at| (at.x, of(buffer[at].fg).max(of(buffer[at].bg)))).collect()
}

#[test]
fn the_duelists_are_the_brightest_things_on_the_field() {
    let mut rig = fighting(0);
    rig.advance(20);
    let buffer = rig.buffer(80, 23);
    let columns = ["F", "W"].map(|letter| {
        let mut field = Rect::new(0, 3, 80, 17).positions();
        field.find(|&at| buffer[at].symbol() == letter).unwrap().x
    });
    let is_near = |x: u16| columns.iter().any(|column| column.abs_diff(x) <= 3);
    for at in Rect::new(0, 6, 80, 11).positions().filter(|&at| buffer[at].symbol() != " ") {
        let is_faint = buffer[at].modifier.contains(Modifier::DIM);
        assert!(is_faint || is_near(at.x), "{at}");
    }

    rig.look.colours = Colours::True;
    let (near, far): (Vec<_>, _) =
        brightness_on_field(&mut rig).into_iter().partition(|it| is_near(it.0));
    let [near, far] = [near, far].map(|cells| cells.iter().map(|it| it.1).max().unwrap());
    assert!(near > far + 80, "{near} against {far}");
}

#[test]
fn a_hit_flashes_its_victim_and_throws_back_its_head_but_not_what_shows_its_cell() {
    let mut rig = fighting(6);
    let column = |rig: &mut Rig| {
        let screen = rig.screen();
        let of =
            |part| screen.lines().skip(5).find_map(|row| row.chars().position(|it| it == part));
        ['O', 'F'].map(|part| of(part).unwrap())
    };
    let bright_cells = |rig: &mut Rig| {
        rig.look.colours = Colours::True;
        let count = brightness_on_field(rig).iter().filter(|it| it.1 > 240).count();
        rig.look.colours = Colours::None;
        count
    };
    let (before, bright_before) = (column(&mut rig), bright_cells(&mut rig));
    cast(&mut rig, "Lightning Bolt");
    while !rig.screen().contains(" -10") {
        rig.advance(1);
    }
    assert_eq!(column(&mut rig), [before[0] - 1, before[1]]);
    assert!(bright_cells(&mut rig) > bright_before + 6);
    rig.advance(10);
    assert_eq!(column(&mut rig), before);
}

#[test]
fn no_head_or_weapon_hides_the_outline_of_a_step() {
    let mut rig = fighting(0);
    rig.advance(20);
    let own = rig.board.state().view.entities[0].decode::<Entity>().unwrap();
    let real = Position { cell: own.character().unwrap().cell(), facing: None };
    for colours in [Colours::None, Colours::True] {
        for way in Direction::ALL {
            let bound_for = Some(real.cell.step(way));
            rig.board.set_prediction(Some(Prediction { real, shown: real, bound_for }));
            rig.look.colours = colours;
            assert_shows(&mut rig, "[ ]");
        }
    }
}

#[test]
fn mashing_a_key_that_is_not_ready_brings_no_refusal() {
    for (seat, key) in [(0, '1'), (1, '2')] {
        let mut rig = counting_down();
        rig.sit(Some(Seat(seat)));
        for _ in 0..200 {
            rig.press(key).unwrap();
        }
        assert!(rig.play.input_count() > 4);
    }
}

#[test]
fn the_result_line_gives_rounds_damage_and_aim() {
    let details = json!({"rounds_won": 2, "damage_dealt": 86, "attacks": 21, "hits": 12});
    let seat =
        json!({"seat": 0, "result": "win", "characters": [], "score": 2, "details": details});
    let line = TacticalScreen::sum_up(&serde_json::from_value(seat).unwrap());
    assert_eq!(line, "2 rounds, 86 damage, 12 of 21 hit");
}

#[test]
fn a_duelist_is_awaited_until_the_pick_is_in_and_again_in_the_fight() {
    let mut rig = picking();
    rig.press(Key::Enter).unwrap();
    assert!(!rig.awaits_viewer());
    rig.sit(Some(Seat(1)));
    assert!(rig.awaits_viewer());
    assert!(fighting(0).awaits_viewer());
}

#[test]
fn a_fighter_without_armor_is_warned_and_a_wizard_is_not() {
    let mut rig = Rig::new("arena/tactical", json!({}), &[("Ada", None), ("Brin", None)], 1);
    let mut is_warned_after = |keys: &str| {
        keys.chars().for_each(|key| rig.press(key).unwrap());
        rig.screen().contains("You have no armor!")
    };
    assert_eq!(["", "wdd", "sd", "d"].map(&mut is_warned_after), [false, true, false, true]);
}
