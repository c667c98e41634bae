//! The course of a duel: choosing, sealing the choices, and revealing them.

use std::borrow::Cow;
use std::cmp::Ordering;

use serde_json::json;
use tiltyard_protocol::arena::feint::{
    Command, Entity, Event, Options, Phase, PlayedMove, Sheet, Status,
};
use tiltyard_protocol::{BotLevel, EntityId, ErrorCode, Listing, Reason, Seat, Tick};

use super::bot::Reader;
use super::build::Build;
use super::duelist::{Duelist, exchange};
use super::figures::{
    ARMORY, FEWEST_TURNS, FIRST_TICKS, MOST_TURNS, MOVES, REVEAL_TICKS, TURN_TICKS,
};
use super::story;
use crate::arena::SEATS;
use crate::arena::loadout::{self, FIRST_LOADOUT, is_fully_equipped, picks};
use crate::dice::Dice;
use crate::game::{BoxedBot, Game, Moment, Refusal, SeatScore, Sight, Verdict, to_object};
use crate::rounds::RoundReader;
use crate::timeline::{Mark, Timeline};

#[derive(Clone)]
pub struct Feint {
    names: [String; 2],
    phase: Phase,
    turn: u32,
    deadline: Tick,
    /// Secret until the reveal.
    chosen: [Option<Command>; 2],
    /// No more is chosen, and the next tick reveals.
    sealed: bool,
    /// `None` until the picks are revealed.
    duelists: Option<[Duelist; 2]>,
    history: Vec<[PlayedMove; 2]>,
    verdict: Option<Verdict>,
}

impl Feint {
    /// Begins with both sides on show, in place of the picks.
    pub(crate) fn between(names: [String; 2], duelists: [Duelist; 2]) -> Self {
        let (phase, deadline) = (Phase::Reveal, Tick(REVEAL_TICKS));
        Self { phase, deadline, duelists: Some(duelists), ..Self::new(names) }
    }

    fn new(names: [String; 2]) -> Self {
        Self {
            names,
            phase: Phase::Choose,
            turn: 0,
            deadline: Tick(FIRST_TICKS),
            chosen: [None; 2],
            sealed: false,
            duelists: None,
            history: Vec::new(),
            verdict: None,
        }
    }

    /// The duelists and their past turns, while the seat may choose a move.
    pub(crate) fn outlook(&self, seat: Seat) -> Option<(&[Duelist; 2], &[[PlayedMove; 2]])> {
        Some((self.duelists.as_ref().filter(|_| self.may_choose(seat))?, &self.history))
    }

    pub(crate) fn duelists(&self, sheets: [Option<&Sheet>; 2]) -> impl Iterator<Item = Entity> {
        self.duelists.iter().flat_map(move |both| {
            let entity = |seat: Seat, side: usize| {
                both[side].entity(seat, Some(&both[1 - side]), sheets[side])
            };
            SEATS.map(|seat| entity(seat, seat.index()))
        })
    }

    fn may_choose(&self, seat: Seat) -> bool {
        matches!(self.phase, Phase::Choose | Phase::Battle)
            && !self.sealed
            && self.chosen[seat.index()].is_none()
    }

    /// What the seat has to choose from in this turn, whether or not it has chosen.
    fn commands(&self, seat: Seat) -> Vec<Command> {
        match &self.duelists {
            None => picks().map(Command::Choose).collect(),
            Some(duelists) => duelists[seat.index()].moves().map(Command::play).collect(),
        }
    }

    fn check(&self, seat: Seat, command: Command) -> Result<(), Refusal> {
        let refuse = |code, message: &str| Err(Refusal::new(code, message));
        match (command, self.duelists.as_ref().map(|duelists| &duelists[seat.index()])) {
            _ if self.chosen[seat.index()].is_some() => {
                refuse(ErrorCode::NotAllowed, "You have chosen, and cannot change it.")
            }
            _ if !self.may_choose(seat) => refuse(ErrorCode::WrongPhase, "Wait for the next turn."),
            (Command::Choose(pick), None) => match loadout::check(pick) {
                Ok(()) if !is_fully_equipped(pick) => {
                    refuse(ErrorCode::NotAllowed, "Take a weapon, and as a Fighter armor too.")
                }
                checked => checked,
            },
            (Command::Play(play), Some(duelist)) => duelist.check(play.chosen),
            (Command::Choose(_), _) => refuse(ErrorCode::WrongPhase, "The picks are in."),
            (Command::Play(_), _) => refuse(ErrorCode::WrongPhase, "Choose a loadout first."),
            _ => Err(Refusal::lacking("do", &["choose", "play"])),
        }
    }

