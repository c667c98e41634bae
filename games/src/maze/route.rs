//! Chooses a bot's way through the maze. Costs are points of expected score.

use tiltyard_protocol::maze::{Creature, Hero};
use tiltyard_protocol::{Cell, Direction};

use super::figures::{FREE, HEALTH_PRICE};
use crate::grid::{Costs, Grid};

/// What the time of a step is worth, with a prize for finishing first.
const HASTE: i32 = 2;
/// A tour pays `DANGER` for each point by which it expects to be under `SAFE_HEALTH` at a stop.
const SAFE_HEALTH: i32 = 35;
const DANGER: i32 = 20;

/// What a bot knows when it chooses. A set of creatures is a bit for each place in `creatures`.
pub(super) struct Survey<'a> {
    pub(super) map: Grid<char>,
    pub(super) hero: &'a Hero,
    pub(super) creatures: Vec<&'a Creature>,
    pub(super) step_cost: i32,
}

/// The cheapest way from somewhere to a creature.
#[derive(Default)]
struct Leg {
    /// Last step first.
    way: Vec<Direction>,
    cost: i32,
    /// The expected loss, to steps and to monsters, the one at its end included.
    health: i32,
    /// The set of creatures passed on the way.
    crossed: usize,
}

/// The best known start of a tour that has visited one set of creatures and stands at one of them.
#[derive(Clone, Copy)]
struct Tour {
    cost: i32,
    health: i32,
    first_stop: usize,
}

impl Survey<'_> {
    /// To the nearest monster not yet met, or a nearer goblin within `detour` steps.
    pub(super) fn way_to_nearest(&self, detour: usize) -> Vec<Direction> {
        let legs = self.creatures.iter().zip(self.legs_from(self.hero.cell));
        let wanted = legs.filter(|(creature, leg)| {
            !self.hero.met.contains(&creature.id)
                && (creature.kind.is_monster() || leg.way.len() <= detour)
        });
        wanted.map(|(_, leg)| leg.way).min_by_key(Vec::len).unwrap_or_default()
    }

    /// To the first stop of the cheapest tour of the monsters left and any goblins that pay for
    /// their detour, found by the Held-Karp recurrence over sets of creatures.
    pub(super) fn way_along_best_tour(&self) -> Vec<Direction> {
        let count = self.creatures.len();
        // The hero's own cell comes last, as the place where every tour begins.
        let places = self.creatures.iter().map(|creature| creature.cell).chain([self.hero.cell]);
        let legs: Vec<_> = places.map(|cell| self.legs_from(cell)).collect();
        let monsters = self.set(|creature| creature.kind.is_monster());
        let met = self.set(|creature| self.hero.met.contains(&creature.id));

        let slot = |visited: usize, at: usize| visited * (count + 1) + at;
        let mut tours = vec![None; slot(1 << count, 0)];
        tours[slot(met, count)] = Some(Tour { cost: 0, health: self.hero.health, first_stop: 0 });
        let mut best: Option<Tour> = None;
        for (visited, at) in (0..1 << count).flat_map(|set| (0..=count).map(move |at| (set, at))) {
            let Some(tour) = tours[slot(visited, at)] else { continue };
            // The last monster ends the run, so no goblin can come after it.
            if visited & monsters == monsters {
                keep_cheaper(&mut best, tour);
                continue;
            }
            for (next, leg) in legs[at].iter().enumerate() {
                // A creature on the way is met on the way, which another tour accounts for.
                if visited & 1 << next == 0 && leg.crossed & !visited == 0 {
                    let first_stop = if at == count { next } else { tour.first_stop };
                    let longer = Tour { first_stop, ..tour.extended(leg, self.creatures[next]) };
                    keep_cheaper(&mut tours[slot(visited | 1 << next, next)], longer);
                }
            }
        }
        let first_leg = best.and_then(|tour| legs[count].get(tour.first_stop));
        first_leg.map(|leg| leg.way.clone()).unwrap_or_default()
    }

    fn set(&self, belongs: impl Fn(&Creature) -> bool) -> usize {
        let members = self.creatures.iter().enumerate().filter(|(_, creature)| belongs(creature));
        members.map(|(place, _)| 1 << place).sum()
    }

    /// The expected cost and loss of health of stepping onto a cell.
    fn toll(&self, cell: Cell) -> (i32, i32) {
        let monster = self.creatures.iter().find(|one| one.cell == cell && one.kind.is_monster());
        let (coins, health) = monster.map_or((0, 0), |monster| expected(monster));
        let health = health + self.step_cost;
        (HASTE + coins + HEALTH_PRICE * health, health)
    }

    /// The cheapest leg to each creature.
    fn legs_from(&self, start: Cell) -> Vec<Leg> {
        let toll = |cell| (self.map.get(cell) == Some(&FREE)).then(|| self.toll(cell).0 as u64);
        let tolls = Grid::from_fn(self.map.width(), self.map.height(), toll);
        let costs = Costs::spread(&tolls, [start], |toll| *toll);
        let leg_to = |goal: &&Creature| {
            let (mut leg, mut cell) = (Leg::default(), goal.cell);
            while let Some(back) = costs.downhill(cell, Direction::Up) {
                let (cost, health) = self.toll(cell);
                leg.cost += cost;
                leg.health += health;
                leg.crossed |= self.set(|other| other.cell == cell && other.id != goal.id);
                leg.way.push(back.opposite());
                cell = cell.step(back);
            }
            leg
        };
        self.creatures.iter().map(leg_to).collect()
    }
}

impl Tour {
    fn extended(self, leg: &Leg, stop: &Creature) -> Self {
        let on_arrival = self.health - leg.health;
        let (coins, health) = if stop.kind.is_monster() { (0, 0) } else { expected(stop) };
        let danger = DANGER * (SAFE_HEALTH - on_arrival).max(0);
        Self { cost: self.cost + leg.cost + danger - coins, health: on_arrival + health, ..self }
    }
}

fn keep_cheaper(known: &mut Option<Tour>, tour: Tour) {
    if known.is_none_or(|known| tour.cost < known.cost) {
        *known = Some(tour);
    }
}

/// The coins and health that change hands at an average meeting. A gamer's game is an even one.
fn expected(creature: &Creature) -> (i32, i32) {
    let chance = creature.ability.chance.map_or(50, u32::cast_signed);
    (creature.ability.coins * chance / 100, creature.ability.health * chance / 100)
}
