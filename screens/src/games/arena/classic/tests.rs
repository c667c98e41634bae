use insta::assert_snapshot;
use serde_json::{Value, json};
use tiltyard_protocol::{BotLevel, Seat};

use crate::games::Control;
use crate::games::rig::Rig;
use crate::ui::keys::Key;

fn preparing() -> Rig {
    let seats = [("Gandalf the Grey", None), ("Aragorn", None)];
    Rig::new("arena/classic", json!({"first_seat": 0}), &seats, 0)
}

/// The viewer, a Wizard with a staff, is to move against a Fighter with a sword and plate.
fn in_battle() -> Rig {
    let mut rig = preparing();
    for (seat, keys) in [(1, "f45"), (0, "w3")] {
        rig.sit(Some(Seat(seat)));
        keys.chars().for_each(|key| rig.press(key).unwrap());
        rig.press(Key::Enter).unwrap();
    }
    rig
}

#[test]
fn a_newcomer_is_shown_both_classes() {
    assert_snapshot!(preparing().screen());
}

#[test]
fn a_wizard_sees_both_sheets_and_what_each_spell_costs() {
    assert_snapshot!(in_battle().screen());
}

#[test]
fn a_fireball_crosses_the_yard() {
    let mut rig = in_battle();
    rig.press('f').unwrap();
    rig.advance(2);
    assert_snapshot!(rig.screen());
}

#[test]
fn nobody_speaks_through_a_spell_s_name() {
    let mut rig = in_battle();
    rig.command(0, json!({"do": "cast", "spell": "you are rubbish", "target": 1}));
    let screen = rig.screen();
    assert!(screen.contains("Grey casts a spell that nobody knows") && !screen.contains("rubbish"));
}

#[test]
fn a_sword_lands_visibly() {
    let mut rig = in_battle();
    rig.press('l').unwrap();
    rig.advance(40);
    rig.sit(Some(Seat(1)));
    rig.press(' ').unwrap();
    rig.advance(9);
    assert_snapshot!(rig.screen());
}

#[test]
fn a_spectator_sees_the_loser_fall_in_ascii() {
    let mut rig = in_battle();
    rig.sit(None);
    rig.look.ascii = true;
    for seat in [0, 1, 0, 1] {
        rig.command(seat, json!({"do": "attack"}));
    }
    rig.advance(30);
    assert_snapshot!(rig.screen());
}

#[test]
fn your_turn_is_shown_to_the_seat_to_act_and_nobody_else() {
    assert!(!preparing().screen().contains("Your turn"));
    let mut rig = in_battle();
    for (viewer, shown) in [(Some(Seat(0)), true), (Some(Seat(1)), false), (None, false)] {
        rig.sit(viewer);
        assert_eq!(rig.screen().contains("Your turn"), shown, "{viewer:?}");
    }
}

#[test]
fn keys_out_of_turn_send_nothing() {
    let mut rig = in_battle();
    rig.press('a').unwrap();
    assert_eq!(rig.board.press('a'.into(), rig.play.tick(), &rig.look), None);
}

#[test]
fn every_legal_command_has_a_key() {
    for (seat, opening) in [(0, ""), (1, "a")] {
        let mut rig = in_battle();
        opening.chars().for_each(|key| rig.press(key).unwrap());
        rig.sit(Some(Seat(seat)));
        let keys = "a123456789flhtftlth".chars();
        let sent: Vec<Value> = keys
            .filter_map(|key| match rig.board.press(key.into(), rig.play.tick(), &rig.look)? {
                Control::Do(command) => Some(command.into()),
                Control::Walk(_) | Control::Ability(_) => None,
            })
            .collect();
        let legal = rig.board.state().view.status["legal"].as_array().unwrap();
        // Taking up `none` is unwielding, or taking off armor, by another name.
        let distinct = legal.iter().filter(|command| !command.to_string().contains("none"));
        assert!(distinct.clone().count() >= 10);
        for command in distinct {
            assert!(sent.contains(command), "{command}");
        }
    }
}

#[test]
fn forbidden_gear_prints_the_rules_line() {
    let mut rig = in_battle();
    rig.press('4').unwrap();
    assert!(rig.screen().contains("Weapon not allowed for this character class."));
}

#[test]
fn a_newcomer_beats_the_easy_bot_by_keys() {
    let seats = [("Ada", None), ("Bot", Some(BotLevel::Easy))];
    let mut rig = Rig::new("arena/classic", json!({}), &seats, 5);
    for key in ['w'.into(), '3'.into(), Key::Enter] {
        rig.press(key).unwrap();
    }
    while rig.play.outcome().is_none() {
        rig.press('a').unwrap();
    }
    let outcome = rig.play.outcome().unwrap();
    assert_eq!(outcome.winners, [Seat(0)]);
    assert!(rig.board.sum_up(&outcome.seats[0]).ends_with("health, dealt 18 damage"));
}

#[test]
fn a_player_is_awaited_only_on_their_turn() {
    let mut rig = in_battle();
    assert!(rig.awaits_viewer());
    rig.press('a').unwrap();
    assert!(!rig.awaits_viewer());
}
