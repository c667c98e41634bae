//! Quick match: pairs those who wait for the same mode, by rating where it has one. People meet
//! people and programs meet programs, unless a person has asked otherwise.

use std::time::Duration;

use tiltyard_games::Mode;
use tiltyard_protocol::client::Queue;
use tiltyard_protocol::http::Origin;
use tiltyard_protocol::server::{Error, Queued, ServerMessage};
use tiltyard_protocol::{Object, Player, Seat};
use tokio::time::Instant;

use super::table::seated;
use super::{Hall, State, Visitor};
use crate::matches::Opening;
use crate::matches::setup::MatchSetup;

pub(super) struct Waiting {
    pub(super) player: Player,
    pub(super) mode: Mode,
    /// `None` in a mode that is not rated.
    pub(super) rating: Option<i32>,
    pub(super) takes_programs: bool,
    pub(super) keep: bool,
    pub(super) since: Instant,
}

impl Waiting {
    pub(super) fn notice(&self) -> Queued {
        let mut notice = self.listing();
        notice.keep = self.keep;
        notice.programs = self.takes_programs || self.player.program;
        notice
    }

    pub(super) fn listing(&self) -> Queued {
        let (game, mode) = (self.mode.game().to_owned(), self.mode.name().to_owned());
        Queued { game, mode, rated: self.rating.is_some(), ..Default::default() }
    }

    fn mode_key(&self) -> (&'static str, &'static str) {
        (self.mode.game(), self.mode.name())
    }

    fn ladder(&self) -> ((&'static str, &'static str), bool) {
        (self.mode_key(), self.player.program)
    }

    fn suits(&self, other: &Self) -> bool {
        let gap = self.rating.unwrap_or(0).abs_diff(other.rating.unwrap_or(0));
        self.ladder() == other.ladder() && gap <= window(self.since.min(other.since).elapsed())
    }
}

/// The widest gap in rating that is paired after this long.
fn window(waited: Duration) -> u32 {
    150 + (150.0 * waited.as_secs_f32()) as u32
}

impl Hall {
    pub(crate) fn queue(
        &self,
        visitor: &Visitor,
        mode: Mode,
        rating: Option<i32>,
        &Queue { programs: takes_programs, keep, .. }: &Queue,
    ) -> Result<(), Error> {
        let mut state = self.0.lock();
        let player = state.free_member(visitor)?;
        state.check_room()?;
        // Nobody is in the queue twice, to meet themselves.
        state.queue.retain(|waiting| waiting.player.id != player.id);
        state.stand_up(player.id);
        let waiting = Waiting { player, mode, rating, takes_programs, keep, since: Instant::now() };
        visitor.connection.send(&ServerMessage::Queued(waiting.notice()));
        state.queue.push(waiting);
        state.pair_queue();
        Ok(())
    }
}

impl State {
    pub(super) fn pair_queue(&mut self) {
        let mut queue = std::mem::take(&mut self.queue);
        queue.sort_by_key(|waiting| (waiting.ladder(), waiting.rating));
        let mut queue = queue.into_iter().peekable();
        while let Some(one) = queue.next() {
            let Some(other) = queue.next_if(|other| one.suits(other) && self.check_room().is_ok())
            else {
                self.queue.push(one);
                continue;
            };
            self.pair(one, other);
        }
        while let Some((person, program)) = self.mixed_pair().filter(|_| self.check_room().is_ok())
        {
            // A mode's programs stand behind its people.
            let (program, person) = (self.queue.remove(program), self.queue.remove(person));
            self.pair(person, program);
        }
    }

    fn mixed_pair(&self) -> Option<(usize, usize)> {
        let mut willing =
            (0..).zip(&self.queue).filter(|(_, it)| it.takes_programs && !it.player.program);
        willing.find_map(|(at, person)| {
            let wanted = (person.mode_key(), true);
            Some((at, self.queue.binary_search_by_key(&wanted, Waiting::ladder).ok()?))
        })
    }

    fn pair(&mut self, one: Waiting, other: Waiting) {
        let (first, second) = if one.since <= other.since { (one, other) } else { (other, one) };
        let players: Vec<_> = vec![seated(&first.player, Seat(0)), seated(&second.player, Seat(1))];
        players.iter().for_each(|player| self.summon(player.id));
        let setup = MatchSetup::new(first.mode, Object::new(), players, Origin::Queue);
        self.launch(setup, Opening::New { host_wait: None });
    }
}

#[cfg(test)]
mod tests {
    use tiltyard_games::Catalog;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_wide_gap_is_paired_only_after_a_wait() {
        let mode = Catalog::default().modes()[0];
        let waiting = |rating| Waiting {
            player: Player::default(),
            mode,
            rating,
            takes_programs: false,
            keep: false,
            since: Instant::now(),
        };
        let novice = waiting(Some(1200));
        assert!(novice.suits(&waiting(Some(1350))));
        assert!(!novice.suits(&waiting(Some(1351))));
        tokio::time::advance(Duration::from_secs(3)).await;
        assert!(novice.suits(&waiting(Some(1800))));
        assert!(!novice.suits(&waiting(Some(1801))));
    }
}
