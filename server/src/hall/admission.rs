//! Whether a new table or match may open.

use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::server::Error;

use super::{Hall, State};
use crate::base::settings::Settings;

pub(super) struct Admission {
    /// Open tables and running matches together.
    most_tables: usize,
    is_draining: bool,
    is_short_of_space: bool,
}

pub(super) fn draining() -> Error {
    let message = "The hall is closing. Matches may finish, but no new one starts.";
    Error::new(ErrorCode::ShuttingDown, message)
}

impl Admission {
    pub(super) fn new(settings: &Settings) -> Self {
        let most_tables = settings.limits.tables.get() as usize;
        Self { most_tables, is_draining: false, is_short_of_space: false }
    }

    pub(super) fn drain(&mut self) {
        self.is_draining = true;
    }

    pub(super) fn check_space(&self) -> Result<(), Error> {
        let message =
            "The server's disk is nearly full, so no match begins until its host has made room.";
        if self.is_short_of_space {
            Err(Error::new(ErrorCode::StorageFailed, message))
        } else {
            Ok(())
        }
    }

    fn check_open(&self) -> Result<(), Error> {
        if self.is_draining { Err(draining()) } else { Ok(()) }
    }
}

impl Hall {
    /// While it is, no match begins. Says whether that is news.
    pub(crate) fn set_short_of_space(&self, is_short: bool) -> bool {
        std::mem::replace(&mut self.state.lock().admission.is_short_of_space, is_short) != is_short
    }

    pub(crate) fn check_space(&self) -> Result<(), Error> {
        self.state.lock().admission.check_space()
    }

    pub(crate) fn check_open(&self) -> Result<(), Error> {
        self.state.lock().admission.check_open()
    }

    pub(crate) fn is_draining(&self) -> bool {
        self.check_open().is_err()
    }
}

impl State {
    pub(super) fn check_room(&self) -> Result<(), Error> {
        self.admission.check_space()?;
        self.admission.check_open()?;
        let most = self.admission.most_tables;
        if self.tables.all().len() + self.running.all().len() < most {
            return Ok(());
        }
        let message =
            format!("This server has reached its limit of {most} tables. Try again soon.");
        Err(Error::new(ErrorCode::LimitReached, message))
    }
}
