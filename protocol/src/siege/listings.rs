//! How the siege's modes are listed.

use super::endings;
use crate::{Choice, Listing, Ranked};

pub const BOARDS: [&str; 2] = ["avoid_walls", "break_walls"];

/// The built-in villages, each with a hint of at most 76 columns.
pub const NINE: [(&str, &str); 9] = [
    ("Millbrook", "Farms behind a fence with open gates."),
    ("Twinford", "Two wards, whose towers cover the street between them."),
    ("Cinderhold", "Two rings. The inner one explodes everywhere but at its gates."),
    ("The Spire", "All the towers stand in one knot. One arrow could hit them all."),
    ("Gunwharf", "Every spawn point lies under guns. Clear a landing first."),
    ("Powderkeg", "Every wall explodes, but for one gate at the back."),
    ("Scatterby", "No walls, and far too much ground. The clock is the enemy."),
    ("Switchback", "One road winds to the hall under fire. Cut a shorter one."),
    ("Kingsgate", "A citadel, whose bastions cover one another."),
];

pub const CAMPAIGN: Listing = Listing {
    game: "siege",
    mode: "campaign",
    title: "Siege",
    blurb: "Lead a hero and an army against three walled villages.",
    seats: (1, 2),
    is_real_time: true,
    ranked: Ranked::ByScore(&BOARDS),
    characters: &["king", "queen"],
    is_versus: false,
    levels: &NINE,
    choices: &[Choice {
        option: "movement",
        label: "Troops",
        question: Some("How should your troops move?"),
        values: &[
            ("avoid_walls", "Ground troops go round walls, or through the weakest"),
            ("break_walls", "Ground troops go straight, and break what is in the way"),
        ],
    }],
    guide: &[
        "Destroy every building but the walls before time",
        "runs out. You steer the hero. Troops fight by",
        "themselves, from whichever of the three numbered",
        "spawn points you send them to. A digit beside a",
        "troop counts a stack; on a building it is the level.",
        "",
        "Cannons shoot ground troops. Wizard towers shoot",
        "anything, and splash: keep your army spread out.",
        "Dotted or bare ground is in a defence's range.",
        "",
        "A wall that is marked or red explodes as it falls,",
        "and kills what stands near it, heroes too. Break",
        "in through a plain wall, or from a distance.",
        "",
        "The King hits hard, and needs troops to draw fire.",
        "The Queen outranges every defence: put her sights",
        "on the towers before you send the army in.",
        "Rage doubles damage and speed. Heal adds half again.",
        "A star each for half the buildings, the town hall,",
        "and all of them. Time left breaks a tie.",
    ],
    explain: endings::campaign,
};

pub const RAID: Listing = Listing {
    mode: "raid",
    title: "Raid",
    blurb: "Build a village, and lay siege to other players'.",
    seats: (1, 1),
    ranked: Ranked::ByStars(&["attack", "defence"]),
    levels: &[],
    explain: endings::raid,
    ..CAMPAIGN
};
