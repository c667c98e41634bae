//! `tiltyard._core`: the rules, for the Python package. JSON crosses as text.

mod arguments;
mod arrays;
mod batch;
mod hall;
mod matches;
mod modes;
mod reading;
mod slots;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use crate::batch::Batch;
    #[pymodule_export]
    use crate::hall::{Viewer, hall_address, name_key, replay_link};
    #[pymodule_export]
    use crate::matches::{Match, Series, wilson};
    #[pymodule_export]
    use crate::modes::{Mode, Reading};
}
