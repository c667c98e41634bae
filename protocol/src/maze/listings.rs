//! How the maze and its race are listed.

use super::endings;
use crate::{Choice, Listing, Ranked};

const DIFFICULTY: Choice = Choice {
    option: "difficulty",
    label: "Difficulty",
    question: None,
    values: &[
        ("classic", "Walking is free. It is hard to lose: play for score."),
        ("hard", "Each step costs 1 health, so plan your route."),
        ("dark", "You see a few steps, and something hunts you. Listen."),
    ],
};

/// A race's guide. That of a run alone stops before its last paragraph.
const GUIDE: &[&str] = &[
    "Step onto every monster, and stay alive. They",
    "stay where they are.",
    "",
    "Monsters take coins or health, and do so again",
    "each time you cross them. Goblins give coins or",
    "health once, and vanish. You are shown what each",
    "one does, and how often. A gamer plays you at rock,",
    "paper, scissors instead.",
    "",
    "The last monster ends your run, so see the goblins",
    "first. Your score is your coins, less 5 for each",
    "point of health you lost on the way.",
    "",
    "In the dark, stalkers move as you do. You never see",
    "one, and two bites kill. A red number beside you is",
    "the steps to one. They limp, so run the other way.",
    "",
    "In a race, a goblin goes to whoever gets there",
    "first. The first to finish earns 200 coins and",
    "leaves the others 60 seconds. The best score wins.",
];

pub const SOLO: Listing = Listing {
    game: "maze",
    mode: "solo",
    title: "Maze",
    blurb: "Meet every monster and live, as rich as you can.",
    seats: (1, 1),
    is_versus: false,
    // Nothing moves but the hero.
    is_real_time: false,
    ranked: Ranked::ByScore(&["classic", "hard", "dark"]),
    characters: &["hero"],
    choices: &[DIFFICULTY],
    levels: &[],
    guide: GUIDE.split_at(GUIDE.len() - 4).0,
    explain: endings::solo,
};

pub const RACE: Listing = Listing {
    mode: "race",
    title: "Maze race",
    blurb: "One maze, a hero each, and too few goblins to go round.",
    seats: (2, 4),
    is_versus: true,
    is_real_time: true,
    ranked: Ranked::ByWins,
    guide: GUIDE,
    explain: endings::race,
    ..SOLO
};
