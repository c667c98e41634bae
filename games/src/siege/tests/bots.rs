use tiltyard_protocol::{BotLevel, Tick};

use super::*;

const LEVELS: [BotLevel; 3] = [BotLevel::Easy, BotLevel::Normal, BotLevel::Hard];

fn partnered(level: BotLevel, village: Option<String>, hero: Kind) -> Field {
    let seats = [("Ada", None), ("Bot", Some(level))];
    let referee = Referee::trial(&Options { village, ..Default::default() }, &seats, 1).unwrap();
    let mut field = Field { referee, events: Vec::new() };
    field.order(Command::choose(hero));
    field.run_until(|field| field.status().phase == Phase::Battle);
    field
}

#[test]
fn the_hard_bot_wins_a_campaign() {
    let seats = [("Bot", Some(BotLevel::Hard))];
    let mut referee = Referee::<Siege>::trial(&Options::default(), &seats, 1).unwrap();
    while referee.verdict().is_none() {
        referee.step();
    }
    assert_eq!(referee.verdict().unwrap().winners, [ADA]);
}

#[test]
fn a_partner_brings_the_other_hero_and_fights_but_leaves_troops_and_spells_to_the_leader() {
    for (level, hero) in LEVELS.into_iter().zip([Kind::King, Kind::Queen, Kind::King]) {
        let mut field = partnered(level, None, hero);
        assert_ne!(field.entities().last().unwrap().kind, hero);
        field.run(100 * SECOND);
        assert!(field.status().destroyed >= 30, "{level:?}");
        assert!(field.entities().last().unwrap().seat == Some(BRIN), "{level:?} died");
        assert!(field.status().reserves.iter().all(|reserve| reserve.left == reserve.limit));
        assert!(field.status().spells.iter().all(|charge| charge.ready_at == Tick(0)));
    }
}

#[test]
fn a_partner_spawns_only_in_the_last_minute_and_once_the_leader_has_stopped() {
    let mut field = partnered(BotLevel::Hard, Some(village(&[])), Kind::King);
    let partner = field.entities().last().unwrap().id;
    field.body(partner).health = 0;
    field.run(110 * SECOND);
    field.order(Command::spawn(Kind::Healer, 1));
    let wait = field.run_until(|field| field.status().reserves[0].left < 10);
    assert_eq!(wait / SECOND, 20);
}

#[test]
fn a_partner_does_not_set_off_a_wall_beside_the_leader() {
    let walls = [(9, 7), (12, 7), (9, 10), (12, 10)].map(|(x, y)| (Kind::Wall, x, y, 3));
    let village = village(&[&walls[..], &[(Kind::Hut, 10, 8, 5)]].concat());
    let mut field = partnered(BotLevel::Hard, Some(village), Kind::King);
    let king = field.put_hero(10, 7, Direction::Up);
    let town = &mut field.referee.game_mut().battle.town;
    for x in [9, 12] {
        town.damage(town.site_at(Cell::new(x, 7)).unwrap(), 219);
    }
    field.run(100 * SECOND);
    assert_eq!(field.health(king), 200);
}

#[test]
fn a_partner_brings_the_queen_when_the_leader_lets_the_choice_lapse() {
    let seats = [("Ada", None), ("Bot", Some(BotLevel::Easy))];
    let referee = Referee::trial(&Options::default(), &seats, 1).unwrap();
    let mut field = Field { referee, events: Vec::new() };
    field.run_until(|field| field.status().phase == Phase::Battle);
    let hero = |seat| field.entities().iter().find(|unit| unit.seat == Some(seat)).unwrap().kind;
    assert_eq!([hero(ADA), hero(BRIN)], [Kind::King, Kind::Queen]);
}

#[test]
fn a_wounded_hero_attacks_a_defence_rather_than_lose_on_time() {
    let mut field =
        partnered(BotLevel::Normal, Some(village(&[(Kind::Cannon, 5, 5, 1)])), Kind::Queen);
    let king = field.entities().last().unwrap().id;
    field.body(king).health = 120;
    for troop in field.referee.game_mut().battle.reserves.iter_mut() {
        troop.left = 0;
    }
    field.run_until(|field| field.status().phase != Phase::Battle);
    assert_eq!(field.status().destroyed, 100);
}