    fn reveal(&mut self, moment: &mut Moment<Event>) {
        let chosen = std::mem::take(&mut self.chosen);
        (self.sealed, self.phase, self.deadline) =
            (false, Phase::Reveal, moment.now + REVEAL_TICKS);
        let Some(duelists) = self.duelists else {
            let loadouts = chosen.map(|command| match command {
                Some(Command::Choose(pick)) => pick,
                _ => FIRST_LOADOUT,
            });
            self.duelists = Some(Duelist::pair(loadouts.map(Build::of)));
            return moment.say(Event::Began, story::began(&self.names, loadouts));
        };
        let (mut deeds, mut duelists) = exchange([0, 1].map(|seat| match chosen[seat] {
            Some(Command::Play(play)) => (&duelists[seat], Some(play.chosen)),
            _ => (&duelists[seat], None),
        }));
        let is_spared = duelists.map(|it| it.health <= 0 && self.turn < FEWEST_TURNS);
        for seat in (0..2).filter(|&seat| is_spared[seat]) {
            let spared = 1 - std::mem::replace(&mut duelists[seat].health, 1);
            let stanched = spared.min(deeds[seat].bled);
            deeds[seat].bled -= stanched;
            deeds[1 - seat].damage -= spared - stanched;
        }
        self.duelists = Some(duelists);
        self.history.push(deeds);
        moment.say(Event::Revealed, story::turn(self.turn, &self.names, deeds));
        for seat in (0..2).filter(|&seat| is_spared[seat]) {
            moment.say(Event::HeldOn, story::held_on(&self.names[seat]));
        }
        if let Some(verdict) = self.judge(duelists) {
            self.end(verdict, moment);
        }
    }

    /// A seat that lets its clock run out twice in a row loses. Otherwise the greater share of
    /// health wins, at a fall or at the last turn.
    fn judge(&self, [left, right]: [Duelist; 2]) -> Option<Verdict> {
        let is_gone = |seat: usize| {
            let last_two = self.history.last_chunk::<2>();
            last_two.is_some_and(|turns| turns.iter().all(|deeds| deeds[seat].chosen.is_none()))
        };
        let (lead, reason) = if is_gone(0) || is_gone(1) {
            (is_gone(1).cmp(&is_gone(0)), Reason::TimedOut)
        } else if left.health <= 0 || right.health <= 0 || self.turn == MOST_TURNS {
            let shares =
                (left.health * right.build.max_health, right.health * left.build.max_health);
            (shares.0.cmp(&shares.1), Reason::PlayedOut)
        } else {
            return None;
        };
        Some(match lead {
            Ordering::Greater => Verdict::won([Seat(0)], reason),
            Ordering::Less => Verdict::won([Seat(1)], reason),
            Ordering::Equal => Verdict { reason, ..Verdict::draw() },
        })
    }

    fn end(&mut self, verdict: Verdict, moment: &mut Moment<Event>) {
        moment.say(Event::DuelEnded, story::ended(&self.names, &verdict));
        (self.phase, self.sealed, self.verdict) = (Phase::Over, false, Some(verdict));
    }
}

impl Game for Feint {
    const LISTING: &Listing = &tiltyard_protocol::arena::listings::FEINT;

    const EFFORT: Option<(&str, i64)> = Some(("damage_dealt", 1));

    const TIMELINE: Timeline = Timeline { marks: &[("began", Mark::Round)], ..Timeline::PLAIN };
    const DUEL: Option<RoundReader> = Some(super::rounds::DUEL);

    type Options = Options;
    type Command = Command;
    type Entity = Entity;
    type Status = Status;
    type Event = Event;

    fn start(_version: u32, _: Options, names: &[String], _: &mut Dice) -> Result<Self, Refusal> {
        Ok(Self::new(SEATS.map(|seat| names.get(seat.index()).cloned().unwrap_or_default())))
    }

