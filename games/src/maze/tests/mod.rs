//! The rules of the maze, played out in a corridor with chosen creatures.

mod bots;
mod dark;
mod dealing;
mod meetings;
mod racing;

use serde_json::json;
use tiltyard_protocol::Direction::{Left, Right, Up};
use tiltyard_protocol::maze::CreatureKind::*;
use tiltyard_protocol::maze::{
    Ability, Command, Creature, CreatureKind, Difficulty, Hand, Hero, HeroState, Options,
};
use tiltyard_protocol::{Cell, Direction, EntityId, ErrorCode, Reason, Seat, Tick};

use super::deal::Deal;
use super::run::Run;
use super::{Maze, Race, Solo};
use crate::dice::Dice;
use crate::game::{SECOND, Verdict};
use crate::grid::Grid;
use crate::play::Play;
use crate::referee::Referee;

const NAMES: [&str; 4] = ["Ada", "Brin", "Cato", "Dara"];
const ADA: Seat = Seat(0);
const BRIN: Seat = Seat(1);

/// A kind with its coins, health and chance.
type Sketch = (CreatureKind, i32, i32, Option<u32>);

const HARMLESS: Sketch = (ThiefMonster, 10, 0, Some(0));

struct Corridor<const RACE: bool>(Referee<Maze<RACE>>);

fn alone(creatures: &[Sketch]) -> Corridor<false> {
    Corridor::new(1, Difficulty::Classic, creatures, 0)
}

impl<const RACE: bool> Corridor<RACE> {
    /// The heroes start at its left end, and the creatures stand in a row to their right.
    fn new(seats: usize, difficulty: Difficulty, creatures: &[Sketch], seed: u64) -> Self {
        let names = &NAMES[..seats];
        let seats: Vec<_> = names.iter().map(|&name| (name, None)).collect();
        let mut referee = Referee::<Maze<RACE>>::trial(&Options::default(), &seats, seed).unwrap();
        let creatures = (1..).zip(creatures).map(|(place, &(kind, coins, health, chance))| {
            let ability = Ability { coins, health, chance };
            Creature { id: EntityId(place), kind, cell: Cell::new(1 + place as i16, 1), ability }
        });
        let deal = Deal {
            map: Grid::of_rows(&["##########", "#--------#", "##########"]),
            start: Cell::new(1, 1),
            creatures: creatures.collect(),
        };
        let names: Vec<_> = names.iter().map(|&name| name.to_owned()).collect();
        referee.game_mut().run =
            Run::new(difficulty, deal, &names, Tick(0), &mut Dice::new(0.into(), 0));
        Self(referee)
    }

    /// Sends a command for each of these seats within one tick, and gives the lines printed.
    fn together(&mut self, seats: &[Seat], command: Command) -> Vec<String> {
        for &seat in seats {
            self.0.apply(seat, command).unwrap();
        }
        self.0.step();
        let lines = self.0.sight().events.iter().filter_map(|event| event.text.clone()).collect();
        self.0.step();
        lines
    }

    /// Gives the lines of the last step.
    fn walk(&mut self, seat: Seat, direction: Direction, steps: usize) -> Vec<String> {
        (0..steps).fold(Vec::new(), |_, _| self.together(&[seat], Command::step(direction)))
    }

    /// Throws until the gamer's game is decided, and gives the lines printed.
    fn play_out(&mut self, seat: Seat, hand: Hand) -> Vec<String> {
        let mut lines = Vec::new();
        while self.hero(seat).playing {
            lines.extend(self.together(&[seat], Command::throw(hand)));
        }
        lines
    }

    fn wait(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.0.step();
        }
    }

    fn run(&self) -> &Run {
        &self.0.game().run
    }

    fn hero(&self, seat: Seat) -> &Hero {
        &self.run().adventurers[seat.index()].hero
    }

    fn score(&self, seat: Seat) -> i64 {
        self.0.outcome().unwrap().seats[seat.index()].score
    }
}
