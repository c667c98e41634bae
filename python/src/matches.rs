//! One match, and a series of them.

use std::collections::BTreeMap;

use pyo3::prelude::*;
use tiltyard_games::offline::{self, Entrant, Pairing};
use tiltyard_games::{Mode, Run, Seed};
use tiltyard_protocol::{MatchId, Object, Seat, Tick, http};

use crate::arguments::{self, bad, refused};
use crate::modes;

#[pyclass]
pub(crate) struct Match {
    mode: Mode,
    run: Box<dyn Run>,
    is_redealt: bool,
}

impl Match {
    fn of(mode: Mode, run: Box<dyn Run>) -> Self {
        Self { mode, run, is_redealt: false }
    }

    fn seat(&self, seat: i64) -> PyResult<Seat> {
        let seats = self.run.setup().players.len();
        let known = u8::try_from(seat).ok().map(Seat).filter(|seat| seat.index() < seats);
        known.ok_or_else(|| bad(format!("There is no seat {seat}: the last is {}.", seats - 1)))
    }
}

#[pymethods]
impl Match {
    #[new]
    fn new(
        mode: &modes::Mode,
        seed: &str,
        options: &str,
        levels: Vec<Option<Bound<PyAny>>>,
    ) -> PyResult<Self> {
        let (options, entrants) = (arguments::options(options)?, arguments::entrants(&levels)?);
        let setup = offline::setup(mode.rules, Seed::of_text(seed), &options, &entrants);
        Ok(Self::of(mode.rules, offline::start(mode.rules, setup).map_err(refused)?))
    }

    #[staticmethod]
    fn from_replay(
        file: &[u8],
        tick: Option<u32>,
        bots: BTreeMap<i64, Bound<PyAny>>,
    ) -> PyResult<Self> {
        let level = |(&seat, typed): (&i64, &Bound<PyAny>)| Ok((seat, arguments::level(typed)?));
        let levels = bots.iter().map(level).collect::<PyResult<BTreeMap<_, _>>>()?;
        let (text, ..) = encoding_rs::UTF_8.decode(file);
        let bot = |seat: Seat| levels.get(&seat.0.into()).copied();
        let (mode, run) = offline::open_replay(&text, tick.map(Tick), bot).map_err(refused)?;
        let opened = Self::of(mode, run);
        levels.keys().try_for_each(|&seat| opened.seat(seat).map(drop))?;
        Ok(opened)
    }

    fn mode(&self) -> String {
        self.mode.to_string()
    }

    fn seed(&self) -> String {
        self.run.setup().seed.to_string()
    }

    fn tick(&self) -> u32 {
        self.run.play().tick().0
    }

    fn asked(&self) -> Vec<usize> {
        self.run.asked().into_iter().map(Seat::index).collect()
    }

    fn outcome(&self) -> Option<String> {
        serde_json::to_string(&self.run.play().outcome()?).ok()
    }

    fn view(&self) -> String {
        self.run.view_json()
    }

    fn choices(&self, seat: i64) -> PyResult<String> {
        Ok(self.run.choices_json(self.seat(seat)?))
    }

    /// Gives the reason for each command that is refused.
    fn step(&mut self, commands: BTreeMap<i64, String>) -> PyResult<BTreeMap<usize, String>> {
        if self.run.play().outcome().is_some() {
            return Err(bad("The match is over."));
        }
        let mut checked = Vec::new();
        for (&seat, command) in &commands {
            let seat = self.seat(seat)?;
            if self.run.setup().players[seat.index()].bot.is_some() {
                return Err(bad(format!("A house bot has seat {seat}.")));
            }
            checked.push((seat, command));
        }
        let refusals = checked.into_iter().filter_map(|(seat, command)| {
            Some((seat.index(), self.run.command_json(seat, command).err()?.message))
        });
        let refusals = refusals.collect();
        self.run.play_on();
        Ok(refusals)
    }

    fn copy(&self) -> Self {
        Self { run: self.run.clone_run(), ..*self }
    }

    fn redeal(&mut self, seat: i64, seed: &str) -> PyResult<()> {
        self.run.redeal(self.seat(seat)?, Seed::of_text(seed));
        self.is_redealt = true;
        Ok(())
    }

    /// A name for the file, as match `number` of a series, and the file.
    fn replay(&self, number: u64) -> PyResult<(String, Vec<u8>)> {
        if self.is_redealt {
            return Err(bad("A clone that was dealt afresh has no replay."));
        }
        let id = MatchId::generate();
        let file = offline::replay_file(self.mode, &*self.run, id).map_err(refused)?;
        Ok((offline::replay_name(&*self.run, number, id), file))
    }
}

/// The matches that `tiltyard sim` plays with the same seed.
#[pyclass(frozen)]
pub(crate) struct Series {
    mode: Mode,
    seed: String,
    options: Object,
    entrants: Vec<Entrant>,
}

#[pymethods]
impl Series {
    #[new]
    fn new(
        mode: &modes::Mode,
        seed: String,
        options: &str,
        levels: Vec<Option<Bound<PyAny>>>,
    ) -> PyResult<Self> {
        let (options, entrants) = (arguments::options(options)?, arguments::entrants(&levels)?);
        Ok(Self { mode: mode.rules, seed, options, entrants })
    }

    /// The match, and each entrant's seat and luck.
    fn start(&self, number: u64) -> PyResult<(Match, Vec<(usize, u32)>)> {
        let pairing = Pairing::new(&self.seed, number, self.entrants.len());
        let run =
            offline::start(self.mode, pairing.setup(self.mode, &self.options, &self.entrants));
        let seats = (0..self.entrants.len()).map(|entrant| pairing.seat_of(entrant));
        let seats = seats.map(|seat| (seat.index(), pairing.luck(seat))).collect();
        Ok((Match::of(self.mode, run.map_err(refused)?), seats))
    }
}

/// The 95% interval of a share of so many matches.
#[pyfunction]
pub(crate) fn wilson(share: f64, matches: f64) -> (f64, f64) {
    http::wilson(share, matches).into()
}
