//! Reads what a caller typed. Anything wrong with it is a `ValueError`.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tiltyard_games::Refusal;
use tiltyard_games::offline::{Entrant, level_named};
use tiltyard_protocol::{BotLevel, Object, text};

pub(crate) fn bad(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub(crate) fn refused(refusal: Refusal) -> PyErr {
    bad(refusal.message)
}

pub(crate) fn level(typed: &Bound<PyAny>) -> PyResult<BotLevel> {
    let typed = &typed.to_string();
    level_named(typed).ok_or_else(|| {
        bad(format!("A house bot is easy, normal or hard, not `{}`.", text::excerpt(typed)))
    })
}

pub(crate) fn options(json: &str) -> PyResult<Object> {
    serde_json::from_str(json).map_err(|_| bad("The options must be a dict."))
}

/// A level for each house bot, and `None` for each program.
pub(crate) fn entrants(levels: &[Option<Bound<PyAny>>]) -> PyResult<Vec<Entrant>> {
    let entrant = |(typed, number): (&Option<Bound<PyAny>>, u32)| match typed {
        Some(typed) => level(typed).map(Entrant::House),
        None => Ok(Entrant::Program(format!("Program {number}"))),
    };
    levels.iter().zip(1..).map(entrant).collect()
}
