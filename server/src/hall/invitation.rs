//! A table as its link finds it. In a private hall the link has a pass, which lets one friend in.

use tiltyard_protocol::server;

use super::code::{self, Pass};
use super::{Code, Hall, State};

impl Hall {
    /// Those at the table are given a new link, for the next friend. False if it was used already.
    pub(crate) fn use_pass(&self, typed: &str) -> bool {
        let mut state = self.0.lock();
        let table = state.opened_by(typed).and_then(|code| state.tables.remove(&code));
        let Some(mut table) = table else { return false };
        table.pass = Some(Pass::random());
        state.settle(table);
        true
    }
}

impl State {
    /// The table that an invitation is to. Its link begins with `home`.
    pub(super) fn invitation(&self, typed: &str, home: &str) -> Option<server::Table> {
        let table = self.tables.get(&code::parse(typed)?.0).filter(|table| table.is_open());
        table.map(|table| table.describe(home))
    }

    pub(super) fn opened_by(&self, typed: &str) -> Option<Code> {
        let (code, pass) = code::parse(typed)?;
        (self.tables.get(&code)?.pass? == pass?).then_some(code)
    }
}
