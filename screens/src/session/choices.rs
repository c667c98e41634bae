//! What the player has set for their next match. Every page that starts one reads it here.

use std::collections::{BTreeMap, BTreeSet};

use tiltyard_protocol::{BotLevel, Choice, Listing};

#[derive(Default)]
pub(crate) struct Choices {
    /// A place in `BOTS`.
    bot: usize,
    /// By game and option: a place among that option's values.
    variants: BTreeMap<(&'static str, &'static str), usize>,
    /// The options that are on.
    switches: BTreeSet<&'static str>,
}

impl Choices {
    pub(crate) const BOTS: [BotLevel; 3] = [BotLevel::Easy, BotLevel::Normal, BotLevel::Hard];

    pub(crate) fn bot(&self) -> BotLevel {
        Self::BOTS[self.bot]
    }

    pub(crate) fn bot_index(&self) -> usize {
        self.bot
    }

    /// It wraps round the levels.
    pub(crate) fn next_bot(&mut self) {
        self.bot = (self.bot + 1) % Self::BOTS.len();
    }

    /// `None` until the player has set it.
    pub(crate) fn variant(&self, listing: &Listing, choice: &Choice) -> Option<usize> {
        Some(self.variants.get(&(listing.game, choice.option))? % choice.values.len())
    }

    /// It wraps round the values.
    pub(crate) fn set_variant(&mut self, listing: &Listing, choice: &Choice, index: usize) {
        self.variants.insert((listing.game, choice.option), index);
    }

    pub(crate) fn is_on(&self, option: &str) -> bool {
        self.switches.contains(option)
    }

    pub(crate) fn toggle(&mut self, option: &'static str) {
        if !self.switches.remove(option) {
            self.switches.insert(option);
        }
    }
}
