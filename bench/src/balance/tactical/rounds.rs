//! Plays seeded rounds between pairs of players.

use tiltyard_games::arena::tactical::Tactical;
use tiltyard_games::{Dice, Referee, Seed};
use tiltyard_protocol::Seat;
use tiltyard_protocol::arena::tactical::Options;

use super::players::Player;
use crate::balance::parallel;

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

pub(super) fn play(pairings: &[Pairing]) -> anyhow::Result<Vec<Record>> {
    parallel::map(pairings, play_pairing)
}

/// Two different players swap seats each round. Two alike do not, so their record is seat 0's.
pub(super) fn play_pairing(
    number: u64,
    ([first, second], rounds): Pairing,
) -> anyhow::Result<Record> {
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
