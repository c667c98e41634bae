//! The rules of Tiltyard's games, and the house bots that play them.
//!
//! A match is a pure function of its options, its seed and its inputs. Find a [`Mode`] in the
//! [`Catalog`], start a [`Match`], feed it commands and advance it a tick at a time.

pub mod arena;
pub mod house_bots;
pub mod maze;
pub mod offline;
pub mod quest;
pub mod siege;

mod any_game;
mod catalog;
mod dice;
mod game;
mod grid;
mod ids;
mod pause;
mod play;
mod publisher;
mod referee;
mod rounds;
mod runner;
mod schema;
mod timeline;
mod words;

pub use any_game::AnyGame;
pub use catalog::{Catalog, Mode};
pub use dice::{BadSeed, Dice, Seed};
pub use game::*;
pub use play::{Match, Play, Published, Setup};
pub use referee::Referee;
pub use rounds::{RoundReader, Rounds};
pub use runner::{Run, Runner, idle_ticks};
pub use timeline::{Chart, Mark, Timeline};
pub use words::WORDS;
