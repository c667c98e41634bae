//! What a mode is called and who plays it. The rules, the menus and `/api/v1/games` all read it here.

use crate::{Outcome, SeatedPlayer};

#[derive(Debug)]
pub struct Listing {
    pub game: &'static str,
    pub mode: &'static str,
    /// At most 16 columns.
    pub title: &'static str,
    /// At most 56 columns.
    pub blurb: &'static str,
    /// The fewest and the most.
    pub seats: (u8, u8),
    /// The seats play against each other, not together.
    pub is_versus: bool,
    /// Real-time play resumes from a pause after a count.
    pub is_real_time: bool,
    pub ranked: Ranked,
    /// What a seat can play, as an outcome names it.
    pub characters: &'static [&'static str],
    pub choices: &'static [Choice],
    /// The name and a hint for each value of the option `level`, from 1.
    pub levels: &'static [(&'static str, &'static str)],
    /// How to play: at most 20 lines of 52 columns, with an empty one between paragraphs. It names
    /// no keys and no glyphs, since every client shows it.
    pub guide: &'static [&'static str],
    /// Why a match ended as it did, in sentences that follow "Ada beat Brin by resignation": at most
    /// 10, of 70 columns if names are short. It says only what the outcome proves, and is given any
    /// outcome: that of an aborted match, or one from a file.
    pub explain: fn(&[SeatedPlayer], &Outcome) -> Vec<String>,
}

impl Listing {
    pub fn is(&self, game: &str, mode: &str) -> bool {
        (self.game, self.mode) == (game, mode)
    }

    pub fn is_rated(&self) -> bool {
        self.ranked == Ranked::ByRating
    }

    /// Whether the hall pairs strangers for it.
    pub fn has_queue(&self) -> bool {
        self.seats.1 > 1 && self.ranked != Ranked::Not
    }
}

/// How a mode's leaderboard is ordered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ranked {
    ByRating,
    /// By best score, on each of these boards.
    ByScore(&'static [&'static str]),
    ByWins,
    /// By the stars of raids, on each of these boards.
    ByStars(&'static [&'static str]),
    /// It is played among friends: it has no board, no queue and no tournaments.
    Not,
}

/// An option of the table, chosen in the menu.
#[derive(Debug)]
pub struct Choice {
    pub option: &'static str,
    pub label: &'static str,
    /// For a choice that nobody should miss: what to ask before the match starts.
    pub question: Option<&'static str>,
    /// Each value, the default first, with what it means in at most 56 columns.
    pub values: &'static [(&'static str, &'static str)],
}
