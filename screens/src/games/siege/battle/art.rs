//! Each hero's, troop's and building's name, keys and picture.
//!
//! A picture is given at both zooms. In its rows, `L` stands for the level and a run of `%` for
//! the health.

use tiltyard_protocol::siege::{Entity, Kind, Spell};

use crate::ui::look::prelude::*;

pub(super) type Drawing = &'static [&'static str];

pub(super) struct HeroArt {
    pub(super) kind: Kind,
    pub(super) name: &'static str,
    pub(super) key: char,
    pub(super) attack: &'static str,
    pub(super) special: &'static str,
    /// The special's name where there is little room.
    pub(super) brief: &'static str,
}

pub(super) static HEROES: [HeroArt; 2] = [
    HeroArt {
        kind: Kind::King,
        name: "King",
        key: '1',
        attack: "Sword",
        special: "Leviathan Axe",
        brief: "Axe",
    },
    HeroArt {
        kind: Kind::Queen,
        name: "Queen",
        key: '2',
        attack: "Bow",
        special: "Eagle Arrow",
        brief: "Eagle",
    },
];

pub(super) fn hero(kind: Kind) -> Option<&'static HeroArt> {
    HEROES.iter().find(|hero| hero.kind == kind)
}

pub(super) const SPELLS: [(Spell, char, &str); 2] =
    [(Spell::Rage, 'r', "Rage"), (Spell::Heal, 'h', "Heal")];

pub(super) struct TroopArt {
    pub(super) kind: Kind,
    pub(super) name: &'static str,
    /// For spawn points 1, 2 and 3.
    pub(super) keys: [char; 3],
    /// Fliers have capitals and wings.
    pub(super) small: &'static str,
    /// Two poses.
    pub(super) large: [&'static str; 2],
    pub(super) note: &'static str,
}

const fn troop_art(
    kind: Kind,
    name: &'static str,
    keys: [char; 3],
    (small, large): (&'static str, [&'static str; 2]),
    note: &'static str,
) -> TroopArt {
    TroopArt { kind, name, keys, small, large, note }
}

pub(super) static TROOPS: [TroopArt; 6] = [
    troop_art(
        Kind::Barbarian,
        "Barbarian",
        ['z', 'x', 'c'],
        ("b ", [" b/", " b_"]),
        "hits up close",
    ),
    troop_art(Kind::Archer, "Archer", ['i', 'o', 'p'], ("a ", [" a)", " a}"]), "shoots from afar"),
    troop_art(
        Kind::StealthArcher,
        "Stealth archer",
        ['t', 'y', 'u'],
        ("s ", [" s)", " s}"]),
        "hidden at first",
    ),
    troop_art(Kind::Dragon, "Dragon", ['v', 'b', 'n'], ("D^", ["\\DD/", "/DD\\"]), "flies"),
    troop_art(
        Kind::Balloon,
        "Balloon",
        ['j', 'k', 'l'],
        ("B^", ["(BB)", "(BB)"]),
        "defences first",
    ),
    troop_art(Kind::Healer, "Healer", ['7', '8', '9'], ("H^", ["\\H+/", "/H+\\"]), "flies, heals"),
];

pub(super) fn troop(entity: &Entity) -> Option<&'static TroopArt> {
    let seen = entity.kind == Kind::StealthArcher && !entity.hidden;
    let kind = if seen { Kind::Archer } else { entity.kind };
    TROOPS.iter().find(|troop| troop.kind == kind)
}

/// `leftward` turns a cannon's barrel.
pub(super) fn building(kind: Kind, leftward: bool, look: &Look) -> ([Drawing; 2], Style) {
    match kind {
        Kind::TownHall => (
            [
                &["▲ /\\ ▲", "╠/──\\╣", "║Hall║", "╚L%%%╝"],
                &[
                    "     |►     ",
                    " ▲   /\\   ▲ ",
                    "╔╩╗ /  \\ ╔╩╗",
                    "║ ╠/────\\╣ ║",
                    "║   Town   ║",
                    "║   hall   ║",
                    "║   ╭──╮   ║",
                    "╚L%%%%%%%%%╝",
                ],
            ],
            palette::GOLD.bold(),
        ),
        Kind::Hut => (
            [&["/^^\\", "└L%┘"], &["  /^^\\  ", "/^^^^^^\\", "│ ■ ╭╮ │", "└L%%%%%┘"]],
            palette::GOLD,
        ),
        Kind::Cannon if leftward => (
            [&["◄══●", "╘L%╛"], &["    ╭──╮", "◄═══╡● │", "  ○─┴─○╯", "╘L%%%%%╛"]],
            palette::STRONG,
        ),
        Kind::Cannon => (
            [&["●══►", "╘L%╛"], &["╭──╮    ", "│ ●╞═══►", "╰○─┴─○  ", "╘L%%%%%╛"]],
            palette::STRONG,
        ),
        Kind::WizardTower if look.ascii => ([&["Y%"], &["\\YY/", "L%%%"]], palette::MAGIC.bold()),
        Kind::WizardTower => ([&["Ψ%"], &["╔ΨΨ╗", "L%%%"]], palette::MAGIC.bold()),
        _ => ([&["??"], &["????", "L%%%"]], palette::PLAIN),
    }
}

/// A wall's texture, which thins as it is damaged.
pub(super) fn wall(explosive: bool, thirds_left: usize, look: &Look) -> (&'static str, Style) {
    let textures = match (explosive, look.ascii) {
        (true, false) => ["!", "┼", "╬"],
        (true, true) => ["!", "x", "X"],
        (false, false) => ["░", "▒", "▓"],
        (false, true) => ["-", "=", "#"],
    };
    (textures[thirds_left.min(2)], if explosive { palette::BAD } else { palette::FAINT })
}

/// Health in one column.
pub(super) fn gauge(health: i32, max_health: i32, look: &Look) -> &'static str {
    let bars: &[&str] = if look.ascii {
        &["_", ".", ":", "|"]
    } else {
        &["▁", "▂", "▃", "▄", "▅", "▆", "▇"]
    };
    bars[share(health, max_health, bars.len())]
}

/// Which of `parts` equal bands the health is in, from 0. Only full health is in the top one.
pub(super) fn share(health: i32, max_health: i32, parts: usize) -> usize {
    let (health, max_health) = (i64::from(health.max(0)), i64::from(max_health.max(1)));
    (health.min(max_health) * (parts as i64 - 1) / max_health) as usize
}
