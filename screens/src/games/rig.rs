//! Puts a game's screen in front of its real rules, with no server between, for tests.

use ratatui_core::buffer::Buffer;
use ratatui_core::layout::Rect;
use serde_json::Value;
use tiltyard_games::{Catalog, Match, Refusal, Seed, Setup};
use tiltyard_protocol::server::Snapshot;
use tiltyard_protocol::{BotLevel, MatchId, Seat, SeatedPlayer};

use super::{Control, GameBoard, step_command};
use crate::games::match_state::MatchState;
use crate::ui::keys::Key;
use crate::ui::look::{Colours, Look, paint};

pub(crate) struct Rig {
    pub(crate) play: Match,
    pub(crate) board: GameBoard,
    pub(crate) look: Look,
}

impl Rig {
    /// A match of a mode such as `arena/classic`, seen from seat 0.
    pub(crate) fn new(
        mode: &str,
        options: Value,
        seats: &[(&str, Option<BotLevel>)],
        seed: u128,
    ) -> Self {
        let (game, mode) = mode.split_once('/').unwrap();
        let players = Seat::first(seats.len()).zip(seats).map(|(seat, &(name, bot))| {
            SeatedPlayer { seat, name: name.to_owned(), bot, ..Default::default() }
        });
        let options = serde_json::from_value(options).unwrap();
        let setup = Setup::new(MatchId::default(), Seed::from(seed), options, players.collect());
        let play = Catalog::default().find(game, mode).unwrap().start(setup).unwrap();
        let board = GameBoard::new(MatchState::new(snapshot(&play, Some(Seat(0)))));
        // With no colour, all that is drawn is in the text.
        Self { play, board, look: Look { colours: Colours::None, ..Look::default() } }
    }

    /// Looks on from another seat, or as a spectator.
    pub(crate) fn sit(&mut self, seat: Option<Seat>) {
        self.board.replace(snapshot(&self.play, seat));
    }

    /// Presses a key and plays a tick.
    pub(crate) fn press(&mut self, key: impl Into<Key>) -> Result<(), Refusal> {
        let command = match self.board.press(key.into(), self.play.tick(), &self.look) {
            Some(Control::Walk(direction)) => Some(step_command(direction)),
            Some(Control::Do(command) | Control::Ability(command)) => Some(command),
            None => None,
        };
        let seat = self.board.state().seat.unwrap_or_default();
        let result = command.map_or(Ok(()), |command| self.play.command(seat, &command));
        self.advance(1);
        result
    }

    /// Sends a command for any seat and plays a tick.
    pub(crate) fn command(&mut self, seat: u8, command: Value) {
        self.play.command(Seat(seat), command.as_object().unwrap()).unwrap();
        self.advance(1);
    }

    pub(crate) fn advance(&mut self, ticks: u32) {
        for _ in 0..ticks {
            let mut frame = Vec::new();
            let published = self.play.advance(&mut frame);
            if published.frame {
                self.board.fold(&serde_json::from_slice(&frame).unwrap());
            }
            if published.new_scene {
                self.sit(self.board.state().seat);
            }
        }
    }

    pub(crate) fn awaits_viewer(&mut self) -> bool {
        self.board.awaits_viewer(self.play.tick(), &self.look)
    }

    pub(crate) fn buffer(&mut self, width: u16, height: u16) -> Buffer {
        let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
        self.board.draw(self.play.tick(), &self.look, buffer.area, &mut buffer);
        self.look.retouch(&mut buffer);
        buffer
    }

    /// The game's part of an 80×24 terminal, as text.
    pub(crate) fn screen(&mut self) -> String {
        paint::text_of(&self.buffer(80, 23))
    }
}

fn snapshot(play: &Match, seat: Option<Seat>) -> Snapshot {
    let mut line = Vec::new();
    play.write_snapshot(seat, 0, &mut line);
    serde_json::from_slice(&line).unwrap()
}
