//! Chooses a bot's steps in the dark, from what has been seen and what its hero hears.

use std::collections::VecDeque;

use tiltyard_protocol::maze::{Creature, Entity, Hero, Source};
use tiltyard_protocol::{Cell, Direction};

use super::figures::{FREE, UNSEEN, WALL};
use crate::grid::{Costs, Grid};
use crate::maze::Sight;

/// In steps: what it would walk to avoid crossing a monster again, or a place of fear.
const MONSTER_TOLL: u64 = 12;
const FEAR_TOLL: u64 = 30;
/// For how many steps it remembers where a stalker was heard.
const MEMORY: usize = 12;
/// It grows bolder with each so many steps, or a stalker could keep it from a monster for ever.
const STEPS_TO_BOLDER: u32 = 400;

#[derive(Clone)]
pub(super) struct Scout {
    /// It runs from a stalker that is this near. At 0 it heeds no sound at all.
    wariness: u32,
    /// For each of its last steps, the cells next to it from which a stalker was heard.
    fears: VecDeque<Vec<Cell>>,
}

impl Scout {
    pub(super) fn new(wariness: u32) -> Self {
        Self { wariness, fears: VecDeque::new() }
    }

    pub(super) fn next_step(&mut self, hero: &Hero, sight: &Sight) -> Option<Direction> {
        let heard = |source, within| {
            let near =
                hero.hears.iter().filter(move |it| it.source == source && it.steps <= within);
            near.map(|sound| hero.cell.step(sound.direction))
        };
        let wariness = self.wariness.saturating_sub(hero.steps / STEPS_TO_BOLDER);
        let threats: Vec<_> = heard(Source::Stalker, wariness).collect();
        self.fears.push_front(threats.clone());
        self.fears.truncate(MEMORY);
        let is_feared = |cell| self.fears.iter().flatten().any(|&feared| feared == cell);

        let map = Grid::of_rows(&sight.terrain);
        let creatures: Vec<_> = sight.entities.iter().filter_map(Entity::creature).collect();
        let tolls = Grid::from_fn(map.width(), map.height(), |cell| {
            let is_lair = creatures.iter().any(|it| it.cell == cell && hero.met.contains(&it.id));
            let toll =
                1 + MONSTER_TOLL * u64::from(is_lair) + FEAR_TOLL * u64::from(is_feared(cell));
            (map.get(cell) != Some(&WALL)).then_some(toll)
        });
        let goals = goals(hero, &creatures, &map, sight.status.unseen_monsters > 0);
        let costs = Costs::spread(&tolls, goals, |toll| *toll);
        let lure = heard(Source::Monster, u32::MAX).find(|&it| self.wariness > 0 && !is_feared(it));

        let open =
            Direction::ALL.into_iter().filter(|&way| map.get(hero.cell.step(way)) == Some(&FREE));
        open.min_by_key(|&way| {
            let cell = hero.cell.step(way);
            (threats.contains(&cell), lure != Some(cell), costs.at(cell))
        })
    }
}

/// Each creature that it has still to meet, and the unseen while monsters are there.
fn goals(hero: &Hero, creatures: &[&Creature], map: &Grid<char>, searching: bool) -> Vec<Cell> {
    let unmet = creatures.iter().filter(|it| !hero.met.contains(&it.id) && it.cell != hero.cell);
    let unseen = map.cells().filter(|&cell| searching && map.get(cell) == Some(&UNSEEN));
    unmet.map(|creature| creature.cell).chain(unseen).collect()
}
