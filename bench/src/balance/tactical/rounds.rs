//! Plays seeded rounds between pairs of players, on every core.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::anyhow;
use tiltyard_games::Seed;
use tiltyard_games::lab::tactical::Tactical;
use tiltyard_games::lab::{Dice, Referee};
use tiltyard_protocol::Seat;
use tiltyard_protocol::arena::tactical::Options;

use super::players::Player;

/// Two players, and how many rounds they play.
pub(super) type Pairing = ([Player; 2], u64);

/// How the first player of a pairing fared.
#[derive(Default)]
pub(super) struct Record {
    won: u32,
    drawn: u32,
    /// The length of each round, without its count-down.
    ticks: Vec<u32>,
}

impl Record {
    pub(super) fn won_percent(&self) -> f64 {
        self.percent(self.won)
    }

    pub(super) fn drawn_percent(&self) -> f64 {
        self.percent(self.drawn)
    }

    pub(super) fn median_ticks(&self) -> u32 {
        let mut ticks = self.ticks.clone();
        ticks.sort_unstable();
        ticks.get(ticks.len() / 2).copied().unwrap_or(0)
    }

    fn percent(&self, count: u32) -> f64 {
        f64::from(count) * 100.0 / self.ticks.len() as f64
    }
}

/// A record for each pairing, in order. The result does not depend on the number of cores.
pub(super) fn play(pairings: &[Pairing]) -> anyhow::Result<Vec<Record>> {
    let next = AtomicUsize::new(0);
    let work = || -> anyhow::Result<Vec<_>> {
        let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&i| i < pairings.len());
        std::iter::from_fn(claim).map(|i| Ok((i, play_pairing(i as u64, pairings[i])?))).collect()
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let mut records = Vec::new();
    thread::scope(|scope| {
        for worker in (0..cores).map(|_| scope.spawn(work)).collect::<Vec<_>>() {
            records.extend(worker.join().map_err(|_| anyhow!("a round panicked"))??);
        }
        anyhow::Ok(())
    })?;
    records.sort_by_key(|(index, _)| *index);
    Ok(records.into_iter().map(|(_, record)| record).collect())
}

/// Two different players swap seats each round. Two alike do not, so their record is seat 0's.
fn play_pairing(number: u64, ([first, second], rounds): Pairing) -> anyhow::Result<Record> {
    let mut record = Record::default();
    for round in 0..rounds {
        let seed = number << 32 | round;
        let first_seat = Seat(u8::from(first != second && round % 2 == 1));
        let mut referee =
            Referee::<Tactical>::trial(&Options::default(), &[("A", None), ("B", None)], seed)?;
        for (seat, player) in [(first_seat, first), (first_seat.other(), second)] {
            let dice = Dice::new(Seed::from(u128::from(seed)), seat.0 + 1);
            referee.seat_bot(seat, player.sit(seat, dice));
        }
        let result = loop {
            referee.step();
            if let Some(result) = referee.sight().status.result {
                break result;
            }
        };
        record.won += u32::from(result.winner == Some(first_seat));
        record.drawn += u32::from(result.winner.is_none());
        record.ticks.push(result.ended_at.since(referee.sight().status.deadline));
    }
    Ok(record)
}
