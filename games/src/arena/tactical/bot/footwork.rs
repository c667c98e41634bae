//! Where a bot steps: off marks, out of the fire, and to the distance that suits its loadout.

use tiltyard_protocol::arena::Class;
use tiltyard_protocol::arena::tactical::Deed;
use tiltyard_protocol::{Cell, Direction};

use super::eyes::Situation;
use super::tactics::wants_healing;
use crate::arena::gear;
use crate::arena::tactical::figures;
use crate::arena::tactical::ground::{CENTRE, Ground};
use crate::dice::Dice;

// What a cell is worth. A step nearer the right distance is the measure of the rest.
const STEP: i32 = 10;
const STEP_INSIDE_A_MARK: i32 = -60;
const STEP_INSIDE_THE_FIRE: i32 = -70;
const POISE: i32 = 5;
const COVER: i32 = 12;
const CLEAR_SHOT: i32 = 6;
const STEP_FROM_A_SHOT: i32 = -25;
/// Chance breaks ties, so that no two rounds take the same path.
const WHIM: u32 = 6;

/// The steps that a Wizard likes between itself and its opponent.
const CASTING_DISTANCE: i32 = 7;
/// The nearest that it will come to get a shot.
const SHOOTING_GAP: u32 = 4;

/// The best step, or `None` to stand.
pub(super) fn step(at: &Situation, dice: &mut Dice) -> Option<Direction> {
    let [up, down, left, right] = Direction::ALL.map(Some);
    let ways = [None, up, down, left, right];
    let here = at.me.cell();
    let cells = ways.map(|way| way.map_or(here, |direction| here.step(direction)));
    let to_foe = Ground::from_iter([at.foe.cell()]).steps_from(cells, at.floor);
    let to_safety = at.steps_to_safety(cells);
    let to_safe_ground = Ground::of(at.safe).steps_from(cells, at.floor);

    let to_a_shot = steps_to_a_shot(at, cells);

    let open = |&way: &usize| at.floor.contains(cells[way]) && cells[way] != at.foe.cell();
    let best = (0..ways.len()).filter(open).max_by_key(|&way| {
        let stance = match at.mine.class {
            Class::Wizard => {
                kiting(at, cells[way], to_foe[way]) + STEP_FROM_A_SHOT * to_a_shot[way]
            }
            _ => closing(at, cells[way], to_foe[way]),
        };
        let hazards =
            STEP_INSIDE_A_MARK * to_safety[way] + STEP_INSIDE_THE_FIRE * to_safe_ground[way];
        stance + hazards + dice.below(WHIM) as i32
    });
    ways[best?]
}

/// A Wizard whose points are full gains nothing by waiting behind a pillar, and walks round it.
fn steps_to_a_shot(at: &Situation, cells: [Cell; 5]) -> [i32; 5] {
    let flush = at.me.spell_points == gear::max_spell_points(Class::Wizard);
    if !flush || wants_healing(at) || at.sees_foe_from(at.me.cell()) {
        return [0; 5];
    }
    let has_a_shot =
        |cell: &Cell| cell.rings_to(at.foe.cell()) >= SHOOTING_GAP && at.sees_foe_from(*cell);
    Ground::from_iter(at.floor.cells().filter(has_a_shot)).steps_from(cells, at.floor)
}

/// A Fighter wants the opponent at the very end of its weapon.
fn closing(at: &Situation, cell: Cell, steps: i32) -> i32 {
    let reach = figures::handling(at.mine.weapon).0.reach();
    let gap = cell.rings_to(at.foe.cell());
    if gap <= reach && at.sees_foe_from(cell) {
        // A needless step is time in which it cannot dodge.
        let poise = if cell == at.me.cell() { POISE } else { 0 };
        poise - STEP * (reach - gap) as i32
    } else {
        -STEP * (steps - reach as i32).max(1) - STEP / 2
    }
}

/// A Wizard wants distance, room to run, and a pillar to hide behind while it cannot attack.
fn kiting(at: &Situation, cell: Cell, steps: i32) -> i32 {
    let distance = if steps < CASTING_DISTANCE {
        -STEP * (CASTING_DISTANCE - steps)
    } else {
        -STEP / 3 * (steps - CASTING_DISTANCE)
    };
    // Grows steeply towards the edge, which bends a retreat into a circle.
    let off_centre = |gap: i16, span: i16| (i32::from(gap) * 200 / i32::from(span.max(3))).pow(2);
    let edge = off_centre(cell.x - CENTRE.x, at.safe.w) + off_centre(cell.y - CENTRE.y, at.safe.h);
    let hiding = wants_healing(at) || at.me.spell_points < figures::cost(Deed::Fireball);
    let sight = match (hiding, at.sees_foe_from(cell)) {
        (true, false) => COVER,
        (false, true) => CLEAR_SHOT,
        _ => 0,
    };
    distance - edge / 300 + sight
}
