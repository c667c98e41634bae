//! A tournament as it is read from the database, and how it is described to others.

use std::cmp::Reverse;
use std::collections::HashMap;

use jiff::Timestamp;
use tiltyard_protocol::tournament::{Pairing, PairingState, Standing, Tournament, TournamentState};
use tiltyard_protocol::{MatchId, PlayerId, TournamentId};

use super::draw::{self, Records, Score, Seed, Tie};
use super::when::Start;

pub(crate) struct TournamentRow {
    /// Without its standings, or what depends on the time.
    pub(crate) about: Tournament,
    pub(super) maker: PlayerId,
    /// The host or a moderator made it.
    pub(super) is_official: bool,
    pub(super) has_roster: bool,
    pub(super) ended: bool,
    /// The number of seeds, once the draw is made.
    pub(super) field: Option<u32>,
    /// If it has a zone.
    pub(super) start: Option<Start>,
    /// Its own id, or that of the first of those that it repeats.
    pub(super) series: TournamentId,
    /// The best first.
    pub(super) entrants: Vec<Entrant>,
    pub(super) ties: Vec<Tie>,
}

pub(super) struct Entrant {
    pub(super) player: PlayerId,
    pub(super) standing: Standing,
    pub(super) last_opponent: Option<PlayerId>,
    pub(super) seed: Option<Seed>,
}

impl TournamentRow {
    pub(super) fn state(&self) -> TournamentState {
        match self.ended {
            true => TournamentState::Ended,
            false if Timestamp::now() < self.about.starts_at => TournamentState::Waiting,
            false => TournamentState::Running,
        }
    }

    /// Whether it is a round robin or a knockout.
    pub(crate) fn has_draw(&self) -> bool {
        draw::largest_field(self.about.format).is_some()
    }

    pub(super) fn entrant(&self, player: PlayerId) -> Option<&Entrant> {
        self.entrants.iter().find(|it| it.player == player)
    }

    /// `None` if that player has been banned or deleted.
    pub(super) fn seeded(&self, seed: Seed) -> Option<&Entrant> {
        self.entrants.iter().find(|it| it.seed == Some(seed))
    }

    /// Works out its ties, and the standings that follow from them.
    pub(super) fn apply_draw(&mut self, field: u32, records: &Records) {
        self.ties = draw::ties(self.about.format, field, records);
        let scores = draw::scores(self.about.format, field, &self.ties);
        for Entrant { standing, seed, .. } in &mut self.entrants {
            let score = seed.and_then(|seed| scores.get(&seed)).copied();
            let Score { rank, points, played, is_eliminated } = score.unwrap_or_default();
            (standing.rank, standing.points, standing.played) = (rank, points, played);
            (standing.streak, standing.eliminated) = (false, is_eliminated);
            standing.out |= is_eliminated;
        }
        self.entrants.sort_by_key(|it| (it.standing.rank, Reverse(it.standing.points), it.seed));
        self.about.player_count = field;
    }

    pub(super) fn mark_playing(&mut self, matches: &HashMap<PlayerId, MatchId>) {
        for Entrant { player, standing, .. } in &mut self.entrants {
            standing.playing = matches.get(player).copied();
        }
    }

    /// What its reader is charged. Budgets are in bytes sent, so the rows read are turned into those.
    pub(super) fn cost(&self) -> usize {
        128 * (self.entrants.len() + self.ties.len()) + 16 * self.about.player_count as usize
    }

    /// The tournament as it is now, with at most so many standings and no pairings.
    pub(crate) fn summarise(&self, most: usize) -> Tournament {
        let mut about = self.about.clone();
        about.state = self.state();
        let next =
            if about.state == TournamentState::Waiting { about.starts_at } else { about.ends_at };
        let ms_left = next.duration_since(Timestamp::now()).as_millis().try_into().unwrap_or(0);
        about.ms_left = if self.ended { 0 } else { ms_left };
        about.standings = self.entrants.iter().take(most).map(|it| it.standing.clone()).collect();
        about
    }

    /// With its pairings, and then with all its standings.
    pub(super) fn describe(&self, most: usize) -> Tournament {
        let pairings = self.ties.iter().map(|tie| self.pairing(tie)).collect();
        Tournament { pairings, ..self.summarise(if self.has_draw() { usize::MAX } else { most }) }
    }

    fn pairing(&self, Tie { round, seeds, state, record }: &Tie) -> Pairing {
        let standings = seeds.map(|seed| Some(&self.seeded(seed?)?.standing));
        let [one, other] = standings.map(|it| it?.playing);
        let playing = one.filter(|_| one == other && *state == PairingState::Waiting);
        Pairing {
            round: *round,
            players: standings.map(|it| Some(it?.name.clone())),
            state: playing.map_or(*state, |_| PairingState::Playing),
            winner: record.winner.and_then(|it| seeds.iter().position(|seed| *seed == Some(it))),
            match_id: playing.or(record.last_match),
        }
    }
}
