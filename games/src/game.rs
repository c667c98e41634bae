//! The one trait between a game's rules and everything else.

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tiltyard_protocol::{
    BotLevel, Cell, EntityId, ErrorCode, Listing, Object, PlayerId, Reason, Revealed, Seat,
    TICK_RATE, Tick,
};
use utoipa::ToSchema;

use crate::dice::Dice;
use crate::rounds::RoundReader;
use crate::timeline::Timeline;

/// A second, in ticks.
pub const SECOND: u32 = TICK_RATE;

/// One mode of one game. It uses no clock, I/O, floats or hash-map order.
pub trait Game: Clone + Send + Sync + 'static {
    const LISTING: &Listing;
    /// The version of the rules that new matches get. Raise it with any change to what the game sends.
    const VERSION: u32 = 1;

    /// A figure in a seat's [`SeatScore::details`], and the least of it that shows that the seat
    /// really played.
    const EFFORT: Option<(&str, i64)> = None;

    /// The options that each give a player a saved match of their own, beside the game's usual one.
    const SLOTS: &[&str] = &[];

    /// The options that only the server sets, from what it keeps between matches.
    const FILLED_IN: &[&str] = &[];

    /// After this many ticks without a command, a match that can be saved is parked.
    const IDLE_TICKS: Option<u32> = None;

    const TIMELINE: Timeline = Timeline::PLAIN;

    /// For a duel, whose rounds the archive counts.
    const DUEL: Option<RoundReader> = None;

    /// Must refuse unknown fields, and default the missing ones.
    type Options: Serialize + DeserializeOwned + ToSchema + Default;
    /// Tagged by `do`.
    type Command: Serialize + DeserializeOwned + ToSchema + Clone + Send + Sync;
    type Entity: Serialize + ToSchema + PartialEq + Clone + Send + Sync;
    type Status: Serialize + ToSchema + PartialEq + Clone + Send + Sync;
    /// Tagged by `kind`. Its `text` is given beside it, through [`Moment::say`].
    type Event: Serialize + ToSchema + Clone + Send + Sync;

    /// `version` is from 1 to [`Game::VERSION`], and each must play for ever as it did when it was
    /// released. `names` has one name a seat, and as many as [`Listing::seats`] allows.
    fn start(
        version: u32,
        options: Self::Options,
        names: &[String],
        dice: &mut Dice,
    ) -> Result<Self, Refusal>;

    /// A refusal must change nothing, roll no dice and emit no event.
    fn apply(
        &mut self,
        seat: Seat,
        command: &Self::Command,
        moment: &mut Moment<Self::Event>,
    ) -> Result<(), Refusal>;

    /// The seat resigned or forfeited, and sends nothing more. Once every seat has, there must be
    /// a verdict.
    fn withdraw(&mut self, seat: Seat, reason: Reason, moment: &mut Moment<Self::Event>);

    /// Runs after that tick's commands, unless there is a verdict already.
    fn tick(&mut self, moment: &mut Moment<Self::Event>);

    /// Whether the next tick shows what the seats chose unseen. It is not played until those choices
    /// are on disk, so that a crash gives nobody a second guess.
    fn is_about_to_reveal(&self) -> bool {
        false
    }

    /// A person takes the seat over from a replay. A choice of the seat's that is still unseen is
    /// theirs to make, and a clock for choosing starts afresh. False if nothing has changed.
    fn take_over(&mut self, _seat: Seat, _now: Tick) -> bool {
        false
    }

    /// The first tick, from `now` on, that may change the view or decide the match if no input comes.
    /// The server may put off the ticks before it, and play them together.
    fn next_change(&self, now: Tick) -> Tick {
        now
    }

    /// Rises with each new level or round, which sends viewers a snapshot.
    fn scene(&self) -> u32 {
        0
    }

    /// Read when the scene changes, and only then.
    fn terrain(&self) -> Vec<String>;

    /// Pushes every entity. This and [`Game::status`] run on every tick, so keep them cheap.
    fn entities(&self, entities: &mut Vec<Self::Entity>);

    /// For a game whose entities are costly to list: a number that changes whenever they do.
    fn entities_revision(&self) -> Option<usize> {
        None
    }

    fn entity_id(entity: &Self::Entity) -> EntityId;

    fn status(&self) -> Self::Status;

    fn verdict(&self) -> Option<Verdict>;

    /// Whether the seat's own part is over, so that nobody need wait for it.
    fn result_stands(&self, _seat: Seat) -> bool {
        false
    }

    /// Whether house bots play on once every person has left. The verdict must then come soon.
    fn bots_play_on(&self) -> bool {
        false
    }

    /// May be asked at any time, since a match can be abandoned.
    fn seat_score(&self, seat: Seat) -> SeatScore;

    /// Which of the listing's boards of scores this match counts on, if any.
    fn board(&self) -> Option<&'static str> {
        None
    }

    /// Whether these options keep the result off the records, as a lesson or the player's own
    /// village does.
    fn is_unranked(_options: &Object) -> bool {
        false
    }

    /// A lesson is played against a house bot, and its pupil can be challenged.
    fn is_lesson(_options: &Object) -> bool {
        false
    }

    /// Whether the command only prepares for play. A match given up after only those was not played.
    fn is_setting_up(_command: &Self::Command) -> bool {
        false
    }

    /// The options of the daily run, if this mode has one.
    fn daily() -> Option<Self::Options> {
        None
    }

    /// JSON texts that its messages often hold, which the compact encoding then sends by number.
    fn words() -> Vec<String> {
        Vec::new()
    }

    /// Whether the command shows others words of its sender's own, which a muted player may not.
    /// The match must play the same without it, since a take-over leaves it out.
    fn has_words(_command: &Self::Command) -> bool {
        false
    }

    /// Takes out of the options whatever their maker wrote for others to read, and the maker's name.
    /// The match must play as it did.
    fn strip_words(_options: &mut Object) {}

    /// The players of whom the server has copied something into the options, such as a champion.
    fn lenders(_options: &Object) -> Vec<PlayerId> {
        Vec::new()
    }

    /// Takes that player's names and id out of the options. The match must play as it did.
    fn strip_loan(_options: &mut Object, _lender: PlayerId) {}

    /// With no hall: fills in what one would for the player in this seat, if it were new there.
    fn fill_in_for_newcomer(_options: &mut Object, _seat: Seat) {}

    /// The options of a rematch, if they differ from this match's.
    fn rematch(&self) -> Option<Self::Options> {
        None
    }

    /// A bot may be made in the middle of a match, when that is resumed.
    fn bot(level: BotLevel, seat: Seat, dice: Dice) -> BoxedBot<Self>;

    /// Pushes the commands that a program in the seat is offered for the next tick, each of which
    /// must be accepted. With none, it is not asked. They come from the view alone, so that a
    /// program is asked alike with a server and without. Only in real time may they go by its tick.
    fn choices(sight: &Sight<Self>, seat: Seat, choices: &mut Vec<Self::Command>);

    /// The ticks after which a program that sent this is asked again, for a wait that no view shows.
    fn pace(_sight: &Sight<Self>, _seat: Seat, _command: &Self::Command) -> u32 {
        1
    }

    /// Deals afresh all that the seat cannot know, and leaves the view as it is. What it deals must
    /// not depend on what it replaces. The referee replaces the dice and the house bots.
    fn redeal(&mut self, _seat: Seat, _dice: &mut Dice) {}

    /// Every form of command, for random play.
    fn sample_commands() -> Vec<Self::Command>;

    /// Every form of options, for random play.
    fn sample_options() -> Vec<Self::Options> {
        vec![Self::Options::default()]
    }
}

