use serde_json::json;

use super::*;
use crate::games::rig::Rig;

/// Ada's sword against Brin's Wizard, in the first turn.
fn duel() -> Rig {
    let mut rig = Rig::new("arena/feint", json!({}), &[("Ada", None), ("Brin", None)], 1);
    while !rig.screen().contains("▶ fighter, sword, plate") {
        rig.press('s').unwrap();
    }
    rig.press(Key::Enter).unwrap();
    assert!(rig.screen().contains("Waiting for Brin"));
    rig.command(1, json!({"do": "choose", "class": "wizard", "weapon": "staff", "armor": "none"}));
    rig.advance(40);
    rig
}

#[test]
fn the_table_shows_each_move_against_each() {
    let mut rig = duel();
    rig.sit(Some(Seat(1)));
    insta::assert_snapshot!(rig.screen());
}

#[test]
fn a_reveal_turns_the_cards_before_it_shows_what_they_did() {
    let mut rig = duel();
    rig.press('2').unwrap();
    let cards = |rig: &mut Rig| {
        let row = rig.screen().lines().nth(2).unwrap().to_owned();
        [1, 3].map(|part| row.split('│').nth(part).unwrap().trim().to_owned())
    };
    assert_eq!(cards(&mut rig), ["Feint", "thinking"]);
    rig.command(1, json!({"do": "play", "move": "fireball"}));
    rig.advance(6);
    assert_eq!(cards(&mut rig), ["Feint", "Fireball"]);
    assert!(rig.screen().contains("█ 50") && !rig.screen().contains("deals"));
    rig.advance(7);
    assert!(rig.screen().contains("▒ 40") && rig.screen().contains("casts Fireball and deals 10"));
}

#[test]
fn a_choice_that_was_lost_does_not_take_the_place_of_the_next() {
    let mut rig = duel();
    rig.board.press('1'.into(), rig.play.tick(), &rig.look);
    rig.press('3').unwrap();
    rig.command(1, json!({"do": "play", "move": "guard"}));
    rig.advance(20);
    assert!(rig.screen().contains("Ada guards, Brin guards"));
}

#[test]
fn champions_fight_under_their_own_names_and_a_key_reads_their_boons() {
    let host = json!({"name": "Bors", "boons": ["buckler"]});
    let guest = json!({"name": "Edme", "owner": "Brin", "class": "wizard", "boons": ["hex"]});
    let options = json!({"ghost": "Brin", "host": host, "guest": guest});
    let mut rig = Rig::new("arena/champions", options, &[("Ada", None)], 1);
    rig.advance(40);
    for text in ["Bors (you)", "Edme", "Brin's ghost", "Buckler", "ward ", "It shows no habit."] {
        assert!(rig.screen().contains(text), "no {text} in\n{}", rig.screen());
    }
    rig.press('b').unwrap();
    assert!(rig.screen().contains("A Feint that adds"));
    rig.press('b').unwrap();
    rig.press('2').unwrap();
    rig.advance(20);
    assert!(rig.screen().lines().any(|it| it.split_whitespace().eq(["Bors", "Feint"])));
}
