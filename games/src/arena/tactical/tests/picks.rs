use serde_json::json;
use tiltyard_protocol::arena::tactical::Phase;

use super::*;
use crate::arena::gear;
use crate::arena::loadout::FIRST_LOADOUT;
use crate::arena::tactical::figures::{LINGER_TICKS, PICK_TICKS};

#[test]
fn a_blind_pick_shows_only_that_it_was_made() {
    let all_that_is_sent = |loadout| {
        let (mut duel, mut sent) = (Duel::picking(1), Vec::new());
        duel.order(ADA, Command::Choose(loadout)).referee.advance(&mut sent);
        assert_eq!(duel.status().sides.map(|side| side.picked), [true, false]);
        duel.referee.write_snapshot(Some(BRIN), 0, &mut sent);
        duel.referee.abandon();
        (String::from_utf8(sent).unwrap(), duel.referee.outcome())
    };
    assert_eq!(all_that_is_sent(WIZARD), all_that_is_sent(FIGHTER));
}

#[test]
fn both_picks_are_shown_once_both_are_in() {
    let mut duel = Duel::picking(1);
    duel.pick(FIGHTER, WIZARD);
    assert_eq!(duel.status().phase, Phase::Battle);
    assert_eq!(duel.status().sides.map(|side| side.loadout), [FIGHTER, WIZARD]);
    assert_eq!(duel.log, ["Round 1: Ada (fighter, sword, leather) against Brin (wizard, staff)"]);
    assert_eq!(
        [ADA, BRIN].map(|seat| (duel.health(seat), duel.body(seat).spell_points)),
        [(40, 0), (16, 20)]
    );
}

#[test]
fn a_pick_can_be_changed_until_the_round_begins() {
    let mut duel = Duel::picking(1);
    duel.order(ADA, Command::Choose(FIGHTER)).wait(5).pick(WIZARD, WIZARD);
    assert_eq!(duel.status().sides[0].loadout, WIZARD);
    assert_eq!(duel.refusal(ADA, Command::Choose(FIGHTER)), ErrorCode::WrongPhase);
}

#[test]
fn a_seat_that_does_not_pick_in_time_keeps_its_last_loadout() {
    let mut duel = Duel::picking(1);
    duel.order(BRIN, Command::Choose(WIZARD));
    assert_eq!(duel.ticks_until(|duel| duel.status().phase == Phase::Battle), PICK_TICKS);
    duel.body(ADA).health = 0;
    duel.wait(COUNT_DOWN_TICKS + LINGER_TICKS + PICK_TICKS);
    assert_eq!((duel.status().round, duel.status().phase), (2, Phase::Battle));
    assert_eq!(duel.status().sides.map(|side| side.loadout), [FIRST_LOADOUT, WIZARD]);
}

#[test]
fn a_wizard_may_not_pick_a_blade_or_armor() {
    for (weapon, armor) in
        [(Weapon::Sword, Armor::None), (Weapon::Axe, Armor::None), (Weapon::Staff, Armor::Leather)]
    {
        let pick = Command::Choose(Loadout::new(Class::Wizard, weapon, armor));
        assert_eq!(Duel::picking(1).refusal(ADA, pick), ErrorCode::NotAllowed);
    }
}

#[test]
fn nobody_fights_before_the_picks_are_in() {
    for command in [Command::Attack, Command::Charge, Command::step(Direction::Up)] {
        assert_eq!(Duel::picking(1).refusal(ADA, command), ErrorCode::WrongPhase);
    }
}

#[test]
fn a_missing_or_unknown_value_is_refused_with_the_right_ones() {
    let cases = [
        (json!({"do": "choose"}), "fighter, wizard"),
        (json!({"do": "choose", "class": "fighter", "weapon": "bow"}), "dagger, axe, staff, sword"),
        (json!({"do": "choose", "class": "wizard", "weapon": "none"}), "plate, chain, leather"),
        (json!({"do": "move"}), "up, down, left, right"),
        (json!({"do": "cast"}), "Fireball, Lightning Bolt, Heal"),
        (json!({"do": "cast", "spell": "Frost"}), "Fireball, Lightning Bolt, Heal"),
        (json!({"do": "dance"}), "`charge`"),
    ];
    for (command, values) in cases {
        let refusal = Duel::picking(1).send(command).unwrap_err();
        assert!(
            refusal.code == ErrorCode::BadCommand && refusal.message.contains(values),
            "{refusal}"
        );
    }
}

#[test]
fn a_spell_answers_to_the_same_names_as_in_the_classic_duel() {
    for name in ["Fireball", "FIREBALL", "fire ball", "LightningBolt", " Lightning_Bolt ", "heal"] {
        let spell: Spell = serde_json::from_value(json!(name)).unwrap();
        assert_eq!(spell.to_string(), gear::Spell::named(name).unwrap().name());
    }
}
