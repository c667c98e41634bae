use tiltyard_protocol::arena::classic::EventKind;
use tiltyard_protocol::http::InputKind;

use super::*;

#[test]
fn the_reference_battle_prints_its_transcript_even_within_one_tick() {
    let (gandalf, aragorn) = (Seat(0), Seat(1));
    let mut duel = Duel::between("Gandalf the Grey", "Aragorn");
    for (seat, command) in [
        (gandalf, Command::choose(Class::Wizard)),
        (aragorn, Command::choose(Class::Fighter)),
        (gandalf, Command::wield(Weapon::Staff)),
        (aragorn, Command::put_on(Armor::Plate)),
        (aragorn, Command::wield(Weapon::Axe)),
        (gandalf, Command::Ready),
        (aragorn, Command::Ready),
        (gandalf, Command::cast("Fireball", aragorn)),
        (aragorn, Command::Attack),
        (gandalf, Command::cast("Lightning Bolt", aragorn)),
        (aragorn, Command::wield(Weapon::Sword)),
        (gandalf, Command::cast("Heal", gandalf)),
        (aragorn, Command::Attack),
        (gandalf, Command::Attack),
        (aragorn, Command::Attack),
    ] {
        duel.0.apply(seat, command).unwrap();
    }
    assert_eq!(duel.wait(1), Vec::from_iter(include_str!("reference_battle.txt").lines()));
    assert_eq!((duel.sheet(gandalf).health, duel.sheet(gandalf).spell_points), (-4, 1));
    assert_eq!(duel.status().turn, None);
    let outcome = duel.0.outcome().unwrap();
    assert_eq!((outcome.winners, outcome.reason), (vec![aragorn], Reason::PlayedOut));
    assert_eq!(outcome.seats[0].characters, ["wizard"]);
    assert_eq!(
        (outcome.seats[1].score, &outcome.seats[1].details["damage_dealt"]),
        (19, &json!(26))
    );
}

#[test]
fn an_attack_does_its_weapons_damage_whatever_the_armor() {
    for (weapon, damage) in [("dagger", 4), ("axe", 6), ("staff", 6), ("sword", 10), ("none", 1)] {
        let mut duel = Duel::new();
        duel.play(MERLIN, Command::choose(Class::Fighter));
        duel.play(MERLIN, Command::wield(serde_json::from_value(json!(weapon)).unwrap()));
        duel.play(MERLIN, Command::Ready);
        duel.play(CONAN, Command::choose(Class::Fighter));
        duel.play(CONAN, Command::put_on(Armor::Plate));
        duel.play(CONAN, Command::Ready);
        let lines = [
            format!("Merlin attacks Conan with a(n) {weapon}"),
            format!("Merlin does {damage} damage to Conan"),
            format!("Conan is now down to {} health", 40 - damage),
        ];
        assert_eq!(duel.play(MERLIN, Command::Attack), lines);
    }
}

#[test]
fn turns_alternate_and_a_change_of_gear_takes_one() {
    let mut duel = Duel::in_battle();
    assert_eq!(duel.refusal(CONAN, json!({"do": "attack"})).code, ErrorCode::NotYourTurn);
    duel.play(MERLIN, Command::wield(Weapon::Staff));
    assert_eq!(duel.status().turn, Some(CONAN));
}

#[test]
fn heal_restores_only_what_was_lost_and_costs_in_full() {
    let mut duel = Duel::in_battle();
    duel.play(MERLIN, Command::Attack);
    duel.play(CONAN, Command::Attack);
    let lines = ["Merlin casts Heal at Conan", "Merlin heals Conan for 1 health points"];
    assert_eq!(duel.play(MERLIN, Command::cast("hEAL", CONAN)), lines);
    assert_eq!((duel.sheet(CONAN).health, duel.sheet(MERLIN).spell_points), (40, 14));
}

#[test]
fn a_wizard_can_fell_himself_and_exactly_zero_is_defeat() {
    let mut duel = Duel::in_battle();
    for spell in ["Lightning Bolt", "Fireball"] {
        duel.play(MERLIN, Command::cast(spell, MERLIN));
        duel.play(CONAN, Command::Unwield);
    }
    duel.play(MERLIN, Command::Unwield);
    let lines = duel.play(CONAN, Command::Attack);
    assert_eq!(lines[2..], ["Merlin is now down to 0 health", "Merlin has been defeated!"]);

    let mut duel = Duel::in_battle();
    duel.play(MERLIN, Command::cast("Lightning Bolt", MERLIN));
    duel.play(CONAN, Command::Unwield);
    duel.play(MERLIN, Command::cast("Lightning Bolt", MERLIN));
    assert_eq!(duel.0.verdict(), Some(Verdict::won([CONAN], Reason::PlayedOut)));
}

