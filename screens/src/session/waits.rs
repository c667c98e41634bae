//! The ways in which a player waits for a match: a queue, challenges and a tournament.

use std::time::Duration;

use tiltyard_protocol::server::{Challenged, Queued};
use tiltyard_protocol::tournament::{Tournament, TournamentState};

/// More than a server lets wait.
const MOST_CHALLENGES: usize = 8;
/// A challenge shows only after this long without a key, so that no key meant for another page
/// answers it.
const QUIET: Duration = Duration::from_millis(750);

#[derive(Default)]
pub(crate) struct Waits {
    queue: Option<(Queued, Duration)>,
    /// The hall has not told of the place since the last welcome, so it may have lapsed.
    is_queue_in_doubt: bool,
    challenges: Vec<Challenged>,
    challenges_held_until: Duration,
    tournament: Option<Tournament>,
}

impl Waits {
    /// The player's place in a queue, and since when they have had it.
    pub(crate) fn queue(&self) -> Option<&(Queued, Duration)> {
        self.queue.as_ref()
    }

    pub(crate) fn enter_queue(&mut self, queued: Queued, now: Duration) {
        let old = self.queue.take().filter(|(old, _)| old.mode == queued.mode);
        self.queue = Some((queued, old.map_or(now, |(_, since)| since)));
        self.is_queue_in_doubt = false;
    }

    pub(crate) fn queue_in_doubt(&self) -> Option<Queued> {
        self.queue.as_ref().filter(|_| self.is_queue_in_doubt).map(|(queued, _)| queued.clone())
    }

    pub(crate) fn leave_queue(&mut self) {
        self.queue = None;
    }

    pub(crate) fn add_challenge(&mut self, challenge: Challenged) {
        self.challenges.push(challenge);
        self.challenges.truncate(MOST_CHALLENGES);
    }

    pub(crate) fn take_challenges(
        &mut self,
        which: impl Fn(&Challenged) -> bool,
    ) -> Vec<Challenged> {
        self.challenges.extract_if(.., |challenge| which(challenge)).collect()
    }

    pub(crate) fn hold_challenges(&mut self, now: Duration) {
        self.challenges_held_until = now + QUIET;
    }

    pub(crate) fn challenge_to_show(&self, now: Duration) -> Option<&Challenged> {
        self.challenges.first().filter(|_| self.challenges_held_until <= now)
    }

    pub(crate) fn next_wake(&self, now: Duration) -> Option<Duration> {
        Some(self.challenges_held_until).filter(|at| *at > now && !self.challenges.is_empty())
    }

    /// The one in which the player is being paired.
    pub(crate) fn tournament(&self) -> Option<&Tournament> {
        self.tournament.as_ref()
    }

    /// Gives what to tell a player who is no longer in it.
    pub(crate) fn update_tournament(&mut self, about: &Tournament) -> Option<String> {
        let Tournament { name, player_count, .. } = about;
        let was_in = self.tournament.take_if(|old| old.id == about.id).is_some();
        let (own, has_ended) = (about.own.as_ref()?, about.state == TournamentState::Ended);
        if !own.out && !has_ended {
            self.tournament = Some(about.clone());
            return None;
        }
        was_in.then(|| match (about.cancelled, has_ended) {
            (true, _) => format!("{name} has been cancelled."),
            (_, true) => format!("{name} is over. Your place: {} of {player_count}.", own.rank),
            _ if own.eliminated => {
                format!(
                    "You are knocked out of {name}. Your place: {} of {player_count}.",
                    own.rank
                )
            }
            _ => format!("You are out of {name} until you enter again."),
        })
    }

    /// After a welcome, the hall tells again of whichever still stand.
    pub(crate) fn welcome(&mut self) {
        (self.tournament, self.challenges) = (None, Vec::new());
        self.is_queue_in_doubt = true;
    }
}
