//! One floor: its maze, what waits in it, and the ways to each.

use tiltyard_protocol::quest::{self, StopKind};
use tiltyard_protocol::{Cell, Direction, EntityId};

use super::figures::{HEIGHT, LOOPS, MONSTERS, WIDTH};
use super::foes::{FOES, Foe};
use crate::dice::Dice;
use crate::grid::{Costs, Grid};
use crate::maze::{FREE, UNSEEN, dig, redig, reveal};

/// Ids are counted from this many times the floor's number, after those of the duelists.
const IDS_A_FLOOR: u32 = 20;
/// A toll that outweighs any number of steps, so that a way's cost tells how many foes bar it.
const BAR: u64 = 1000;
const MOST_SECOND_WAYS: usize = 6;
/// After so many floors that do not fit, the last is kept.
const MOST_REDEALS: usize = 200;

#[derive(Clone)]
pub(super) struct Floor {
    pub(super) number: u8,
    map: Grid<char>,
    /// The map as viewers have it.
    pub(super) known: Grid<char>,
    pub(super) at: Cell,
    /// The boss comes first.
    pub(super) stops: Vec<Stop>,
}

#[derive(Clone, Copy)]
pub(super) struct Stop {
    pub(super) id: EntityId,
    pub(super) kind: StopKind,
    pub(super) cell: Cell,
    pub(super) foe: Option<&'static Foe>,
}

impl Stop {
    pub(super) fn figure(&self) -> &'static str {
        match (self.foe, self.kind) {
            (Some(foe), _) => foe.id,
            (_, StopKind::Ghost) => "ghost",
            (_, StopKind::Trader) => "trader",
            (_, StopKind::Healer) => "healer",
            (_, StopKind::Gambler) => "gambler",
            _ => "chest",
        }
    }
}

impl Floor {
    pub(super) fn new(number: u8, dice: &mut Dice) -> Self {
        let kinds = |is_boss| {
            Vec::from_iter(FOES.iter().filter(|it| it.floor == number && it.is_boss == is_boss))
        };
        let (boss, mut kinds) = (dice.pick(&kinds(true)).copied(), kinds(false));
        dice.shuffle(&mut kinds);
        // Three kinds of the four, so that what is learnt from one duel serves in another.
        let mut foes = kinds.into_iter().take(3).cycle().map(Some);
        let mut dwellers = vec![(StopKind::Boss, boss), (StopKind::Fierce, foes.next().flatten())];
        dwellers.extend(foes.take(MONSTERS).map(|foe| (StopKind::Monster, foe)));
        use StopKind::{Chest, Gambler, Ghost, Healer, Trader};
        dwellers.extend([Ghost, Trader, Healer, Gambler, Chest].map(|kind| (kind, None)));
        loop {
            let map = dig((WIDTH, HEIGHT), LOOPS, dice);
            let mut rooms = Vec::from_iter(map.cells().filter(|it| it.x % 2 == 1 && it.y % 2 == 1));
            let known = Grid::from_fn(WIDTH, HEIGHT, |_| UNSEEN);
            let mut floor = Self { number, map, known, at: Cell::default(), stops: Vec::new() };
            for _ in 0..20 {
                dice.shuffle(&mut rooms);
                let ids = (IDS_A_FLOOR * u32::from(number)..).map(EntityId);
                let placed = dwellers.iter().zip(ids).zip(&rooms[1..]);
                floor.stops = placed
                    .map(|((&(kind, foe), id), &cell)| Stop { id, kind, cell, foe })
                    .collect();
                floor.at = rooms[0];
                if floor.is_worth_playing() {
                    return floor;
                }
            }
        }
    }

    /// Deals afresh the corridors and the stops that have not been seen. It looks for a floor that
    /// has nothing behind the boss, and on which each of these cells is so many steps from it.
    pub(super) fn redeal(&mut self, onward: &[(Cell, i32)], dice: &mut Dice) {
        let kinds = Vec::from_iter(FOES.iter().filter(|it| it.floor == self.number && !it.is_boss));
        let is_unseen = |known: &Grid<char>, cell| known.get(cell) == Some(&UNSEEN);
        let mut rooms =
            Vec::from_iter(self.map.cells().filter(|it| it.x % 2 == 1 && it.y % 2 == 1));
        rooms.retain(|&room| is_unseen(&self.known, room));
        for _ in 0..MOST_REDEALS {
            self.map = redig(&self.known, LOOPS, dice);
            dice.shuffle(&mut rooms);
            let unseen = self.stops.iter_mut().filter(|stop| is_unseen(&self.known, stop.cell));
            for (stop, &room) in unseen.zip(&rooms) {
                (stop.cell, stop.foe) = (room, stop.foe.and(dice.pick(&kinds).copied()));
            }
            let steps = self.steps_to_boss();
            if onward.iter().all(|&(cell, far)| steps(cell) == far) && !self.has_stop_behind_boss()
            {
                return;
            }
        }
    }

