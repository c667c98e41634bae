use tiltyard_protocol::BotLevel;

use super::*;

/// Whether a person who does nothing but attack beats the bot, which has the first turn.
fn beats(level: BotLevel, class: Class, weapon: Weapon, seed: u64) -> bool {
    let options = Options { first_seat: Some(CONAN) };
    let seats = [("Merlin", None), ("Conan", Some(level))];
    let mut duel = Duel(Referee::trial(&options, &seats, seed).unwrap());
    for command in [Command::choose(class), Command::wield(weapon), Command::Ready] {
        duel.play(MERLIN, command);
    }
    while duel.0.verdict().is_none() {
        if duel.status().turn == Some(MERLIN) {
            duel.play(MERLIN, Command::Attack);
        } else {
            duel.wait(1);
        }
    }
    duel.0.verdict() == Some(Verdict::won([MERLIN], Reason::PlayedOut))
}

#[test]
fn any_armed_newcomer_beats_the_easy_bot_in_either_class() {
    for class in [Class::Fighter, Class::Wizard] {
        assert!((0..20).all(|seed| beats(BotLevel::Easy, class, Weapon::Dagger, seed)), "{class}");
    }
}

#[test]
fn the_normal_bot_falls_to_a_sword_but_not_to_a_dagger() {
    let wins =
        |weapon| (0..20).filter(move |&seed| beats(BotLevel::Normal, Class::Fighter, weapon, seed));
    assert_eq!(wins(Weapon::Sword).count(), 20);
    assert!(wins(Weapon::Dagger).count() < 10);
}

#[test]
fn the_hard_bot_never_loses_with_the_first_turn() {
    assert!(!beats(BotLevel::Hard, Class::Fighter, Weapon::Sword, 0));
}

#[test]
fn bots_finish_a_duel_at_a_pace_that_a_person_can_follow() {
    for level in [BotLevel::Easy, BotLevel::Normal, BotLevel::Hard] {
        let seats = [("Merlin", Some(level)), ("Conan", Some(level))];
        let mut duel = Duel(Referee::trial(&Options::default(), &seats, 1).unwrap());
        let mut turns_at = Vec::new();
        while duel.0.verdict().is_none() {
            if !duel.wait(1).is_empty() && duel.status().turns_played > 0 {
                turns_at.push(duel.0.sight().tick);
            }
        }
        assert_eq!(duel.0.verdict().unwrap().reason, Reason::PlayedOut);
        assert!(turns_at.len() > 2 && turns_at.windows(2).all(|at| at[1].since(at[0]) == 12));
    }
}
