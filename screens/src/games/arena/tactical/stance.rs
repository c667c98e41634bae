//! How a duelist stands at this moment, however that is then drawn.

use tiltyard_protocol::arena::Loadout;
use tiltyard_protocol::arena::tactical::{Character, Deed, Entity, Event};
use tiltyard_protocol::{Cell, Direction, Seat};

use super::{Scene, tiles};

/// How long a weapon stays out, and its victim reels.
const BLOW_TICKS: u32 = 6;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pose {
    Ready,
    WindingUp,
    /// With the spell, and whether it is half done.
    Casting(Deed, bool),
    Striking(Direction),
    /// It can do nothing for longer than a step takes.
    Spent,
    Fallen,
}

#[derive(Clone, Copy)]
pub(super) struct Stance {
    pub(super) seat: Seat,
    pub(super) cell: Cell,
    pub(super) loadout: Loadout,
    /// Towards the foe: 1 for right, and -1 for left.
    pub(super) facing: i32,
    /// The foe is in the next column, and near.
    pub(super) is_crowded: bool,
    pub(super) pose: Pose,
    /// The ticks since a hit, while it reels from that.
    pub(super) hurt: Option<u32>,
    /// Its armor has just turned a blow.
    pub(super) is_ringing: bool,
    pub(super) is_threatened: bool,
}

impl Stance {
    pub(super) fn of(scene: &Scene, character: &Character) -> Self {
        let (seat, cell) = (character.seat, character.cell());
        let foe = scene.character(seat.other()).map_or(cell, Character::cell);
        let is_left = (cell.x, seat) < (foe.x, seat.other());
        let is_hit =
            |event: &Event| matches!(event, Event::Hit(it) | Event::Burned(it) if it.seat == seat);
        let hit = scene.fresh(BLOW_TICKS).rfind(|(_, event)| is_hit(event));
        let hurt = hit.map(|(at, _)| scene.clock.ticks_since(*at));
        let is_down = character.health <= 0 && hurt.is_none();
        Self {
            seat,
            cell,
            loadout: scene.side(seat).loadout,
            facing: if is_left { 1 } else { -1 },
            is_crowded: cell.x != foe.x && cell.rings_to(foe) == 1,
            pose: if is_down { Pose::Fallen } else { pose(scene, character, foe) },
            hurt,
            is_ringing: scene
                .fresh(BLOW_TICKS / 2)
                .any(|(_, event)| matches!(event, Event::Blocked(it) if it.seat == seat)),
            is_threatened: character.health > 0 && tiles::threatens(scene, seat, cell),
        }
    }

    /// The columns by which it is drawn off its cell. A hit throws it back with a shudder, and it
    /// may lean away from its foe, to leave room for the weapons.
    pub(super) fn shift(&self, cell_width: i32) -> i32 {
        let knock = self.hurt.and_then(|age| [2, 1, 2, 1].get(age as usize)).unwrap_or(&0);
        -self.facing * (knock + i32::from(self.is_crowded)) * (cell_width / 4).max(1)
    }
}

fn pose(scene: &Scene, character: &Character, foe: Cell) -> Pose {
    let (clock, seat, cell) = (scene.clock, character.seat, character.cell());
    let has_landed = scene.entities.iter().filter_map(Entity::mark).any(|mark| {
        mark.owner == seat && mark.deed != Deed::Fireball && clock.has_reached(mark.lands_at)
    });
    let has_swung = scene.fresh(BLOW_TICKS).any(|(_, event)| match event {
        Event::Hit(it) | Event::Blocked(it) | Event::Dodged(it) => it.seat != seat,
        _ => false,
    });
    let is_fighting = clock.has_reached(scene.status.deadline) && scene.status.result.is_none();
    match character.doing {
        _ if has_landed || has_swung => {
            Pose::Striking(match (foe.x.abs_diff(cell.x), foe.y.abs_diff(cell.y)) {
                (across, down) if down > across && foe.y < cell.y => Direction::Up,
                (across, down) if down > across => Direction::Down,
                _ if foe.x < cell.x => Direction::Left,
                _ => Direction::Right,
            })
        }
        _ if !is_fighting => Pose::Ready,
        Some(doing) if matches!(doing.deed, Deed::Blow | Deed::Charge) => Pose::WindingUp,
        Some(doing) => {
            let half = doing.lands_at.since(doing.began_at) / 2;
            Pose::Casting(doing.deed, clock.is_within(half, doing.lands_at))
        }
        None if clock.is_within(scene.side(seat).step_ticks, character.ready_at) => Pose::Ready,
        None => Pose::Spent,
    }
}
