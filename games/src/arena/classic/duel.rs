//! The course of a duel: the preparation, whose turn it is, the clocks and the limits.

use std::borrow::Cow;

use serde_json::json;
use tiltyard_protocol::arena::classic::{
    Command, Entity, Event, EventKind, Options, Phase, Status,
};
use tiltyard_protocol::arena::{Armor, Class, Weapon};
use tiltyard_protocol::{BotLevel, EntityId, ErrorCode, Listing, Reason, Seat, Tick};

use super::action::{Action, Order};
use super::armory::ARMORY;
use super::bot::HouseBot;
use super::character::Character;
use super::exchange::Exchange;
use crate::arena::SEATS;
use crate::arena::gear::{self, CLASSES};
use crate::dice::Dice;
use crate::game::{BoxedBot, Game, Moment, Refusal, SECOND, SeatScore, Sight, Verdict, to_object};
use crate::rounds::RoundReader;
use crate::timeline::{Mark, Timeline};

const PREPARATION_TICKS: u32 = 60 * SECOND;
const TURN_TICKS: u32 = 60 * SECOND;
const TURN_LIMIT: u32 = 200;
const PREPARATION_ACTIONS: u32 = 50;
const FAILURES_A_TURN: u32 = 10;

#[derive(Clone)]
pub struct Classic {
    characters: [Character; 2],
    first: Seat,
    /// The dice chose `first`, which nobody then knows until the battle.
    is_first_rolled: bool,
    progress: Progress,
    deadline: Tick,
    turns_played: u32,
}

#[derive(Clone)]
enum Progress {
    Prepare,
    Turn(Seat),
    Over(Verdict),
}

impl Classic {
    fn prepare(
        &mut self,
        seat: Seat,
        order: Order,
        moment: &mut Moment<Event>,
    ) -> Result<(), Refusal> {
        let character = &mut self.characters[seat.index()];
        match order {
            Order::Act(action) if !action.changes_gear() => {
                return Err(Refusal::new(ErrorCode::WrongPhase, "The battle has not begun."));
            }
            _ if character.ready => return Err(not_allowed("You have already declared ready.")),
            Order::Ready => character.make_ready(),
            Order::Choose(class) if character.class.is_none() => character.take_class(class),
            Order::Choose(_) => return Err(not_allowed("You have already chosen your class.")),
            Order::Act(_) if character.class.is_none() => {
                return Err(not_allowed("Choose a class first: fighter or wizard."));
            }
            Order::Act(_) if character.counted_actions >= PREPARATION_ACTIONS => {
                return Err(not_allowed("That is enough changing of gear. Declare ready."));
            }
            Order::Act(action) => {
                character.counted_actions += 1;
                Exchange { actor: seat, characters: &mut self.characters, moment }.play(action);
            }
        }
        if self.characters.iter().all(|character| character.ready) {
            self.begin_battle(moment);
        }
        Ok(())
    }

    fn begin_battle(&mut self, moment: &mut Moment<Event>) {
        self.characters.iter_mut().for_each(Character::make_ready);
        moment.emit(Event { kind: EventKind::Began, seat: self.first, ..Default::default() });
        self.begin_turn(self.first, moment.now);
    }

    fn begin_turn(&mut self, seat: Seat, now: Tick) {
        self.characters[seat.index()].counted_actions = 0;
        self.progress = Progress::Turn(seat);
        self.deadline = now + TURN_TICKS;
    }

    fn take_turn(
        &mut self,
        seat: Seat,
        action: Action,
        moment: &mut Moment<Event>,
    ) -> Result<(), Refusal> {
        let character = &mut self.characters[seat.index()];
        if action.is_cast() && !character.casts() {
            return Err(not_allowed("Only a Wizard can cast spells."));
        }
        let fails = character.failure(action).is_some();
        if fails && character.counted_actions >= FAILURES_A_TURN {
            return Err(not_allowed("Too many failed actions this turn. Take one that works."));
        }
        character.counted_actions += u32::from(fails);
        Exchange { actor: seat, characters: &mut self.characters, moment }.play(action);
        if !fails {
            self.end_turn(seat, moment.now);
        }
        Ok(())
    }

