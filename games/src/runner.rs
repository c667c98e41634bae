//! Plays a match with no clock, from one decision of a program to the next.

use smallvec::SmallVec;
use tiltyard_protocol::http::InputKind;
use tiltyard_protocol::{BotLevel, Listing, Seat, Tick};

use crate::dice::Seed;
use crate::game::{Game, Refusal, SECOND, Sight, Verdict};
use crate::play::{Play, Setup};
use crate::publisher::ViewLine;
use crate::referee::{Referee, read_command};

/// The ticks after which a program that did nothing, or was refused, is asked again.
pub fn idle_ticks(listing: &Listing) -> u32 {
    if listing.is_real_time { 1 } else { SECOND }
}

/// A match that waits for each seat that has a choice, other than a house bot's.
#[derive(Clone)]
pub struct Runner<G: Game> {
    referee: Referee<G>,
    /// Empty once the last tick has been played.
    programs: SmallVec<[Program<G::Command>; 2]>,
}

#[derive(Clone)]
struct Program<C> {
    seat: Seat,
    /// It is not asked before this tick.
    rests_until: Tick,
    /// Empty unless it is being asked.
    choices: Vec<C>,
}

impl<G: Game> Runner<G> {
    /// It stands at tick 0, where there may be nothing to decide: see [`Run::run_to_decision`].
    pub fn start(setup: Setup, version: u32) -> Result<Self, Refusal> {
        let mut runner =
            Self { referee: Referee::start(setup, version)?, programs: SmallVec::new() };
        runner.seat_programs();
        Ok(runner)
    }

    fn seat_programs(&mut self) {
        let is_over = self.verdict().is_some();
        let players = self.referee.setup().players.iter().filter(|it| it.bot.is_none() && !is_over);
        let program = |seat| Program { seat, rests_until: Tick(0), choices: Vec::new() };
        self.programs = players.map(|player| program(player.seat)).collect();
        self.ask();
    }

    pub fn sight(&self) -> &Sight<G> {
        self.referee.sight()
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.referee.verdict()
    }

    /// Empty unless the seat is being asked.
    pub fn choices(&self, seat: Seat) -> &[G::Command] {
        self.programs.iter().find(|it| it.seat == seat).map_or(&[], |it| &it.choices)
    }

    /// The command takes effect in the next tick.
    pub fn apply(&mut self, seat: Seat, command: G::Command) -> Result<(), Refusal> {
        let rests_until = self.sight().tick + G::pace(self.sight(), seat, &command);
        self.referee.apply(seat, command)?;
        if let Some(program) = self.programs.iter_mut().find(|program| program.seat == seat) {
            program.rests_until = rests_until;
            program.choices.clear();
        }
        Ok(())
    }

    /// Lists the choices of the last tick played, and says whether anyone has one.
    #[inline]
    fn ask(&mut self) -> bool {
        let (sight, mut is_asked) = (self.referee.sight(), false);
        for Program { seat, rests_until, choices } in &mut self.programs {
            choices.clear();
            if *rests_until <= sight.tick && self.referee.is_playing(*seat) {
                G::choices(sight, *seat, choices);
                is_asked |= !choices.is_empty();
            }
        }
        is_asked
    }

    /// While the view stays as it is, nobody who has no choice gets one in fewer ticks than this.
    fn ticks_without_choice(&self) -> u32 {
        if G::LISTING.is_real_time {
            return 1;
        }
        let rests = self.programs.iter().map(|it| it.rests_until.since(self.sight().tick));
        rests.filter(|&ticks| ticks > 0).min().unwrap_or(u32::MAX)
    }

    /// Plays ticks until one has something to decide, and at least one.
    fn run(&mut self) {
        loop {
            let mut quiet = self.referee.quiet_ticks();
            while quiet > 0 {
                let ticks = quiet.min(self.ticks_without_choice());
                self.referee.skip(ticks);
                quiet -= ticks;
                if self.ask() {
                    return;
                }
            }
            self.referee.step();
            if self.verdict().is_some() {
                return self.programs.clear();
            }
            if self.ask() {
                return;
            }
        }
    }
}

/// Hides which game a [`Runner`] plays.
pub trait Run: Send + Sync {
    fn setup(&self) -> &Setup;

    /// For its tick, its outcome and its inputs.
    fn play(&self) -> &dyn Play;

    /// The seats that are being asked, and have not answered.
    fn asked(&self) -> Vec<Seat>;

    fn view_json(&self) -> String;

    fn choices_json(&self, seat: Seat) -> String;

    /// The command takes effect in the next tick. A refused one changes nothing.
    fn command_json(&mut self, seat: Seat, json: &str) -> Result<(), Refusal>;

    /// Does nothing once the match is decided.
    fn forfeit(&mut self, seat: Seat);

    /// Plays on to the next decision, or to the end. A seat that has not answered does nothing.
    fn play_on(&mut self);

    /// The same, unless there is something to decide already.
    fn run_to_decision(&mut self) {
        if self.asked().is_empty() {
            self.play_on();
        }
    }

    /// Makes a new match follow recorded inputs, a line of JSON each, as far as a tick.
    fn follow(&mut self, inputs: &[u8], until: Tick) -> Result<(), Refusal>;

    /// From here on the house plays the seats for which `bot` gives a level, and programs the others.
    fn reseat(&mut self, bot: &dyn Fn(Seat) -> Option<BotLevel>);

    /// It plays on just as this one would, house bots and dice included.
    fn clone_run(&self) -> Box<dyn Run>;

    /// Deals afresh all that the seat cannot know. The inputs then no longer lead to this match.
    fn redeal(&mut self, seat: Seat, seed: Seed);
}

impl<G: Game> Run for Runner<G> {
    fn setup(&self) -> &Setup {
        self.referee.setup()
    }

    fn play(&self) -> &dyn Play {
        &self.referee
    }

    fn asked(&self) -> Vec<Seat> {
        self.programs.iter().filter(|it| !it.choices.is_empty()).map(|it| it.seat).collect()
    }

    fn view_json(&self) -> String {
        serde_json::to_string(&ViewLine::<G>::of(self.sight())).unwrap_or_default()
    }

    fn choices_json(&self, seat: Seat) -> String {
        serde_json::to_string(self.choices(seat)).unwrap_or_default()
    }

    fn command_json(&mut self, seat: Seat, json: &str) -> Result<(), Refusal> {
        self.apply(seat, read_command::<G>(json)?)
    }

    fn forfeit(&mut self, seat: Seat) {
        let _ = self.referee.withdraw(seat, InputKind::Forfeit);
    }

    fn play_on(&mut self) {
        if self.programs.is_empty() && self.verdict().is_some() {
            return;
        }
        let rests_until = self.sight().tick + idle_ticks(G::LISTING);
        for program in self.programs.iter_mut().filter(|program| !program.choices.is_empty()) {
            program.rests_until = rests_until;
        }
        self.run();
    }

    fn follow(&mut self, inputs: &[u8], until: Tick) -> Result<(), Refusal> {
        self.referee.script(inputs, until)?;
        while self.sight().tick < until && self.verdict().is_none() {
            self.referee.leap();
        }
        Ok(())
    }

    fn reseat(&mut self, bot: &dyn Fn(Seat) -> Option<BotLevel>) {
        self.referee.reseat(bot);
        self.seat_programs();
    }

    fn clone_run(&self) -> Box<dyn Run> {
        Box::new(self.clone())
    }

    fn redeal(&mut self, seat: Seat, seed: Seed) {
        self.referee.redeal(seat, seed);
    }
}
