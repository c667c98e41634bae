//! Runs one match of any game: takes inputs and records them, asks the bots, ticks, and judges.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use tiltyard_protocol::http::InputKind;
use tiltyard_protocol::{
    BotLevel, ErrorCode, MatchId, Object, Outcome, Reason, Seat, SeatOutcome, SeatResult,
    SeatedPlayer, Tick, text,
};

use crate::dice::{Dice, Seed};
use crate::game::{BoxedBot, Game, Moment, Refusal, SeatScore, Sight, Verdict, to_object};
use crate::play::{Play, Published, Setup};
use crate::publisher::{Publisher, write_json};

/// More than a seat can send in the longest match, at the server's usual limit of 60 a second.
const MOST_COMMANDS: u32 = 120_000;

#[derive(Clone)]
pub struct Referee<G: Game> {
    setup: Arc<Setup>,
    game: G,
    /// The tick that commands now apply to, one after the publisher's.
    moment: Moment<G::Event>,
    publisher: Publisher<G>,
    seats: SmallVec<[Occupant<G>; 2]>,
    inputs: Vec<Input<G::Command>>,
    /// While a recording is being run again: its inputs still to come, and its last tick.
    script: VecDeque<Input<G::Command>>,
    scripted_until: Tick,
    abandoned: bool,
}

#[derive(Clone)]
struct Occupant<G: Game> {
    bot: Option<BoxedBot<G>>,
    withdrawn: bool,
    commands: u32,
}

/// The protocol's `Input`, with its command kept typed: a tenth of the memory of its JSON.
#[derive(Clone, Serialize, Deserialize)]
struct Input<C> {
    tick: Tick,
    kind: InputKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    seat: Option<Seat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<C>,
}

impl<G: Game> Referee<G> {
    pub(crate) fn start(setup: Setup, version: u32) -> Result<Self, Refusal> {
        let options = G::Options::deserialize(&setup.options).map_err(|error| {
            let cause = text::shorten(&error.to_string(), 160);
            Refusal::new(ErrorCode::BadOptions, format!("Bad options: {cause}."))
        })?;
        let names: Vec<_> = setup.players.iter().map(|player| player.name.clone()).collect();
        let mut dice = Dice::new(setup.seed, 0);
        let game = G::start(version, options, &names, &mut dice)?;
        let occupant = |player| Occupant {
            bot: house_bot::<G>(player, setup.seed),
            withdrawn: false,
            commands: 0,
        };
        Ok(Self {
            moment: Moment { now: Tick(1), dice, events: Vec::new(), revealed: Vec::new() },
            publisher: Publisher::new(&game),
            seats: setup.players.iter().map(occupant).collect(),
            inputs: Vec::new(),
            script: VecDeque::new(),
            scripted_until: Tick(0),
            abandoned: false,
            game,
            setup: Arc::new(setup),
        })
    }

    /// A match for a test or a tournament, with a name and perhaps a house bot for each seat.
    pub fn trial(
        options: &G::Options,
        seats: &[(&str, Option<BotLevel>)],
        seed: u64,
    ) -> Result<Self, Refusal> {
        let players = Seat::first(seats.len()).zip(seats).map(|(seat, &(name, bot))| {
            SeatedPlayer { seat, name: name.to_owned(), bot, ..Default::default() }
        });
        let seed = Seed::from(u128::from(seed));
        let setup = Setup::new(MatchId::default(), seed, to_object(options), players.collect());
        Self::start(setup, G::VERSION)
    }

    /// Hands a seat to a scripted player.
    pub fn seat_bot(&mut self, seat: Seat, bot: BoxedBot<G>) {
        if let Some(occupant) = self.seats.get_mut(seat.index()) {
            occupant.bot = Some(bot);
        }
    }

    pub(crate) fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn game(&self) -> &G {
        &self.game
    }

    /// For a test to set a scene. A match changed in this way cannot be run again.
    pub fn game_mut(&mut self) -> &mut G {
        &mut self.game
    }

    pub fn sight(&self) -> &Sight<G> {
        &self.publisher.sight
    }

    pub fn apply(&mut self, seat: Seat, command: G::Command) -> Result<(), Refusal> {
        self.check_playing(seat)?;
        self.game.apply(seat, &command, &mut self.moment)?;
        self.seats[seat.index()].commands += 1;
        self.record(InputKind::Command, Some(seat), Some(command));
        Ok(())
    }

    /// Plays one tick without writing its frame, and says whether it began a new scene.
    pub fn step(&mut self) -> bool {
        if self.moment.now <= self.scripted_until {
            self.follow_script();
        } else {
            self.ask_bots();
        }
        if self.verdict().is_none() {
            self.game.tick(&mut self.moment);
        }
        let new_scene = self.publisher.observe(&self.game, &mut self.moment);
        self.moment.now = self.moment.now + 1;
        new_scene
    }

