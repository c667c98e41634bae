//! The one trait between a game's screen and the rest of the client.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tiltyard_protocol::{Direction, Seat, SeatOutcome, SeatedPlayer, Tick};

use crate::keys::Binding;
use crate::look::Look;

/// Draws one mode, live and in replays, and turns keys into its commands. It knows no rules.
///
/// The state is the screen's own, such as a cursor. It starts afresh for each match.
pub(crate) trait Screen: Default + Send + 'static {
    const LISTING: Listing;

    /// Entities and events of any other shape are left out of the scene.
    type Entity: DeserializeOwned + Send;
    type Status: DeserializeOwned + Default + Send;
    type Event: DeserializeOwned + Send;
    type Command: Serialize;
    type Action;

    /// What the seated player can press now. `q`, `?`, `/` and Esc are taken.
    fn keys(&self, scene: &Scene<Self>) -> Vec<Binding<Control<Self::Action>>>;

    fn act(&mut self, action: Self::Action, scene: &Scene<Self>) -> Option<Self::Command>;

    /// The ticks that one step takes now, which paces a held key.
    fn step_ticks(_scene: &Scene<Self>) -> u32 {
        4
    }

    /// For a game in which every tap must be a step, while the hero is free to walk. Taps then wait
    /// their turn. Otherwise the newest takes the place of one that is not yet walked.
    fn foothold(_scene: &Scene<Self>) -> Option<Foothold> {
        None
    }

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
}

pub(crate) struct Foothold {
    /// How many the hero has taken.
    pub(crate) steps: u32,
    /// The ways in which no wall stands next to him.
    pub(crate) open: Vec<Direction>,
}

/// All that a screen draws from.
pub(crate) struct Scene<'a, S: Screen> {
    /// Runs on between frames, so that clocks and animations do.
    pub(crate) now: Tick,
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
}

impl<S: Screen> Scene<'_, S> {
    pub(crate) fn name(&self, seat: Seat) -> &str {
        self.players.iter().find(|player| player.seat == seat).map_or("?", |player| &player.name)
    }

    /// The events less than `ticks` old, oldest first, each with its age.
    pub(crate) fn fresh(&self, ticks: u32) -> impl DoubleEndedIterator<Item = (u32, &S::Event)> {
        let aged = self.events.iter().map(|(at, event)| (self.now.since(*at), event));
        aged.filter(move |(age, _)| *age < ticks)
    }
}

/// A mode's entry in the menu.
#[derive(Debug)]
pub(crate) struct Listing {
    pub(crate) game: &'static str,
    pub(crate) mode: &'static str,
    /// At most 16 columns.
    pub(crate) title: &'static str,
    /// At most 56 columns.
    pub(crate) blurb: &'static str,
    /// The fewest and the most.
    pub(crate) seats: (u8, u8),
    pub(crate) choices: &'static [Choice],
    /// How to play, for the help screen: at most 20 lines of 52 columns. It names no keys, since
    /// they can be rebound and are listed beside it.
    pub(crate) guide: &'static [&'static str],
}

/// An option of the table, chosen in the menu.
#[derive(Debug)]
pub(crate) struct Choice {
    pub(crate) option: &'static str,
    pub(crate) label: &'static str,
    /// For a choice that nobody should miss: what to ask before the match starts.
    pub(crate) question: Option<&'static str>,
    /// Each value, the default first, with what it means in at most 56 columns.
    pub(crate) values: &'static [(&'static str, &'static str)],
}
