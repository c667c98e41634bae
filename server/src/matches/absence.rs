//! Who is away or has paused, for how much longer the others wait, and when play goes on.

use std::time::Duration;

use smallvec::SmallVec;
use tiltyard_protocol::server::{Absent, Presence};
use tiltyard_protocol::{Seat, Tick};
use tokio::time::Instant;

/// The count before real-time play goes on.
pub(super) const COUNT: Duration = Duration::from_secs(3);
/// After a change of nodes, for which nobody has left their keys: time to see where things stand.
const MOVE_COUNT: Duration = Duration::from_millis(250);
/// A match that its player keeps paused for this long is taken to have been left.
const LONGEST_PAUSE: Duration = Duration::from_mins(15);

pub(super) struct Absence {
    /// The people who are still playing.
    people: SmallVec<[Person; 2]>,
    count: Duration,
    resumes_at: Option<Instant>,
    /// By whom, and since when.
    held: Option<(Seat, Instant)>,
    is_cut_off: bool,
    is_moving: bool,
    /// After so many ticks with no command, the people are taken to have gone.
    idle_ticks: Option<u32>,
    active_at: Tick,
}

struct Person {
    seat: Seat,
    allowance: Duration,
    /// Added to the allowance until the person first arrives.
    grace: Duration,
    away_since: Option<Instant>,
    returned: bool,
}

