//! What a bot reads from the field before it moves its hero: the dangers, and the rewards.

use tiltyard_protocol::Cell;
use tiltyard_protocol::siege::{Area, Attack, Entity, Kind};

use super::{buildings, units};
use crate::grid::Grid;
use crate::siege::Sight;
use crate::siege::footprint::Footprint;

/// The danger of a cell on which one defence would choose the hero.
pub(super) const UNDER_FIRE: u64 = 10;
const IN_BLAST: u64 = 20 * UNDER_FIRE;
/// An explosive wall this weak may go at any moment.
const SHAKY_HEALTH: i32 = 80;

#[derive(Clone, Copy, Default)]
pub(super) struct Spot {
    pub(super) building: Option<Entity>,
    pub(super) danger: u64,
}

pub(super) fn spots(sight: &Sight) -> Grid<Spot> {
    let mut spots = blank::<Spot>(sight);
    for building in buildings(sight) {
        let footprint = Footprint::of(building);
        for cell in footprint.cells() {
            update(&mut spots, cell, |spot| spot.building = Some(*building));
        }
        if let Some(blast) = building.blast.filter(|_| is_shaky(building, sight)) {
            for cell in footprint.grown(blast).cells() {
                update(&mut spots, cell, |spot| spot.danger += IN_BLAST);
            }
        }
        let Some(range) = building.range else { continue };
        let is_tower = building.kind == Kind::WizardTower;
        let decoys = units(sight).filter(|u| u.seat.is_none() && !u.hidden && (is_tower || !u.air));
        let decoy = decoys.map(Entity::cell).min_by_key(|&cell| footprint.distance_squared(cell));
        for cell in footprint.grown(range).cells().filter(|&c| footprint.is_within(range, c)) {
            let screened = decoy.is_some_and(|decoy| {
                footprint.distance_squared(decoy) < footprint.distance_squared(cell)
                    && !(is_tower && decoy.rings_to(cell) <= 1)
            });
            update(&mut spots, cell, |spot| spot.danger += if screened { 1 } else { UNDER_FIRE });
        }
    }
    spots
}

/// For each cell, the worth of the buildings that the attack hits when it is centred there.
pub(super) fn rewards(attack: &Attack, sight: &Sight) -> Grid<u64> {
    let mut rewards = blank::<u64>(sight);
    for building in buildings(sight).filter(|building| worth(building) > 0) {
        for middle in Footprint::of(building).grown(attack.radius).cells() {
            let shape = if attack.round { Area::disc } else { Area::square };
            if shape(middle, attack.radius).touches(building) {
                update(&mut rewards, middle, |reward| *reward += worth(building));
            }
        }
    }
    rewards
}

/// Defences come first, and the weakest of them, since only a fallen one stops firing.
pub(super) fn worth(building: &Entity) -> u64 {
    let nearly_down = 2000 / (building.health.unsigned_abs() + 100);
    match building.kind {
        Kind::Wall => 0,
        Kind::WizardTower => 30 + 2 * u64::from(nearly_down),
        Kind::Cannon => 10 + u64::from(nearly_down),
        _ => 6,
    }
}

/// Whether an attack here could set off a wall beside either hero.
pub(super) fn is_reckless(area: Area, sight: &Sight) -> bool {
    buildings(sight).filter(|wall| wall.health <= SHAKY_HEALTH && area.touches(wall)).any(|wall| {
        let blast = wall.blast.map(|radius| Area::square(wall.cell(), radius));
        blast.is_some_and(|blast| units(sight).any(|u| u.seat.is_some() && blast.touches(u)))
    })
}

fn is_shaky(wall: &Entity, sight: &Sight) -> bool {
    wall.health <= SHAKY_HEALTH
        || wall.health <= 2 * SHAKY_HEALTH && units(sight).any(|unit| unit.target == Some(wall.id))
}

fn blank<T: Default>(sight: &Sight) -> Grid<T> {
    let width = sight.terrain.first().map_or(0, String::len);
    Grid::from_fn(width as i16, sight.terrain.len() as i16, |_| T::default())
}

fn update<T: Copy>(grid: &mut Grid<T>, cell: Cell, change: impl FnOnce(&mut T)) {
    if let Some(mut value) = grid.get(cell).copied() {
        change(&mut value);
        grid.set(cell, value);
    }
}
