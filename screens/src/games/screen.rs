//! The one trait between a game's screen and the rest of the client.

use serde::Serialize;
use serde::de::DeserializeOwned;
use tiltyard_protocol::{Cell, Direction, Seat, SeatOutcome, SeatedPlayer, TICK_RATE, Tick};

use super::Clock;
use crate::ui::keys::Binding;
use crate::ui::look::prelude::*;

/// Draws one mode, live and in replays, and turns keys into its commands. It knows no rules.
///
/// The state is the screen's own, such as a cursor. It starts afresh for each match.
pub(crate) trait Screen: Clone + Default + PartialEq + Send + 'static {
    /// Entities and events of any other shape are left out of the scene.
    type Entity: DeserializeOwned + Send;
    type Status: DeserializeOwned + Default + Send;
    type Event: DeserializeOwned + Send;
    type Command: Serialize;
    type Action;

    /// The ticks for which an animation holds back what an event did.
    const SUSPENSE: u32 = 0;

    /// What the seated player can press now. `q`, `?`, `/`, `.` and Esc are taken.
    fn keys(&self, scene: &Scene<Self>) -> Vec<Binding<Control<Self::Action>>>;

    fn act(&mut self, action: Self::Action, scene: &Scene<Self>) -> Option<Self::Command>;

    /// Whether the match wants something of the seated player now.
    fn awaits_viewer(scene: &Scene<Self>) -> bool;

    /// The seated player's character, while it is free to walk.
    fn move_state(_scene: &Scene<Self>) -> Option<MoveState> {
        None
    }

    fn ground(_scene: &Scene<Self>, _cell: Cell) -> Ground {
        Ground::Barred
    }

    /// Puts the entity there, if it is that seat's character.
    fn place(_entity: &mut Self::Entity, _seat: Seat, _position: Position) {}

    /// Whether the player's own part is over, so that resigning would cost them nothing.
    fn result_stands(_scene: &Scene<Self>) -> bool {
        false
    }

    /// `area` is at least 80×23. The scene comes from outside, so no value in it may panic this.
    fn draw(&self, scene: &Scene<Self>, area: Rect, buffer: &mut Buffer);

    /// A seat's line on the result screen, after its name: at most 44 columns.
    fn sum_up(seat: &SeatOutcome) -> String;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Control<A> {
    /// Sends `move`: once for a tap, and at the scene's pace while the key is held.
    Walk(Direction),
    Do(A),
    /// Something that cannot be done again at once, such as an attack.
    Ability(A),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) cell: Cell,
    /// In a game where a character faces a way, and even a blocked step turns it.
    pub(crate) facing: Option<Direction>,
}

#[derive(Clone, Copy)]
pub(crate) struct MoveState {
    pub(crate) position: Position,
    /// From 1 to 20.
    pub(crate) step_ticks: u32,
    /// When it can next step, if the view says so.
    pub(crate) ready_at: Option<Tick>,
    /// An ability takes the place of a step, and holds up the next.
    pub(crate) abilities_block: bool,
    /// Every tap is a step. Otherwise the newest takes the place of one that is not yet walked.
    pub(crate) keeps_taps: bool,
}

impl MoveState {
    pub(super) fn new(cell: Cell, facing: Option<Direction>, step_ticks: u32) -> Self {
        let (position, step_ticks) = (Position { cell, facing }, step_ticks.clamp(1, TICK_RATE));
        Self { position, step_ticks, ready_at: None, abilities_block: false, keeps_taps: false }
    }
}

/// What a cell is to the seated player's character.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ground {
    Open,
    Barred,
    /// An attack is to strike it.
    Marked,
    /// Only the server can tell whether there is a way on from it.
    Uncertain,
}

/// All that a screen draws from.
pub(crate) struct Scene<'a, S: Screen> {
    /// Runs on between frames, so that clocks and animations do.
    pub(crate) clock: &'a Clock,
    /// `None` for a spectator, and in a replay.
    pub(crate) seat: Option<Seat>,
    pub(crate) players: &'a [SeatedPlayer],
    pub(crate) terrain: &'a [String],
    pub(crate) entities: &'a [S::Entity],
    pub(crate) status: &'a S::Status,
    /// Those of the last 3 seconds at least, oldest first.
    pub(crate) events: &'a [(Tick, S::Event)],
    /// The transcript's latest lines, oldest first.
    pub(crate) log: &'a [String],
    pub(crate) look: &'a Look,
    /// Where the player's character is going, while it is shown on a mark that it has yet to leave.
    pub(crate) bound_for: Option<Cell>,
}

impl<S: Screen> Scene<'_, S> {
    pub(crate) fn name(&self, seat: Seat) -> &str {
        self.players.iter().find(|player| player.seat == seat).map_or("?", |player| &player.name)
    }

    pub(crate) fn terrain_at(&self, cell: Cell) -> Option<char> {
        terrain_at(self.terrain, cell)
    }

    /// The events less than `ticks` old, oldest first, each with its tick.
    pub(crate) fn fresh(&self, ticks: u32) -> impl DoubleEndedIterator<Item = &(Tick, S::Event)> {
        self.events.iter().filter(move |(at, _)| !self.clock.has_reached(*at + ticks))
    }
}

pub(super) fn terrain_at(terrain: &[String], Cell { x, y }: Cell) -> Option<char> {
    let row = terrain.get(usize::try_from(y).ok()?)?;
    row.as_bytes().get(usize::try_from(x).ok()?).copied().map(char::from)
}