impl Person {
    fn time_left(&self, now: Instant) -> Option<Duration> {
        self.away_since.map(|since| (self.allowance + self.grace).saturating_sub(now - since))
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Consequence {
    Forfeit(Seat),
    Abandon,
    /// The count has run out.
    Resume,
    /// The seat has held its pause too long.
    Park(Seat),
}

impl Absence {
    pub(super) fn new(
        people: impl Iterator<Item = Seat>,
        allowance: Duration,
        count: Duration,
    ) -> Self {
        let people = people
            .map(|seat| Person {
                seat,
                allowance,
                grace: Duration::ZERO,
                away_since: None,
                returned: false,
            })
            .collect();
        Self {
            people,
            count,
            resumes_at: None,
            held: None,
            is_cut_off: false,
            is_moving: false,
            idle_ticks: None,
            active_at: Tick(0),
        }
    }

    pub(super) fn with_idle_limit(self, idle_ticks: Option<u32>, from: Tick) -> Self {
        Self { idle_ticks, active_at: from, ..self }
    }

    pub(super) fn note_activity(&mut self, tick: Tick) {
        self.active_at = tick;
    }

    pub(super) fn dismiss_idle(&mut self, tick: Tick, now: Instant) {
        if self.idle_ticks.is_some_and(|most| tick.since(self.active_at) >= most) {
            self.people.iter_mut().for_each(|person| _ = person.away_since.get_or_insert(now));
        }
    }

    pub(super) fn is_paused(&self) -> bool {
        let is_stopped = self.resumes_at.is_some() || self.held.is_some() || self.is_cut_off;
        (is_stopped && !self.is_deserted()) || self.anyone_away()
    }

    pub(super) fn hold(&mut self, seat: Seat, now: Instant) {
        self.held.get_or_insert((seat, now));
        self.resumes_at = None;
    }

    pub(super) fn holder(&self) -> Option<Seat> {
        self.held.map(|(seat, _)| seat)
    }

    pub(super) fn release_hold(&mut self, now: Instant) {
        if self.held.take().is_some() {
            self.start_count(now);
        }
    }

    pub(super) fn cut_off(&mut self, is_cut_off: bool, now: Instant) {
        (self.is_cut_off, self.resumes_at) = (is_cut_off, None);
        if !is_cut_off && self.held.is_none() {
            self.start_count(now);
        }
    }

    /// The next count is short, and nobody pays for it.
    pub(super) fn expect_move(&mut self) {
        self.is_moving = true;
    }

    /// Every person has left the match.
    pub(super) fn is_deserted(&self) -> bool {
        self.people.is_empty()
    }

    pub(super) fn anyone_away(&self) -> bool {
        self.people.iter().any(|person| person.away_since.is_some())
    }

    pub(super) fn is_away(&self, seat: Seat) -> bool {
        self.people.iter().any(|person| person.seat == seat && person.away_since.is_some())
    }

    pub(super) fn depart(&mut self, seat: Seat, now: Instant) {
        if let Some(person) = self.people.iter_mut().find(|person| person.seat == seat) {
            person.away_since.get_or_insert(now);
            self.resumes_at = None;
        }
    }

    /// For a seat that is empty at the start, which gets `wait` if that is more than its allowance.
    pub(super) fn await_first_arrival(&mut self, seat: Seat, wait: Duration, now: Instant) {
        self.depart(seat, now);
        for person in self.people.iter_mut().filter(|person| person.seat == seat) {
            person.grace = wait.saturating_sub(person.allowance);
        }
    }

    /// A new connection ends a pause, since its client may not know how to.
    pub(super) fn arrive(&mut self, seat: Seat, now: Instant) {
        self.release_hold(now);
        let Some(person) = self.people.iter_mut().find(|person| person.seat == seat) else {
            return;
        };
        if let Some(left) = person.time_left(now) {
            // Each count after a seat's first is charged to it, or flickering would stall for ever.
            let charge = if !self.is_moving && std::mem::replace(&mut person.returned, true) {
                self.count
            } else {
                Duration::ZERO
            };
            person.allowance = person.allowance.min(left).saturating_sub(charge);
            (person.grace, person.away_since) = (Duration::ZERO, None);
            self.start_count(now);
        }
    }

    /// The seat has left the match, and is not waited for.
    pub(super) fn excuse(&mut self, seat: Seat, now: Instant) {
        let was_waiting = self.anyone_away();
        self.people.retain(|person| person.seat != seat);
        if was_waiting {
            self.start_count(now);
        }
    }

    pub(super) fn start_count(&mut self, now: Instant) {
        self.resumes_at = None;
        if !self.anyone_away() {
            let is_short = std::mem::take(&mut self.is_moving);
            self.resumes_at = (!self.count.is_zero())
                .then(|| now + if is_short { MOVE_COUNT } else { self.count });
        }
    }

    /// Nobody forfeits to an empty room: while all are away, the match waits for the last of them.
    pub(super) fn rule(&mut self, now: Instant) -> Option<Consequence> {
        if self.resumes_at.take_if(|at| *at <= now).is_some() {
            return Some(Consequence::Resume);
        }
        if let Some((seat, _)) = self.held.take_if(|(_, since)| *since + LONGEST_PAUSE <= now) {
            return Some(Consequence::Park(seat));
        }
        let expired = |person: &Person| person.time_left(now) == Some(Duration::ZERO);
        let first = self.people.iter().find(|person| expired(person))?;
        if self.people.iter().any(|person| person.away_since.is_none()) {
            return Some(Consequence::Forfeit(first.seat));
        }
        self.people.iter().all(expired).then_some(Consequence::Abandon)
    }

    pub(super) fn presence(&self, now: Instant) -> Presence {
        let absent = self.people.iter().filter_map(|person| {
            let ms_left = person.time_left(now)?.as_millis() as u64;
            Some(Absent { seat: person.seat, ms_left })
        });
        let resumes_in_ms = self.resumes_at.map(|at| at.duration_since(now).as_millis() as u64);
        let (paused, paused_by) = (self.is_paused(), self.holder());
        Presence {
            paused,
            absent: absent.collect(),
            resumes_in_ms,
            paused_by,
            ..Default::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn duel() -> (Absence, impl Fn(u64) -> Instant) {
        let start = Instant::now();
        let absence = Absence::new(Seat::first(2), Duration::from_secs(60), COUNT);
        (absence, move |seconds| start + Duration::from_secs(seconds))
    }

    #[test]
    fn absences_add_up_to_a_forfeit() {
        let (mut absence, at) = duel();
        absence.depart(Seat(1), at(0));
        absence.arrive(Seat(1), at(40));
        absence.depart(Seat(1), at(100));
        assert_eq!(absence.presence(at(105)).absent[0].ms_left, 15_000);
        assert_eq!(absence.rule(at(119)), None);
        assert_eq!(absence.rule(at(120)), Some(Consequence::Forfeit(Seat(1))));
    }

    #[test]
    fn a_player_who_flickers_pays_for_the_counts() {
        let (mut absence, at) = duel();
        for flicker in 0..=20 {
            absence.depart(Seat(1), at(3 * flicker));
            assert_eq!(absence.rule(at(3 * flicker)), None);
            absence.arrive(Seat(1), at(3 * flicker));
        }
        absence.depart(Seat(1), at(63));
        assert_eq!(absence.rule(at(63)), Some(Consequence::Forfeit(Seat(1))));
    }

    #[test]
    fn play_goes_on_after_a_count_of_three() {
        let (mut absence, at) = duel();
        absence.depart(Seat(0), at(0));
        absence.arrive(Seat(0), at(10));
        assert_eq!((absence.rule(at(12)), absence.is_paused()), (None, true));
        assert_eq!((absence.rule(at(13)), absence.is_paused()), (Some(Consequence::Resume), false));
    }

    #[test]
    fn a_pause_that_is_asked_for_again_still_ends_after_a_quarter_of_an_hour() {
        let (mut absence, at) = duel();
        absence.hold(Seat(0), at(0));
        absence.hold(Seat(0), at(600));
        assert_eq!((absence.rule(at(899)), absence.is_paused()), (None, true));
        assert_eq!(absence.rule(at(900)), Some(Consequence::Park(Seat(0))));
    }

    #[test]
    fn a_match_that_everyone_left_is_abandoned_when_the_last_runs_out() {
        let (mut absence, at) = duel();
        absence.depart(Seat(0), at(0));
        absence.depart(Seat(1), at(30));
        assert_eq!(absence.rule(at(89)), None);
        assert_eq!(absence.rule(at(90)), Some(Consequence::Abandon));
        absence.arrive(Seat(1), at(89));
        assert_eq!(absence.rule(at(89)), Some(Consequence::Forfeit(Seat(0))));
    }
}
