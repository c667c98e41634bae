//! The drills of the first lesson. Seat 0 is the pupil, and nobody falls or burns in them.

use tiltyard_protocol::arena::tactical::{Drill, Event, Lesson};
use tiltyard_protocol::arena::{Armor, Class, Loadout, Weapon};
use tiltyard_protocol::{Seat, Tick};

use super::Moment;
use super::round::Round;
use crate::arena::gear;
use crate::arena::loadout::FIRST_LOADOUT;
use crate::game::SECOND;

/// The coach's sword is the slowest blow to land, and so the easiest to dodge.
pub(super) const LOADOUTS: [Loadout; 2] =
    [FIRST_LOADOUT, Loadout::new(Class::Fighter, Weapon::Sword, Armor::Leather)];
/// A drill that is not done by then is passed over, so that a slow line traps nobody.
pub(super) const DRILL_TICKS: u32 = 30 * SECOND;
/// With how often each is to be done.
const DRILLS: [(Drill, u8); 6] = [
    (Drill::Walk, 1),
    (Drill::Strike, 2),
    (Drill::Dodge, 3),
    (Drill::Answer, 2),
    (Drill::Charge, 1),
    (Drill::Fight, 1),
];
const PUPIL: Seat = Seat(0);

#[derive(Clone, Default)]
pub(super) struct Course {
    place: usize,
    done: u8,
    began_at: Tick,
    /// The pupil dodged the coach's last blow, and has not struck since.
    has_opening: bool,
}

impl Course {
    pub(super) fn lesson(&self) -> Lesson {
        let (drill, needed) = DRILLS[self.place];
        Lesson { drill, needed, done: self.done, began_at: self.began_at }
    }

    pub(super) fn is_drilling(&self) -> bool {
        self.lesson().drill != Drill::Fight
    }

    /// Counts what the pupil did in the tick that the round has just played.
    pub(super) fn watch(&mut self, round: &mut Round, moment: &Moment) {
        let Lesson { drill, needed, .. } = self.lesson();
        let [pupil, coach] = round.duelists.each_ref().map(|duelist| duelist.body);
        self.done += u8::from(drill == Drill::Walk && pupil.cell().rings_to(coach.cell()) == 1);
        for happening in &moment.events {
            let counts = match happening.event {
                Event::Dodged(effect) if effect.seat == PUPIL => {
                    self.has_opening = true;
                    drill == Drill::Dodge
                }
                Event::Hit(effect) | Event::Blocked(effect) => {
                    let had_opening = std::mem::take(&mut self.has_opening);
                    effect.seat != PUPIL
                        && (drill == Drill::Strike
                            || (drill == Drill::Answer && had_opening)
                            || (drill == Drill::Charge && pupil.charge_at > moment.now))
                }
                _ => false,
            };
            self.done += u8::from(counts);
        }
        if self.done >= needed || moment.now >= self.began_at + DRILL_TICKS {
            (self.place, self.done, self.began_at) = (self.place + 1, 0, moment.now);
        }
        round.fire.closes_at = self.began_at + 2 * DRILL_TICKS;
        for body in round.duelists.iter_mut().map(|duelist| &mut duelist.body) {
            if body.health <= gear::damage(Weapon::Sword) {
                body.health = body.max_health;
            }
        }
    }
}
