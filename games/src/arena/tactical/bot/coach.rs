//! The house bot in a lesson's drills: it gives the pupil what each one needs, slowly.

use tiltyard_protocol::arena::tactical::{Command, Drill, Entity, Lesson};
use tiltyard_protocol::{Direction, Seat};

use crate::arena::tactical::Sight;
use crate::arena::tactical::ground::Ground;
use crate::game::SECOND;

/// For the pupil to read a new drill.
const READING_TICKS: u32 = 3 * SECOND;
/// Between the end of its recovery and its next step or blow.
const STEP_REST_TICKS: u32 = SECOND / 4;
const BLOW_REST_TICKS: u32 = SECOND;
/// A charge is taught from this far.
const CHARGE_GAP: u32 = 4;

pub(super) fn act(lesson: Lesson, seat: Seat, sight: &Sight) -> Option<Command> {
    let character =
        |seat| sight.entities.iter().filter_map(Entity::character).find(|it| it.seat == seat);
    let (me, pupil) = (character(seat)?, character(seat.other())?);
    let (gap, rested) = (me.cell().rings_to(pupil.cell()), sight.tick.since(me.ready_at));
    let step = |sign: i32| {
        let floor = Ground::floor(&sight.terrain);
        let ahead = Direction::ALL.map(|way| me.cell().step(way));
        let steps = Ground::from_iter([pupil.cell()]).steps_from(ahead, &floor);
        let open = (0..ahead.len()).filter(|&way| floor.contains(ahead[way]) && steps[way] > 0);
        open.max_by_key(|&way| sign * steps[way]).map(|way| Command::step(Direction::ALL[way]))
    };
    match lesson.drill {
        _ if pupil.doing.is_some() || rested == 0 => None,
        Drill::Charge if gap < CHARGE_GAP => step(1),
        _ if sight.tick < lesson.began_at + READING_TICKS => None,
        Drill::Dodge | Drill::Answer if gap == 1 => {
            (rested >= BLOW_REST_TICKS).then_some(Command::Attack)
        }
        Drill::Dodge | Drill::Answer if rested >= STEP_REST_TICKS => step(-1),
        _ => None,
    }
}
