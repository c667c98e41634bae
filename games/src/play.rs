//! A running match of any game, as the server sees it.

use std::ops::Range;

use tiltyard_protocol::http::InputKind;
use tiltyard_protocol::{MatchId, Object, Outcome, Seat, SeatedPlayer, Tick};

use crate::dice::Seed;
use crate::game::Refusal;

/// All that is settled before a match's first tick.
#[derive(Clone, Debug)]
pub struct Setup {
    pub id: MatchId,
    pub seed: Seed,
    pub options: Object,
    /// In order of seat.
    pub players: Vec<SeatedPlayer>,
}

impl Setup {
    pub fn new(id: MatchId, seed: Seed, options: Object, players: Vec<SeatedPlayer>) -> Self {
        Self { id, seed, options, players }
    }
}

/// What viewers must be sent after a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Published {
    /// A frame was written.
    pub frame: bool,
    /// A snapshot must follow.
    pub new_scene: bool,
}

pub type Match = Box<dyn Play>;

/// Hides which game a referee runs. Inputs take effect in the order given, and viewers see them at
/// the next [`Play::advance`].
pub trait Play: Send {
    /// A refused command changes nothing and is not recorded.
    fn command(&mut self, seat: Seat, command: &Object) -> Result<(), Refusal> {
        self.command_json(seat, &serde_json::Value::from(command.clone()).to_string())
    }

    /// The same, for a command that is still the text that it arrived as.
    fn command_json(&mut self, seat: Seat, json: &str) -> Result<(), Refusal>;

    /// Whether a command would show others words of its sender's own.
    fn has_words(&self, json: &str) -> bool;

    /// `kind` says whether the seat resigns or forfeits.
    fn withdraw(&mut self, seat: Seat, kind: InputKind) -> Result<(), Refusal>;

    /// Ends the match with no result.
    fn abandon(&mut self);

    /// Readies a seat for the person who takes it over from a replay. If that changes anything, it
    /// is recorded as an input.
    fn take_over(&mut self, seat: Seat);

    /// Plays a tick, house bots included, and appends its `frame` message if it has one.
    fn advance(&mut self, frame: &mut Vec<u8>) -> Published;

    /// Appends the `snapshot` message of the last tick played.
    fn write_snapshot(&self, seat: Option<Seat>, last_seq: u64, out: &mut Vec<u8>);

    /// Appends a spectator's snapshot, as a line of a replay file.
    fn write_snapshot_line(&self, lines: &mut Vec<u8>) {
        self.write_snapshot(None, 0, lines);
        lines.push(b'\n');
    }

    /// Plays a tick, appends the lines that a spectator is sent, and says where its frame is.
    fn write_tick(&mut self, lines: &mut Vec<u8>) -> Range<usize> {
        let start = lines.len();
        let published = self.advance(lines);
        let end = lines.len();
        if published.frame {
            lines.push(b'\n');
        }
        if published.new_scene {
            self.write_snapshot_line(lines);
        }
        start..end
    }

    /// The last tick played.
    fn tick(&self) -> Tick;

    /// False once the seat has resigned or forfeited.
    fn is_playing(&self, seat: Seat) -> bool;

    /// Whether the seat's own part is over, as a racer's is who has finished.
    fn result_stands(&self, seat: Seat) -> bool;

    /// Whether the next tick must wait until the match so far is on disk.
    fn is_about_to_reveal(&self) -> bool;

    /// How many ticks are sure to write no frame, unless an input comes.
    fn quiet_ticks(&self) -> u32;

    /// Whether a command has been accepted from every seat.
    fn everyone_acted(&self) -> bool;

    /// Whether a command has been accepted from the seat.
    fn has_acted(&self, seat: Seat) -> bool;

    /// The seats that have resigned or forfeited, and which they did.
    fn withdrawals(&self) -> Vec<(Seat, InputKind)>;

    fn outcome(&self) -> Option<Outcome>;

    /// The leaderboard on which this match's scores count.
    fn board(&self) -> Option<&'static str>;

    fn rematch_options(&self) -> Object;

    fn input_count(&self) -> usize;

    /// Appends the recorded inputs from number `from` on, a line of JSON each.
    fn write_inputs(&self, from: usize, out: &mut Vec<u8>);

    /// Makes a new match follow recorded inputs, with its bots silent, up to the tick `until`.
    /// They may be given in parts.
    fn script(&mut self, inputs: &[u8], until: Tick) -> Result<(), Refusal>;

    /// Whether the next part of the script could hold an input for the next tick.
    fn needs_script(&self) -> bool;

    /// Frees the inputs recorded so far, for a match that is only being checked.
    fn forget_inputs(&mut self);
}
