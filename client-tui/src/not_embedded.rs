//! Stands in for `embedded` in a client that was built without a server.

use tiltyard_protocol::{Address, Object};

pub(crate) enum Embedded {}

impl Embedded {
    pub(crate) fn address() -> Result<Address, String> {
        "127.0.0.1".parse()
    }

    pub(crate) async fn start() -> Result<Option<Self>, String> {
        Ok(None)
    }

    pub(crate) fn visitors(&self) -> usize {
        match *self {}
    }

    pub(crate) fn open_to_network(&self) -> Result<Address, String> {
        match *self {}
    }

    pub(crate) async fn stop(self) {}

    /// The server will judge them.
    pub(crate) fn check_options(_: &str, _: &str, _: &Object) -> Result<(), String> {
        Ok(())
    }
}
