//! A running match of any game, as the server sees it.

use tiltyard_protocol::http::InputKind;
use tiltyard_protocol::{MatchId, Object, Outcome, Seat, SeatedPlayer, Tick};

use crate::dice::Seed;
use crate::game::Refusal;

/// All that is settled before a match's first tick.
#[derive(Clone, Debug)]
#[non_exhaustive]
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
#[non_exhaustive]
pub struct Published {
    /// A frame was written.
    pub frame: bool,
    /// A snapshot must follow.
    pub new_scene: bool,
}

/// Hides which game a referee runs.
pub(crate) trait Play: Send {
    fn command(&mut self, seat: Seat, json: &str) -> Result<(), Refusal>;
    fn has_words(&self, json: &str) -> bool;
    fn withdraw(&mut self, seat: Seat, kind: InputKind) -> Result<(), Refusal>;
    fn abandon(&mut self);
    fn advance(&mut self, frame: &mut Vec<u8>) -> Published;
    fn write_snapshot(&self, seat: Option<Seat>, last_seq: u64, out: &mut Vec<u8>);
    fn tick(&self) -> Tick;
    fn is_playing(&self, seat: Seat) -> bool;
    fn result_stands(&self, seat: Seat) -> bool;
    fn is_about_to_reveal(&self) -> bool;
    fn quiet_ticks(&self) -> u32;
    fn everyone_acted(&self) -> bool;
    fn has_acted(&self, seat: Seat) -> bool;
    fn withdrawals(&self) -> Vec<(Seat, InputKind)>;
    fn outcome(&self) -> Option<Outcome>;
    fn board(&self) -> Option<&'static str>;
    fn rematch_options(&self) -> Object;
    fn input_count(&self) -> usize;
    fn write_inputs(&self, from: usize, out: &mut Vec<u8>);
    fn script(&mut self, inputs: &[u8], until: Tick) -> Result<(), Refusal>;
    fn needs_script(&self) -> bool;
    fn forget_inputs(&mut self);
}

/// Inputs take effect in the order given, and viewers see them at the next [`Match::advance`].
pub struct Match(pub(crate) Box<dyn Play>);

impl Match {
    /// A refused command changes nothing and is not recorded.
    pub fn command(&mut self, seat: Seat, command: &Object) -> Result<(), Refusal> {
        self.command_json(seat, &serde_json::Value::from(command.clone()).to_string())
    }

    /// The same, for a command that is still the text that it arrived as.
    #[doc(hidden)]
    pub fn command_json(&mut self, seat: Seat, json: &str) -> Result<(), Refusal> {
        self.0.command(seat, json)
    }

    /// Whether a command would show others words of its sender's own.
    #[doc(hidden)]
    pub fn has_words(&self, json: &str) -> bool {
        self.0.has_words(json)
    }

    pub fn resign(&mut self, seat: Seat) -> Result<(), Refusal> {
        self.0.withdraw(seat, InputKind::Resign)
    }

    pub fn forfeit(&mut self, seat: Seat) -> Result<(), Refusal> {
        self.0.withdraw(seat, InputKind::Forfeit)
    }

    /// Ends the match with no result.
    pub fn abandon(&mut self) {
        self.0.abandon();
    }

    /// Plays a tick, house bots included, and appends its `frame` message if it has one.
    pub fn advance(&mut self, frame: &mut Vec<u8>) -> Published {
        self.0.advance(frame)
    }

    /// Appends the `snapshot` message of the last tick played.
    pub fn write_snapshot(&self, seat: Option<Seat>, last_seq: u64, out: &mut Vec<u8>) {
        self.0.write_snapshot(seat, last_seq, out);
    }

    /// The last tick played.
    pub fn tick(&self) -> Tick {
        self.0.tick()
    }

    /// False once the seat has resigned or forfeited.
    pub fn is_playing(&self, seat: Seat) -> bool {
        self.0.is_playing(seat)
    }

    /// Whether the seat's own part is over, as a racer's is who has finished.
    #[doc(hidden)]
    pub fn result_stands(&self, seat: Seat) -> bool {
        self.0.result_stands(seat)
    }

    /// Whether the next tick must wait until the match so far is on disk.
    #[doc(hidden)]
    pub fn is_about_to_reveal(&self) -> bool {
        self.0.is_about_to_reveal()
    }

    /// How many ticks are sure to write no frame, unless an input comes.
    #[doc(hidden)]
    pub fn quiet_ticks(&self) -> u32 {
        self.0.quiet_ticks()
    }

    /// Whether a command has been accepted from every seat.
    #[doc(hidden)]
    pub fn everyone_acted(&self) -> bool {
        self.0.everyone_acted()
    }

    /// Whether a command has been accepted from the seat.
    #[doc(hidden)]
    pub fn has_acted(&self, seat: Seat) -> bool {
        self.0.has_acted(seat)
    }

    /// The seats that have resigned or forfeited, and which they did.
    #[doc(hidden)]
    pub fn withdrawals(&self) -> Vec<(Seat, InputKind)> {
        self.0.withdrawals()
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.0.outcome()
    }

    /// The leaderboard on which this match's scores count.
    #[doc(hidden)]
    pub fn board(&self) -> Option<&'static str> {
        self.0.board()
    }

    #[doc(hidden)]
    pub fn rematch_options(&self) -> Object {
        self.0.rematch_options()
    }

    #[doc(hidden)]
    pub fn input_count(&self) -> usize {
        self.0.input_count()
    }

    /// Appends the recorded inputs from number `from` on, a line of JSON each.
    #[doc(hidden)]
    pub fn write_inputs(&self, from: usize, out: &mut Vec<u8>) {
        self.0.write_inputs(from, out);
    }

    /// Makes a new match follow recorded inputs, with its bots silent, up to the tick `until`.
    /// They may be given in parts.
    #[doc(hidden)]
    pub fn script(&mut self, inputs: &[u8], until: Tick) -> Result<(), Refusal> {
        self.0.script(inputs, until)
    }

    /// Whether the next part of the script could hold an input for the next tick.
    #[doc(hidden)]
    pub fn needs_script(&self) -> bool {
        self.0.needs_script()
    }

    /// Frees the inputs recorded so far, for a match that is only being checked.
    #[doc(hidden)]
    pub fn forget_inputs(&mut self) {
        self.0.forget_inputs();
    }
}
