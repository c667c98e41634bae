//! What a client of a hall shares with the terminal's: addresses, links and the fold.

use pyo3::prelude::*;
use tiltyard_protocol::server::Snapshot;
use tiltyard_protocol::{Address, Destination, Name, View};

use crate::arguments::bad;

/// A URL, and the user and password of a proxy in front of it.
type Target = (String, Option<(String, String)>);

/// The hall's own URL, from its address or a link into it.
#[pyfunction]
pub(crate) fn hall_address(typed: &str) -> PyResult<Target> {
    let linked = Destination::of_link(typed).map(|(address, _)| address);
    let address = linked.map_or_else(|| typed.parse::<Address>(), Ok);
    let address =
        address.map_err(|advice| bad(format!("That is not a hall's address: {advice}.")))?;
    Ok((address.url(""), address.credentials))
}

/// Where the inputs are of the replay that a link names.
#[pyfunction]
pub(crate) fn replay_link(typed: &str) -> Option<Target> {
    let (address, Destination::Replay(id) | Destination::Watch(id)) = Destination::of_link(typed)?
    else {
        return None;
    };
    Some((address.url(&format!("/api/v1/replays/{id}/inputs")), address.credentials))
}

/// It is the same for every spelling that a hall takes for the name.
#[pyfunction]
pub(crate) fn name_key(name: &str) -> PyResult<String> {
    Ok(name.parse::<Name>().map_err(|cause| bad(format!("Bad name: {cause}.")))?.key())
}

#[pyclass]
pub(crate) struct Viewer(View);

#[pymethods]
impl Viewer {
    #[new]
    fn new(snapshot: &str) -> PyResult<Self> {
        Ok(Self(serde_json::from_str::<Snapshot>(snapshot).map_err(bad)?.view))
    }

    fn fold(&mut self, frame: &str) -> PyResult<()> {
        self.0.fold(&serde_json::from_str(frame).map_err(bad)?);
        Ok(())
    }

    fn view(&self) -> PyResult<String> {
        serde_json::to_string(&self.0).map_err(bad)
    }
}
