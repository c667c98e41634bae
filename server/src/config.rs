//! The settings, as a program that runs a server inside itself gives them.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::Parser;
use clap::error::ContextKind;

use crate::server::StartError;
use crate::settings::Settings;

#[derive(Clone, Debug)]
pub struct Config(pub(crate) Settings);

impl Config {
    /// The defaults, changed by any `TILTYARD_*` variables.
    pub fn from_env() -> Result<Self, StartError> {
        Settings::try_parse_from(["tiltyard-server"]).map(Self).map_err(|error| {
            let flag =
                error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
            let name = flag.trim_start_matches('-').split(' ').next().unwrap_or_default();
            let variable = format!("TILTYARD_{}", name.replace('-', "_").to_uppercase());
            let report = error.to_string().replace(&format!("'{flag}'"), &variable);
            let first_line = report.lines().next().unwrap_or_default();
            StartError::Settings(first_line.trim_start_matches("error: ").to_owned())
        })
    }

    #[must_use]
    pub fn with_listen(mut self, address: SocketAddr) -> Self {
        self.0.listen = address;
        self
    }

    #[must_use]
    pub fn with_database(mut self, file: impl Into<PathBuf>) -> Self {
        self.0.database = file.into();
        self
    }

    /// Where a program on this machine reaches the server.
    pub fn local_address(&self) -> SocketAddr {
        self.0.local_address()
    }
}
