use serde_json::json;
use tiltyard_games::quest::FOES;
use tiltyard_protocol::BotLevel;

use super::*;
use crate::games::arena::feint::name;
use crate::games::art::sprite;
use crate::games::rig::Rig;

fn quest(options: serde_json::Value) -> Rig {
    Rig::new("quest/solo", options, &[("Ada", None)], 1)
}

fn status(rig: &Rig) -> Status {
    rig.board.state().view.decode_status().unwrap()
}

/// Presses a key, and waits for the next question or the end.
fn answer(rig: &mut Rig, key: impl Into<Key>) {
    rig.press(key).unwrap();
    wait(rig);
}

fn wait(rig: &mut Rig) {
    while !rig.awaits_viewer() && rig.play.outcome().is_none() {
        rig.advance(1);
    }
}

/// A hero that makes for any ghost, and goes round its moves, on the first seed that gets there.
fn reach(is_there: impl Fn(&Status) -> bool) -> Rig {
    for seed in 0..50 {
        let mut rig = Rig::new("quest/solo", json!({"name": "Bors"}), &[("Ada", None)], seed);
        for digit in "123".chars().cycle() {
            match status(&rig) {
                now if is_there(&now) => return rig,
                Status { phase: Phase::Over, .. } => break,
                Status { phase: Phase::Battle, .. } => answer(&mut rig, digit),
                Status { offers, choices: [open], .. } => {
                    let ghost = offers.iter().find(|it| it.picture == "ghost.small");
                    rig.command(0, json!(ghost.map_or(&open[0], |it| &it.command)));
                    wait(&mut rig);
                }
            }
        }
    }
    panic!("no run gets there");
}

#[track_caller]
fn shows(rig: &mut Rig, text: &str) {
    let screen = rig.screen();
    assert!(screen.contains(text), "no {text:?} in\n{screen}");
}

#[test]
fn all_that_can_stand_on_the_map_has_a_sprite_for_each_size_of_room() {
    let others = ["trader", "healer", "gambler", "chest", "ghost", "fighter", "wizard"];
    for figure in FOES.iter().map(|foe| foe.id).chain(others) {
        for size in ["tiny", "small"] {
            assert!(sprite(&format!("{figure}.{size}")).width() > 0, "{figure}.{size}");
        }
    }
}

#[test]
fn a_digit_marks_a_way_and_enter_walks_it() {
    let mut rig = quest(json!({"name": "Bors"}));
    let (before, second) = (rig.screen(), status(&rig).offers.remove(1));
    insta::assert_snapshot!(before);
    rig.press('2').unwrap();
    shows(&mut rig, &format!("▶2 {}", second.title));
    assert_eq!(status(&rig).phase, Phase::Route);
    answer(&mut rig, Key::Enter);
    assert_eq!(Some(&status(&rig).at), second.way.unwrap().path.last());
}

#[test]
fn a_duel_shows_the_hint_and_both_sides_moves_one_over_the_other() {
    let mut rig = reach(|it| it.phase == Phase::Battle && it.history.len() == 3);
    let Status { history, prompt, .. } = status(&rig);
    shows(&mut rig, &prompt.text[..30]);
    for side in 0..2 {
        let names = history.iter().map(|it| {
            name(it[side].chosen.unwrap()).to_owned() + if it[side].wild { "?" } else { "" }
        });
        shows(&mut rig, String::from_iter(names.map(|it| format!("{it:7}"))).trim());
    }
}

#[test]
fn a_tell_stays_in_sight_while_the_move_that_it_told_of_is_revealed() {
    let mut rig = reach(|it| it.tell.is_some());
    let tell = status(&rig).tell.unwrap();
    shows(&mut rig, &tell);
    rig.press('1').unwrap();
    rig.advance(20);
    assert_eq!(status(&rig).phase, Phase::Reveal);
    shows(&mut rig, &tell);
}

#[test]
fn a_digit_too_many_after_a_duel_takes_no_boon_and_a_taken_one_can_be_read() {
    let mut rig = reach(|it| it.prompt.title == "Take a boon");
    let boon = status(&rig).offers.remove(2);
    answer(&mut rig, '3');
    assert_eq!(status(&rig).phase, Phase::Offer);
    answer(&mut rig, Key::Enter);
    shows(&mut rig, &format!("Bors takes {}", boon.title));
    rig.press('b').unwrap();
    shows(&mut rig, &boon.text);
    answer(&mut rig, Key::Enter);
    assert!(status(&rig).phase == Phase::Route && !rig.screen().contains(&*boon.text));
}

#[test]
fn a_locked_vow_says_so_and_sends_nothing() {
    let mut rig = quest(json!({"vows": ["poverty"]}));
    assert_eq!(rig.screen().matches("to unlock").count(), status(&rig).offers.len() - 2);
    rig.press('3').unwrap();
    answer(&mut rig, Key::Enter);
    assert_eq!(status(&rig).phase, Phase::Offer);
}

#[test]
fn a_ghost_is_looked_over_with_its_moves_and_boons() {
    let mut rig = reach(|it| it.prompt.title.starts_with("The ghost of"));
    shows(&mut rig, "health: Strike, Feint, Guard");
    shows(&mut rig, "Boons: ");
}

#[test]
fn every_question_of_a_whole_run_shows_all_its_offers_and_the_moves_of_every_duel() {
    for class in ["fighter", "wizard"] {
        let seats = [("Hard Bot", Some(BotLevel::Hard))];
        let mut rig = Rig::new("quest/solo", json!({ "class": class }), &seats, 2);
        let mut asked = None;
        while rig.play.outcome().is_none() {
            rig.advance(5);
            assert_eq!(rig.board.known().excess, None);
            let Status { since, offers, phase, history, .. } = status(&rig);
            if asked.replace(since) == Some(since) || !history.is_empty() {
                continue;
            }
            offers.iter().for_each(|offer| shows(&mut rig, &offer.title));
            if phase == Phase::Battle {
                let moves = ending::hero(rig.board.state()).unwrap().moves;
                for (digit, facts) in (1..).zip(moves) {
                    shows(&mut rig, &format!("{digit} {}", name(facts.name)));
                }
            }
        }
    }
}

#[test]
fn wares_that_cost_too_much_say_so_and_the_mark_starts_on_what_is_within_reach() {
    let mut rig = reach(|it| it.prompt.title == "Goblin trader" && it.choices[0].len() == 1);
    assert_eq!(rig.screen().matches("needs ").count(), status(&rig).offers.len() - 1);
    answer(&mut rig, Key::Enter);
    assert_eq!(status(&rig).phase, Phase::Route);
}