    fn end_turn(&mut self, seat: Seat, now: Tick) {
        self.turns_played += 1;
        match Seat::first(2).find(|seat| self.characters[seat.index()].is_defeated()) {
            Some(fallen) => self.lose(fallen, Reason::PlayedOut),
            None if self.turns_played == TURN_LIMIT => {
                self.progress = Progress::Over(Verdict::draw())
            }
            None => self.begin_turn(seat.other(), now),
        }
    }

    fn lose(&mut self, loser: Seat, reason: Reason) {
        self.progress = Progress::Over(Verdict::won([loser.other()], reason));
    }

    fn legal(&self, seat: Seat) -> Vec<Command> {
        // A Fighter has no spell points, so its casts fall out here too.
        let character = &self.characters[seat.index()];
        let possible = Action::all().filter(|&action| character.failure(action).is_none());
        possible.map(Action::command).collect()
    }
}

impl Game for Classic {
    const LISTING: &Listing = &tiltyard_protocol::arena::listings::CLASSIC;

    const EFFORT: Option<(&str, i64)> = Some(("damage_dealt", 1));

    const DUEL: Option<RoundReader> = Some(crate::arena::rounds::ONE_ROUND);
    const TIMELINE: Timeline =
        Timeline { marks: &[("began", Mark::Round), ("defeated", Mark::Kill)], ..Timeline::PLAIN };

    type Options = Options;
    type Command = Command;
    type Entity = Entity;
    type Status = Status;
    type Event = Event;

    fn start(
        _version: u32,
        options: Options,
        names: &[String],
        dice: &mut Dice,
    ) -> Result<Self, Refusal> {
        let first = options.first_seat.unwrap_or_else(|| Seat(u8::from(dice.chance(50))));
        if first.index() >= names.len() {
            let message = format!("`first_seat` must be 0 or 1, not {first}.");
            return Err(Refusal::new(ErrorCode::BadOptions, message));
        }
        Ok(Self {
            characters: SEATS.map(|seat| Character::named(&names[seat.index()])),
            first,
            is_first_rolled: options.first_seat.is_none(),
            progress: Progress::Prepare,
            deadline: Tick(PREPARATION_TICKS),
            turns_played: 0,
        })
    }

    fn apply(
        &mut self,
        seat: Seat,
        command: &Command,
        moment: &mut Moment<Event>,
    ) -> Result<(), Refusal> {
        match (&self.progress, Order::read(command)?) {
            (Progress::Prepare, order) => self.prepare(seat, order, moment),
            (Progress::Turn(turn), Order::Act(action)) if *turn == seat => {
                self.take_turn(seat, action, moment)
            }
            (Progress::Turn(_), Order::Act(_)) => {
                Err(Refusal::new(ErrorCode::NotYourTurn, "It is not your turn."))
            }
            _ => Err(Refusal::new(ErrorCode::WrongPhase, "The preparation is over.")),
        }
    }

    fn withdraw(&mut self, seat: Seat, reason: Reason, _: &mut Moment<Event>) {
        self.lose(seat, reason);
    }

    fn tick(&mut self, moment: &mut Moment<Event>) {
        match self.progress {
            _ if moment.now < self.deadline => {}
            Progress::Prepare => self.begin_battle(moment),
            Progress::Turn(seat) => self.lose(seat, Reason::TimedOut),
            Progress::Over(_) => {}
        }
    }

    fn take_over(&mut self, _: Seat, now: Tick) -> bool {
        let is_preparing = matches!(self.progress, Progress::Prepare);
        self.deadline = now + if is_preparing { PREPARATION_TICKS } else { TURN_TICKS };
        true
    }

    fn terrain(&self) -> Vec<String> {
        Vec::new()
    }

