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
    Browser,
}

/// Its open fields are set at launch, and never change.
pub(crate) struct Device {
    pub(crate) way: Way,
    pub(crate) zone: TimeZone,
    /// The screens are one part of a web page, so they offer no keys.
    pub(crate) is_framed: bool,
    reports_releases: bool,
}

impl Device {
    pub(crate) fn new(way: Way, zone: TimeZone, is_framed: bool) -> Self {
        Self { reports_releases: way == Way::Browser, way, zone, is_framed }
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
