use super::*;

#[test]
fn each_troop_has_its_own_limit_and_the_eleventh_barbarian_is_refused() {
    let mut field = Field::new(&[]);
    let limits = [
        (Kind::Barbarian, 10),
        (Kind::Archer, 7),
        (Kind::StealthArcher, 7),
        (Kind::Dragon, 3),
        (Kind::Balloon, 5),
        (Kind::Healer, 10),
    ];
    for (troop, limit) in limits {
        (0..limit).for_each(|_| field.order(Command::spawn(troop, 1)));
        assert_eq!(field.refusal(Command::spawn(troop, 2)).code, ErrorCode::NotAllowed);
        assert_eq!(field.entities().iter().filter(|entity| entity.kind == troop).count(), limit);
    }
    assert!(field.status().reserves.iter().all(|reserve| reserve.left == 0));
}

#[test]
fn a_troop_appears_at_the_point_named() {
    let mut field = Field::new(&[]);
    for point in 1..=3 {
        field.order(Command::spawn(Kind::Healer, point));
        let Entity { x, y, .. } = *field.entities().last().unwrap();
        assert_eq!(field.referee.sight().terrain[y as usize].as_bytes()[x as usize], b'0' + point);
    }
}

#[test]
fn a_wrong_troop_or_point_is_refused_with_the_right_ones() {
    let mut field = Field::new(&[]);
    assert!(
        field.refusal(Command::spawn(Kind::King, 1)).message.contains("stealth_archer, dragon")
    );
    for point in [0, 4] {
        assert!(field.refusal(Command::spawn(Kind::Archer, point)).message.contains("1, 2 or 3"));
    }
}

#[test]
fn a_troop_steps_twice_a_second_and_balloons_twice_as_often() {
    let mut field = Field::new(&[(Kind::Hut, 20, 0, 1)]);
    let kinds = [Kind::Barbarian, Kind::Archer, Kind::Dragon, Kind::Balloon];
    let troops = kinds.map(|kind| field.put(kind, 0, 0));
    field.run(2 * SECOND);
    assert_eq!(troops.map(|troop| field.place(troop).0), [4, 4, 4, 8]);
}

#[test]
fn each_troop_stops_at_its_reach_and_strikes_twice_a_second() {
    let troops = [
        (Kind::Barbarian, 1, 2),
        (Kind::Archer, 3, 1),
        (Kind::StealthArcher, 3, 1),
        (Kind::Dragon, 1, 3),
        (Kind::Balloon, 1, 2),
    ];
    for (kind, reach, damage) in troops {
        let mut field = Field::new(&[(Kind::Hut, 6, 0, 5)]);
        let troop = field.put(kind, 0, 0);
        field.run_until(|field| field.damage(6, 0) > 0);
        field.run(SECOND);
        assert_eq!(
            (field.place(troop), field.damage(6, 0)),
            ((6 - reach, 0), 3 * damage),
            "{kind}"
        );
    }
}

#[test]
fn a_troop_goes_for_the_nearest_building_that_is_no_wall_and_then_the_next() {
    let buildings = [(Kind::Hut, 0, 0, 1), (Kind::Hut, 9, 0, 1), (Kind::Wall, 6, 1, 1)];
    let mut field = Field::new(&buildings);
    field.put(Kind::Barbarian, 6, 0);
    field.run_until(|field| field.building(9, 0).is_none());
    assert_eq!((field.damage(0, 0), field.damage(6, 1)), (0, 0));
    field.run_until(|field| field.damage(0, 0) > 0);
}

#[test]
fn of_two_buildings_as_near_the_lower_id_is_chosen() {
    let mut field = Field::new(&[(Kind::Hut, 0, 0, 1), (Kind::Hut, 7, 0, 1)]);
    field.put(Kind::Archer, 4, 0);
    field.run(BEAT);
    assert_eq!((field.damage(0, 0), field.damage(7, 0)), (1, 0));
}

#[test]
fn a_balloon_passes_a_hut_for_a_defence_and_takes_the_hut_after() {
    let mut field = Field::new(&[(Kind::Hut, 1, 0, 1), (Kind::Cannon, 12, 0, 1)]);
    field.put(Kind::Balloon, 0, 0);
    field.run_until(|field| field.building(12, 0).is_none());
    assert_eq!(field.damage(1, 0), 0);
    field.run_until(|field| field.damage(1, 0) > 0);
}

#[test]
fn air_troops_fly_over_walls_and_buildings() {
    let buildings = [(Kind::Wall, 1, 0, 1), (Kind::Hut, 3, 0, 1), (Kind::Cannon, 9, 0, 1)];
    let mut field = Field::with(Kind::King, Movement::BreakWalls, &buildings);
    let (dragon, balloon) = (field.put(Kind::Dragon, 0, 0), field.put(Kind::Balloon, 0, 0));
    field.run(BEAT * 2);
    assert_eq!((field.place(dragon), field.place(balloon)), ((2, 0), (4, 0)));
    assert_eq!(field.damage(1, 0), 0);
}

#[test]
fn a_stealth_archer_is_hidden_at_9_95_seconds_and_shot_at_10() {
    // Spawning on each tick of a beat, one archer meets a shot at exactly each of the two times.
    let first_hit = |delay| {
        let mut field = Field::new(&[(Kind::Cannon, 3, 0, 5)]);
        field.run(delay);
        let archer = field.put(Kind::StealthArcher, 0, 0);
        field.run(10 * SECOND);
        assert!(field.find(archer).unwrap().hidden);
        assert_eq!((field.wounds(archer), field.damage(3, 0)), (0, 20));
        field.run(1);
        assert!(!field.find(archer).unwrap().hidden);
        10 * SECOND + field.run_until(|field| field.wounds(archer) > 0)
    };
    assert_eq!((0..BEAT).map(first_hit).min(), Some(10 * SECOND));
}

#[test]
fn a_stealth_archer_takes_splash_while_hidden() {
    let mut field = Field::new(&[(Kind::WizardTower, 3, 0, 1)]);
    let hidden = field.put(Kind::StealthArcher, 1, 0);
    field.run(BEAT);
    assert_eq!(field.wounds(hidden), 0);
    field.put(Kind::Archer, 0, 0);
    field.run(BEAT);
    assert_eq!(field.wounds(hidden), 5);
}
