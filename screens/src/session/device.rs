//! What the player is looking at.

use jiff::tz::TimeZone;

/// How the player has come in.
#[derive(Clone, PartialEq, Eq)]
pub enum Way {
    /// `program` is how someone at this machine starts the client.
    Terminal {
        program: String,
    },
    Ssh {
        user: String,
        has_key: bool,
    },
}

/// Its open fields are set at launch, and never change.
pub(crate) struct Device {
    pub(crate) way: Way,
    pub(crate) zone: TimeZone,
    reports_releases: bool,
}

impl Device {
    pub(crate) fn new(way: Way, zone: TimeZone) -> Self {
        Self { way, zone, reports_releases: false }
    }

    /// The screens run on the player's own machine, and not in the server.
    pub(crate) fn is_terminal(&self) -> bool {
        matches!(self.way, Way::Terminal { .. })
    }

    pub(crate) fn reports_releases(&self) -> bool {
        self.reports_releases
    }

    pub(crate) fn note_release(&mut self) {
        self.reports_releases = true;
    }
}