#[test]
fn a_failed_action_changes_nothing_and_keeps_the_turn_and_its_clock() {
    let mut duel = Duel::in_battle();
    for spell in ["Lightning Bolt", "Fireball"] {
        duel.play(MERLIN, Command::cast(spell, CONAN));
        duel.play(CONAN, Command::Attack);
    }
    let before = (duel.0.sight().entities.clone(), duel.status().clone());
    let unknown = ["Merlin casts Frostbite at Conan", "Unknown spell name. Spell failed."];
    let too_dear = ["Merlin casts Lightning Bolt at Conan", "Insufficient spell points"];
    for (command, lines) in [
        (Command::cast("Frostbite", CONAN), &unknown[..]),
        (Command::cast("Lightning Bolt", CONAN), &too_dear),
        (Command::wield(Weapon::Axe), &["Weapon not allowed for this character class."]),
        (Command::put_on(Armor::Chain), &["Armor not allowed for this character class."]),
    ] {
        assert_eq!(duel.play(MERLIN, command), lines);
        assert_eq!(duel.0.sight().events.last().unwrap().event.kind, EventKind::Failed);
        assert_eq!((duel.0.sight().entities.clone(), duel.status().clone()), before);
    }
}

#[test]
fn the_eleventh_failure_of_a_turn_is_refused() {
    let mut duel = Duel::in_battle();
    for _turn in 0..2 {
        for _ in 0..10 {
            duel.play(MERLIN, Command::wield(Weapon::Sword));
        }
        let refusal = duel.refusal(MERLIN, json!({"do": "wield", "weapon": "sword"}));
        assert_eq!(refusal.code, ErrorCode::NotAllowed);
        duel.play(MERLIN, Command::Attack);
        duel.play(CONAN, Command::Attack);
    }
}

#[test]
fn a_fighters_cast_is_refused_and_prints_nothing() {
    let mut duel = Duel::in_battle();
    duel.play(MERLIN, Command::Attack);
    for spell in ["Fireball", "Frostbite"] {
        let refusal = duel.refusal(CONAN, json!({"do": "cast", "spell": spell, "target": 0}));
        assert_eq!(refusal.message, "Only a Wizard can cast spells.");
    }
}

#[test]
fn a_spells_name_is_at_most_32_printable_characters() {
    let mut duel = Duel::in_battle();
    assert_eq!(duel.play(MERLIN, Command::cast("é".repeat(32), CONAN)).len(), 2);
    for spell in [&"é".repeat(33), "a\nb", "\x1b[2J", "\u{202e}a", " "] {
        let refusal = duel.refusal(MERLIN, json!({"do": "cast", "spell": spell, "target": 1}));
        assert_eq!(refusal.code, ErrorCode::BadCommand);
    }
}

#[test]
fn a_turn_left_for_a_minute_loses_on_time() {
    let mut duel = Duel::in_battle();
    duel.wait(30 * SECOND);
    duel.play(MERLIN, Command::Attack);
    duel.wait(60 * SECOND - 1);
    assert_eq!(duel.0.verdict(), None);
    assert_eq!(duel.wait(1), [""; 0]);
    assert_eq!(duel.0.verdict(), Some(Verdict::won([MERLIN], Reason::TimedOut)));
}

#[test]
fn two_hundred_turns_are_a_draw() {
    let mut duel = Duel::in_battle();
    for turn in 0..200 {
        duel.play(Seat(turn % 2), Command::Unwield);
    }
    assert_eq!(duel.0.verdict(), Some(Verdict::draw()));
}

#[test]
fn resigning_prints_nothing_and_gives_the_other_the_win() {
    let mut duel = Duel::in_battle();
    duel.0.withdraw(CONAN, InputKind::Resign).unwrap();
    assert_eq!(duel.wait(1), [""; 0]);
    assert_eq!(duel.0.verdict(), Some(Verdict::won([MERLIN], Reason::Resigned)));
}
