use std::collections::BTreeSet;

use super::*;
use crate::siege::VILLAGES;

#[test]
fn size_health_and_range_follow_the_level() {
    let cases = [
        (Kind::Hut, (2, 2), [50, 60, 70, 80, 90], None),
        (Kind::Wall, (1, 1), [140, 180, 220, 260, 300], None),
        (Kind::Cannon, (2, 2), [90, 120, 150, 180, 210], Some([5, 6, 6, 7, 7])),
        (Kind::WizardTower, (1, 1), [90, 120, 150, 180, 210], Some([5, 6, 6, 7, 7])),
    ];
    for (kind, size, healths, ranges) in cases {
        for (index, health) in healths.into_iter().enumerate() {
            let built = Field::new(&[(kind, 0, 0, index as u8 + 1)]).building(0, 0).unwrap();
            assert_eq!((built.w.unwrap_or(1), built.h.unwrap_or(1)), size);
            assert_eq!((built.health, built.max_health), (health, health));
            assert_eq!(built.range, ranges.map(|ranges| ranges[index]));
        }
    }
    let hall = Field::new(&[]).building(33, 14).unwrap();
    assert_eq!((hall.w, hall.h, hall.health), (Some(3), Some(4), 400));
}

#[test]
fn levels_are_rolled_from_1_to_5_unless_the_file_sets_them() {
    let options = Options { village: Some(VILLAGES[2].to_owned()), ..Default::default() };
    let field = Field::choosing(&options, 1);
    let levels = |kind| -> BTreeSet<_> {
        field.entities().iter().filter(|e| e.kind == kind).filter_map(|e| e.level).collect()
    };
    assert_eq!((levels(Kind::Wall), levels(Kind::Hut)), ([1, 2, 3, 4, 5].into(), [5].into()));
}

#[test]
fn a_defence_deals_4_plus_its_level_twice_a_second_up_to_its_range() {
    for (kind, edge) in [(Kind::Cannon, 1), (Kind::WizardTower, 0)] {
        // From the nearest cell, 6 along is in range, as is 4 by 4; 7 along and 5 by 4 are not.
        for ((dx, dy), damage) in [((6, 0), 14), ((7, 0), 0), ((4, 4), 14), ((5, 4), 0)] {
            let mut field = Field::new(&[(kind, 0, 0, 3)]);
            let king = field.put_hero(edge + dx, edge + dy, Direction::Up);
            field.run(SECOND);
            assert_eq!(field.wounds(king), damage, "{kind} at {dx}, {dy}");
        }
    }
}

#[test]
fn a_cannon_hits_only_the_nearest_ground_unit_and_ties_go_to_the_lowest_id() {
    let mut field = Field::new(&[(Kind::Cannon, 0, 0, 1)]);
    let troops = [(Kind::Archer, 4), (Kind::Archer, 3), (Kind::Archer, 3), (Kind::Dragon, 2)];
    let troops = troops.map(|(kind, x)| field.put(kind, x, 0));
    field.run(BEAT);
    assert_eq!(troops.map(|troop| field.wounds(troop)), [0, 5, 0, 0]);
}

#[test]
fn a_wizard_tower_hits_ground_and_air_in_the_3_by_3_round_its_target() {
    let mut field = Field::new(&[(Kind::WizardTower, 0, 0, 1)]);
    let troops = [(Kind::Dragon, 1, 0), (Kind::Archer, 2, 1), (Kind::Archer, 3, 0)];
    let troops = troops.map(|(kind, x, y)| field.put(kind, x, y));
    field.run(BEAT);
    assert_eq!(troops.map(|troop| field.wounds(troop)), [5, 5, 0]);
}

#[test]
fn wizard_towers_can_hit_a_healer_and_cannons_cannot() {
    for (kind, damage) in [(Kind::WizardTower, 5), (Kind::Cannon, 0)] {
        let mut field = Field::new(&[(kind, 0, 0, 1)]);
        let healer = field.put(Kind::Healer, 3, 0);
        field.run(BEAT);
        assert_eq!(field.wounds(healer), damage);
    }
}

/// The King stands beside a wall at 5, 5, and his next blow fells it.
fn about_to_fall(level: u8) -> (Field, EntityId) {
    let mut field = Field::new(&[(Kind::Wall, 5, 5, level), (Kind::Wall, 6, 5, 3)]);
    let town = &mut field.referee.game_mut().battle.town;
    let site = town.site_at(Cell::new(5, 5)).unwrap();
    town.damage(site, town[site].health - 1);
    let king = field.put_hero(4, 5, Direction::Right);
    (field, king)
}

#[test]
fn a_level_2_wall_falls_quietly_and_a_level_3_wall_kills_the_hero_beside_it() {
    for (level, blast, health) in [(2, None, 200), (3, Some(2), 0)] {
        let (mut field, king) = about_to_fall(level);
        assert_eq!(field.building(5, 5).unwrap().blast, blast);
        field.order(Command::Attack);
        assert_eq!((field.building(5, 5), field.health(king)), (None, health));
    }
}

#[test]
fn a_blast_reaches_2_cells_and_not_3_and_spares_buildings() {
    let (mut field, _) = about_to_fall(3);
    let troops = [(3, 5), (7, 7), (2, 5), (7, 8)].map(|(x, y)| field.put(Kind::Barbarian, x, y));
    field.order(Command::Attack);
    assert_eq!(troops.map(|troop| field.health(troop)), [0, 0, 100, 100]);
    assert_eq!(field.damage(6, 5), 0);
}

#[test]
fn a_blast_spares_a_dragon_over_it_but_not_a_hidden_archer() {
    let (mut field, _) = about_to_fall(5);
    let troops = [Kind::Dragon, Kind::StealthArcher].map(|kind| field.put(kind, 5, 4));
    field.order(Command::Attack);
    assert_eq!(troops.map(|troop| field.health(troop)), [100, 0]);
}
