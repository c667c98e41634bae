//! What is on each cell of the ground: a pillar, fire, or the mark of an attack.

use std::collections::BTreeMap;

use tiltyard_protocol::arena::tactical::{Deed, Entity, Mark};
use tiltyard_protocol::{Cell, Direction, Seat, TICK_RATE};

use super::Scene;
use crate::games::art::{Grid, scatter};

/// How long before it burns the ground begins to smoulder.
const SMOULDER_TICKS: u32 = 3 * TICK_RATE;
const FLICKER_TICKS: u32 = 5;
/// A mark darkens for this long before it lands.
const IMMINENT_TICKS: u32 = 5;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tile {
    Open,
    Pillar,
    Smouldering,
    /// At the fire's edge, with its flame's frame: 0 or 1.
    Burning(Option<u32>),
    /// By the viewer's own attack.
    Aimed(Seat),
    Threatened {
        by: Seat,
        is_imminent: bool,
    },
    Struck(Seat),
    Lightning,
}

pub(super) fn of(scene: &Scene, grid: Grid) -> BTreeMap<Cell, Tile> {
    let mut tiles = BTreeMap::from_iter(grid.cells().map(|cell| (cell, ground(scene, cell))));
    // The viewer's own marks go first, so that they never hide a threat.
    let mut marks = Vec::from_iter(scene.entities.iter().filter_map(Entity::mark));
    marks.sort_by_key(|mark| scene.seat != Some(mark.owner));
    for mark in marks {
        let marked = match (mark.deed, scene.clock.has_reached(mark.lands_at)) {
            (Deed::LightningBolt, true) => Tile::Lightning,
            (Deed::Blow, true) => Tile::Struck(mark.owner),
            _ if scene.seat == Some(mark.owner) => Tile::Aimed(mark.owner),
            (deed, _) => Tile::Threatened {
                by: mark.owner,
                is_imminent: deed != Deed::Fireball
                    && scene.clock.is_within(IMMINENT_TICKS, mark.lands_at),
            },
        };
        for cell in still_ahead(scene, mark) {
            tiles.get_mut(cell).into_iter().for_each(|tile| *tile = marked);
        }
    }
    tiles
}

fn ground(scene: &Scene, cell: Cell) -> Tile {
    let (clock, own) = (scene.clock, scatter(cell.x.into(), cell.y.into()));
    match scene.status.fire {
        _ if scene.terrain_at(cell) == Some('#') => Tile::Pillar,
        // Only the fire's edge flickers, a few flames at a time, since each costs a terminal bytes.
        Some(fire) if !fire.safe.contains(cell) => {
            let is_edge = Direction::ALL.iter().any(|&way| fire.safe.contains(cell.step(way)));
            Tile::Burning(is_edge.then(|| (clock.beat(FLICKER_TICKS) + own) / 3 % 2))
        }
        Some(fire)
            if !fire.next.contains(cell) && clock.is_within(SMOULDER_TICKS - 1, fire.closes_at) =>
        {
            Tile::Smouldering
        }
        _ => Tile::Open,
    }
}

pub(super) fn threatens(scene: &Scene, seat: Seat, cell: Cell) -> bool {
    scene.entities.iter().filter_map(Entity::mark).any(|mark| {
        mark.owner != seat
            && !scene.clock.has_reached(mark.ends_at)
            && still_ahead(scene, mark).contains(&cell)
    })
}

/// The cells of a mark, without those that its Fireball has left behind.
fn still_ahead<'m>(scene: &Scene, mark: &'m Mark) -> &'m [Cell] {
    if mark.deed != Deed::Fireball {
        return &mark.cells;
    }
    let flight = u64::from(mark.ends_at.since(mark.lands_at)) + 1;
    let flown =
        u64::from(scene.clock.ticks_since(mark.lands_at)) * mark.cells.len() as u64 / flight;
    mark.cells.get(flown as usize..).unwrap_or_default()
}
