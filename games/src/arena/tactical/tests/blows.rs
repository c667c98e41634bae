use Direction::{Right, Up};

use super::*;
use crate::arena::tactical::figures::hit_percent;

fn marks_of(weapon: Weapon, brin: (i16, i16)) -> Vec<(i16, i16)> {
    let mut duel = Duel::new(fighter(weapon, Armor::None), FIGHTER, 1);
    duel.place(BRIN, brin.0, brin.1).order(ADA, Command::Attack).wait(1).marked()
}

/// The ticks from Ada's attack to her next step.
fn rooted_for(loadout: Loadout, gap: i16) -> u32 {
    let mut duel = Duel::new(loadout, FIGHTER, gap);
    duel.order(ADA, Command::Attack)
        .wait(1)
        .step(ADA, Up)
        .ticks_until(|duel| duel.at(ADA) != (5, 6))
}

#[test]
fn each_weapon_marks_its_own_ground_towards_the_opponent() {
    assert_eq!(marks_of(Weapon::Dagger, (15, 6)), [(6, 6)]);
    assert_eq!(marks_of(Weapon::Staff, (15, 6)), [(6, 6), (7, 6)]);
    assert_eq!(marks_of(Weapon::Staff, (3, 5)), [(3, 5), (4, 5)]);
    assert_eq!(marks_of(Weapon::Sword, (15, 6)), [(6, 5), (6, 6), (6, 7)]);
    assert_eq!(marks_of(Weapon::Sword, (4, 7)), [(4, 6), (4, 7), (5, 7)]);
    assert_eq!(marks_of(Weapon::Axe, (15, 6)).len(), 8);
}

#[test]
fn a_staff_does_not_reach_through_a_pillar() {
    let mut duel = Duel::new(WIZARD, FIGHTER, 2);
    duel.pillars(&[(6, 6)]).order(ADA, Command::Attack).wait(30);
    assert_eq!(duel.kinds, ["dodged"]);
}

#[test]
fn every_attack_gives_a_quick_person_on_a_slow_link_time_to_answer() {
    let blows = [Weapon::None, Weapon::Dagger, Weapon::Axe, Weapon::Staff, Weapon::Sword]
        .into_iter()
        .flat_map(|weapon| {
            [Command::Attack, Command::Charge].map(|it| (fighter(weapon, Armor::None), it))
        });
    let spells =
        [Spell::Fireball, Spell::LightningBolt].map(|spell| (WIZARD, Command::cast(spell)));
    for (loadout, attack) in blows.chain(spells) {
        let mut duel = Duel::new(loadout, FIGHTER, 1);
        assert!(duel.order(ADA, attack).wait(1).body(ADA).doing.is_some());
        // 300 ms to react, 100 ms on the link, and the tick that the step is taken in.
        assert!(duel.ticks_until(|duel| duel.connected()) >= 9, "{loadout}: {attack:?}");
    }
}

#[test]
fn a_step_on_the_tick_that_a_blow_lands_escapes_it_and_a_later_one_does_not() {
    for (delay, connects) in [(14, false), (15, true)] {
        let mut duel = Duel::new(FIGHTER, FIGHTER, 1);
        duel.order(ADA, Command::Attack).wait(delay).step(BRIN, Right).wait(5);
        assert_eq!(duel.connected(), connects);
    }
}

#[test]
fn a_blow_lands_when_a_d20_and_the_armor_class_come_to_13() {
    let armors = [(Armor::Plate, 50), (Armor::Chain, 65), (Armor::Leather, 80), (Armor::None, 90)];
    for (armor, percent) in armors {
        let mut duel =
            Duel::new(fighter(Weapon::None, Armor::None), fighter(Weapon::Axe, armor), 1);
        duel.round().fire.closes_at.0 = u32::MAX;
        duel.body(BRIN).health = 2000;
        for _ in 0..2000 {
            duel.order(ADA, Command::Attack).wait(13);
        }
        assert!(((2000 - duel.health(BRIN)) - percent * 20).abs() < 50, "{armor}");
        assert_eq!(hit_percent(armor), percent);
    }
}

#[test]
fn a_blow_does_its_weapons_damage() {
    for (weapon, line) in [
        (Weapon::Dagger, "Ada's dagger hits Brin for 4"),
        (Weapon::Axe, "Ada's axe hits Brin for 6"),
        (Weapon::Staff, "Ada's staff hits Brin for 6"),
        (Weapon::Sword, "Ada's sword hits Brin for 10"),
        (Weapon::None, "Ada's fist hits Brin for 1"),
    ] {
        let mut duel = Duel::new(fighter(weapon, Armor::None), WIZARD, 1);
        duel.ticks_until(|duel| duel.order(ADA, Command::Attack).health(BRIN) < 16);
        assert_eq!(duel.log.last().unwrap(), line);
        assert!(line.ends_with(&format!(" {}", 16 - duel.health(BRIN))));
    }
}

#[test]
fn an_attacker_is_rooted_and_for_longer_in_armor_or_after_a_miss() {
    assert_eq!(rooted_for(fighter(Weapon::Dagger, Armor::Leather), 1), 9 + 4);
    assert_eq!(rooted_for(fighter(Weapon::Sword, Armor::Leather), 1), 14 + 12);
    assert_eq!(rooted_for(fighter(Weapon::Sword, Armor::Plate), 1), 14 + 12 + 6);
    assert_eq!(rooted_for(fighter(Weapon::Sword, Armor::Leather), 5), 14 + 12 + 12);
}

#[test]
fn an_attack_waits_a_moment_for_a_busy_character_and_then_lapses() {
    for (pressed_again_after, blows) in [(5, 1), (22, 2)] {
        let mut duel = Duel::new(FIGHTER, FIGHTER, 1);
        duel.order(ADA, Command::Attack)
            .wait(pressed_again_after)
            .order(ADA, Command::Attack)
            .wait(60);
        assert_eq!(duel.kinds.len(), blows);
    }
}

#[test]
fn a_held_walking_key_does_not_swallow_an_attack() {
    let mut duel = Duel::new(FIGHTER, FIGHTER, 2);
    duel.step(ADA, Right).wait(1).order(ADA, Command::Attack).step(ADA, Up).wait(60);
    assert!(duel.connected() && duel.at(ADA) == (6, 6));
}
