//! Environment variables. A blank one counts as unset: compose and env files write them so.

use std::ffi::OsStr;

use clap::Command;

pub(crate) fn get(name: impl AsRef<OsStr>) -> Option<String> {
    let value = std::env::var_os(name)?.to_string_lossy().trim().to_owned();
    (!value.is_empty()).then_some(value)
}

pub(crate) fn without_blanks(command: Command) -> Command {
    command.mut_args(|arg| match arg.get_env().map(get) {
        Some(None) => arg.env(None),
        _ => arg,
    })
}
