//! A duel's rounds, read from its replay, so that no match need be run again.

use memchr::{memchr, memmem, memrchr};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tiltyard_protocol::http::{Loadout, Round, RoundSeat};
use tiltyard_protocol::{Outcome, Seat, SeatResult};

/// How to read a mode's rounds, and what they can hold.
#[derive(Clone, Copy)]
pub struct RoundReader {
    /// Is given a snapshot and the frames that follow it, or nothing. Gives each round as those leave it.
    pub(crate) read: fn(&[u8], &Outcome) -> Vec<Begun>,
    /// Each a class, a weapon and an armor.
    pub loadouts: fn() -> Vec<[String; 3]>,
    pub maps: fn() -> Vec<String>,
    pub moves: fn() -> Vec<String>,
}

/// A round that has begun. A seat that has chosen nothing has an empty class.
pub(crate) struct Begun {
    pub(crate) round: Round,
    pub(crate) is_decided: bool,
}

impl Begun {
    /// A round that ends with the match has the match's result, but only if there was play in it.
    pub(crate) fn last(round: Round, has_play: bool, outcome: &Outcome) -> Self {
        let has_result = outcome.seats.iter().all(|seat| seat.result != SeatResult::None);
        let round = Round { winner: outcome.winners.first().copied(), ..round };
        Self { round, is_decided: has_play && has_result }
    }
}

/// Gathers the rounds of one replay, a chunk at a time.
pub struct Rounds<'a> {
    duel: Option<RoundReader>,
    outcome: &'a Outcome,
    begun: Vec<Begun>,
}

impl<'a> Rounds<'a> {
    pub fn new(duel: Option<RoundReader>, outcome: &'a Outcome) -> Self {
        let mut rounds = Self { duel, outcome, begun: Vec::new() };
        rounds.read(&[]);
        rounds
    }

    pub fn read(&mut self, lines: &[u8]) {
        for later in self.duel.iter().flat_map(|duel| (duel.read)(lines, self.outcome)) {
            self.begun.retain(|earlier| earlier.round.round != later.round.round);
            self.begun.push(later);
        }
    }

    /// What each seat had in every round, and the rounds that were decided.
    pub fn finish(self) -> (Vec<Loadout>, Vec<Round>) {
        let mut loadouts = Vec::new();
        for Begun { round: Round { round, seats, .. }, .. } in &self.begun {
            for (seat, own) in Seat::first(seats.len()).zip(seats.clone()) {
                let RoundSeat { class, weapon, armor, .. } = own;
                if !class.is_empty() {
                    loadouts.push(Loadout { seat, round: *round, class, weapon, armor });
                }
            }
        }
        let decided = self.begun.into_iter().filter(|begun| begun.is_decided);
        (loadouts, decided.map(|begun| begun.round).collect())
    }
}

/// A frame, or a snapshot's view.
#[derive(Deserialize)]
#[serde(bound = "E: DeserializeOwned, S: DeserializeOwned")]
pub(crate) struct Shown<E, S> {
    #[serde(default, alias = "entities")]
    pub(crate) changed: Vec<E>,
    pub(crate) status: Option<S>,
    view: Option<Box<Self>>,
}

/// The lines that hold `text`, from the last back. Only those that are taken are parsed.
pub(crate) fn backwards<'a, E: DeserializeOwned, S: DeserializeOwned>(
    lines: &'a [u8],
    text: &'a str,
) -> impl Iterator<Item = Shown<E, S>> + 'a {
    memmem::rfind_iter(lines, text).filter_map(|found| {
        let start = memrchr(b'\n', &lines[..found]).map_or(0, |end| end + 1);
        let end = memchr(b'\n', &lines[found..]).map_or(lines.len(), |end| found + end);
        let mut seen: Shown<E, S> = serde_json::from_slice(&lines[start..end]).ok()?;
        Some(seen.view.take().map_or(seen, |view| *view))
    })
}
