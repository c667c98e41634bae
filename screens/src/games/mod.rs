//! The games that this client can draw.

mod board;
mod classic;
mod clock;
mod decoded;
mod feint;
mod figure;
mod half;
mod maze;
#[cfg(test)]
pub(crate) mod rig;
mod screen;
mod siege;
mod tactical;
#[cfg(test)]
mod tests;

pub(crate) use board::{Board, Lead, step_command};
use clock::Clock;
pub(crate) use screen::{Control, Footing, Ground, Scene, Screen, Stance};
pub(crate) use siege::{NINE, draw_plan, stars};
pub(crate) use tiltyard_protocol::Listing;

/// In the menu's order.
pub(crate) const GAMES: &[Entry] = &[
    entry::<tactical::TacticalScreen>(),
    entry::<classic::ClassicScreen>(),
    entry::<siege::SiegeScreen>(),
    entry::<maze::SoloScreen>(),
    entry::<maze::RaceScreen>(),
    entry::<feint::FeintScreen>(),
    entry::<siege::RaidScreen>(),
];

pub(crate) struct Entry {
    pub(crate) listing: &'static Listing,
    open: fn() -> Box<dyn board::AnyScreen>,
}

const fn entry<S: Screen>() -> Entry {
    Entry { listing: S::LISTING, open: board::open::<S> }
}

pub(crate) fn find(game: &str, mode: &str) -> Option<&'static Entry> {
    GAMES.iter().find(|entry| entry.listing.game == game && entry.listing.mode == mode)
}