    /// Lets these ticks pass unplayed. They must be no more than [`Play::quiet_ticks`].
    pub(crate) fn skip(&mut self, ticks: u32) {
        if ticks > 0 {
            let sight = &mut self.publisher.sight;
            (sight.tick, self.moment.now) = (sight.tick + ticks, self.moment.now + ticks);
            sight.events.clear();
        }
    }

    /// Plays the next tick that can change anything.
    pub fn leap(&mut self) {
        self.skip(self.quiet_ticks());
        self.step();
    }

    /// Deals afresh all that the seat cannot know: the game's secrets, the dice, and what the house
    /// bots have in mind. The inputs then no longer lead to this match.
    pub(crate) fn redeal(&mut self, seat: Seat, seed: Seed) {
        self.moment.dice = Dice::new(seed, 0);
        self.game.redeal(seat, &mut self.moment.dice);
        self.renew_bots(seed);
    }

    /// From here on the house plays the seats for which `bot` gives a level, and no others.
    pub(crate) fn reseat(&mut self, bot: &dyn Fn(Seat) -> Option<BotLevel>) {
        Arc::make_mut(&mut self.setup).players.iter_mut().for_each(|it| it.bot = bot(it.seat));
        self.renew_bots(self.setup.seed);
    }

    fn renew_bots(&mut self, seed: Seed) {
        for (occupant, player) in self.seats.iter_mut().zip(&self.setup.players) {
            occupant.bot = house_bot::<G>(player, seed);
        }
    }

    pub fn verdict(&self) -> Option<Verdict> {
        if self.abandoned { Some(Verdict::won([], Reason::Abandoned)) } else { self.game.verdict() }
    }

    /// Resigns or forfeits a seat.
    pub fn withdraw(&mut self, seat: Seat, kind: InputKind) -> Result<(), Refusal> {
        self.check_playing(seat)?;
        let reason = if kind == InputKind::Resign { Reason::Resigned } else { Reason::Forfeited };
        self.record(kind, Some(seat), None);
        self.remove(seat, reason);
        let deserted =
            self.seats.iter().all(|occupant| occupant.withdrawn || occupant.bot.is_some());
        if deserted && !self.game.bots_play_on() {
            for seat in Seat::first(self.seats.len()) {
                if self.check_playing(seat).is_ok() {
                    self.remove(seat, reason);
                }
            }
        }
        Ok(())
    }

    fn remove(&mut self, seat: Seat, reason: Reason) {
        self.seats[seat.index()].withdrawn = true;
        self.game.withdraw(seat, reason, &mut self.moment);
    }

    fn check_playing(&self, seat: Seat) -> Result<(), Refusal> {
        if self.verdict().is_some() {
            Err(Refusal::new(ErrorCode::WrongPhase, "The match is over."))
        } else if !self.is_playing(seat) {
            Err(Refusal::new(ErrorCode::NotInMatch, "You have left this match."))
        } else {
            Ok(())
        }
    }

    fn record(&mut self, kind: InputKind, seat: Option<Seat>, command: Option<G::Command>) {
        self.inputs.push(Input { tick: self.moment.now, kind, seat, command });
    }

    fn ask_bots(&mut self) {
        let (count, now) = (self.seats.len(), self.moment.now.0 as usize);
        // A different seat goes first on each tick, as with people on equal links.
        for index in (0..count).map(|index| (index + now) % count) {
            let Occupant { bot: Some(bot), withdrawn: false, .. } = &mut self.seats[index] else {
                continue;
            };
            if let Some(command) = bot.act(&self.publisher.sight) {
                // A refused bot reads the view again on the next tick.
                let _ = self.apply(Seat(index as u8), command);
            }
        }
    }

    /// An input that is refused this time shows up as a difference in the frames.
    fn follow_script(&mut self) {
        let now = self.moment.now;
        while let Some(input) = self.script.pop_front_if(|input| input.tick <= now) {
            let _ = match (input.kind, input.seat, input.command) {
                (InputKind::Command, Some(seat), Some(command)) => self.apply(seat, command),
                (InputKind::Resign | InputKind::Forfeit, Some(seat), _) => {
                    self.withdraw(seat, input.kind)
                }
                (InputKind::TakeOver, Some(seat), _) => {
                    self.take_over(seat);
                    Ok(())
                }
                (InputKind::Abandon, ..) => {
                    self.abandon();
                    Ok(())
                }
                _ => Ok(()),
            };
        }
        if now == self.scripted_until {
            self.script = VecDeque::new();
        }
    }
}

impl<G: Game> Play for Referee<G> {
    fn command_json(&mut self, seat: Seat, json: &str) -> Result<(), Refusal> {
        if self.seats.get(seat.index()).is_some_and(|occupant| occupant.commands >= MOST_COMMANDS) {
            let message = format!("A seat may send {MOST_COMMANDS} commands in one match.");
            return Err(Refusal::new(ErrorCode::LimitReached, message));
        }
        self.apply(seat, read_command::<G>(json)?)
    }

    fn has_words(&self, json: &str) -> bool {
        serde_json::from_str(json).is_ok_and(|command| G::has_words(&command))
    }

