use tiltyard_protocol::arena::classic::Phase;

use super::*;
use crate::game::Game;

#[test]
fn a_character_starts_whole_and_without_gear() {
    let duel = Duel::preparing();
    for (seat, health, spell_points) in [(MERLIN, 16, 20), (CONAN, 40, 0)] {
        let sheet = duel.sheet(seat);
        assert_eq!((sheet.health, sheet.spell_points), (health, spell_points));
        assert_eq!((sheet.weapon, sheet.armor, sheet.armor_class), (Weapon::None, Armor::None, 10));
    }
    assert_eq!((duel.status().turn, duel.status().legal.len()), (None, 0));
}

#[test]
fn a_class_is_chosen_once_and_before_any_gear() {
    let mut duel = Duel::new();
    let early = duel.refusal(MERLIN, json!({"do": "wield", "weapon": "sword"}));
    assert_eq!(early.message, "Choose a class first: fighter or wizard.");
    assert_eq!(duel.play(MERLIN, Command::choose(Class::Wizard)), [""; 0]);
    let again = duel.refusal(MERLIN, json!({"do": "choose", "class": "fighter"}));
    assert_eq!((again.code, duel.sheet(MERLIN).kind), (ErrorCode::NotAllowed, Class::Wizard));
}

#[test]
fn gear_comes_on_and_off_with_a_line_each() {
    let mut duel = Duel::preparing();
    for (armor, class) in [(Armor::Plate, 2), (Armor::Chain, 5), (Armor::Leather, 8)] {
        let line = format!("Conan is now wearing {armor}");
        assert_eq!(duel.play(CONAN, Command::put_on(armor)), [line]);
        assert_eq!(duel.sheet(CONAN).armor_class, class);
    }
    assert_eq!(duel.play(CONAN, Command::TakeOffArmor), ["Conan is no longer wearing anything."]);
    assert_eq!(duel.play(CONAN, Command::wield(Weapon::Axe)), ["Conan is now wielding a(n) axe"]);
    assert_eq!(duel.play(CONAN, Command::Unwield), ["Conan is no longer wielding anything."]);
    assert_eq!(duel.sheet(CONAN), Duel::preparing().sheet(CONAN));
}

#[test]
fn a_wizard_may_wield_only_a_dagger_or_a_staff_and_wear_nothing() {
    let mut duel = Duel::preparing();
    duel.play(MERLIN, Command::wield(Weapon::Dagger));
    for weapon in [Weapon::Axe, Weapon::Sword] {
        let lines = duel.play(MERLIN, Command::wield(weapon));
        assert_eq!(lines, ["Weapon not allowed for this character class."]);
    }
    for armor in [Armor::Plate, Armor::Chain, Armor::Leather] {
        let lines = duel.play(MERLIN, Command::put_on(armor));
        assert_eq!(lines, ["Armor not allowed for this character class."]);
    }
    assert_eq!(
        (duel.sheet(MERLIN).weapon, duel.sheet(MERLIN).armor),
        (Weapon::Dagger, Armor::None)
    );
}

#[test]
fn nobody_strikes_before_both_are_ready() {
    let mut duel = Duel::preparing();
    duel.play(MERLIN, Command::Ready);
    assert_eq!(duel.refusal(MERLIN, json!({"do": "attack"})).code, ErrorCode::WrongPhase);
    assert_eq!(duel.refusal(MERLIN, json!({"do": "unwield"})).code, ErrorCode::NotAllowed);
    assert_eq!(duel.play(CONAN, Command::Ready), [""; 0]);
    assert_eq!((duel.status().phase, duel.status().turn), (Phase::Battle, Some(MERLIN)));
    assert_eq!(duel.refusal(MERLIN, json!({"do": "ready"})).code, ErrorCode::WrongPhase);
}

#[test]
fn ready_without_a_class_makes_a_fighter() {
    let mut duel = Duel::new();
    duel.play(MERLIN, Command::Ready);
    assert_eq!((duel.sheet(MERLIN).kind, duel.sheet(MERLIN).health), (Class::Fighter, 40));
}

#[test]
fn after_a_minute_everyone_goes_in_as_they_stand() {
    let mut duel = Duel::new();
    duel.play(MERLIN, Command::choose(Class::Wizard));
    duel.wait(60 * SECOND - 2);
    assert_eq!(duel.status().phase, Phase::Prepare);
    assert_eq!(duel.wait(1), [""; 0]);
    assert_eq!(duel.status().phase, Phase::Battle);
    assert_eq!([MERLIN, CONAN].map(|seat| duel.sheet(seat).kind), [Class::Wizard, Class::Fighter]);
}

#[test]
fn after_fifty_changes_of_gear_only_ready_is_left() {
    let mut duel = Duel::preparing();
    for _ in 0..25 {
        duel.play(MERLIN, Command::wield(Weapon::Staff));
        duel.play(MERLIN, Command::wield(Weapon::Sword));
    }
    assert_eq!(duel.refusal(MERLIN, json!({"do": "unwield"})).code, ErrorCode::NotAllowed);
    duel.play(CONAN, Command::Unwield);
    duel.play(MERLIN, Command::Ready);
}

#[test]
fn the_dice_choose_who_starts_and_a_rematch_lets_the_other() {
    let starts_second = |&seed: &u64| {
        let seats = [("Merlin", None), ("Conan", None)];
        let mut duel = Duel(Referee::trial(&Options::default(), &seats, seed).unwrap());
        duel.play(MERLIN, Command::Ready);
        duel.play(CONAN, Command::Ready);
        let first = duel.status().turn.unwrap();
        assert_eq!(duel.0.game().rematch().unwrap().first_seat, Some(first.other()));
        first == CONAN
    };
    assert!((170..230).contains(&(0..400).filter(starts_second).count()));
}

#[test]
fn the_first_seat_must_be_at_the_table() {
    let options = Options { first_seat: Some(Seat(2)) };
    let refusal =
        Referee::<Classic>::trial(&options, &[("A", None), ("B", None)], 0).err().unwrap();
    assert_eq!(refusal.message, "`first_seat` must be 0 or 1, not 2.");
}

#[test]
fn a_missing_or_unknown_value_is_refused_with_the_right_ones() {
    let mut duel = Duel::preparing();
    for (command, right) in [
        (json!({"do": "choose", "class": "bard"}), "fighter, wizard"),
        (json!({"do": "wield"}), "dagger, axe, staff, sword, none"),
        (json!({"do": "put_on_armor", "armor": "silk"}), "plate, chain, leather, none"),
        (json!({"do": "cast", "target": 1}), "Fireball, Lightning Bolt, Heal"),
        (json!({"do": "cast", "spell": "Heal", "target": 2}), "0, 1"),
        (json!({"do": "dance"}), "ready, attack, cast"),
    ] {
        let refusal = duel.refusal(MERLIN, command);
        assert_eq!(refusal.code, ErrorCode::BadCommand);
        assert!(refusal.message.contains(right), "{refusal}");
    }
}
