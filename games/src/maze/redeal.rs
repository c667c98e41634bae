//! Deals afresh what nobody has seen of a dark maze, so that it fits all that is seen and heard.

use tiltyard_protocol::maze::{Sound, Source};
use tiltyard_protocol::{Cell, Direction, Seat};

use super::dark::{Stalker, way};
use super::deal::{Deal, dig};
use super::figures::{FREE, HEARING, UNSEEN, WALL, loops};
use super::run::Run;
use crate::dice::Dice;
use crate::grid::Grid;

/// After so many maps on which a sound could not be placed, the last is kept.
const TRIES: usize = 200;

/// A new maze that has the known cells, and in which every room can be reached.
pub(crate) fn redig(known: &Grid<char>, loops: usize, dice: &mut Dice) -> Grid<char> {
    let mut map = dig((known.width(), known.height()), loops, dice);
    // A wall is shown with any corridor that it touches, so an unseen cell beside one is open.
    let touches_corridor =
        |cell: Cell| (0..9).any(|n| known.get(cell.offset(n % 3 - 1, n / 3 - 1)) == Some(&FREE));
    for cell in known.cells() {
        match known.get(cell) {
            Some(&UNSEEN) if touches_corridor(cell) => map.set(cell, FREE),
            Some(&glyph) if glyph != UNSEEN => map.set(cell, glyph),
            _ => {}
        }
    }
    loop {
        let steps = map.steps_from(Cell::new(1, 1), |&at| at == FREE);
        let is_reached = |cell| steps.get(cell).is_some_and(Option::is_some);
        let parts = |wall: Cell, way: Direction| {
            let beyond = wall.step(way.opposite());
            is_reached(wall.step(way)) && !is_reached(beyond) && map.get(beyond) == Some(&FREE)
        };
        let walls = map.cells().filter(|&cell| {
            (known.get(cell), map.get(cell)) == (Some(&UNSEEN), Some(&WALL))
                && (cell.x + cell.y) % 2 == 1
                && Direction::ALL.into_iter().any(|way| parts(cell, way))
        });
        match dice.pick(&Vec::from_iter(walls)) {
            Some(&wall) => map.set(wall, FREE),
            None => return map,
        }
    }
}

/// A hero's cell, and the sounds there that have no source yet.
type Listener = (Cell, Vec<Sound>);

/// One of the cells from which the source makes only sounds that are unexplained, and makes one if
/// any of its kind is left. Those sounds are then explained.
fn place(
    source: Source,
    cells: &[Cell],
    map: &Grid<char>,
    listeners: &mut [Listener],
    dice: &mut Dice,
) -> Option<Cell> {
    let sound =
        |hero, cell| way(map, hero, cell, HEARING).map(|(to, far)| Sound::new(source, to, far));
    let is_heard = listeners.iter().flat_map(|it| &it.1).any(|it| it.source == source);
    let fits = |cell: &Cell| {
        let sounds = listeners.iter().filter_map(|(hero, left)| Some((sound(*hero, *cell)?, left)));
        let explained = Vec::from_iter(sounds.map(|(sound, left)| left.contains(&sound)));
        explained.is_empty() != is_heard && !explained.contains(&false)
    };
    let mut cells = cells.to_vec();
    dice.shuffle(&mut cells);
    let cell = cells.into_iter().find(fits)?;
    for (hero, left) in listeners {
        let made = sound(*hero, cell);
        if let Some(place) = left.iter().position(|it| Some(*it) == made) {
            left.remove(place);
        }
    }
    Some(cell)
}

impl Run {
    pub(super) fn redeal(&mut self, seat: Seat, dice: &mut Dice) {
        for rival in self.adventurers.iter_mut().filter(|it| it.hero.seat != seat) {
            rival.intent = None;
        }
        for _ in 0..TRIES {
            if self.deal_the_dark(dice) {
                break;
            }
        }
    }

    /// Says whether the heroes would hear just what they do.
    fn deal_the_dark(&mut self, dice: &mut Dice) -> bool {
        let Some(dark) = &mut self.dark else { return true };
        let heroes = self.adventurers.iter().filter(|it| it.is_exploring()).map(|it| &it.hero);
        let mut listeners = Vec::from_iter(heroes.map(|hero| (hero.cell, hero.hears.clone())));
        self.map = redig(&dark.known, loops(self.difficulty), dice);
        let mut free =
            Vec::from_iter(self.map.cells().filter(|&it| self.map.get(it) == Some(&FREE)));
        free.retain(|&cell| listeners.iter().all(|(hero, _)| *hero != cell));
        let mut fits = true;
        let mut find = |source, cells: &[Cell], dice: &mut Dice| {
            let cell = place(source, cells, &self.map, &mut listeners, dice);
            fits &= cell.is_some();
            cell.or_else(|| dice.pick(cells).copied())
        };
        for stalker in &mut dark.stalkers {
            *stalker = Stalker::at(find(Source::Stalker, &free, dice).unwrap_or(stalker.cell));
        }
        free.retain(|&cell| !dark.has_seen(cell));
        let fresh = Deal::new(self.difficulty, dice).creatures;
        for creature in self.creatures.iter_mut().filter(|it| !dark.has_seen(it.cell)) {
            let cell = match creature.kind.is_monster() {
                true => find(Source::Monster, &free, dice),
                false => dice.pick(&free).copied(),
            };
            if let Some((cell, new)) = cell.zip(fresh.iter().find(|it| it.id == creature.id)) {
                (*creature, creature.cell) = (*new, cell);
                free.retain(|&other| other != cell);
            }
        }
        fits && listeners.iter().all(|(_, left)| left.is_empty())
    }
}