    fn apply(
        &mut self,
        seat: Seat,
        command: &Command,
        _: &mut Moment<Event>,
    ) -> Result<(), Refusal> {
        self.check(seat, *command)?;
        self.chosen[seat.index()] = Some(*command);
        Ok(())
    }

    fn withdraw(&mut self, seat: Seat, reason: Reason, moment: &mut Moment<Event>) {
        self.end(Verdict::won([seat.other()], reason), moment);
    }

    fn tick(&mut self, moment: &mut Moment<Event>) {
        let is_late = moment.now >= self.deadline;
        if self.sealed {
            self.reveal(moment);
        } else if self.phase != Phase::Reveal {
            self.sealed = is_late || self.chosen.iter().all(Option::is_some);
        } else if is_late {
            (self.phase, self.turn) = (Phase::Battle, self.turn + 1);
            self.deadline = moment.now + if self.turn == 1 { FIRST_TICKS } else { TURN_TICKS };
        }
    }

    fn is_about_to_reveal(&self) -> bool {
        self.sealed
    }

    fn take_over(&mut self, seat: Seat, now: Tick) -> bool {
        let is_choosing = matches!(self.phase, Phase::Choose | Phase::Battle);
        if is_choosing {
            (self.chosen[seat.index()], self.sealed) = (None, false);
            self.deadline = now + FIRST_TICKS;
        }
        is_choosing
    }

    fn next_change(&self, now: Tick) -> Tick {
        let is_due = self.sealed || self.chosen.iter().all(Option::is_some);
        if is_due { now } else { self.deadline }
    }

    fn terrain(&self) -> Vec<String> {
        Vec::new()
    }

    fn entities(&self, entities: &mut Vec<Entity>) {
        entities.extend(self.duelists([None; 2]));
    }

    fn entities_revision(&self) -> Option<usize> {
        Some(self.history.len() + usize::from(self.duelists.is_some()))
    }

    fn entity_id(entity: &Entity) -> EntityId {
        entity.id
    }

    fn status(&self) -> Status {
        Status {
            phase: self.phase,
            turn: self.turn,
            turn_limit: MOST_TURNS,
            deadline: self.deadline,
            choices: SEATS
                .map(|seat| if self.may_choose(seat) { self.commands(seat) } else { Vec::new() }),
            history: self.history.clone(),
            armory: Cow::Borrowed(if self.phase == Phase::Choose { &ARMORY[..] } else { &[] }),
        }
    }

    fn verdict(&self) -> Option<Verdict> {
        self.verdict.clone()
    }

    fn seat_score(&self, seat: Seat) -> SeatScore {
        let Some(duelists) = self.duelists else { return SeatScore::default() };
        let Duelist { build: Build { loadout, .. }, health, .. } = duelists[seat.index()];
        let damage = |deeds: &[PlayedMove; 2], seat: Seat| deeds[seat.index()].damage;
        let won = self.history.iter().filter(|it| damage(it, seat) > damage(it, seat.other()));
        SeatScore {
            characters: vec![loadout.class.to_string()],
            score: health.max(0).into(),
            details: to_object(&json!({
                "health": health,
                "weapon": loadout.weapon,
                "armor": loadout.armor,
                "damage_dealt": self.history.iter().map(|it| damage(it, seat)).sum::<i32>(),
                "turns": self.history.len(),
                "turns_won": won.count(),
            })),
        }
    }

    fn is_setting_up(command: &Command) -> bool {
        matches!(command, Command::Choose(_))
    }

    fn bot(level: BotLevel, seat: Seat, dice: Dice) -> BoxedBot<Self> {
        Box::new(Reader::new(level, seat, dice, Duelist::plain))
    }

    fn choices(sight: &Sight<Self>, seat: Seat, choices: &mut Vec<Command>) {
        choices.extend(sight.status.choices.get(seat.index()).into_iter().flatten());
    }

    fn redeal(&mut self, seat: Seat, dice: &mut Dice) {
        let foe = seat.other();
        self.chosen[foe.index()] =
            self.chosen[foe.index()].and(dice.pick(&self.commands(foe)).copied());
    }

    fn sample_commands() -> Vec<Command> {
        picks().skip(1).step_by(3).map(Command::Choose).chain(MOVES.map(Command::play)).collect()
    }
}
