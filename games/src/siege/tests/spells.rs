use tiltyard_protocol::siege::Spell;

use super::*;

#[test]
fn rage_doubles_a_troops_damage_and_speed_for_5_seconds() {
    let mut field = Field::new(&[(Kind::Hut, 1, 0, 5), (Kind::Cannon, 34, 5, 1)]);
    field.put(Kind::Barbarian, 0, 0);
    let (walker, flier) = (field.put(Kind::Barbarian, 0, 17), field.put(Kind::Balloon, 0, 5));
    field.order(Command::cast(Spell::Rage));
    field.run(2 * SECOND - 1);
    assert_eq!((field.place(walker), field.place(flier)), ((0, 9), (16, 5)));
    field.body(walker).health = 0;
    field.run(3 * SECOND);
    assert_eq!(field.damage(1, 0), 10 * 4);
    field.run(BEAT);
    assert_eq!(field.damage(1, 0), 10 * 4 + 2);
}

#[test]
fn rage_doubles_the_heros_damage_and_speed() {
    let mut field = Field::new(&[(Kind::Wall, 11, 0, 1)]);
    let king = field.put_hero(0, 0, Direction::Right);
    field.order(Command::cast(Spell::Rage));
    (0..SECOND).for_each(|_| field.order(Command::step(Direction::Right)));
    field.order(Command::Attack);
    assert_eq!((field.place(king), field.damage(11, 0)), ((10, 0), 60));
}

#[test]
fn heal_multiplies_the_health_of_the_living_by_one_and_a_half_up_to_the_maximum() {
    let mut field = Field::new(&[]);
    let king = field.put_hero(0, 0, Direction::Up);
    let [low, high, dead] = [(); 3].map(|()| field.put(Kind::Barbarian, 9, 0));
    for (id, health) in [(king, 100), (low, 40), (high, 90), (dead, 0)] {
        field.body(id).health = health;
    }
    field.order(Command::cast(Spell::Heal));
    assert_eq!([king, low, high, dead].map(|id| field.health(id)), [150, 60, 100, 0]);
}

#[test]
fn each_spell_can_be_cast_again_every_40_seconds() {
    let mut field = Field::new(&[]);
    for _ in 0..3 {
        field.order(Command::cast(Spell::Rage));
        field.order(Command::cast(Spell::Heal));
        field.run(40 * SECOND - 3);
        assert_eq!(field.refusal(Command::cast(Spell::Rage)).code, ErrorCode::NotReady);
        field.run(1);
    }
}
