//! Other programs.

use std::process::Command;

use anyhow::{Context, Result, ensure};
#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process};

#[cfg(unix)]
pub fn signal(pid: u32, signal: Signal) -> Result<()> {
    Ok(kill_process(Pid::from_raw(pid.cast_signed()).context("no such process")?, signal)?)
}

/// An error holds what it said on standard error.
pub(crate) fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}
