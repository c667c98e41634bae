//! How the quest is listed.

use serde::Deserialize;

use super::Details;
use crate::{Choice, Listing, Ranked};

pub const SOLO: Listing = Listing {
    game: "quest",
    mode: "solo",
    title: "Quest",
    blurb: "Three floors down, one life. Leave a champion behind.",
    seats: (1, 1),
    is_versus: false,
    is_real_time: false,
    ranked: Ranked::ByScore(&["score"]),
    characters: &["fighter", "wizard"],
    choices: &[Choice {
        option: "class",
        label: "Class",
        question: None,
        values: &[
            ("fighter", "More health, and a Focus that powers every move."),
            ("wizard", "Less health, and spells that return for each duel."),
        ],
    }],
    levels: &[],
    guide: &[
        "Go down three floors, and slay the boss of each.",
        "You have one life, and your health carries on.",
        "",
        "In a duel, Strike beats Feint, Feint beats Guard,",
        "and Guard beats Strike. A move gains power while",
        "you hold it back. Each kind of monster has a habit:",
        "watch what it does, but not in the turns in which",
        "it is wild. Each win brings a boon.",
        "",
        "Each step burns light, and without light it costs",
        "health. Light that is left at the stairs heals you.",
        "",
        "The hero of your best run is your champion, and",
        "its ghost haunts the quests of others.",
    ],
    explain: |_, outcome| {
        let run = outcome.seats.first().and_then(|seat| Details::deserialize(&seat.details).ok());
        run.map(|run| run.story).unwrap_or_default()
    },
};
