//! The drawings of the characters and their gear. All face right, and are seven rows tall.

use tiltyard_protocol::arena::{Armor, Class, Weapon};

use crate::ui::look::Look;

/// Rows of a drawing. A space shows what is behind it.
pub(super) type Art = &'static [&'static str];

/// Where a weapon's drawing begins, counted from the body's.
pub(super) const HAND: (i32, i32) = (10, 4);
/// Where the armor lies on a Fighter.
pub(super) const CHEST: (i32, i32) = (3, 3);

pub(super) fn class_name(class: Class) -> &'static str {
    match class {
        Class::Fighter => "Fighter",
        Class::Wizard => "Wizard",
        Class::Unknown => "Stranger",
    }
}

#[rustfmt::skip]
pub(super) fn body(class: Class, look: &Look) -> Art {
    match (class, look.ascii) {
        (Class::Wizard, false) => &[
            "   ▀▄█▄",
            " ▄▄█████▄▄",
            "   ( ••)",
            " ▄██▒▒▒█▄",
            " █ ██▒██▀▀▀",
            "  ▄█████",
            " ▄███████▄",
        ],
        (Class::Wizard, true) => &[
            r"    ,/\",
            r"  __/__\__",
            r"   ( oo)",
            r"  / \;;/\",
            r" (_| \/|\__",
            r"   /    \",
            r"  /______\",
        ],
        (_, false) => &[
            " ▄▀▄███▄",
            "   ██▄▄▄",
            "   ▀███▀",
            "▄█▀░░░░░█▄",
            "█▄ ░░░░░ ▀▀",
            "   ██▀██",
            "   ██▄▀█▄",
        ],
        (_, true) => &[
            r" ~~,___",
            r"   | ==|",
            r"   \___/",
            r" /||   |\",
            r" \||___| \_",
            r"   |/ \|",
            r"   |_  |_",
        ],
    }
}

/// Stands in for a character whose class is not yet chosen.
#[rustfmt::skip]
pub(super) const STRANGER: Art = &[
    "",
    "   ░░░░░",
    "   ░ ? ░",
    " ░░░░░░░░░",
    " ░ ░░░░░ ░",
    "   ░░░░░",
    "   ░░ ░░",
];

#[rustfmt::skip]
pub(super) fn fallen(look: &Look) -> Art {
    match look.ascii {
        false => &["", "", "", "", "", " ▄▄▄  ▄▄▄▄     ▄", "(x x)█████████▄█"],
        true =>  &["", "", "", "", "", " ___  ____     _", "(x x)[____]====|"],
    }
}

#[rustfmt::skip]
pub(super) const PAVILION: Art = &[
    "",
    "",
    r"    |>",
    r"  ./^\.",
    r"./_/_\_\.",
    r"|  / \  |",
    r"|_/   \_|",
];

pub(super) fn armor(armor: Armor, look: &Look) -> Art {
    match (armor, look.ascii) {
        (Armor::Plate, false) => &["██▀██", "██▄██"],
        (Armor::Chain, false) => &["╬╬╬╬╬", "╬╬╬╬╬"],
        (Armor::Leather, false) => &["▓▓▓▓▓", "▓▓═▓▓"],
        (Armor::Plate, true) => &["[###]", "[###]"],
        (Armor::Chain, true) => &["|xxx|", "|xxx|"],
        (Armor::Leather, true) => &["|:::|", "|=o=|"],
        _ => &[],
    }
}

/// From the top row down.
pub(super) fn raised(weapon: Weapon) -> Art {
    match weapon {
        Weapon::Dagger => &["", "", " ▲", "─┼─", " │"],
        Weapon::Axe => &[" ║▄█", " ║██", " ║ ▀", " ║", " ║", " ║"],
        Weapon::Staff => &[" ●", " │", " │", " │", " │", " │", " │"],
        Weapon::Sword => &[" ▲", " ┃", " ┃", "━╋━", " ┃"],
        _ => &[],
    }
}

/// One row, at the height of the hand.
pub(super) fn thrust(weapon: Weapon) -> &'static str {
    match weapon {
        Weapon::Dagger => "─┼──►",
        Weapon::Axe => "═════██",
        Weapon::Staff => "───────●",
        Weapon::Sword => "━╋━━━━━━►",
        _ => "▀▀█",
    }
}

/// The character as it looks facing left.
pub(super) fn mirrored(character: char) -> char {
    const PAIRS: [(char, char); 5] = [('/', '\\'), ('(', ')'), ('[', ']'), ('<', '>'), ('◄', '►')];
    let mut both_ways = PAIRS.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]);
    both_ways.find(|(from, _)| *from == character).map_or(character, |(_, to)| to)
}