    fn entities(&self, entities: &mut Vec<Entity>) {
        let seated = Seat::first(2).zip(&self.characters);
        entities.extend(seated.filter_map(|(seat, character)| character.entity(seat)));
    }

    fn entity_id(entity: &Entity) -> EntityId {
        entity.id
    }

    fn status(&self) -> Status {
        let (phase, turn) = match self.progress {
            Progress::Prepare => (Phase::Prepare, None),
            Progress::Turn(seat) => (Phase::Battle, Some(seat)),
            Progress::Over(_) => (Phase::Over, None),
        };
        Status {
            phase,
            turn,
            legal: turn.map(|seat| self.legal(seat)).unwrap_or_default(),
            deadline: self.deadline,
            turns_played: self.turns_played,
            turn_limit: TURN_LIMIT,
            armory: Cow::Borrowed(&*ARMORY),
        }
    }

    fn verdict(&self) -> Option<Verdict> {
        match &self.progress {
            Progress::Over(verdict) => Some(verdict.clone()),
            _ => None,
        }
    }

    fn seat_score(&self, seat: Seat) -> SeatScore {
        let Character { class, health, weapon, armor, damage_dealt, .. } =
            &self.characters[seat.index()];
        SeatScore {
            characters: class.iter().map(Class::to_string).collect(),
            score: (*health).max(0).into(),
            details: to_object(&json!({
                "health": health,
                "weapon": weapon,
                "armor": armor,
                "damage_dealt": damage_dealt,
            })),
        }
    }

    fn rematch(&self) -> Option<Options> {
        Some(Options { first_seat: Some(self.first.other()) })
    }

    fn bot(level: BotLevel, seat: Seat, dice: Dice) -> BoxedBot<Self> {
        Box::new(HouseBot::new(level, seat, dice))
    }

    fn is_setting_up(command: &Command) -> bool {
        !matches!(command, Command::Attack | Command::Cast(_))
    }

    /// An unknown spell's name goes into the transcript.
    fn has_words(command: &Command) -> bool {
        matches!(Order::read(command), Ok(Order::Act(Action::CastUnknown(..))))
    }

    /// In the preparation it offers only what leads on: a class, gear that is lacking, and `ready`.
    fn choices(sight: &Sight<Self>, seat: Seat, choices: &mut Vec<Command>) {
        let own = sight.entities.iter().find(|entity| entity.seat == seat);
        match (sight.status.phase, own) {
            (Phase::Prepare, None) => choices.extend(CLASSES.map(Command::choose)),
            (Phase::Prepare, Some(own)) if !own.ready => {
                let weapons = gear::weapons_for(own.kind).into_iter();
                let weapons = weapons.filter(|&it| own.weapon == Weapon::None && it != own.weapon);
                let armors = gear::armors_for(own.kind).into_iter();
                let armors = armors.filter(|&it| own.armor == Armor::None && it != own.armor);
                choices.extend(weapons.map(Command::wield).chain(armors.map(Command::put_on)));
                choices.push(Command::Ready);
            }
            _ if sight.status.turn == Some(seat) => choices.extend_from_slice(&sight.status.legal),
            _ => {}
        }
    }

    fn redeal(&mut self, _: Seat, dice: &mut Dice) {
        if self.is_first_rolled && matches!(self.progress, Progress::Prepare) {
            self.first = Seat(u8::from(dice.chance(50)));
        }
    }

    fn sample_commands() -> Vec<Command> {
        let actions = Action::all().chain([Action::CastUnknown("Frostbite", Seat(0))]);
        let others = CLASSES.map(Command::choose).into_iter().chain([Command::Ready]);
        actions.map(Action::command).chain(others).collect()
    }

    fn sample_options() -> Vec<Options> {
        [None, Some(Seat(0)), Some(Seat(1))].map(|first_seat| Options { first_seat }).into()
    }
}

fn not_allowed(message: &str) -> Refusal {
    Refusal::new(ErrorCode::NotAllowed, message)
}
