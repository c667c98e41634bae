//! The rules of the classic duel, each played out between Merlin (seat 0) and Conan (seat 1).

mod battle;
mod bots;
mod preparation;

use serde_json::{Value, json};
use tiltyard_protocol::arena::classic::{Command, Entity, Options, Status};
use tiltyard_protocol::arena::{Armor, Class, Weapon};
use tiltyard_protocol::{ErrorCode, Reason, Seat};

use super::Classic;
use crate::game::{Refusal, SECOND, Verdict};
use crate::play::Play;
use crate::referee::Referee;

const MERLIN: Seat = Seat(0);
const CONAN: Seat = Seat(1);

struct Duel(Referee<Classic>);

impl Duel {
    /// Seat 0 will have the first turn.
    fn between(one: &str, other: &str) -> Self {
        let options = Options { first_seat: Some(Seat(0)) };
        Self(Referee::trial(&options, &[(one, None), (other, None)], 0).unwrap())
    }

    fn new() -> Self {
        Self::between("Merlin", "Conan")
    }

    /// A Wizard and a Fighter, with no gear yet.
    fn preparing() -> Self {
        let mut duel = Self::new();
        duel.play(MERLIN, Command::choose(Class::Wizard));
        duel.play(CONAN, Command::choose(Class::Fighter));
        duel
    }

    fn in_battle() -> Self {
        let mut duel = Self::preparing();
        duel.play(MERLIN, Command::Ready);
        duel.play(CONAN, Command::Ready);
        duel
    }

    /// Gives the lines that the command printed.
    fn play(&mut self, seat: Seat, command: Command) -> Vec<String> {
        self.0.apply(seat, command).unwrap();
        self.wait(1)
    }

    /// Gives the lines of the last tick.
    fn wait(&mut self, ticks: u32) -> Vec<String> {
        for _ in 0..ticks {
            self.0.step();
        }
        self.0.sight().events.iter().filter_map(|event| event.text.clone()).collect()
    }

    fn refusal(&mut self, seat: Seat, command: Value) -> Refusal {
        let refusal = self.0.command_json(seat, &command.to_string()).unwrap_err();
        assert_eq!(self.wait(1), [""; 0]);
        refusal
    }

    fn sheet(&self, seat: Seat) -> Entity {
        *self.0.sight().entities.iter().find(|entity| entity.seat == seat).unwrap()
    }

    fn status(&self) -> &Status {
        &self.0.sight().status
    }
}
