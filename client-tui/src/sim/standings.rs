//! Counts a contest's matches. The order in which they end changes nothing.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;
use tiltyard_games::Mode;
use tiltyard_protocol::http::wilson;
use tiltyard_protocol::{Outcome, Seat, SeatResult};

use super::program::Fault;

/// How many reasons for a refusal, and how many causes of a forfeit, are kept for a player.
const MOST_KINDS: usize = 20;

/// One player's part in a match.
pub(super) struct Part {
    player: usize,
    pub(super) seat: Seat,
    pub(super) fault: Option<Fault>,
    pub(super) turns: u64,
    pub(super) commands: u64,
    pub(super) refusals: Refusals,
}

impl Part {
    pub(super) fn new(player: usize, seat: Seat) -> Self {
        Self { player, seat, fault: None, turns: 0, commands: 0, refusals: Refusals::default() }
    }
}

#[derive(Clone, Default)]
pub(super) struct Refusals {
    total: u64,
    reasons: BTreeMap<String, u64>,
}

impl Refusals {
    pub(super) fn add(&mut self, reason: String) {
        self.merge(Self { total: 1, reasons: [(reason, 1)].into() });
    }

    fn merge(&mut self, other: Self) {
        self.total += other.total;
        for (reason, count) in other.reasons {
            *self.reasons.entry(reason).or_default() += count;
            trim(&mut self.reasons);
        }
    }
}

/// The first in the alphabet stay, so that their counts are whole.
fn trim<T>(kinds: &mut BTreeMap<String, T>) {
    if kinds.len() > MOST_KINDS {
        kinds.pop_last();
    }
}

#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Record {
    pub(super) wins: u64,
    pub(super) losses: u64,
    pub(super) draws: u64,
}

impl Record {
    /// To divide by. It is 1 for a player whom a stopped contest never came to.
    fn count(self) -> f64 {
        (self.wins + self.losses + self.draws).max(1) as f64
    }

    /// Of the points, with half of one for a draw.
    pub(super) fn share(self) -> f64 {
        (self.wins as f64 + self.draws as f64 / 2.0) / self.count()
    }

    fn add(&mut self, result: SeatResult) {
        *match result {
            SeatResult::Win => &mut self.wins,
            SeatResult::Draw => &mut self.draws,
            _ => &mut self.losses,
        } += 1;
    }
}

/// The first match that was lost for one cause.
#[derive(Clone)]
struct Example {
    number: u64,
    opponent: Option<usize>,
    output: Vec<String>,
    replay: Option<PathBuf>,
}

#[derive(Clone, Default)]
struct Tally {
    record: Record,
    against: BTreeMap<usize, Record>,
    score: i64,
    turns: u64,
    commands: u64,
    forfeits: u64,
    faults: BTreeMap<String, (u64, Example)>,
    refusals: Refusals,
}

pub(super) struct Standings {
    tallies: Vec<Tally>,
    pub(super) played: u64,
}

impl Standings {
    pub(super) fn new(players: usize) -> Self {
        Self { tallies: vec![Tally::default(); players], played: 0 }
    }

    /// A program that failed has lost, even if its opponent failed too.
    pub(super) fn add(
        &mut self,
        number: u64,
        parts: Vec<Part>,
        outcome: &Outcome,
        replay: Option<PathBuf>,
    ) {
        self.played += 1;
        let players = Vec::from_iter(parts.iter().map(|part| part.player));
        for Part { player, seat, fault, turns, commands, refusals } in parts {
            let (tally, seat) = (&mut self.tallies[player], &outcome.seats[seat.index()]);
            let opponent = players.iter().copied().find(|other| *other != player);
            let result = if fault.is_some() { SeatResult::Loss } else { seat.result };
            tally.record.add(result);
            opponent.inspect(|&opponent| tally.against.entry(opponent).or_default().add(result));
            tally.score += seat.score;
            tally.turns += turns;
            tally.commands += commands;
            tally.refusals.merge(refusals);
            if let Some(Fault { cause, output }) = fault {
                let example = Example { number, opponent, output, replay: replay.clone() };
                let (count, first) = tally.faults.entry(cause).or_insert((0, example.clone()));
                if (number, opponent) < (first.number, first.opponent) {
                    *first = example;
                }
                *count += 1;
                tally.forfeits += 1;
                trim(&mut tally.faults);
            }
        }
    }

    pub(super) fn results<'a>(&'a self, heading: &Heading<'a>) -> Results<'a> {
        let Heading { mode, seed, matches, ref labels } = *heading;
        let row = |(tally, &player): (&'a Tally, &&'a str)| {
            let (record, share) = (tally.record, tally.record.share());
            let [low, high] = wilson(share, record.count());
            let fault = |(cause, (count, first)): (&'a String, &'a (u64, Example))| Forfeit {
                cause,
                count: *count,
                first_match: first.number,
                opponent: first.opponent.map(|opponent| labels[opponent]),
                output: &first.output,
                replay: first.replay.as_ref().map(|path| path.display().to_string()),
            };
            Row {
                player,
                record,
                forfeits: tally.forfeits,
                turns: tally.turns,
                commands: tally.commands,
                refused: tally.refusals.total,
                share,
                low,
                high,
                mean_score: tally.score as f64 / record.count(),
                against: tally.against.iter().map(|(&it, &record)| (labels[it], record)).collect(),
                faults: tally.faults.iter().map(fault).collect(),
                refusals: &tally.refusals.reasons,
            }
        };
        let mut ranking = Vec::from_iter(self.tallies.iter().zip(labels).map(row));
        ranking.sort_by(|one, next| {
            next.share.total_cmp(&one.share).then(next.mean_score.total_cmp(&one.mean_score))
        });
        Results { mode: mode.to_string(), is_versus: mode.is_versus(), seed, matches, ranking }
    }
}

pub(super) struct Heading<'a> {
    pub(super) mode: Mode,
    pub(super) seed: &'a str,
    pub(super) matches: u64,
    pub(super) labels: Vec<&'a str>,
}

/// What `--json` prints.
#[derive(Serialize)]
pub(super) struct Results<'a> {
    pub(super) mode: String,
    #[serde(skip)]
    pub(super) is_versus: bool,
    pub(super) seed: &'a str,
    pub(super) matches: u64,
    pub(super) ranking: Vec<Row<'a>>,
}

#[derive(Serialize)]
pub(super) struct Row<'a> {
    pub(super) player: &'a str,
    #[serde(flatten)]
    pub(super) record: Record,
    /// They are among its losses.
    pub(super) forfeits: u64,
    /// How often a program was asked, and how often it sent a command.
    pub(super) turns: u64,
    pub(super) commands: u64,
    pub(super) refused: u64,
    pub(super) share: f64,
    pub(super) low: f64,
    pub(super) high: f64,
    pub(super) mean_score: f64,
    pub(super) against: BTreeMap<&'a str, Record>,
    pub(super) faults: Vec<Forfeit<'a>>,
    pub(super) refusals: &'a BTreeMap<String, u64>,
}

/// The matches that were lost for one cause, and the first of them.
#[derive(Serialize)]
pub(super) struct Forfeit<'a> {
    pub(super) cause: &'a str,
    pub(super) count: u64,
    #[serde(rename = "match")]
    pub(super) first_match: u64,
    pub(super) opponent: Option<&'a str>,
    pub(super) output: &'a [String],
    pub(super) replay: Option<String>,
}
