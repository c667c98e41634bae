use super::*;

#[test]
fn a_charge_rushes_up_to_the_opponent_and_ends_in_a_blow() {
    let mut duel = Duel::new(FIGHTER, WIZARD, 6);
    assert_eq!(duel.order(ADA, Command::Charge).wait(14).at(ADA), (5, 6));
    assert_eq!(duel.ticks_until(|duel| duel.connected()), 5);
    assert_eq!(duel.wait(30).at(ADA), (10, 6));
}

#[test]
fn it_takes_two_steps_to_leave_the_lane_and_then_the_charge_runs_past() {
    for (steps, connects, ends_at) in [(1, true, 9), (2, false, 12)] {
        let mut duel = Duel::new(FIGHTER, WIZARD, 5);
        duel.order(ADA, Command::Charge).wait(1);
        for _ in 0..steps {
            duel.step(BRIN, Direction::Up).wait(3);
        }
        assert_eq!((duel.wait(30).connected(), duel.at(ADA).0), (connects, ends_at));
    }
}

#[test]
fn a_pillar_stops_a_charge() {
    let mut duel = Duel::new(FIGHTER, WIZARD, 5);
    duel.pillars(&[(9, 6)]).order(ADA, Command::Charge).wait(40);
    assert_eq!((duel.at(ADA), duel.connected()), ((8, 6), false));
}

#[test]
fn two_who_charge_head_on_both_strike() {
    for gap in [6, 7] {
        let mut duel = Duel::new(FIGHTER, FIGHTER, gap);
        duel.order(ADA, Command::Charge).order(BRIN, Command::Charge).wait(40);
        assert!(duel.kinds.len() == 2 && !duel.kinds.contains(&"dodged".to_owned()));
    }
}

#[test]
fn a_charge_has_a_cooldown() {
    let mut duel = Duel::new(FIGHTER, FIGHTER, 15);
    duel.order(ADA, Command::Charge).wait(45);
    assert_eq!(duel.refusal(ADA, Command::Charge), ErrorCode::NotReady);
    duel.wait(10).order(ADA, Command::Charge);
    assert_eq!(duel.ticks_until(|duel| duel.body(ADA).doing.is_some()), 6);
}

#[test]
fn only_a_fighter_charges_and_only_a_wizard_casts() {
    let mut duel = Duel::new(FIGHTER, WIZARD, 5);
    assert_eq!(duel.refusal(BRIN, Command::Charge), ErrorCode::NotAllowed);
    assert_eq!(duel.refusal(ADA, Command::cast(Spell::Heal)), ErrorCode::NotAllowed);
}
