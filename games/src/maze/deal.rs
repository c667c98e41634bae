//! Makes a new maze: its walls, its creatures and the heroes' start.

use tiltyard_protocol::maze::{Ability, Creature, Difficulty};
use tiltyard_protocol::{Cell, Direction, EntityId};

use super::figures::{Breed, FREE, GOBLINS, HARD_TOUR, HEADCOUNT, MONSTERS, SIDE, WALL, loops};
use crate::dice::Dice;
use crate::grid::Grid;

pub(super) struct Deal {
    pub(super) map: Grid<char>,
    pub(super) start: Cell,
    /// The monsters, then the goblins, with ids from 1.
    pub(super) creatures: Vec<Creature>,
}

impl Deal {
    pub(super) fn new(difficulty: Difficulty, dice: &mut Dice) -> Self {
        loop {
            let deal = Self::any(loops(difficulty), dice);
            if difficulty != Difficulty::Hard || deal.shortest_tour() <= HARD_TOUR {
                return deal;
            }
        }
    }

    fn any(loops: usize, dice: &mut Dice) -> Self {
        let map = dig((SIDE, SIDE), loops, dice);
        let mut free: Vec<_> = map.cells().filter(|&cell| map.get(cell) == Some(&FREE)).collect();
        dice.shuffle(&mut free);
        let start = free.pop().unwrap_or_default();
        let breeds = [muster(&MONSTERS, dice), muster(&GOBLINS, dice)].concat();
        let creatures = (1..).zip(breeds).zip(free).map(|((id, breed), cell)| {
            let ability = Ability {
                coins: dice.roll(breed.coins.clone()),
                health: dice.roll(breed.health.clone()),
                chance: breed.chance.clone().map(|range| dice.roll(range).unsigned_abs()),
            };
            Creature { id: EntityId(id), kind: breed.kind, cell, ability }
        });
        Self { creatures: creatures.collect(), map, start }
    }

    /// The fewest steps in which a hero can meet every monster.
    fn shortest_tour(&self) -> u32 {
        let monsters = self.creatures.iter().filter(|creature| creature.kind.is_monster());
        let steps: Vec<_> = monsters
            .map(|monster| (monster.cell, self.map.steps_from(monster.cell, |&at| at == FREE)))
            .collect();
        tour(self.start, &steps, 0)
    }
}

/// Each stop comes with the steps to it from everywhere. `visited` has a bit for each stop.
fn tour(from: Cell, stops: &[(Cell, Grid<Option<u16>>)], visited: u32) -> u32 {
    let ahead = stops.iter().enumerate().filter(|(index, _)| visited & 1 << index == 0);
    let tours = ahead.map(|(index, (stop, steps))| {
        let leg = steps.get(from).copied().flatten().unwrap_or(u16::MAX);
        u32::from(leg) + tour(*stop, stops, visited | 1 << index)
    });
    tours.min().unwrap_or(0)
}

/// Joins the rooms, which lie at odd coordinates, by a random depth-first walk, and then knocks
/// through so many more walls.
pub(crate) fn dig((width, height): (i16, i16), loops: usize, dice: &mut Dice) -> Grid<char> {
    let mut map = Grid::from_fn(width, height, |_| WALL);
    let mut odd = |side| 1 + 2 * dice.below(side as u32 / 2) as i16;
    let mut trail = vec![Cell::new(odd(width), odd(height))];
    while let Some(&room) = trail.last() {
        map.set(room, FREE);
        let mut ways = Direction::ALL.to_vec();
        ways.retain(|&way| map.get(room.ahead(way, 2)) == Some(&WALL));
        if let Some(&way) = dice.pick(&ways) {
            map.set(room.step(way), FREE);
            trail.push(room.ahead(way, 2));
        } else {
            trail.pop();
        }
    }
    open_loops(&mut map, loops, dice);
    map
}

fn open_loops(map: &mut Grid<char>, count: usize, dice: &mut Dice) {
    let (columns, rows) = (1..map.width() - 1, 1..map.height() - 1);
    let parts_rooms = |Cell { x, y }| columns.contains(&x) && rows.contains(&y) && (x + y) % 2 == 1;
    let mut walls: Vec<_> =
        map.cells().filter(|&cell| parts_rooms(cell) && map.get(cell) == Some(&WALL)).collect();
    dice.shuffle(&mut walls);
    walls.into_iter().take(count).for_each(|wall| map.set(wall, FREE));
}

/// One of each breed and the rest at random, in the table's order.
fn muster<'a>(breeds: &'a [Breed], dice: &mut Dice) -> Vec<&'a Breed> {
    let count = breeds.len();
    let mut picks: Vec<_> = (0..count).collect();
    picks.resize_with(HEADCOUNT, || dice.below(count as u32) as usize);
    picks.sort_unstable();
    picks.into_iter().map(|pick| &breeds[pick]).collect()
}
