//! Quick match: pairs those who wait for the same mode, by rating where it has one.

use std::time::Duration;

use tiltyard_games::Mode;
use tiltyard_protocol::server::{Error, Queued, ServerMessage};
use tiltyard_protocol::{Object, Player, Seat, build};
use tokio::time::Instant;

use super::table::seated;
use super::{Hall, State, Visitor};
use crate::matches::Opening;
use crate::setup::MatchSetup;

pub(super) struct Waiting {
    pub(super) player: Player,
    mode: Mode,
    /// `None` in a mode that is not rated.
    rating: Option<i32>,
    since: Instant,
}

impl Waiting {
    pub(super) fn notice(&self) -> Queued {
        let (game, mode) = (self.mode.game().to_owned(), self.mode.name().to_owned());
        build!(Queued { game, mode, rated: self.rating.is_some() })
    }

    fn mode_key(&self) -> (&'static str, &'static str) {
        (self.mode.game(), self.mode.name())
    }

    fn suits(&self, other: &Self) -> bool {
        let gap = self.rating.unwrap_or(0).abs_diff(other.rating.unwrap_or(0));
        self.mode_key() == other.mode_key() && gap <= window(self.since.min(other.since).elapsed())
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
    ) -> Result<(), Error> {
        let mut state = self.0.lock();
        let player = state.free_member(visitor)?;
        state.check_room()?;
        // This also ends any earlier wait, so nobody is in the queue twice to meet themselves.
        state.stand_up(player.id);
        let waiting = Waiting { player, mode, rating, since: Instant::now() };
        visitor.connection.send(&ServerMessage::Queued(waiting.notice()));
        state.queue.push(waiting);
        state.pair_queue();
        Ok(())
    }
}

impl State {
    pub(super) fn pair_queue(&mut self) {
        let mut queue = std::mem::take(&mut self.queue);
        queue.sort_by_key(|waiting| (waiting.mode_key(), waiting.rating));
        let mut queue = queue.into_iter().peekable();
        while let Some(one) = queue.next() {
            let Some(other) = queue.next_if(|other| one.suits(other) && self.check_room().is_ok())
            else {
                self.queue.push(one);
                continue;
            };
            let (first, second) =
                if one.since <= other.since { (one, other) } else { (other, one) };
            let players = vec![seated(&first.player, Seat(0)), seated(&second.player, Seat(1))];
            let setup = MatchSetup::new(first.mode, Object::new(), players, first.rating.is_some());
            self.launch(setup, Opening::New);
        }
    }
}

#[cfg(test)]
mod tests {
    use tiltyard_games::Catalog;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_wide_gap_is_paired_only_after_a_wait() {
        let mode = Catalog::default().modes()[0];
        let waiting =
            |rating| Waiting { player: Player::default(), mode, rating, since: Instant::now() };
        let novice = waiting(Some(1200));
        assert!(novice.suits(&waiting(Some(1350))));
        assert!(!novice.suits(&waiting(Some(1351))));
        tokio::time::advance(Duration::from_secs(3)).await;
        assert!(novice.suits(&waiting(Some(1800))));
        assert!(!novice.suits(&waiting(Some(1801))));
    }
}
