use super::*;
use crate::game::SECOND;

#[test]
fn after_thirty_seconds_the_edge_burns_an_eighth_of_full_health_a_second() {
    for (loadout, left) in [(FIGHTER, 30), (WIZARD, 12)] {
        let mut duel = Duel::new(loadout, FIGHTER, 5);
        assert!(duel.place(ADA, 0, 6).wait(30 * SECOND).log.is_empty());
        assert_eq!((duel.wait(2 * SECOND).health(ADA), duel.health(BRIN)), (left, 40));
    }
}

#[test]
fn short_stays_in_the_fire_add_up() {
    let mut duel = Duel::new(FIGHTER, FIGHTER, 5);
    duel.wait(30 * SECOND).place(ADA, 0, 6).wait(15).place(ADA, 5, 6).wait(30);
    assert_eq!(duel.health(ADA), 40);
    assert_eq!(duel.place(ADA, 0, 6).wait(5).log, ["Ada burns for 5"]);
}

#[test]
fn the_fire_takes_the_ground_that_it_said_it_would() {
    let mut duel = Duel::new(FIGHTER, FIGHTER, 5);
    let foretold = duel.status().fire.unwrap();
    duel.ticks_until(|duel| duel.status().fire != Some(foretold));
    assert_eq!(duel.referee.sight().tick, foretold.closes_at);
    assert_eq!(duel.status().fire.unwrap().safe, foretold.next);
}

/// Both stand in the middle until the round ends, after Ada has done this.
fn winner_on_time(ada: impl FnOnce(&mut Duel)) -> Option<Seat> {
    let mut duel = Duel::new(WIZARD, FIGHTER, 5);
    ada(duel.place(ADA, 9, 5).place(BRIN, 11, 7).pillars(&[(10, 6)]));
    assert_eq!(duel.ticks_until(|duel| duel.status().result.is_some()), 60 * SECOND + 1);
    duel.status().result.unwrap().winner
}

#[test]
fn when_no_ground_is_left_the_greater_share_of_health_wins() {
    assert_eq!(winner_on_time(|duel| duel.body(BRIN).health = 39), Some(ADA));
    assert_eq!(winner_on_time(|duel| duel.body(ADA).health = 15), Some(BRIN));
}

#[test]
fn between_equal_shares_the_one_who_attacked_more_wins() {
    assert_eq!(winner_on_time(|duel| _ = duel.order(ADA, Command::Attack)), Some(ADA));
    assert_eq!(winner_on_time(|duel| _ = duel.cast(ADA, Spell::Heal)), None);
}