    fn withdraw(&mut self, seat: Seat, kind: InputKind) -> Result<(), Refusal> {
        Referee::withdraw(self, seat, kind)
    }

    fn abandon(&mut self) {
        if self.verdict().is_none() {
            self.record(InputKind::Abandon, None, None);
            self.abandoned = true;
        }
    }

    fn take_over(&mut self, seat: Seat) {
        if self.check_playing(seat).is_ok() && self.game.take_over(seat, self.moment.now) {
            self.record(InputKind::TakeOver, Some(seat), None);
        }
    }

    fn advance(&mut self, frame: &mut Vec<u8>) -> Published {
        let new_scene = self.step();
        self.publisher.write_frame(new_scene, frame)
    }

    fn write_snapshot(&self, seat: Option<Seat>, last_seq: u64, out: &mut Vec<u8>) {
        self.publisher.write_snapshot(&self.setup, seat, last_seq, out);
    }

    fn tick(&self) -> Tick {
        self.publisher.sight.tick
    }

    fn is_playing(&self, seat: Seat) -> bool {
        self.seats.get(seat.index()).is_some_and(|occupant| !occupant.withdrawn)
    }

    fn result_stands(&self, seat: Seat) -> bool {
        seat.index() < self.seats.len() && self.game.result_stands(seat)
    }

    fn is_about_to_reveal(&self) -> bool {
        !self.abandoned && self.game.is_about_to_reveal()
    }

    fn quiet_ticks(&self) -> u32 {
        let (now, sight) = (self.moment.now, self.sight());
        let next_input = if self.inputs.last().is_some_and(|input| input.tick == now) {
            now
        } else if now <= self.scripted_until {
            self.script.front().map_or(Tick::NEVER, |input| input.tick).min(self.scripted_until)
        } else {
            let bots = self.seats.iter().filter_map(|occupant| occupant.bot.as_ref());
            bots.map(|bot| bot.idle_until(sight) + 1).min().unwrap_or(Tick::NEVER)
        };
        self.game.next_change(now).min(next_input).since(now)
    }

    fn everyone_acted(&self) -> bool {
        self.seats.iter().all(|occupant| occupant.commands > 0)
    }

    fn has_acted(&self, seat: Seat) -> bool {
        self.seats.get(seat.index()).is_some_and(|occupant| occupant.commands > 0)
    }

    fn withdrawals(&self) -> Vec<(Seat, InputKind)> {
        let inputs = self.inputs.iter();
        let others = inputs.filter(|it| matches!(it.kind, InputKind::Resign | InputKind::Forfeit));
        others.filter_map(|input| Some((input.seat?, input.kind))).collect()
    }

    fn outcome(&self) -> Option<Outcome> {
        let Verdict { reason, winners, drawn } = self.verdict()?;
        let seats = Seat::first(self.seats.len()).map(|seat| {
            let SeatScore { characters, score, details } = self.game.seat_score(seat);
            let result = match () {
                () if self.abandoned => SeatResult::None,
                () if winners.contains(&seat) => SeatResult::Win,
                () if drawn => SeatResult::Draw,
                () => SeatResult::Loss,
            };
            SeatOutcome { seat, result, characters, score, details, ..Default::default() }
        });
        Some(Outcome { seats: seats.collect(), reason, winners })
    }

    fn board(&self) -> Option<&'static str> {
        self.game.board()
    }

    fn rematch_options(&self) -> Object {
        self.game.rematch().map_or_else(|| self.setup.options.clone(), |next| to_object(&next))
    }

    fn input_count(&self) -> usize {
        self.inputs.len()
    }

    fn write_inputs(&self, from: usize, out: &mut Vec<u8>) {
        for input in self.inputs.iter().skip(from) {
            write_json(out, input);
            out.push(b'\n');
        }
    }

    fn script(&mut self, inputs: &[u8], until: Tick) -> Result<(), Refusal> {
        for input in serde_json::Deserializer::from_slice(inputs).into_iter() {
            self.script.push_back(input.map_err(|error| {
                Refusal::new(ErrorCode::BadCommand, format!("Unreadable inputs: {error}."))
            })?);
        }
        self.scripted_until = until;
        Ok(())
    }

    fn needs_script(&self) -> bool {
        self.script.back().is_none_or(|last| last.tick <= self.moment.now)
    }

    fn forget_inputs(&mut self) {
        self.inputs.clear();
    }
}

pub(crate) fn read_command<G: Game>(json: &str) -> Result<G::Command, Refusal> {
    serde_json::from_str(json).map_err(|error| {
        let cause = text::shorten(&error.to_string(), 200);
        Refusal::new(ErrorCode::BadCommand, format!("Bad command: {cause}."))
    })
}

fn house_bot<G: Game>(player: &SeatedPlayer, seed: Seed) -> Option<BoxedBot<G>> {
    Some(G::bot(player.bot?, player.seat, Dice::new(seed, player.seat.0 + 1)))
}
