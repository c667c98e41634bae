//! The settings, as a program that runs a server inside itself gives them.

use std::error::Error;
use std::ffi::OsString;
use std::net::SocketAddr;
use std::path::PathBuf;

use clap::error::ContextKind;
use clap::{Arg, CommandFactory, Parser};

use crate::base::database::{Database, hide_secrets};
use crate::base::error::StartError;
use crate::base::settings::Settings;

#[derive(Clone, Debug)]
pub struct Config(pub(crate) Settings);

impl Config {
    /// The defaults, changed by any `TILTYARD_*` variables.
    pub fn from_env() -> Result<Self, StartError> {
        let settings = parse::<Settings>(["tiltyard-server".into()]);
        settings.map(|settings| Self(Settings { is_embedded: true, ..settings })).map_err(|error| {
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
        self.0.database = Database::File(file.into());
        self
    }

    /// Where a program on this machine reaches the server.
    pub fn local_address(&self) -> SocketAddr {
        self.0.local_address()
    }
}

/// As clap parses, but a blank variable counts as unset: compose and env files write them so.
pub(crate) fn parse<T: Parser>(
    arguments: impl IntoIterator<Item = OsString>,
) -> Result<T, clap::Error> {
    let is_blank = |arg: &Arg| {
        let value = arg.get_env().and_then(std::env::var_os);
        value.is_some_and(|value| value.to_string_lossy().trim().is_empty())
    };
    let command = T::command().mut_args(|arg| if is_blank(&arg) { arg.env(None) } else { arg });
    T::from_arg_matches(&command.try_get_matches_from(arguments).map_err(hide_secrets)?)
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
