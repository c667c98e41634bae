use Direction::{Down, Left, Up};

use super::*;

const PLATED: Loadout = fighter(Weapon::Sword, Armor::Plate);

#[test]
fn spells_cost_their_points_and_ignore_armor() {
    for (spell, cost, damage) in [(Spell::Fireball, 3, 5), (Spell::LightningBolt, 10, 10)] {
        for seed in 0..10 {
            let mut duel = Duel::seeded(WIZARD, PLATED, 6, seed);
            assert_eq!(duel.cast(ADA, spell).wait(1).body(ADA).spell_points, 20 - cost);
            assert_eq!(duel.wait(40).health(BRIN), 40 - damage);
        }
    }
}

#[test]
fn a_fireball_is_aimed_as_it_leaves_the_hand_and_can_then_be_side_stepped() {
    for (steps_after, health) in [(5, 35), (16, 40)] {
        let mut duel = Duel::new(WIZARD, FIGHTER, 6);
        duel.cast(ADA, Spell::Fireball).wait(steps_after).step(BRIN, Up).wait(50);
        assert_eq!(duel.health(BRIN), health);
    }
}

#[test]
fn nobody_walks_through_a_fireball() {
    for delay in 12..24 {
        let mut duel = Duel::new(WIZARD, FIGHTER, 6);
        duel.cast(ADA, Spell::Fireball).wait(delay).step(BRIN, Left).wait(50);
        assert_eq!(duel.health(BRIN), 35);
    }
}

#[test]
fn a_lightning_bolt_marks_a_lane_that_takes_two_steps_to_leave() {
    for (steps, health) in [(1, 30), (2, 40)] {
        let mut duel = Duel::new(WIZARD, FIGHTER, 6);
        assert!(duel.cast(ADA, Spell::LightningBolt).wait(1).marked().contains(&(15, 7)));
        for _ in 0..steps {
            duel.step(BRIN, Down).wait(4);
        }
        assert_eq!(duel.wait(20).health(BRIN), health);
    }
}

#[test]
fn a_pillar_stops_a_spell() {
    for spell in [Spell::Fireball, Spell::LightningBolt] {
        for pillar in [6, 10] {
            let mut duel = Duel::new(WIZARD, FIGHTER, 6);
            duel.pillars(&[(pillar, 6)]).cast(ADA, spell).wait(50);
            assert_eq!(duel.kinds, ["dodged"]);
        }
    }
}

#[test]
fn casting_roots_the_wizard() {
    let mut duel = Duel::new(WIZARD, FIGHTER, 6);
    duel.cast(ADA, Spell::Fireball).wait(1).step(ADA, Up);
    assert_eq!(duel.ticks_until(|duel| duel.at(ADA) != (5, 6)), 12 + 6);
}

#[test]
fn heal_takes_time_and_never_passes_the_maximum() {
    for (before, after, line) in [(4, 10, "Ada heals 6"), (14, 16, "Ada heals 2")] {
        let mut duel = Duel::new(WIZARD, FIGHTER, 6);
        duel.body(ADA).health = before;
        assert_eq!(duel.cast(ADA, Spell::Heal).wait(24).health(ADA), before);
        assert_eq!((duel.wait(1).health(ADA), duel.log), (after, vec![line.to_owned()]));
    }
}

#[test]
fn a_hit_interrupts_heal_up_to_its_last_tick_and_the_points_stay_spent() {
    let mut duel = Duel::new(WIZARD, WIZARD, 6);
    duel.cast(ADA, Spell::Heal).wait(11).cast(BRIN, Spell::LightningBolt).wait(14);
    assert_eq!(duel.log, ["Brin's Lightning Bolt hits Ada for 10", "Ada's Heal is interrupted"]);
    assert_eq!((duel.wait(5).health(ADA), duel.body(ADA).spell_points), (6, 20 - 6 + 1));
}

#[test]
fn spell_points_come_back_slowly_up_to_the_maximum() {
    let mut duel = Duel::new(WIZARD, FIGHTER, 6);
    duel.body(ADA).spell_points = 2;
    assert_eq!(duel.refusal(ADA, Command::cast(Spell::Fireball)), ErrorCode::NotReady);
    assert_eq!(duel.wait(100).body(ADA).spell_points, 6);
    assert_eq!((duel.wait(450).body(ADA).spell_points, duel.body(BRIN).spell_points), (20, 0));
}