/// Why a command or a table's options were not accepted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub code: ErrorCode,
    pub message: String,
}

impl Refusal {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    /// For a command whose field is missing, or holds none of its values.
    pub(crate) fn lacking(field: &str, values: &[impl Display]) -> Self {
        Self::new(ErrorCode::BadCommand, format!("`{field}` must be one of: {}.", list(values)))
    }
}

/// Each of these names as a JSON string.
pub(crate) fn quoted(names: &str) -> Vec<String> {
    names.split_whitespace().map(|name| format!("\"{name}\"")).collect()
}

pub(crate) fn to_object(value: &impl Serialize) -> Object {
    match serde_json::to_value(value) {
        Ok(serde_json::Value::Object(object)) => object,
        _ => Object::new(),
    }
}

pub(crate) fn list(values: &[impl Display]) -> String {
    values.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

impl From<Refusal> for tiltyard_protocol::server::Error {
    fn from(refusal: Refusal) -> Self {
        Self::new(refusal.code, refusal.message)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub reason: Reason,
    pub winners: Vec<Seat>,
    /// The seats that did not win drew; otherwise they lost.
    pub drawn: bool,
}

impl Verdict {
    /// With no winners, everyone lost.
    pub fn won(winners: impl IntoIterator<Item = Seat>, reason: Reason) -> Self {
        Self { reason, winners: winners.into_iter().collect(), drawn: false }
    }

    pub fn draw() -> Self {
        Self { reason: Reason::PlayedOut, winners: Vec::new(), drawn: true }
    }
}

/// A seat's part of the outcome.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SeatScore {
    /// In snake case, each once.
    pub characters: Vec<String>,
    /// A score of 0 or less is never ranked.
    pub score: i64,
    pub details: Object,
}

/// The tick being played: its number, the dice, and what has happened in it.
#[derive(Clone)]
pub struct Moment<E> {
    pub now: Tick,
    pub dice: Dice,
    pub(crate) events: Vec<Happening<E>>,
    pub(crate) revealed: Vec<Revealed>,
}

impl<E> Moment<E> {
    /// Fills in a cell of the terrain that viewers have.
    pub fn reveal(&mut self, Cell { x, y }: Cell, cell: char) {
        self.revealed.push(Revealed { x, y, cell });
    }

    /// An event for screens and bots.
    pub fn emit(&mut self, event: E) {
        self.events.push(Happening { event, text: None });
    }

    /// An event that is also a line of the transcript.
    pub fn say(&mut self, event: E, text: impl Into<String>) {
        self.events.push(Happening { event, text: Some(text.into()) });
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Happening<E> {
    #[serde(flatten)]
    pub event: E,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

/// What every viewer knows after a tick, and all that a bot may know.
pub type Sight<G> = Seen<<G as Game>::Entity, <G as Game>::Status, <G as Game>::Event>;

#[derive(Clone)]
pub struct Seen<Entity, Status, Event> {
    pub tick: Tick,
    pub scene: u32,
    pub terrain: Vec<String>,
    /// In order of id.
    pub entities: Vec<Entity>,
    pub status: Status,
    /// Those of this tick.
    pub events: Vec<Happening<Event>>,
}

/// A player inside the server. It is asked once a tick, and may be refused like anyone.
pub trait Bot<Sight, Command>: CloneBot<Sight, Command> + Send + Sync {
    fn act(&mut self, sight: &Sight) -> Option<Command>;

    /// While the view stays as it is, [`Bot::act`] would do nothing and change nothing before this
    /// tick, and so need not be called.
    fn idle_until(&self, _sight: &Sight) -> Tick {
        Tick(0)
    }
}

/// Lets a bot be cloned in its box. Deriving `Clone` is enough to have it.
pub trait CloneBot<Sight, Command> {
    fn clone_bot(&self) -> Box<dyn Bot<Sight, Command>>;
}

impl<S, C, B: Bot<S, C> + Clone + 'static> CloneBot<S, C> for B {
    fn clone_bot(&self) -> Box<dyn Bot<S, C>> {
        Box::new(self.clone())
    }
}

impl<S, C> Clone for Box<dyn Bot<S, C>> {
    fn clone(&self) -> Self {
        (**self).clone_bot()
    }
}

pub type BoxedBot<G> = Box<dyn Bot<Sight<G>, <G as Game>::Command>>;
