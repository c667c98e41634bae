//! The cheapest ways across a grid.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use tiltyard_protocol::{Cell, Direction};

use super::Grid;

/// For each cell, the least sum of tolls on a way between it and a source, both included.
#[derive(Clone)]
pub(crate) struct Costs(Grid<Option<u64>>);

impl Costs {
    /// Dijkstra's search. A toll is at least 1, and a cell without one cannot be entered.
    pub(crate) fn spread<T>(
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

    pub(crate) fn at(&self, cell: Cell) -> Option<u64> {
        *self.0.get(cell)?
    }

    /// The first step of the cheapest way to a source, which is `preferred` if that is as good.
    pub(crate) fn downhill(&self, from: Cell, preferred: Direction) -> Option<Direction> {
        let ways =
            Direction::ALL.into_iter().filter_map(|way| Some((self.at(from.step(way))?, way)));
        let (cost, way) = ways.min_by_key(|&(cost, way)| (cost, way != preferred))?;
        (cost < self.at(from)?).then_some(way)
    }
}
