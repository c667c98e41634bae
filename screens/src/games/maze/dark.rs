//! What a hero hears in the dark, beside him on the map and in words.

use tiltyard_protocol::maze::{Difficulty, HeroState, Sound, Source};
use tiltyard_protocol::{Cell, Direction};

use super::floor::Light;
use super::view::MazeView;
use crate::ui::look::prelude::*;

/// A stalker this near can bite at the next step towards it.
const AT_HAND: u32 = 2;
/// Rings round a hero that are drawn as lit, and not as remembered.
const LIGHT: u32 = 2;

/// The stalkers before the monsters, and the nearest first.
fn sounds<'a>(view: &MazeView<'a>) -> Vec<&'a Sound> {
    let hero = view.followed().filter(|hero| hero.state == HeroState::Exploring);
    let mut sounds: Vec<_> = hero.into_iter().flat_map(|hero| &hero.hears).collect();
    sounds.sort_by_key(|sound| (sound.source != Source::Stalker, sound.steps));
    sounds
}

fn style(sound: &Sound) -> Style {
    match sound.source {
        Source::Stalker if sound.steps <= AT_HAND => palette::BAD.patch(palette::SELECTED).bold(),
        Source::Stalker => palette::BAD.bold(),
        _ => palette::GOLD,
    }
}

pub(super) fn light(view: &MazeView, cell: Cell) -> Light {
    if view.status.difficulty != Difficulty::Dark {
        Light::Day
    } else if view.heroes.iter().any(|hero| hero.cell.rings_to(cell) <= LIGHT) {
        Light::Torch
    } else {
        Light::Remembered
    }
}

/// For the cell from which each stalker is heard, the steps to it. The most pressing comes last.
pub(super) fn marks(view: &MazeView) -> Vec<(Direction, Span<'static>)> {
    let stalkers = sounds(view).into_iter().rev().filter(|sound| sound.source == Source::Stalker);
    stalkers
        .map(|sound| {
            (sound.direction, Span::styled(format!("{}!", sound.steps.min(9)), style(sound)))
        })
        .collect()
}

pub(super) fn what_is_heard(view: &MazeView) -> Vec<Span<'static>> {
    let words = |sound: &Sound| {
        let what = if sound.source == Source::Stalker { "stalker" } else { "monster" };
        let way = match sound.direction {
            Direction::Up => '↑',
            Direction::Down => '↓',
            Direction::Left => '←',
            Direction::Right => '→',
        };
        Span::styled(format!(" {what} {way} {} ", sound.steps), style(sound).not_dim())
    };
    let sounds = sounds(view);
    let lead = sounds.first().map(|_| Span::styled(" Heard:", palette::PLAIN.not_dim()));
    lead.into_iter().chain(sounds.into_iter().take(2).map(words)).collect()
}
