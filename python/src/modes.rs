//! The list of modes with their arrays, and a view as Python reads it through one.

use std::marker::PhantomData;

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use tiltyard_games::arena::champions::Champions;
use tiltyard_games::arena::classic::Classic;
use tiltyard_games::arena::feint::Feint;
use tiltyard_games::arena::tactical::Tactical;
use tiltyard_games::maze::{Race, Solo};
use tiltyard_games::offline::{self, Entrant};
use tiltyard_games::quest::Quest;
use tiltyard_games::siege::{Raid, Siege};
use tiltyard_games::{Catalog, Game, Refusal, Runner, Seed, Sight, idle_ticks};
use tiltyard_protocol::{Listing, Object, Seat, Tick};

use crate::arguments::{bad, refused};
use crate::arrays::{Actions, Arrays, Features, Layout};
use crate::reading::{Read, Reader};
use crate::slots::{Matches, Slots};

const ARRAYS: [&dyn AnyArrays; 9] = [
    arrays::<Classic>(),
    arrays::<Tactical>(),
    arrays::<Feint>(),
    arrays::<Champions>(),
    arrays::<Solo>(),
    arrays::<Race>(),
    arrays::<Siege>(),
    arrays::<Raid>(),
    arrays::<Quest>(),
];

const fn arrays<G>() -> &'static PhantomData<fn() -> G> {
    &PhantomData
}

/// A game's arrays, with its types hidden.
trait AnyArrays: Sync {
    fn listing(&self) -> &'static Listing;
    fn read(
        &self,
        view: &str,
        tick: Tick,
        seat: Seat,
        is_asked: bool,
    ) -> serde_json::Result<Box<dyn Read>>;
    fn slots(&self) -> Box<dyn Slots>;
    fn layout(&self) -> Result<Layout, Refusal>;
    fn actions(&self) -> Vec<String>;
}

impl<G: Game<Entity: DeserializeOwned, Status: DeserializeOwned>> AnyArrays
    for PhantomData<fn() -> G>
where
    Sight<G>: Arrays<Command = G::Command>,
{
    fn listing(&self) -> &'static Listing {
        G::LISTING
    }

    fn read(
        &self,
        view: &str,
        tick: Tick,
        seat: Seat,
        is_asked: bool,
    ) -> serde_json::Result<Box<dyn Read>> {
        Ok(Box::new(Reader::<G>::new(view, tick, seat, is_asked)?))
    }

    fn slots(&self) -> Box<dyn Slots> {
        Box::new(Matches::<G>::new())
    }

    fn layout(&self) -> Result<Layout, Refusal> {
        let seats = vec![Entrant::Program(String::new()); G::LISTING.seats.0.into()];
        let setup =
            offline::setup(tiltyard_games::Mode::of::<G>(), Seed::from(0), &Object::new(), &seats);
        let runner = Runner::<G>::start(setup, G::VERSION)?;
        Ok(Features::layout(|features| runner.sight().observe(Seat(0), features)))
    }

    fn actions(&self) -> Vec<String> {
        Actions::<G>::new().names()
    }
}

#[pyclass(frozen)]
pub(crate) struct Mode {
    pub(crate) rules: tiltyard_games::Mode,
    arrays: &'static dyn AnyArrays,
}

impl Mode {
    pub(crate) fn slots(&self) -> Box<dyn Slots> {
        self.arrays.slots()
    }
}

#[pymethods]
impl Mode {
    #[new]
    fn new(typed: &str) -> PyResult<Self> {
        let rules = Catalog::default().named(typed).map_err(refused)?;
        let is_its = |it: &Listing| (it.game, it.mode) == (rules.game(), rules.name());
        let arrays = ARRAYS.into_iter().find(|arrays| is_its(arrays.listing()));
        let arrays = arrays.ok_or_else(|| bad(format!("{rules} has no arrays.")))?;
        Ok(Self { rules, arrays })
    }

    #[staticmethod]
    fn all() -> Vec<String> {
        Catalog::default().modes().iter().map(ToString::to_string).collect()
    }

    #[getter]
    fn name(&self) -> String {
        self.rules.to_string()
    }

    #[getter]
    fn is_versus(&self) -> bool {
        self.rules.is_versus()
    }

    #[getter]
    fn idle_ticks(&self) -> u32 {
        idle_ticks(self.rules.listing())
    }

    /// Each part of an observation, and where it starts and ends.
    pub(crate) fn layout(&self) -> PyResult<Layout> {
        self.arrays.layout().map_err(refused)
    }

    /// What each action stands for, as JSON.
    pub(crate) fn actions(&self) -> Vec<String> {
        self.arrays.actions()
    }

    fn read(&self, view: &str, tick: u32, seat: u8, is_asked: bool) -> PyResult<Reading> {
        if seat >= *self.rules.seats().end() {
            return Err(bad(format!("{} has no seat {seat}.", self.rules)));
        }
        let read = self.arrays.read(view, Tick(tick), Seat(seat), is_asked);
        read.map(Reading)
            .map_err(|error| bad(format!("That is no view of {}: {error}.", self.rules)))
    }
}

#[pyclass(frozen)]
pub(crate) struct Reading(Box<dyn Read>);

#[pymethods]
impl Reading {
    fn choices(&self) -> String {
        self.0.choices()
    }

    fn pace(&self, command: &str) -> u32 {
        self.0.pace(command)
    }

    fn observation<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<f32>>> {
        need_numpy(py)?;
        Ok(self.0.observation().into_pyarray(py))
    }

    fn action_mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i8>>> {
        need_numpy(py)?;
        Ok(self.0.action_mask().into_pyarray(py))
    }

    fn command(&self, action: usize) -> Option<String> {
        self.0.command(action)
    }
}

/// Without it, making an array panics.
pub(crate) fn need_numpy(py: Python) -> PyResult<()> {
    py.import("numpy").map(drop)
}
