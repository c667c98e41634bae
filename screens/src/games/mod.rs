//! The games that this client can draw. All else knows them only through `MODES`, `GROUPS`
//! and `DAILY`.

mod any_screen;
mod arena;
mod art;
mod board;
mod clock;
mod group;
pub(crate) mod match_state;
mod maze;
mod mode;
mod quest;
#[cfg(test)]
pub(crate) mod rig;
mod screen;
mod siege;
#[cfg(test)]
mod tests;
mod unseen;

pub use art::svg_of;
pub(crate) use board::{GameBoard, Prediction, step_command};
use clock::Clock;
pub(crate) use group::{Entry, Group};
pub(crate) use mode::{DailyGame, Hooks, Mode, Suggestion, Switch, Variant};
pub(crate) use screen::{Control, Ground, MoveState, Position, Scene, Screen};

/// In the menu's order.
pub(crate) const MODES: &[Mode] = &[
    arena::TACTICAL,
    arena::FEINT,
    arena::CHAMPIONS,
    arena::CLASSIC,
    quest::SOLO,
    siege::CAMPAIGN,
    siege::RAID,
    maze::SOLO,
    maze::RACE,
];

/// One for each game of `MODES`, in the same order.
pub(crate) const GROUPS: &[Group] = &[arena::GROUP, quest::GROUP, siege::GROUP, maze::GROUP];

pub(crate) const DAILY: DailyGame = maze::DAILY;

pub(crate) fn find(game: &str, mode: &str) -> Option<&'static Mode> {
    MODES.iter().find(|it| it.listing.game == game && it.listing.mode == mode)
}

/// A game's modes, each followed by any variant.
pub(crate) fn entries(group: &Group) -> Vec<Entry> {
    let entries = |mode: &'static Mode| {
        let variants = [None].into_iter().chain(mode.hooks.variant().map(Some));
        variants.map(move |variant| Entry { mode, variant })
    };
    MODES.iter().filter(|mode| mode.listing.game == group.game).flat_map(entries).collect()
}

pub(crate) fn all_hooks() -> impl Iterator<Item = &'static dyn Hooks> {
    MODES.iter().map(|mode| mode.hooks)
}
