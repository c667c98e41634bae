//! The siege: its battle, the map of the nine villages, raids, and the village editor.

mod battle;
mod blueprint;
mod campaign_hooks;
mod draft;
mod editor;
mod map;
mod plan;
mod raid_hooks;
mod raids;
mod scouting;
mod start;

use tiltyard_protocol::siege::listings;

use self::battle::SiegeScreen;
use super::{Group, Mode};
use crate::ui::look::palette;

pub(super) const GROUP: Group = Group {
    game: listings::CAMPAIGN.game,
    key: '3',
    title: "Siege",
    motto: "Raze a village",
    colour: palette::SKY,
    emblem: [
        ".......+++......",
        ".......+........",
        "#.#.#..#...#.#.#",
        "#####.####.#####",
        ".###..####..###.",
        ".##############.",
        ".######..######.",
        ".#####....#####.",
    ],
};

pub(super) const CAMPAIGN: Mode =
    Mode::new::<SiegeScreen>(&listings::CAMPAIGN).with(&campaign_hooks::CampaignHooks);
pub(super) const RAID: Mode =
    Mode::new::<SiegeScreen>(&listings::RAID).with(&raid_hooks::RaidHooks);
