//! The ways that ground troops take, under each of the two movements.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use tiltyard_protocol::siege::Movement;
use tiltyard_protocol::{Cell, Direction};

use super::town::{Site, Town};
use crate::grid::Grid;

/// The cells to enter, walls included, up to the first from which the goal is in reach.
pub(super) type Route = VecDeque<Cell>;

/// What a point of a wall's health costs, beside a step's 1: more than the longest walk round.
const WALL_TOLL: u64 = 1 << 16;

pub(super) struct Router {
    pub(super) movement: Movement,
    /// For a goal and a reach, the cost of getting there. Troops with the same errand share it.
    fields: Vec<((Site, u8), Costs)>,
}

impl Router {
    pub(super) fn new(movement: Movement) -> Self {
        Self { movement, fields: Vec::new() }
    }

    /// Must be called when a wall is damaged or any building falls.
    pub(super) fn forget(&mut self) {
        self.fields.clear();
    }

    pub(super) fn plan(&mut self, town: &Town, from: Cell, goal: Site, reach: u8) -> Route {
        let footprint = town[goal].footprint;
        let straight = |cell| heading(cell, footprint.cell_nearest(cell));
        let field = (self.movement == Movement::AvoidWalls).then(|| self.field(town, goal, reach));
        let next = |&cell: &Cell| match field {
            _ if footprint.is_within(reach, cell) => None,
            Some(field) => Some(cell.step(field.downhill(cell, straight(cell))?)),
            None => Some(cell.step(straight(cell))),
        };
        std::iter::successors(Some(from), next).skip(1).collect()
    }

    fn field(&mut self, town: &Town, goal: Site, reach: u8) -> &Costs {
        let known = self.fields.iter().position(|(errand, _)| *errand == (goal, reach));
        let index = known.unwrap_or_else(|| {
            let footprint = town[goal].footprint;
            let ends = footprint.grown(reach).cells().filter(|&c| footprint.is_within(reach, c));
            let toll = |site: &Option<Site>| match site.map(|site| &town[site]) {
                None => Some(1),
                Some(wall) if wall.is_wall() => Some(1 + wall.health as u64 * WALL_TOLL),
                Some(_) => None,
            };
            self.fields.push(((goal, reach), Costs::spread(town.ground(), ends, toll)));
            self.fields.len() - 1
        });
        &self.fields[index].1
    }
}

/// For each cell, the least sum of tolls on a way between it and a source, both included.
pub(super) struct Costs(Grid<Option<u64>>);

impl Costs {
    /// Dijkstra's search. A toll is at least 1, and a cell without one cannot be entered.
    pub(super) fn spread<T>(
        ground: &Grid<T>,
        sources: impl IntoIterator<Item = Cell>,
        toll: impl Fn(&T) -> Option<u64>,
    ) -> Self {
        let mut costs = Grid::from_fn(ground.width(), ground.height(), |_| None);
        // A cell's toll is the same from every side, so the first cost found for it is the least.
        let mut enter = |cell, so_far: u64| {
            costs.get(cell).filter(|known| known.is_none())?;
            let cost = so_far + toll(ground.get(cell)?)?;
            costs.set(cell, Some(cost));
            Some(Reverse((cost, cell)))
        };
        let mut frontier: BinaryHeap<_> = sources.into_iter().filter_map(|c| enter(c, 0)).collect();
        while let Some(Reverse((cost, cell))) = frontier.pop() {
            frontier
                .extend(Direction::ALL.into_iter().filter_map(|way| enter(cell.step(way), cost)));
        }
        Self(costs)
    }

    pub(super) fn at(&self, cell: Cell) -> Option<u64> {
        *self.0.get(cell)?
    }

    /// The first step of the cheapest way to a source, which is `preferred` if that is as good.
    pub(super) fn downhill(&self, from: Cell, preferred: Direction) -> Option<Direction> {
        let ways =
            Direction::ALL.into_iter().filter_map(|way| Some((self.at(from.step(way))?, way)));
        let (cost, way) = ways.min_by_key(|&(cost, way)| (cost, way != preferred))?;
        (cost < self.at(from)?).then_some(way)
    }
}

/// The step that closes the wider of the two gaps.
pub(super) fn heading(from: Cell, to: Cell) -> Direction {
    match (to.x - from.x, to.y - from.y) {
        (dx, dy) if dx.abs() >= dy.abs() && dx < 0 => Direction::Left,
        (dx, dy) if dx.abs() >= dy.abs() => Direction::Right,
        (_, ..0) => Direction::Up,
        _ => Direction::Down,
    }
}
