//! A batch as Python has it: NumPy's arrays in, and out.

use numpy::ndarray::Array3;
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArray3, PyArrayMethods, PyReadonlyArray2};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use tiltyard_games::{Seed, offline};

use crate::arguments::{self, bad, refused};
use crate::arrays::Features;
use crate::modes::{Mode, need_numpy};
use crate::slots::{Schedule, Slots, Step};

/// The most numbers in one step's observations, which is a gibibyte of them.
const MOST_FEATURES: usize = 1 << 28;

type Observations<'py> = Bound<'py, PyArray3<f32>>;
type Masks<'py> = Bound<'py, PyArray3<i8>>;
type Stepped<'py> =
    (Observations<'py>, Masks<'py>, Bound<'py, PyArray2<f32>>, Bound<'py, PyArray1<bool>>);
/// One agent's observation, mask and reward.
type AgentStep<'py> = (Bound<'py, PyArray1<f32>>, Bound<'py, PyArray1<i8>>, f32);

#[pyclass]
pub(crate) struct Batch {
    slots: Box<dyn Slots>,
    schedule: Schedule,
    is_begun: bool,
    size: usize,
    agents: usize,
    features: usize,
    actions: usize,
}

impl Batch {
    fn empty_step(&self) -> Step {
        let rows = self.size * self.agents;
        Step {
            observations: Features::with_capacity(rows * self.features),
            masks: Vec::with_capacity(rows * self.actions),
            rewards: Vec::with_capacity(rows),
            ended: Vec::with_capacity(self.size),
        }
    }

    fn play(&mut self, actions: &[i64]) -> PyResult<Step> {
        if !self.is_begun {
            return Err(PyRuntimeError::new_err("Call reset before step."));
        }
        if let Some(action) = actions.iter().find(|it| !(0..self.actions as i64).contains(it)) {
            return Err(bad(format!("An action is from 0 to {}, not {action}.", self.actions - 1)));
        }
        let mut step = self.empty_step();
        self.slots.step(actions, &mut self.schedule, &mut step).map_err(refused)?;
        Ok(step)
    }

    fn arrays<'py>(&self, py: Python<'py>, step: Step) -> PyResult<Stepped<'py>> {
        let Self { size, agents, features, actions, .. } = *self;
        let observations =
            Array3::from_shape_vec([size, agents, features], step.observations.finish());
        let masks = Array3::from_shape_vec([size, agents, actions], step.masks);
        Ok((
            observations.map_err(bad)?.into_pyarray(py),
            masks.map_err(bad)?.into_pyarray(py),
            step.rewards.into_pyarray(py).reshape([size, agents])?,
            step.ended.into_pyarray(py),
        ))
    }
}

#[pymethods]
impl Batch {
    /// `levels` has `None` for each agent, and then any house bot's level.
    #[new]
    fn new(
        py: Python,
        mode: &Mode,
        size: usize,
        seed: String,
        options: &str,
        levels: Vec<Option<Bound<PyAny>>>,
    ) -> PyResult<Self> {
        need_numpy(py)?;
        let (options, entrants) = (arguments::options(options)?, arguments::entrants(&levels)?);
        mode.rules
            .start(offline::setup(mode.rules, Seed::from(0), &options, &entrants))
            .map_err(refused)?;
        let schedule = Schedule { seed, options, entrants, next_number: 0 };
        let (agents, features) = (schedule.agents(), mode.layout()?.last().map_or(0, |it| it.2));
        let most = MOST_FEATURES / (agents * features).max(1);
        if !(1..=most).contains(&size) {
            return Err(bad(format!("A batch of {} has 1 to {most} matches.", mode.rules)));
        }
        let (slots, actions) = (mode.slots(), mode.actions().len());
        Ok(Self { slots, schedule, is_begun: false, size, agents, features, actions })
    }

    /// With a seed it begins that series, and otherwise goes on with this one.
    fn reset<'py>(&mut self, py: Python<'py>, seed: Option<String>) -> PyResult<Stepped<'py>> {
        if let Some(seed) = seed {
            (self.schedule.seed, self.schedule.next_number) = (seed, 0);
        }
        let mut step = self.empty_step();
        self.slots.reset(self.size, &mut self.schedule, &mut step).map_err(refused)?;
        self.is_begun = true;
        self.arrays(py, step)
    }

    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray2<i64>,
    ) -> PyResult<Stepped<'py>> {
        let (actions, shape) = (actions.as_array(), [self.size, self.agents]);
        if actions.shape() != shape {
            return Err(bad(format!("The actions must have the shape {shape:?}.")));
        }
        let actions = Vec::from_iter(actions.iter().copied());
        let step = py.detach(|| self.play(&actions))?;
        self.arrays(py, step)
    }

    /// For a batch of one, whose caller would spend most of its time in slicing arrays.
    fn step_one<'py>(
        &mut self,
        py: Python<'py>,
        actions: Vec<i64>,
    ) -> PyResult<(Vec<AgentStep<'py>>, bool)> {
        let Step { observations, masks, rewards, ended } = self.play(&actions)?;
        let observations = observations.finish();
        let rows = observations.chunks(self.features).zip(masks.chunks(self.actions)).zip(rewards);
        let agents = rows.map(|((observation, mask), reward)| {
            (PyArray1::from_slice(py, observation), PyArray1::from_slice(py, mask), reward)
        });
        Ok((agents.collect(), ended == [true]))
    }

    /// The outcome of a match that has just ended, and the first agent's seat in it.
    fn outcome(&self, slot: usize) -> Option<(String, usize)> {
        let (outcome, seat) = self.slots.outcome(slot)?;
        Some((serde_json::to_string(&outcome).ok()?, seat.index()))
    }
}
