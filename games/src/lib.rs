//! The rules of Tiltyard's games, and the house bots that play them.
//!
//! A match is a pure function of its options, its seed and its inputs. Find a [`Mode`] in the
//! [`Catalog`], start a [`Match`], feed it commands and advance it a tick at a time.

mod arena;
mod catalog;
mod dice;
mod game;
mod grid;
mod ids;
mod maze;
mod play;
mod publisher;
mod referee;
mod siege;
mod words;

pub use catalog::{Catalog, Mode};
pub use dice::{BadSeed, Seed};
pub use game::{Ranked, Refusal};
pub use play::{Match, Published, Setup};

/// The inside of the games, for this workspace's server, tests and benchmarks. It is no part of
/// the released interface, and changes without notice.
#[doc(hidden)]
pub mod lab {
    pub use crate::dice::Dice;
    pub use crate::game::*;
    pub use crate::referee::Referee;
    pub use crate::words::WORDS;

    pub mod classic {
        pub use crate::arena::classic::*;
    }

    pub mod feint {
        pub use crate::arena::feint::*;
    }

    pub mod tactical {
        pub use crate::arena::tactical::*;
    }

    pub mod siege {
        pub use crate::siege::*;
    }

    pub mod maze {
        pub use crate::maze::*;
    }
}
