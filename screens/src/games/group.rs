//! A game as the hall shows it: its own words and emblem, and a line for each way to play it.

use super::mode::{Mode, Variant};
use crate::ui::prelude::*;

pub(crate) struct Group {
    /// The `game` of its modes' listings.
    pub(crate) game: &'static str,
    /// A digit. It is fixed, so that a new game moves no key that players know.
    pub(crate) key: char,
    pub(crate) title: &'static str,
    /// At most 16 columns.
    pub(crate) motto: &'static str,
    pub(crate) colour: Style,
    /// 16 pixels a row: `#` in the game's colour, `+` in gold, and `.` for none.
    pub(crate) emblem: [&'static str; 8],
}

/// A line of a game's menu.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) mode: &'static Mode,
    pub(crate) variant: Option<Variant>,
}

impl Entry {
    pub(crate) fn title(&self) -> &'static str {
        self.variant.map_or(self.mode.listing.title, |variant| variant.title)
    }

    pub(crate) fn blurb(&self) -> &'static str {
        self.variant.map_or(self.mode.listing.blurb, |variant| variant.blurb)
    }
}
