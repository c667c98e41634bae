//! Results, counted by all that statistics can be asked for. Tallies add and subtract.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tiltyard_protocol::http::{LoadoutRate, ModeStats, Record, ReplaySummary, WinRate};
use tiltyard_protocol::{SeatOutcome, SeatResult};

use super::facet::has_bots;
use crate::accounts::aliases::Aliases;
use crate::db::Result;
use crate::matches::replay::{pack, unpack};

/// Wins, losses and draws.
pub(crate) type Counts = [i64; 3];

#[derive(Default)]
pub(crate) struct Tally(BTreeMap<(Kind, Subject), Counts>);

/// A kind of match.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Kind {
    pub(crate) game: String,
    pub(crate) mode: String,
    pub(crate) rated: bool,
    pub(crate) bots: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Subject {
    /// Each counts as a win.
    Matches,
    /// The first of two players, against the second.
    HeadToHead,
    /// A character, and the one that it met.
    Character(String, Option<String>),
    /// A class, a weapon and an armor.
    Loadout(String, String, String),
}

fn counts(result: SeatResult) -> Counts {
    [SeatResult::Win, SeatResult::Loss, SeatResult::Draw].map(|kind| (result == kind).into())
}

impl Tally {
    /// Counts every seat, or the seat of one player, or how two players did against each other.
    pub(crate) fn count(&mut self, summary: &ReplaySummary, name_keys: &[&str], aliases: &Aliases) {
        let ReplaySummary { game, mode, rated, players, outcome, .. } = summary;
        let kind =
            Kind { game: game.clone(), mode: mode.clone(), rated: *rated, bots: has_bots(summary) };
        let seat_of = |key: &&str| {
            let mut seats =
                players.iter().zip(&outcome.seats).filter(|(player, _)| !player.deleted);
            seats.find(|(player, _)| aliases.key_of(&player.name) == *key).map(|(_, seat)| seat)
        };
        let named: Vec<_> = name_keys.iter().filter_map(seat_of).collect();
        if let [one, other] = named[..] {
            // Partners who win or lose together have settled nothing between them.
            let result = match (one.result, other.result) {
                (SeatResult::Draw, SeatResult::Draw) => SeatResult::Draw,
                (own, SeatResult::Win) if own != SeatResult::Win => SeatResult::Loss,
                (SeatResult::Win, theirs) if theirs != SeatResult::Win => SeatResult::Win,
                _ => SeatResult::None,
            };
            return self.add(kind, Subject::HeadToHead, counts(result));
        }
        for seat in if name_keys.is_empty() { outcome.seats.iter().collect() } else { named } {
            for subject in subjects(summary, seat) {
                self.add(kind.clone(), subject, counts(seat.result));
            }
        }
        self.add(kind, Subject::Matches, [1, 0, 0]);
    }

    pub(crate) fn add(&mut self, kind: Kind, subject: Subject, more: Counts) {
        let counts = self.0.entry((kind, subject)).or_default();
        counts.iter_mut().zip(more).for_each(|(count, more)| *count += more);
    }

    /// Adds another tally `times` times, which may be -1.
    pub(crate) fn merge(&mut self, other: Self, times: i64) {
        for ((kind, subject), counts) in other.0 {
            self.add(kind, subject, counts.map(|count| count * times));
        }
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(&Kind, &Subject) -> bool) {
        self.0.retain(|(kind, subject), _| keep(kind, subject));
    }

    pub(crate) fn pack(&self) -> Result<Vec<u8>> {
        Ok(pack(&serde_json::to_vec(&Vec::from_iter(&self.0))?))
    }

    pub(crate) fn unpack(packed: &[u8]) -> Result<Self> {
        Ok(Self(serde_json::from_slice::<Vec<_>>(&unpack(packed)?)?.into_iter().collect()))
    }

    /// Each mode's subjects that have any result, with rated and unrated, bots and none, together.
    fn by_mode(self) -> impl Iterator<Item = (Kind, Subject, [u64; 3])> {
        let mut merged = Self::default();
        for ((kind, subject), counts) in self.0 {
            merged.add(Kind { rated: false, bots: false, ..kind }, subject, counts);
        }
        let whole = |((kind, subject), counts): (_, Counts)| {
            (kind, subject, counts.map(|count| count.max(0).unsigned_abs()))
        };
        merged.0.into_iter().map(whole).filter(|(.., counts)| *counts != [0; 3])
    }

    pub(crate) fn into_stats(self) -> Vec<ModeStats> {
        let mut modes: Vec<ModeStats> = Vec::new();
        for (Kind { game, mode, .. }, subject, [wins, losses, draws]) in self.by_mode() {
            let win_rate = wins as f64 / (wins + losses + draws) as f64;
            // A mode's count of matches comes before its other subjects.
            match (subject, modes.last_mut()) {
                (Subject::Matches, _) => {
                    modes.push(ModeStats { game, mode, matches: wins, ..Default::default() })
                }
                (Subject::Character(character, against), Some(stats)) => {
                    let list =
                        if against.is_some() { &mut stats.matchups } else { &mut stats.characters };
                    list.push(WinRate { character, against, wins, losses, draws, win_rate })
                }
                (Subject::Loadout(class, weapon, armor), Some(stats)) => stats
                    .loadouts
                    .push(LoadoutRate { class, weapon, armor, wins, losses, draws, win_rate }),
                _ => {}
            }
        }
        modes
    }

    pub(crate) fn into_records(self) -> Vec<Record> {
        let record = |(Kind { game, mode, .. }, _, counts): (_, _, [u64; 3])| {
            let [wins, losses, draws] = counts.map(|count| count as u32);
            Record { game, mode, wins, losses, draws }
        };
        self.by_mode().map(record).collect()
    }
}

fn subjects(summary: &ReplaySummary, own: &SeatOutcome) -> BTreeSet<Subject> {
    let others = summary.outcome.seats.iter().filter(|other| other.seat != own.seat);
    let met: Vec<_> = others.flat_map(|other| &other.characters).map(Some).chain([None]).collect();
    let characters = own.characters.iter().flat_map(|character| {
        met.iter().map(|against| Subject::Character(character.clone(), against.cloned()))
    });
    let worn = summary.loadouts.iter().filter(|loadout| loadout.seat == own.seat).cloned();
    characters.chain(worn.map(|it| Subject::Loadout(it.class, it.weapon, it.armor))).collect()
}
