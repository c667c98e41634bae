//! The ways that ground troops take, under each of the two movements.

use std::collections::VecDeque;

use tiltyard_protocol::siege::Movement;
use tiltyard_protocol::{Cell, Direction};

use super::town::{Site, Town};
use crate::grid::Costs;

/// The cells to enter, walls included, up to the first from which the goal is in reach.
pub(super) type Route = VecDeque<Cell>;

/// What a point of a wall's health costs, beside a step's 1: more than the longest walk round.
const WALL_TOLL: u64 = 1 << 16;

#[derive(Clone)]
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

/// The step that closes the wider of the two gaps.
pub(super) fn heading(from: Cell, to: Cell) -> Direction {
    match (to.x - from.x, to.y - from.y) {
        (dx, dy) if dx.abs() >= dy.abs() && dx < 0 => Direction::Left,
        (dx, dy) if dx.abs() >= dy.abs() => Direction::Right,
        (_, ..0) => Direction::Up,
        _ => Direction::Down,
    }
}
