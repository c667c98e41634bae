//! The dark: what the heroes have seen, what they hear, and the stalkers that they never see.

use tiltyard_protocol::maze::{Creature, Sound, Source};
use tiltyard_protocol::{Cell, Direction};

use super::figures::{FREE, HEARING, LAIR, LIGHT, LIMP, SCENT, STALKERS, UNSEEN, WALL};
use crate::dice::Dice;
use crate::grid::{Costs, Grid};

#[derive(Clone)]
pub(super) struct Dark {
    /// The map as viewers have it.
    pub(super) known: Grid<char>,
    pub(super) stalkers: Vec<Stalker>,
}

#[derive(Clone)]
pub(super) struct Stalker {
    pub(super) cell: Cell,
    came_from: Cell,
    turns: u32,
}

impl Dark {
    pub(super) fn new(map: &Grid<char>, start: Cell, dice: &mut Dice) -> Self {
        let known = Grid::from_fn(map.width(), map.height(), |_| UNSEEN);
        let stalkers = (0..STALKERS).map(|_| Stalker::far_from(&[start], map, dice)).collect();
        let mut dark = Self { known, stalkers };
        dark.light(map, start);
        dark
    }

    pub(super) fn has_seen(&self, cell: Cell) -> bool {
        self.known.get(cell) != Some(&UNSEEN)
    }

    /// Shows the corridors near a hero, with their walls, and gives the cells that are new.
    pub(super) fn light(&mut self, map: &Grid<char>, hero: Cell) -> Vec<(Cell, char)> {
        let steps = map.steps_from(hero, |&at| at == FREE);
        let is_lit = |cell| steps.get(cell).copied().flatten().is_some_and(|steps| steps <= LIGHT);
        reveal(map, &mut self.known, is_lit)
    }

    pub(super) fn sounds(&self, map: &Grid<char>, hero: Cell, all: &[Creature]) -> Vec<Sound> {
        let monsters = all.iter().filter(|it| it.kind.is_monster() && !self.has_seen(it.cell));
        let stalkers = self.stalkers.iter().map(|stalker| (Source::Stalker, stalker.cell));
        let sources = stalkers.chain(monsters.map(|monster| (Source::Monster, monster.cell)));
        let heard = sources.filter_map(|(source, cell)| {
            let (direction, steps) = way(map, hero, cell, HEARING)?;
            Some(Sound::new(source, direction, steps))
        });
        let mut sounds: Vec<_> = heard.collect();
        sounds.sort_by_key(|sound| sound.steps);
        sounds
    }

    /// A hero has stepped. Each stalker to which no rival is nearer takes its turn, so a race does
    /// not make them quicker. Gives the number of bites.
    pub(super) fn stalk(
        &mut self,
        map: &Grid<char>,
        hero: Cell,
        rivals: &[Cell],
        dice: &mut Dice,
    ) -> usize {
        let mut bites = 0;
        for stalker in &mut self.stalkers {
            let steps = map.steps_from(stalker.cell, |&at| at == FREE);
            if stalker.cell != hero && rivals.iter().all(|&it| steps.get(it) >= steps.get(hero)) {
                stalker.take_turn(map, hero, dice);
            }
            if stalker.cell == hero {
                *stalker = Stalker::far_from(&[&[hero], rivals].concat(), map, dice);
                bites += 1;
            }
        }
        bites
    }
}

impl Stalker {
    pub(super) fn at(cell: Cell) -> Self {
        Self { cell, came_from: cell, turns: 0 }
    }

    /// Or as far as can be, among heroes who are spread over the whole maze.
    fn far_from(heroes: &[Cell], map: &Grid<char>, dice: &mut Dice) -> Self {
        let costs = Costs::spread(map, heroes.iter().copied(), |&at| (at == FREE).then_some(1));
        let enough = map.cells().filter_map(|cell| costs.at(cell)).max().min(Some(LAIR + 1));
        let far: Vec<_> = map.cells().filter(|&cell| costs.at(cell) >= enough).collect();
        Self::at(dice.pick(&far).copied().unwrap_or_default())
    }

    /// With no scent it roams, and turns back only in a dead end.
    fn take_turn(&mut self, map: &Grid<char>, hero: Cell, dice: &mut Dice) {
        self.turns += 1;
        if self.turns.is_multiple_of(LIMP) {
            return;
        }
        let next = match way(map, self.cell, hero, SCENT) {
            Some((direction, _)) => self.cell.step(direction),
            None => {
                let mut onward = Direction::ALL.map(|direction| self.cell.step(direction)).to_vec();
                onward.retain(|&cell| map.get(cell) == Some(&FREE) && cell != self.came_from);
                dice.pick(&onward).copied().unwrap_or(self.came_from)
            }
        };
        self.came_from = std::mem::replace(&mut self.cell, next);
    }
}

/// Adds the lit corridors to what is known, with their walls, and gives the cells that are new.
pub(crate) fn reveal(
    map: &Grid<char>,
    known: &mut Grid<char>,
    is_lit: impl Fn(Cell) -> bool,
) -> Vec<(Cell, char)> {
    let lines_lit = |wall: Cell| (0..9).any(|n| is_lit(wall.offset(n % 3 - 1, n / 3 - 1)));
    let unseen = map.cells().filter(|&cell| known.get(cell) == Some(&UNSEEN));
    let new: Vec<_> = unseen
        .filter_map(|cell| Some((cell, *map.get(cell)?)))
        .filter(|&(cell, glyph)| if glyph == WALL { lines_lit(cell) } else { is_lit(cell) })
        .collect();
    new.iter().for_each(|&(cell, glyph)| known.set(cell, glyph));
    new
}

/// The first step of the shortest way, and its length, if that is from 1 to `most`.
pub(super) fn way(map: &Grid<char>, from: Cell, to: Cell, most: u32) -> Option<(Direction, u32)> {
    if from.steps_to(to) > most {
        return None;
    }
    let costs = Costs::spread(map, [to], |&at| (at == FREE).then_some(1));
    let steps = costs.at(from)? as u32 - 1;
    costs.downhill(from, Direction::Up).zip(Some(steps).filter(|&steps| steps <= most))
}
