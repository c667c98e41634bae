use tiltyard_protocol::arena::tactical::Drill;
use tiltyard_protocol::{BotLevel, Tick};

use super::*;
use crate::arena::tactical::lesson::DRILL_TICKS;
use crate::game::{SECOND, Sight};

/// Each drill, and the tick at which it began, until the real round.
fn drills(pupil: impl Fn(&Sight<Tactical>) -> Option<Command>) -> (Vec<Tick>, Referee<Tactical>) {
    let seats = [("Ada", None), ("Brin", Some(BotLevel::Easy))];
    let mut lesson = Referee::<Tactical>::trial(&Options { lesson: true }, &seats, 1).unwrap();
    let mut starts = Vec::new();
    while starts.len() < 6 {
        lesson.step();
        let _ = pupil(lesson.sight()).map(|command| lesson.apply(ADA, command));
        starts.push(lesson.sight().status.lesson.unwrap().began_at);
        starts.dedup();
        assert_eq!(lesson.sight().status.result, None);
    }
    (starts, lesson)
}

/// Does what each drill says, and sees a mark 350 ms late.
fn willing(sight: &Sight<Tactical>) -> Option<Command> {
    let [me, coach] = [ADA, BRIN].map(|seat| {
        sight.entities.iter().filter_map(Entity::character).find(|it| it.seat == seat).unwrap()
    });
    let is_near = me.cell().rings_to(coach.cell()) == 1;
    let has_stumbled = coach.doing.is_none() && coach.ready_at > sight.tick + 6;
    match (sight.status.lesson?.drill, coach.doing) {
        _ if me.ready_at > sight.tick + 1 => None,
        (_, Some(swing)) if is_near && sight.tick >= swing.began_at + 7 => {
            Some(Command::step(Direction::Left))
        }
        (Drill::Walk, _) => Some(Command::step(Direction::Right)),
        (Drill::Strike, _) => Some(Command::Attack),
        (Drill::Answer, None) if has_stumbled => {
            Some(if is_near { Command::Attack } else { Command::step(Direction::Right) })
        }
        (Drill::Charge, _) if me.cell().rings_to(coach.cell()) >= 4 => Some(Command::Charge),
        _ => None,
    }
}

#[test]
fn a_pupil_who_does_as_told_passes_every_drill_within_a_minute() {
    let (starts, _) = drills(willing);
    assert!(starts.windows(2).all(|pair| pair[1].since(pair[0]) < DRILL_TICKS), "{starts:?}");
    assert!(starts[5] < Tick(60 * SECOND), "{starts:?}");
}

#[test]
fn one_who_stands_still_neither_falls_nor_burns_until_the_one_real_round() {
    let (starts, mut lesson) = drills(|_| None);
    assert_eq!(starts, [0, 1, 2, 3, 4, 5].map(|drill| Tick(drill * DRILL_TICKS)));
    let characters = lesson.sight().entities.iter().filter_map(Entity::character);
    assert_eq!(characters.map(|it| (it.x, it.health)).collect::<Vec<_>>(), [(3, 40), (17, 40)]);
    while lesson.sight().status.result.is_none() {
        lesson.step();
    }
    assert_eq!(lesson.verdict().unwrap().winners, [BRIN]);
    assert!(lesson.rematch_options().is_empty());
}
