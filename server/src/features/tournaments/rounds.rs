//! Plays a round robin or a knockout: starts each match that is due, and gives walkovers.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use tiltyard_games::Mode;
use tiltyard_protocol::tournament::Format;
use tiltyard_protocol::{MatchId, PlayerId};

use super::draw::{Seed, Tie};
use super::pairing::REST;
use super::row::{Entrant, TournamentRow};
use crate::hall::Hall;

/// A pairing that is given without a match.
pub(super) struct Walkover {
    pub(super) seeds: [Seed; 2],
    pub(super) winner: Option<Seed>,
}

/// Waits are counted in steps, so time in which the server stands still is not counted.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub(super) step: Duration,
    pub(super) wait_for_player: Duration,
}

#[derive(Default)]
pub(super) struct Rounds {
    /// The tournament's matches at the last step, each with its players.
    running: HashMap<MatchId, Vec<PlayerId>>,
    /// How long each pairing has waited for a player.
    pub(super) waits: HashMap<[Seed; 2], Duration>,
}

impl Rounds {
    /// True if a match has begun or ended since the last call. The results must then be read again.
    pub(super) fn note_matches(&mut self, running: HashMap<MatchId, Vec<PlayerId>>) -> bool {
        std::mem::replace(&mut self.running, running) != self.running
    }

    pub(super) fn step(
        &mut self,
        row: &TournamentRow,
        mode: Mode,
        hall: &Hall,
        pace: Pace,
    ) -> Vec<Walkover> {
        let present = row.entrants.iter().filter(|it| !it.standing.out).map(|it| it.player);
        let mut here = hall.pairable(present);
        here.retain(|_, it| row.about.programs || !it.is_program);
        let mut busy: HashSet<_> = self.running.values().flatten().copied().collect();
        let (mut stalled, mut can_go_on) = (Vec::new(), !busy.is_empty());
        for seeds in row.ties.iter().filter_map(Tie::due) {
            let players = seeds.map(|seed| Some(row.seeded(seed)?.player));
            if players.iter().flatten().any(|player| busy.contains(player)) {
                continue;
            }
            match players.map(|player| here.get_key_value(&player?)) {
                [Some((&one, first)), Some((&other, second))] => {
                    can_go_on = true;
                    // They are held for each other while they rest, so that the rounds keep their order.
                    busy.extend([one, other]);
                    if first.idle_since.max(second.idle_since).elapsed() >= REST {
                        hall.pair([one, other], mode, row.about.id);
                    }
                }
                found => stalled.push((seeds, found.map(|it| it.is_some()))),
            }
        }
        // In a round robin, a latecomer can make up every match for as long as others play.
        if row.about.format == Format::RoundRobin && can_go_on {
            stalled.clear();
        }
        self.wait_for(stalled, row, hall, pace)
    }

    /// Each stalled pairing comes with which of its two are here.
    fn wait_for(
        &mut self,
        stalled: Vec<([Seed; 2], [bool; 2])>,
        row: &TournamentRow,
        hall: &Hall,
        pace: Pace,
    ) -> Vec<Walkover> {
        let (before, mut called, mut walkovers) =
            (std::mem::take(&mut self.waits), HashSet::new(), Vec::new());
        for (seeds, are_here) in stalled {
            let waited = before.get(&seeds).map_or(Duration::ZERO, |it| *it + pace.step);
            self.waits.insert(seeds, waited);
            let missing = seeds.into_iter().zip(are_here).filter(|(_, is_here)| !is_here);
            let missing = Vec::from_iter(missing.filter_map(|(seed, _)| row.seeded(seed)));
            if missing.is_empty() || waited >= pace.wait_for_player {
                walkovers.push(Walkover { seeds, winner: walkover_winner(row, seeds, are_here) });
            } else if waited.is_zero() {
                // A player's roster must not be a way to send words to strangers.
                let has_come = |it: &&&Entrant| !it.standing.out || it.standing.played > 0;
                let told = missing.iter().filter(|it| row.is_official || has_come(it));
                called.extend(told.map(|it| it.player));
            }
        }
        let (name, seconds) = (&row.about.name, pace.wait_for_player.as_secs());
        for player in called {
            let call = format!("Your match in {name} is waiting. Take part within {seconds} s.");
            hall.tell(player, call);
        }
        walkovers
    }
}

/// Whoever is here. In a round robin someone may have left once the others were played, so there it
/// is otherwise whoever has played more.
fn walkover_winner(row: &TournamentRow, seeds: [Seed; 2], are_here: [bool; 2]) -> Option<Seed> {
    let played = |seed| row.seeded(seed).map_or(0, |it| it.standing.played);
    let is_round_robin = row.about.format == Format::RoundRobin;
    let claim =
        |side: usize| (are_here[side], if is_round_robin { played(seeds[side]) } else { 0 });
    (0..2).find(|side| claim(*side) > claim(1 - side)).map(|side| seeds[side])
}
