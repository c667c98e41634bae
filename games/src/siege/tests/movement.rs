use super::*;

const HUT: (Kind, i16, i16, u8) = (Kind::Hut, 10, 3, 5);

/// A hut behind a wall that runs down column 5, with these levels from the top.
fn behind_wall(movement: Movement, levels: &[u8]) -> Field {
    let walls = (0..).zip(levels).map(|(y, &level)| (Kind::Wall, 5, y, level));
    Field::with(Kind::King, movement, &walls.chain([HUT]).collect::<Vec<_>>())
}

fn harmed_walls(field: &Field, rows: i16) -> Vec<i16> {
    (0..rows).filter(|&y| field.building(5, y).is_none() || field.damage(5, y) > 0).collect()
}

#[test]
fn break_walls_goes_straight_through_a_wall_with_a_way_round() {
    let mut field = behind_wall(Movement::BreakWalls, &[1; 4]);
    let barbarian = field.put(Kind::Barbarian, 0, 3);
    field.run_until(|field| field.damage(10, 3) > 0);
    assert_eq!((harmed_walls(&field, 4), field.place(barbarian)), (vec![3], (9, 3)));
}

#[test]
fn avoid_walls_takes_the_shortest_way_round_however_long() {
    let mut field = behind_wall(Movement::AvoidWalls, &[1; 17]);
    field.put(Kind::Barbarian, 4, 3);
    let ticks = field.run_until(|field| field.damage(10, 3) > 0);
    let (down, across, up) = (14, 5, 13);
    assert_eq!((harmed_walls(&field, 17), ticks.div_ceil(BEAT)), (vec![], down + across + up + 1));
}

#[test]
fn a_walled_in_target_is_reached_through_the_least_wall() {
    let mut levels = [2; 18];
    levels[12] = 1;
    let mut field = behind_wall(Movement::AvoidWalls, &levels);
    field.put(Kind::Barbarian, 0, 3);
    field.run_until(|field| field.damage(10, 3) > 0);
    assert_eq!(harmed_walls(&field, 18), [12]);
}

#[test]
fn a_damaged_wall_is_less_wall() {
    let mut field = behind_wall(Movement::AvoidWalls, &[1; 18]);
    field.put_hero(4, 9, Direction::Right);
    field.order(Command::Attack);
    field.put(Kind::Barbarian, 0, 3);
    field.run_until(|field| field.damage(10, 3) > 0);
    assert_eq!(harmed_walls(&field, 18), [9]);
}

#[test]
fn a_troop_leaves_its_wall_for_a_breach_made_elsewhere() {
    let mut field = behind_wall(Movement::AvoidWalls, &[1; 18]);
    field.put(Kind::Barbarian, 4, 3);
    field.put_hero(4, 9, Direction::Right);
    for _ in 0..5 {
        field.run(BEAT);
        field.order(Command::Attack);
    }
    field.run_until(|field| field.damage(10, 3) > 0);
    assert!(field.building(5, 9).is_none() && field.damage(5, 3) < 20);
}

#[test]
fn a_detour_past_another_building_does_not_change_the_target() {
    let walls = (0..12).map(|y| (Kind::Wall, 5, y, 1));
    let mut field = Field::new(&walls.chain([HUT, (Kind::Hut, 2, 13, 1)]).collect::<Vec<_>>());
    field.put(Kind::Barbarian, 4, 3);
    field.run_until(|field| field.damage(10, 3) > 0);
    assert_eq!(field.damage(2, 13), 0);
}

#[test]
fn an_archer_shoots_over_a_wall_under_either_movement() {
    for movement in [Movement::AvoidWalls, Movement::BreakWalls] {
        let buildings = [(Kind::Wall, 8, 3, 1), HUT];
        let mut field = Field::with(Kind::King, movement, &buildings);
        let archer = field.put(Kind::Archer, 0, 3);
        field.run_until(|field| field.damage(10, 3) > 0);
        assert_eq!((field.place(archer), field.damage(8, 3)), ((7, 3), 0));
    }
}

#[test]
fn archers_breach_an_explosive_wall_from_beyond_its_blast() {
    let mut field = behind_wall(Movement::BreakWalls, &[3; 18]);
    let archers = [(); 7].map(|()| field.put(Kind::Archer, 0, 3));
    field.run_until(|field| field.building(5, 3).is_none());
    assert_eq!(archers.map(|archer| field.health(archer)), [60; 7]);
}
