use super::*;

fn queen(buildings: &[(Kind, i16, i16, u8)]) -> Field {
    let mut field = Field::with(Kind::Queen, Movement::AvoidWalls, buildings);
    field.put_hero(0, 8, Direction::Right);
    field
}

#[test]
fn a_hero_walks_5_cells_a_second_however_fast_the_commands_come() {
    let mut field = Field::new(&[]);
    let king = field.put_hero(0, 0, Direction::Up);
    for _ in 0..SECOND {
        field.referee.apply(ADA, Command::step(Direction::Right)).unwrap();
        field.order(Command::step(Direction::Right));
    }
    assert_eq!(field.place(king), (5, 0));
}

#[test]
fn a_newer_step_replaces_the_one_that_waits() {
    let mut field = Field::new(&[]);
    let king = field.put_hero(0, 0, Direction::Up);
    for direction in [Direction::Right, Direction::Right, Direction::Down] {
        field.order(Command::step(direction));
    }
    field.run(SECOND);
    assert_eq!(field.place(king), (1, 1));
}

#[test]
fn walls_buildings_and_the_edge_block_a_hero_who_still_turns() {
    let mut field = Field::new(&[(Kind::Wall, 1, 0, 1), (Kind::Hut, 0, 1, 1)]);
    let king = field.put_hero(0, 0, Direction::Up);
    for direction in [Direction::Right, Direction::Down, Direction::Left] {
        field.order(Command::step(direction));
        assert_eq!(
            (field.place(king), field.find(king).unwrap().facing),
            ((0, 0), Some(direction))
        );
    }
}

#[test]
fn a_hero_turns_at_once_though_the_step_must_wait() {
    let mut field = Field::new(&[]);
    let king = field.put_hero(5, 5, Direction::Up);
    field.order(Command::step(Direction::Right));
    field.order(Command::step(Direction::Down));
    assert_eq!(
        (field.place(king), field.find(king).unwrap().facing),
        ((6, 5), Some(Direction::Down))
    );
}

#[test]
fn the_king_strikes_the_cell_he_faces_twice_a_second() {
    let mut field =
        Field::new(&[(Kind::Wall, 1, 0, 1), (Kind::Wall, 2, 0, 1), (Kind::Hut, 0, 1, 1)]);
    field.put_hero(0, 0, Direction::Right);
    field.order(Command::Attack);
    assert_eq!([(1, 0), (2, 0), (0, 1)].map(|(x, y)| field.damage(x, y)), [30, 0, 0]);
    field.run(BEAT - 2);
    assert_eq!(field.refusal(Command::Attack).code, ErrorCode::NotReady);
    field.run(1);
    field.order(Command::Attack);
    assert_eq!(field.damage(1, 0), 60);
}

#[test]
fn the_leviathan_axe_hits_each_building_within_3_cells_once() {
    let places = [(8, 5), (7, 7), (9, 5), (8, 6)];
    let walls = places.map(|(x, y)| (Kind::Wall, x, y, 1));
    let mut field = Field::new(&[&walls[..], &[(Kind::Hut, 3, 4, 5)]].concat());
    field.put_hero(5, 5, Direction::Up);
    field.order(Command::Special);
    assert_eq!((places.map(|(x, y)| field.damage(x, y)), field.damage(3, 4)), ([40, 40, 0, 0], 40));
    field.run(6 * SECOND - 2);
    assert_eq!(field.refusal(Command::Special).message, "Your special attack is ready in 1 s.");
    field.run(1);
    field.order(Command::Special);
}

#[test]
fn the_queen_hits_each_building_once_in_the_5_by_5_that_is_8_cells_ahead() {
    let places = [(6, 6), (10, 10), (5, 8), (11, 8), (8, 11)];
    let walls = places.map(|(x, y)| (Kind::Wall, x, y, 1));
    let mut field = queen(&[&walls[..], &[(Kind::Hut, 7, 7, 1)]].concat());
    field.order(Command::Attack);
    assert_eq!((places.map(|(x, y)| field.damage(x, y)), field.damage(7, 7)), ([5, 5, 0, 0, 0], 5));
}

#[test]
fn the_eagle_arrow_lands_a_second_later_on_the_9_by_9_where_it_was_aimed() {
    let places = [(12, 4), (20, 12), (11, 8), (21, 8), (16, 13)];
    let mut field = queen(&places.map(|(x, y)| (Kind::Wall, x, y, 1)));
    field.order(Command::Special);
    field.order(Command::step(Direction::Down));
    field.run(SECOND - 2);
    assert_eq!(field.damage(12, 4), 0);
    field.run(1);
    assert_eq!(places.map(|(x, y)| field.damage(x, y)), [30, 30, 0, 0, 0]);
}

#[test]
fn a_fallen_heros_player_still_has_troops_and_spells() {
    let mut field = Field::new(&[]);
    let king = field.put_hero(0, 0, Direction::Up);
    field.body(king).health = 0;
    field.run(1);
    assert_eq!(field.refusal(Command::Attack).code, ErrorCode::NotAllowed);
    field.order(Command::spawn(Kind::Dragon, 1));
    field.order(Command::cast(tiltyard_protocol::siege::Spell::Rage));
    assert!(field.entities().last().unwrap().raging);
}
