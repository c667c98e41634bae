//! Who sits where, and with what seed, in each match of a series.

use tiltyard_protocol::{BotLevel, MatchId, Object, Seat, SeatedPlayer};

use crate::catalog::Mode;
use crate::dice::{Dice, Seed};
use crate::game::Refusal;
use crate::house_bots;
use crate::play::Setup;
use crate::runner::Run;

#[derive(Clone)]
pub enum Entrant {
    House(BotLevel),
    /// With its name.
    Program(String),
}

/// Ignores case and surrounding spaces.
pub fn level_named(typed: &str) -> Option<BotLevel> {
    let levels = house_bots::LEVELS.map(|(level, _)| level);
    levels.into_iter().find(|level| level.to_string().eq_ignore_ascii_case(typed.trim()))
}

/// The entrants are in order of seat. House bots have the names that a hall gives them.
pub fn setup(mode: Mode, seed: Seed, options: &Object, entrants: &[Entrant]) -> Setup {
    let (mut players, mut options) = (Vec::<SeatedPlayer>::new(), options.clone());
    for (seat, entrant) in Seat::first(entrants.len()).zip(entrants) {
        players.push(match entrant {
            Entrant::House(level) => house_bots::after(&players, *level, seat).unwrap_or_default(),
            Entrant::Program(name) => {
                mode.fill_in_for_newcomer(&mut options, seat);
                SeatedPlayer { seat, name: name.clone(), program: true, ..Default::default() }
            }
        });
    }
    Setup::new(MatchId::default(), seed, options, players)
}

/// A match at its first decision. One that has only house bots is played to its end.
pub fn start(mode: Mode, setup: Setup) -> Result<Box<dyn Run>, Refusal> {
    let mut run = mode.run(setup)?;
    run.run_to_decision();
    Ok(run)
}

/// One match of a series, whose entrants move on a seat each time.
#[derive(Clone, Copy)]
pub struct Pairing {
    seed: Seed,
    /// From 0.
    number: u64,
    seats: usize,
}

impl Pairing {
    /// No two matches of a series share a seed, so a program learns nothing of one from another.
    pub fn new(series_seed: &str, number: u64, seats: usize) -> Self {
        let seed = Seed::of_text(&format!("{}/{number}", series_seed.trim()));
        Self { seed, number, seats: seats.max(1) }
    }

    pub fn seat_of(&self, entrant: usize) -> Seat {
        Seat(((entrant as u64 + self.number) % self.seats as u64) as u8)
    }

    pub fn setup(&self, mode: Mode, options: &Object, entrants: &[Entrant]) -> Setup {
        let mut seated = entrants.to_vec();
        seated.rotate_right(self.seat_of(0).index().min(entrants.len()));
        setup(mode, self.seed, options, &seated)
    }

    /// A seed for a program's own dice. It is what a house bot in that seat would have rolled first,
    /// and so tells nothing of the match's.
    pub fn luck(&self, seat: Seat) -> u32 {
        Dice::new(self.seed, seat.0 + 1).below(u32::MAX)
    }
}
