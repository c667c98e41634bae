//! The maze: meet every monster and live, alone for a score or in a race.

mod bot;
mod dark;
mod deal;
mod figures;
mod meeting;
mod route;
mod rules;
mod run;
mod runner;
mod scout;
#[cfg(test)]
mod tests;

pub use bot::Explorer;
pub use rules::{Maze, Race, Solo};
