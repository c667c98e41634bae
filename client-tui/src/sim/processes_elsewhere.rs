//! Stands in for `processes` on Windows, where only the program itself is ended.

use std::io;

use tokio::process::{Child, Command};

pub(super) struct Group;

impl Group {
    pub(super) fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        Ok((command.kill_on_drop(true).spawn()?, Self))
    }

    pub(super) fn interrupt(&self) {}
}

pub(super) struct Descendants;

impl Descendants {
    pub(super) fn adopt() -> Self {
        Self
    }

    pub(super) fn end(self) {}
}

pub(super) struct StopSignals;

impl StopSignals {
    pub(super) fn listen() -> io::Result<Self> {
        Ok(Self)
    }

    pub(super) async fn next(&mut self) {
        let _ = tokio::signal::ctrl_c().await;
    }
}
