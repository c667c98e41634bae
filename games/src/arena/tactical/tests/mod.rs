//! The rules, a test each, over a small builder of duels.

mod blows;
mod bots;
mod charging;
mod fire;
mod lesson;
mod picks;
mod rounds;
mod spells;
mod walking;

use serde_json::Value;
use tiltyard_protocol::arena::tactical::{Character, Command, Entity, Options, Spell, Status};
use tiltyard_protocol::arena::{Armor, Class, Loadout, Weapon};
use tiltyard_protocol::{Cell, Direction, ErrorCode, Seat};

use super::Tactical;
use super::figures::COUNT_DOWN_TICKS;
use super::ground::{HEIGHT, WIDTH};
use super::round::Round;
use crate::game::Refusal;
use crate::play::Play;
use crate::referee::Referee;

const ADA: Seat = Seat(0);
const BRIN: Seat = Seat(1);
const WIZARD: Loadout = Loadout::new(Class::Wizard, Weapon::Staff, Armor::None);
const FIGHTER: Loadout = fighter(Weapon::Sword, Armor::Leather);

const fn fighter(weapon: Weapon, armor: Armor) -> Loadout {
    Loadout::new(Class::Fighter, weapon, armor)
}

struct Duel {
    referee: Referee<Tactical>,
    /// The transcript so far, and the kind of every event.
    log: Vec<String>,
    kinds: Vec<String>,
}

impl Duel {
    fn picking(seed: u64) -> Self {
        let seats = [("Ada", None), ("Brin", None)];
        let referee = Referee::trial(&Options::default(), &seats, seed).unwrap();
        Self { referee, log: Vec::new(), kinds: Vec::new() }
    }

    /// On open ground, with Ada at (5, 6) and Brin `gap` cells to her right, both free to act.
    fn new(ada: Loadout, brin: Loadout, gap: i16) -> Self {
        Self::seeded(ada, brin, gap, 1)
    }

    fn seeded(ada: Loadout, brin: Loadout, gap: i16, seed: u64) -> Self {
        let mut duel = Self::picking(seed);
        duel.pick(ada, brin).wait(COUNT_DOWN_TICKS - 1);
        duel.pillars(&[]).place(ADA, 5, 6).place(BRIN, 5 + gap, 6);
        duel.log.clear();
        duel.kinds.clear();
        duel
    }

    fn pick(&mut self, ada: Loadout, brin: Loadout) -> &mut Self {
        self.order(ADA, Command::Choose(ada)).order(BRIN, Command::Choose(brin)).wait(1)
    }

    fn round(&mut self) -> &mut Round {
        self.referee.game_mut().round.as_mut().unwrap()
    }

    fn body(&mut self, seat: Seat) -> &mut Character {
        &mut self.round().duelists[seat.index()].body
    }

    fn place(&mut self, seat: Seat, x: i16, y: i16) -> &mut Self {
        let body = self.body(seat);
        (body.x, body.y) = (x, y);
        self
    }

    fn pillars(&mut self, pillars: &[(i16, i16)]) -> &mut Self {
        let cells = (0..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| Cell::new(x, y)));
        self.round().floor = cells.filter(|cell| !pillars.contains(&(cell.x, cell.y))).collect();
        self
    }

    fn order(&mut self, seat: Seat, command: Command) -> &mut Self {
        self.referee.apply(seat, command).unwrap();
        self
    }

    fn step(&mut self, seat: Seat, direction: Direction) -> &mut Self {
        self.order(seat, Command::step(direction))
    }

    fn cast(&mut self, seat: Seat, spell: Spell) -> &mut Self {
        self.order(seat, Command::cast(spell))
    }

    fn refusal(&mut self, seat: Seat, command: Command) -> ErrorCode {
        self.referee.apply(seat, command).unwrap_err().code
    }

    /// Sends Ada's command as it would come over the wire.
    fn send(&mut self, command: Value) -> Result<(), Refusal> {
        self.referee.command_json(ADA, &command.to_string())
    }

    fn wait(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            self.referee.step();
            for happening in &self.referee.sight().events {
                self.log.extend(happening.text.clone());
                let event = serde_json::to_value(happening.event).unwrap();
                self.kinds.extend(event["kind"].as_str().map(str::to_owned));
            }
        }
        self
    }

    /// The ticks that pass until the condition holds.
    fn ticks_until(&mut self, mut holds: impl FnMut(&mut Self) -> bool) -> u32 {
        (1..10_000).find(|_| holds(self.wait(1))).expect("it never happened")
    }

    fn status(&self) -> &Status {
        &self.referee.sight().status
    }

    fn at(&mut self, seat: Seat) -> (i16, i16) {
        (self.body(seat).x, self.body(seat).y)
    }

    fn health(&mut self, seat: Seat) -> i32 {
        self.body(seat).health
    }

    /// Every marked cell in the view, sorted.
    fn marked(&self) -> Vec<(i16, i16)> {
        let marks = self.referee.sight().entities.iter().filter_map(Entity::mark);
        let mut cells: Vec<_> =
            marks.flat_map(|mark| mark.cells.iter()).map(|c| (c.x, c.y)).collect();
        cells.sort_unstable();
        cells
    }

    /// Whether a blow or a charge has reached its target, whatever the armor then did.
    fn connected(&self) -> bool {
        self.kinds.iter().any(|kind| kind == "hit" || kind == "blocked")
    }
}
