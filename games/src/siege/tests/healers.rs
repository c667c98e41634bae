use super::*;

/// An archer stays where it is put, provided that a hut is in its reach.
fn wounded(field: &mut Field, kind: Kind, (x, y): (i16, i16), health: i32) -> EntityId {
    let id = field.put(kind, x, y);
    field.body(id).health = health;
    id
}

const HUTS: [(Kind, i16, i16, u8); 3] =
    [(Kind::Hut, 0, 0, 5), (Kind::Hut, 6, 0, 5), (Kind::Hut, 18, 0, 5)];

#[test]
fn a_healer_flies_at_double_speed_to_the_closest_wounded() {
    let mut field = Field::new(&HUTS);
    wounded(&mut field, Kind::Archer, (0, 2), 10);
    wounded(&mut field, Kind::Archer, (8, 2), 60);
    let king = field.put_hero(19, 2, Direction::Up);
    field.body(king).health = 150;
    let healer = field.put(Kind::Healer, 10, 2);
    field.run(SECOND);
    assert_eq!(field.place(healer), (14, 2));
    field.run(SECOND + BEAT);
    assert_eq!((field.place(healer), field.health(king)), ((16, 2), 160));
}

#[test]
fn a_healer_heals_the_wounded_within_3_cells_and_those_within_1_of_them() {
    let mut field = Field::new(&HUTS);
    field.put(Kind::Healer, 3, 2);
    let places = [(0, 2), (6, 2), (7, 3), (8, 3), (0, 4)];
    let archers = places.map(|place| wounded(&mut field, Kind::Archer, place, 20));
    field.run(BEAT);
    assert_eq!(archers.map(|id| field.health(id)), [30, 30, 30, 20, 20]);
}

#[test]
fn a_healer_heals_no_further_than_full_health_and_then_rests() {
    let mut field = Field::new(&HUTS);
    let patient = wounded(&mut field, Kind::Archer, (0, 2), 57);
    let healer = field.put(Kind::Healer, 2, 2);
    field.run(5 * SECOND);
    assert_eq!((field.health(patient), field.place(healer)), (60, (2, 2)));
    assert_eq!(field.events.iter().filter(|event| matches!(event, Event::Healed(_))).count(), 1);
}

#[test]
fn a_troop_is_healed_once_in_2_seconds_however_many_healers_are_near() {
    let mut field = Field::new(&HUTS);
    let patient = wounded(&mut field, Kind::Archer, (0, 2), 10);
    for _ in 0..4 {
        field.put(Kind::Healer, 1, 2);
    }
    field.run_until(|field| field.health(patient) == 20);
    assert_eq!(field.run_until(|field| field.health(patient) != 20), 2 * SECOND);
    assert_eq!(field.health(patient), 30);
}

#[test]
fn neither_a_healer_nor_the_dead_are_healed() {
    let mut field = Field::new(&HUTS);
    field.put(Kind::Healer, 1, 2);
    field.put(Kind::Healer, 1, 2);
    let hurt = wounded(&mut field, Kind::Healer, (1, 2), 100);
    for _ in 0..BEAT {
        let dead = wounded(&mut field, Kind::Barbarian, (1, 2), 0);
        field.run(1);
        assert_eq!(field.find(dead), None);
    }
    assert_eq!(field.health(hurt), 100);
}

#[test]
fn a_hidden_archer_draws_no_healer_but_is_healed_within_ones_radius() {
    let mut field = Field::new(&HUTS);
    let far = wounded(&mut field, Kind::StealthArcher, (18, 2), 20);
    let near = wounded(&mut field, Kind::StealthArcher, (0, 2), 50);
    let healer = field.put(Kind::Healer, 2, 2);
    field.run(10 * SECOND);
    assert_eq!((field.place(healer), field.health(near), field.health(far)), ((2, 2), 60, 20));
    field.run_until(|field| field.health(far) > 20);
}
