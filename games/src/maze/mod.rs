//! The maze: meet every monster and live, alone for a score or in a race.

mod bot;
mod deal;
mod figures;
mod meeting;
mod route;
mod rules;
mod run;
mod runner;
#[cfg(test)]
mod tests;

pub use rules::{Maze, Race, Solo};