    /// The boss is far off behind two foes at least, there is a choice of first foes, and no one duel
    /// opens the whole floor or leads to no choice.
    fn is_worth_playing(&mut self) -> bool {
        let boss = self.stops[0];
        if self.at.steps_to(boss.cell) < 12 || self.costs().at(boss.cell) < Some(3 * BAR) {
            return false;
        }
        let (open, all) = (self.open(), self.stops.clone());
        let count = |holds: fn(&&Stop) -> bool| open.iter().filter(holds).count();
        count(|it| it.kind == StopKind::Monster) >= 2
            && count(|it| it.foe.is_none()) <= 1
            && !self.has_stop_behind_boss()
            && open.iter().all(|beaten| {
                self.stops.retain(|stop| stop.id != beaten.id);
                let ways = self.open().len();
                self.stops.clone_from(&all);
                (2..=MOST_SECOND_WAYS).contains(&ways)
            })
    }

    /// The stops that no foe bars the way to.
    fn open(&self) -> Vec<Stop> {
        let costs = self.costs();
        let is_open = |stop: &Stop| {
            costs.at(stop.cell).is_some_and(|cost| cost / BAR == u64::from(stop.foe.is_some()))
        };
        self.stops.iter().copied().filter(is_open).collect()
    }

    fn has_stop_behind_boss(&self) -> bool {
        let mut map = self.map.clone();
        map.set(self.stops[0].cell, UNSEEN);
        let steps = map.steps_from(self.at, |&it| it == FREE);
        self.stops[1..].iter().any(|stop| steps.get(stop.cell) == Some(&None))
    }

    /// From the hero to each cell: a point for each cell, and `BAR` for each foe.
    fn costs(&self) -> Costs {
        let is_barred = |cell| self.stops.iter().any(|it| it.cell == cell && it.foe.is_some());
        let toll = |cell| {
            (self.map.get(cell) == Some(&FREE)).then(|| 1 + BAR * u64::from(is_barred(cell)))
        };
        Costs::spread(&Grid::from_fn(WIDTH, HEIGHT, toll), [self.at], |toll| *toll)
    }

    /// Shows all that lies behind no more than one foe, and gives the cells that are new.
    pub(super) fn light(&mut self) -> Vec<(Cell, char)> {
        let costs = self.costs();
        let is_foe = |cell| self.stops.iter().any(|it| it.cell == cell && it.foe.is_some());
        let is_lit = |cell| {
            cell == self.stops[0].cell
                || costs.at(cell).is_some_and(|cost| cost / BAR <= 1 + u64::from(is_foe(cell)))
        };
        reveal(&self.map, &mut self.known, is_lit)
    }

    pub(super) fn seen(&self) -> impl Iterator<Item = quest::Stop> {
        let seen = self.stops.iter().filter(|stop| self.known.get(stop.cell) == Some(&FREE));
        seen.map(|it| quest::Stop {
            id: it.id,
            kind: it.kind,
            cell: it.cell,
            figure: it.figure().into(),
        })
    }

    /// The fewest steps to the boss, through any foes.
    pub(super) fn steps_to_boss(&self) -> impl Fn(Cell) -> i32 + use<> {
        let steps = self.map.steps_from(self.stops[0].cell, |&it| it == FREE);
        move |cell| steps.get(cell).copied().flatten().map_or(0, i32::from)
    }

    /// Each open stop, with the cells of the way to it. The nearest comes first, and the boss last.
    pub(super) fn ways(&self) -> Vec<(Stop, Vec<Cell>)> {
        let costs = self.costs();
        let way = |stop: Stop| {
            let back = |&cell: &Cell| Some(cell.step(costs.downhill(cell, Direction::Up)?));
            let mut path = Vec::from_iter(std::iter::successors(Some(stop.cell), back));
            path.pop();
            path.reverse();
            (stop, path)
        };
        let mut ways = Vec::from_iter(self.open().into_iter().map(way));
        ways.sort_by_key(|(stop, path)| (stop.kind == StopKind::Boss, path.len()));
        ways
    }
}
