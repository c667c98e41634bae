//! What a player is in for, whichever page is open: a queue, challenges, a tournament, a series.

use std::time::Duration;

use tiltyard_protocol::client::{ClientMessage, Decline, Queue};
use tiltyard_protocol::server::{Challenged, Queued, ServerMessage, Snapshot};
use tiltyard_protocol::tournament::{Tournament, TournamentState};
use tiltyard_protocol::{Name, Outcome, PlayerId, SeatedPlayer};

use super::context::Context;
use super::summary;

/// More than a server lets wait.
const MOST_CHALLENGES: usize = 8;
/// A challenge shows only after this long without a key, so that no key meant for another page
/// answers it.
const QUIET: Duration = Duration::from_millis(750);

#[derive(Default)]
pub(super) struct Engagements {
    /// And since when.
    pub(super) queue: Option<(Queued, Duration)>,
    /// The player has asked for a queue, and is to be shown it.
    pub(super) is_queueing: bool,
    pub(super) challenges: Vec<Challenged>,
    challenges_held_until: Duration,
    /// The one in which the player is being paired.
    pub(super) tournament: Option<Tournament>,
    series: Series,
}

/// The matches that the same players have had in a row, of one mode.
#[derive(Default)]
struct Series {
    mode: String,
    wins: Vec<(PlayerId, u32)>,
    matches: u32,
}

pub(super) fn people(players: &[SeatedPlayer]) -> usize {
    players.iter().filter(|player| player.bot.is_none()).count()
}

impl Engagements {
    pub(super) fn hold_challenges(&mut self, now: Duration) {
        self.challenges_held_until = now + QUIET;
    }

    pub(super) fn challenge_to_show(&self, now: Duration) -> Option<&Challenged> {
        self.challenges.first().filter(|_| self.challenges_held_until <= now)
    }

    pub(super) fn next_wake(&self, now: Duration) -> Option<Duration> {
        Some(self.challenges_held_until).filter(|at| *at > now && !self.challenges.is_empty())
    }

    /// Counts a result, and gives the score from the second match on.
    pub(super) fn count_series(&mut self, state: &Snapshot, outcome: &Outcome) -> Option<String> {
        let Series { mode, wins, matches } = &mut self.series;
        let is_known = |player: &SeatedPlayer| wins.iter().any(|(id, _)| *id == player.id);
        if *mode != state.mode
            || wins.len() != state.players.len()
            || !state.players.iter().all(is_known)
        {
            (*mode, *matches) = (state.mode.clone(), 0);
            *wins = state.players.iter().map(|player| (player.id, 0)).collect();
        }
        // Partners win together, and have no score between them.
        let mut winners = state.players.iter().filter(|it| outcome.winners.contains(&it.seat));
        if let (Some(winner), None, 2..) = (winners.next(), winners.next(), wins.len()) {
            wins.iter_mut().filter(|(id, _)| *id == winner.id).for_each(|(_, wins)| *wins += 1);
            *matches += 1;
        }
        let scores = wins.iter().map(|(id, wins)| {
            format!("{} {wins}", summary::names(state.players.iter().filter(|it| it.id == *id)))
        });
        (*matches > 1).then(|| format!("The series: {}.", scores.collect::<Vec<_>>().join(", ")))
    }
}

/// The place is kept while the player plays alone or watches.
fn request(game: &str, mode: &str, programs: bool) -> ClientMessage {
    ClientMessage::Queue(Queue { game: game.into(), mode: mode.into(), programs, keep: true })
}

impl Context {
    pub(super) fn queue(&mut self, game: &str, mode: &str, programs: bool) {
        self.engagements.is_queueing = true;
        self.send(request(game, mode, programs));
    }

    pub(super) fn ring(&mut self) {
        self.bells = self.bells.wrapping_add(self.session.alerts.bell.into());
        self.stale = true;
    }

    /// Says whether any challenge was from someone who is muted.
    pub(super) fn decline_muted(&mut self) -> bool {
        let is_muted = |it: &mut Challenged| self.muted.contains(&Name::key_of(&it.from));
        let muted = Vec::from_iter(self.engagements.challenges.extract_if(.., is_muted));
        for Challenged { code, .. } in &muted {
            self.send(ClientMessage::Decline(Decline { code: code.clone() }));
        }
        !muted.is_empty()
    }

    pub(super) fn receive_for_engagements(&mut self, message: &ServerMessage) {
        let own = &mut self.engagements;
        match message {
            ServerMessage::Welcome(welcome) => {
                (own.tournament, own.challenges) = (None, Vec::new());
                if let Some((queued, _)) = own.queue.as_ref().filter(|_| welcome.playing.is_none())
                {
                    let request = request(&queued.game, &queued.mode, queued.programs);
                    self.send(request);
                }
            }
            ServerMessage::Queued(queued) => {
                let since =
                    own.queue.as_ref().filter(|(old, _)| old.mode == queued.mode).map(|it| it.1);
                own.queue = Some((queued.clone(), since.unwrap_or(self.now)));
            }
            ServerMessage::Unqueued => own.queue = None,
            ServerMessage::Left(_) | ServerMessage::Table(_) => {
                _ = own.queue.take_if(|it| !it.0.keep)
            }
            ServerMessage::Snapshot(snapshot) if snapshot.seat.is_some() => {
                own.queue.take_if(|(queued, _)| !queued.keep || people(&snapshot.players) > 1);
                own.challenges.clear();
            }
            ServerMessage::Challenged(challenge) if own.challenges.len() < MOST_CHALLENGES => {
                own.challenges.push(challenge.clone());
                if !self.decline_muted() {
                    self.announce(format!("{} challenges you.", challenge.from));
                    self.ring();
                }
            }
            ServerMessage::ChallengeWithdrawn(gone) => {
                own.challenges.retain(|it| it.code != gone.code)
            }
            ServerMessage::Tournament(about) => {
                let has_ended = about.state == TournamentState::Ended;
                let was_in = own.tournament.take_if(|old| old.id == about.id).is_some();
                match &about.own {
                    Some(standing) if !standing.out && !has_ended => {
                        own.tournament = Some((**about).clone())
                    }
                    Some(_) if was_in && about.cancelled => {
                        self.tell(format!("{} has been cancelled.", about.name))
                    }
                    Some(it) if was_in && has_ended => self.tell(format!(
                        "{} is over. Your place: {} of {}.",
                        about.name, it.rank, about.player_count
                    )),
                    Some(_) if was_in => {
                        self.tell(format!("You are out of {} until you enter again.", about.name))
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
}
