//! The games that this client can draw. All else knows them only through `MODES`.

mod any_screen;
mod arena;
mod board;
mod clock;
pub(crate) mod match_state;
mod maze;
mod mode;
#[cfg(test)]
pub(crate) mod rig;
mod screen;
mod siege;
#[cfg(test)]
mod tests;

pub(crate) use board::{GameBoard, Prediction, step_command};
use clock::Clock;
pub(crate) use mode::{DailyGame, Hooks, Mode, Suggestion, Switch};
pub(crate) use screen::{Control, Ground, MoveState, Position, Scene, Screen};

/// In the menu's order.
pub(crate) const MODES: &[Mode] = &[
    arena::TACTICAL,
    arena::CLASSIC,
    siege::CAMPAIGN,
    maze::SOLO,
    maze::RACE,
    arena::FEINT,
    siege::RAID,
];

pub(crate) const DAILY: DailyGame = maze::DAILY;

pub(crate) fn find(game: &str, mode: &str) -> Option<&'static Mode> {
    MODES.iter().find(|it| it.listing.game == game && it.listing.mode == mode)
}

pub(crate) fn all_hooks() -> impl Iterator<Item = &'static dyn Hooks> {
    MODES.iter().map(|mode| mode.hooks)
}
