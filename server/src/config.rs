//! The settings, as a program that runs a server inside itself gives them.

use std::error::Error;
use std::net::SocketAddr;
use std::path::PathBuf;

use clap::error::ContextKind;
use clap::{CommandFactory, Parser};

use crate::error::StartError;
use crate::settings::Settings;

#[derive(Clone, Debug)]
pub struct Config(pub(crate) Settings);

impl Config {
    /// The defaults, changed by any `TILTYARD_*` variables.
    pub fn from_env() -> Result<Self, StartError> {
        let settings = Settings::try_parse_from(["tiltyard-server"]);
        settings.map(Self).map_err(|error| {
            StartError::Settings(blame_variable(&error).unwrap_or_else(|| error.to_string()))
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

/// Clap would name the flag, which the program around the server does not have.
fn blame_variable(error: &clap::Error) -> Option<String> {
    let mut command = Settings::command();
    command.build();
    let flag = error.get(ContextKind::InvalidArg)?.to_string();
    let variable = command.get_arguments().find(|arg| arg.to_string() == flag)?.get_env()?;
    let (value, cause) = (error.get(ContextKind::InvalidValue)?, error.source()?);
    Some(format!("invalid value '{value}' for {}: {cause}", variable.display()))
}
