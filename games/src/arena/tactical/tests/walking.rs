use Direction::{Down, Left, Right, Up};

use super::*;
use crate::arena::tactical::ground::Ground;
use crate::arena::tactical::maps::{MAPS, STARTS};

#[test]
fn heavier_armor_walks_slower_however_fast_the_keys_come() {
    let steps_in_a_second = |loadout| {
        let mut duel = Duel::new(loadout, FIGHTER, 15);
        for _ in 0..21 {
            duel.step(ADA, Right).step(ADA, Right).wait(1);
        }
        duel.at(ADA).0 - 5
    };
    let armors = [Armor::Plate, Armor::Chain, Armor::Leather, Armor::None];
    assert_eq!(armors.map(|armor| steps_in_a_second(fighter(Weapon::Axe, armor))), [4, 5, 6, 6]);
    assert_eq!(steps_in_a_second(WIZARD), 7);
}

#[test]
fn a_newer_step_replaces_the_one_that_waits() {
    let mut duel = Duel::new(FIGHTER, FIGHTER, 9);
    duel.step(ADA, Right).wait(1).step(ADA, Up).step(ADA, Down).wait(20);
    assert_eq!(duel.at(ADA), (6, 7));
}

#[test]
fn pillars_walls_and_the_opponent_block_a_step_at_no_cost() {
    let mut duel = Duel::new(FIGHTER, FIGHTER, 9);
    duel.place(ADA, 0, 6).place(BRIN, 1, 6).pillars(&[(0, 5)]);
    for direction in [Left, Up, Right] {
        assert_eq!(duel.step(ADA, direction).wait(1).at(ADA), (0, 6));
    }
    assert_eq!(duel.step(ADA, Down).wait(1).at(ADA), (0, 7));
}

#[test]
fn the_dice_give_a_contested_cell_to_one_seat_or_the_other() {
    let ada_gets_it = |&seed: &u64| {
        let mut duel = Duel::seeded(FIGHTER, FIGHTER, 2, seed);
        duel.step(ADA, Right).step(BRIN, Left).wait(1);
        assert_eq!(duel.at(BRIN).0 - duel.at(ADA).0, 1);
        duel.at(ADA).0 == 6
    };
    assert!((80..=120).contains(&(0..200).filter(ada_gets_it).count()));
}

#[test]
fn orders_in_the_count_down_are_harmless() {
    let mut duel = Duel::picking(1);
    duel.pick(FIGHTER, FIGHTER)
        .step(ADA, Up)
        .order(ADA, Command::Attack)
        .wait(COUNT_DOWN_TICKS + 30);
    assert_eq!((duel.body(ADA).cell(), duel.kinds), (STARTS[0], vec!["round_began".to_owned()]));
}

#[test]
fn every_map_is_its_own_mirror_image_and_all_of_it_can_be_reached() {
    assert_eq!(STARTS[1], Cell::new(WIDTH - 1 - STARTS[0].x, STARTS[0].y));
    for map in &MAPS {
        for row in map.rows {
            assert_eq!((row.len(), row.chars().rev().collect()), (WIDTH as usize, row.to_owned()));
        }
        let floor = Ground::floor(&map.rows);
        let reached =
            (0..60).fold(Ground::from_iter([STARTS[0]]), |so_far, _| so_far.spread(&floor));
        assert!(reached == floor && floor.contains(STARTS[0]), "{}", map.name);
    }
}
