//! Every figure of the siege. Times are in ticks, and distances in cells.

use std::ops::RangeInclusive;

use tiltyard_protocol::siege::{Attack, Kind, Spell};

use crate::game::SECOND;

pub const LEVEL_TIME: u32 = 180 * SECOND;
pub(super) const CHOICE_TIME_TOGETHER: u32 = 30 * SECOND;
/// Nobody waits for a lone player, but the match must still end by itself.
pub(super) const CHOICE_TIME_ALONE: u32 = 600 * SECOND;
/// How long a razed village stays on the screen.
pub(super) const LINGER: u32 = 3 * SECOND;
/// More than all the seconds of a campaign, so that time only parts equal stars.
pub(super) const STAR_SCORE: u32 = 1000;

/// Troops strike, and defences fire, once a beat.
pub(super) const BEAT: u32 = SECOND / 2;
pub(super) const HEALER_AMOUNT: i32 = 10;
/// How far healing spreads from the wounded within a healer's reach.
pub(super) const HEALER_SPREAD: u8 = 1;
pub(super) const TIME_BETWEEN_HEALINGS: u32 = 2 * SECOND;

pub(super) const SPELLS: [Spell; 2] = [Spell::Rage, Spell::Heal];
pub(super) const SPELL_COOLDOWN: u32 = 40 * SECOND;
pub(super) const RAGE_TIME: u32 = 5 * SECOND;
pub(super) const RAGE_FACTOR: u8 = 2;
pub(super) const HEAL_PERCENT: i32 = 150;

pub(super) const HERO_HEALTH: i32 = 200;
pub(super) const HERO_STEP: u8 = 4;

pub(super) const LEVELS: RangeInclusive<u8> = 1..=5;
pub(super) const EXPLOSIVE_LEVEL: u8 = 3;
pub(super) const BLAST_RADIUS: u8 = 2;
pub(super) const BLAST_DAMAGE: i32 = 200;

pub(super) fn defence_damage(level: u8) -> i32 {
    4 + i32::from(level)
}

pub(super) fn defence_range(level: u8) -> u8 {
    5 + level / 2
}

#[derive(Clone, Copy)]
pub(super) struct HeroType {
    pub(super) kind: Kind,
    pub(super) name: &'static str,
    pub(super) attack: Attack,
    pub(super) special: Attack,
}

/// The first is given to whoever does not choose.
pub(super) fn heroes() -> [HeroType; 2] {
    [
        HeroType {
            kind: Kind::King,
            name: "King",
            attack: Attack { damage: 30, cooldown: SECOND / 2, ahead: 1, ..Default::default() },
            special: Attack {
                damage: 40,
                cooldown: 6 * SECOND,
                radius: 3,
                round: true,
                ..Default::default()
            },
        },
        HeroType {
            kind: Kind::Queen,
            name: "Queen",
            attack: Attack {
                damage: 5,
                cooldown: SECOND,
                ahead: 8,
                radius: 2,
                ..Default::default()
            },
            special: Attack {
                damage: 30,
                cooldown: 10 * SECOND,
                ahead: 16,
                radius: 4,
                delay: SECOND,
                ..Default::default()
            },
        },
    ]
}

pub(super) struct TroopType {
    pub(super) kind: Kind,
    pub(super) name: &'static str,
    pub(super) limit: u8,
    pub(super) air: bool,
    /// Steps a beat.
    pub(super) speed: u8,
    pub(super) health: i32,
    pub(super) damage: i32,
    pub(super) reach: u8,
    pub(super) seeks: Seeks,
    /// How long it is hidden after it spawns.
    pub(super) stealth: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Seeks {
    Buildings,
    DefencesFirst,
    Wounded,
}

const BARBARIAN: TroopType = TroopType {
    kind: Kind::Barbarian,
    name: "barbarian",
    limit: 10,
    air: false,
    speed: 1,
    health: 100,
    damage: 2,
    reach: 1,
    seeks: Seeks::Buildings,
    stealth: 0,
};
const ARCHER: TroopType = TroopType {
    kind: Kind::Archer,
    name: "archer",
    limit: 7,
    health: 60,
    damage: 1,
    reach: 3,
    ..BARBARIAN
};

pub(super) static TROOPS: [TroopType; 6] = [
    BARBARIAN,
    ARCHER,
    TroopType { kind: Kind::StealthArcher, name: "stealth archer", stealth: 10 * SECOND, ..ARCHER },
    TroopType { kind: Kind::Dragon, name: "dragon", limit: 3, air: true, damage: 3, ..BARBARIAN },
    TroopType {
        kind: Kind::Balloon,
        name: "balloon",
        limit: 5,
        air: true,
        speed: 2,
        seeks: Seeks::DefencesFirst,
        ..BARBARIAN
    },
    TroopType {
        kind: Kind::Healer,
        name: "healer",
        limit: 10,
        air: true,
        speed: 2,
        health: 250,
        damage: 0,
        reach: 3,
        seeks: Seeks::Wounded,
        stealth: 0,
    },
];

#[derive(Debug, PartialEq, Eq)]
pub(super) struct BuildingType {
    pub(super) kind: Kind,
    pub(super) name: &'static str,
    /// How a village file draws it.
    pub(super) glyph: char,
    /// Width and height.
    pub(super) size: (u8, u8),
    /// A base, and so much more for each level.
    pub(super) health: (i32, i32),
    /// Likewise, out of a published village's budget.
    pub(super) cost: (u32, u32),
    pub(super) weapon: Option<Weapon>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Weapon {
    pub(super) hits_air: bool,
    /// The radius of the square that it hits. Without one, it hits its target alone.
    pub(super) splash: Option<u8>,
}

pub(super) static BUILDINGS: [BuildingType; 5] = [
    BuildingType {
        kind: Kind::TownHall,
        name: "town hall",
        glyph: 'T',
        size: (3, 4),
        health: (200, 40),
        cost: (0, 6),
        weapon: None,
    },
    BuildingType {
        kind: Kind::Hut,
        name: "hut",
        glyph: 'H',
        size: (2, 2),
        health: (40, 10),
        cost: (6, 2),
        weapon: None,
    },
    BuildingType {
        kind: Kind::Wall,
        name: "wall",
        glyph: '#',
        size: (1, 1),
        health: (100, 40),
        cost: (0, 1),
        weapon: None,
    },
    BuildingType {
        kind: Kind::Cannon,
        name: "cannon",
        glyph: 'C',
        size: (2, 2),
        health: (60, 30),
        cost: (10, 5),
        weapon: Some(Weapon { hits_air: false, splash: None }),
    },
    BuildingType {
        kind: Kind::WizardTower,
        name: "wizard tower",
        glyph: 'W',
        size: (1, 1),
        health: (60, 30),
        cost: (40, 15),
        weapon: Some(Weapon { hits_air: true, splash: Some(1) }),
    },
];
