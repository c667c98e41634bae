//! The arena's duels, and the figures that they share.

pub(super) mod backdrop;
pub(super) mod boons;
pub(super) mod champions;
mod classic;
pub(super) mod feint;
pub(super) mod figure;
mod half;
mod tactical;
pub(super) mod yard;

use tiltyard_protocol::arena::listings;
use tiltyard_protocol::client::Create;
use tiltyard_protocol::{BotLevel, Object};

use super::{Group, Hooks, Mode};
use crate::ui::look::palette;

pub(super) const GROUP: Group = Group {
    game: listings::TACTICAL.game,
    key: '1',
    title: "Arena",
    motto: "Win a duel",
    colour: palette::BAD,
    emblem: [
        "..##........##..",
        "..###......###..",
        "....###..###....",
        "......####......",
        "..+...####...+..",
        "...+###..###+...",
        "...++......++...",
        ".++..+....+..++.",
    ],
};

pub(super) const TACTICAL: Mode =
    Mode::new::<tactical::TacticalScreen>(&listings::TACTICAL).with(&WithLesson);
pub(super) const CLASSIC: Mode = Mode::new::<classic::ClassicScreen>(&listings::CLASSIC);
pub(super) const FEINT: Mode = Mode::new::<feint::FeintScreen>(&listings::FEINT);
pub(super) const CHAMPIONS: Mode =
    Mode::new::<feint::FeintScreen>(&listings::CHAMPIONS).with(&champions::ChampionHooks);

struct WithLesson;

impl Hooks for WithLesson {
    fn lesson(&self) -> Option<Create> {
        Some(Create {
            options: Some(Object::from_iter([("lesson".to_owned(), true.into())])),
            bot: Some(BotLevel::Easy),
            // With a seed it is practice, and counts for nothing.
            seed: Some("lesson".into()),
            ..Create::of(&listings::TACTICAL)
        })
    }
}
