//! A whole match: blind picks, then a round, until a seat has won two or three have been played.

use std::borrow::Cow;
use std::cmp::Ordering;

use smallvec::SmallVec;
use tiltyard_protocol::arena::tactical::{
    Command, Deed, Entity, Event, Options, Phase, Side, Spell, Status,
};
use tiltyard_protocol::arena::{Class, Loadout};
use tiltyard_protocol::{
    BotLevel, Direction, EntityId, ErrorCode, Listing, Object, Reason, Seat, Tick,
};

use super::armory::{ARMORY, SPELL_FACTS, SPELLS};
use super::figures::{self, LINGER_TICKS, PICK_TICKS, ROUNDS, WINS_NEEDED};
use super::ground::Ground;
use super::lesson::{self, Course};
use super::maps::{MAPS, Map};
use super::round::Round;
use super::scorer::Scorer;
use super::{HouseBot, Moment, Sight};
use crate::arena::loadout::{self, FIRST_LOADOUT};
use crate::arena::{SEATS, gear};
use crate::dice::Dice;
use crate::game::{BoxedBot, Game, Refusal, SeatScore, Verdict, quoted, to_object};
use crate::rounds::RoundReader;
use crate::timeline::{Mark, Timeline};

#[derive(Clone)]
pub struct Tactical {
    /// In the order in which they are played.
    maps: [&'static Map; MAPS.len()],
    /// From 1.
    number: u8,
    picks_close_at: Tick,
    /// Secret until the round begins.
    picks: [Option<Loadout>; 2],
    /// `None` while the seats pick.
    pub(super) round: Option<Round>,
    /// The loadouts of each round that has begun.
    played: SmallVec<[[Loadout; 2]; ROUNDS as usize]>,
    scorer: Scorer,
    course: Option<Course>,
    verdict: Option<Verdict>,
}

impl Tactical {
    fn map(&self) -> &'static Map {
        self.maps[usize::from(self.number - 1)]
    }

    fn latest_loadout(&self, seat: Seat) -> Loadout {
        self.played.last().map_or(FIRST_LOADOUT, |loadouts| loadouts[seat.index()])
    }

    fn choose(&mut self, seat: Seat, loadout: Loadout) -> Result<(), Refusal> {
        loadout::check(loadout)?;
        if self.round.is_some() || self.course.is_some() {
            return Err(Refusal::new(ErrorCode::WrongPhase, "The picks for this round are in."));
        }
        self.picks[seat.index()] = Some(loadout);
        Ok(())
    }

    fn round_mut(&mut self) -> Result<&mut Round, Refusal> {
        let early =
            || Refusal::new(ErrorCode::WrongPhase, "The round begins when both have picked.");
        self.round.as_mut().ok_or_else(early)
    }

    fn order_step(&mut self, seat: Seat, way: Option<Direction>, now: Tick) -> Result<(), Refusal> {
        let ways = ["up", "down", "left", "right"];
        let direction = way.ok_or_else(|| Refusal::lacking("direction", &ways))?;
        let round = self.round_mut()?;
        if now >= round.starts_at {
            round.duelists[seat.index()].order_step(direction);
        }
        Ok(())
    }

    fn order_deed(&mut self, seat: Seat, deed: Deed, now: Tick) -> Result<(), Refusal> {
        self.round_mut()?.duelists[seat.index()].order_deed(deed, now)
    }

    fn begin_round(&mut self, moment: &mut Moment) {
        let loadouts =
            SEATS.map(|seat| self.picks[seat.index()].unwrap_or(self.latest_loadout(seat)));
        let floor = Ground::floor(&self.map().rows);
        self.round = Some(Round::new(floor, loadouts, moment.now, &mut self.scorer.ids));
        self.played.push(loadouts);
        self.scorer.round_began(self.number, loadouts, moment);
    }

    fn judge(&mut self, moment: &mut Moment) {
        let [left, right] = SEATS.map(|seat| self.scorer.tally(seat).rounds_won);
        if left.max(right) == WINS_NEEDED || self.number == ROUNDS || self.course.is_some() {
            let verdict = match left.cmp(&right) {
                Ordering::Greater => Verdict::won([Seat(0)], Reason::PlayedOut),
                Ordering::Less => Verdict::won([Seat(1)], Reason::PlayedOut),
                Ordering::Equal => Verdict::draw(),
            };
            self.end(verdict, moment);
        }
    }

    fn end(&mut self, verdict: Verdict, moment: &mut Moment) {
        self.scorer.duel_ended(&verdict, moment);
        self.verdict = Some(verdict);
    }

    fn side(&self, seat: Seat) -> Side {
        let loadout = self.latest_loadout(seat);
        let charges = loadout.class == Class::Fighter;
        Side {
            wins: self.scorer.tally(seat).rounds_won,
            picked: self.round.is_some() || self.picks[seat.index()].is_some(),
            loadout,
            step_ticks: figures::step_ticks(loadout),
            max_spell_points: gear::max_spell_points(loadout.class),
            charge_ticks: if charges { figures::CHARGE_COOLDOWN_TICKS } else { 0 },
        }
    }
}

impl Game for Tactical {
    const LISTING: &Listing = &tiltyard_protocol::arena::listings::TACTICAL;
    const VERSION: u32 = 2;

    const EFFORT: Option<(&str, i64)> = Some(("damage_dealt", 1));

    const SLOTS: &[&str] = &["lesson"];
    const TIMELINE: Timeline = Timeline {
        marks: &[("round_began", Mark::Round), ("round_ended", Mark::Kill)],
        ..Timeline::PLAIN
    };
    const DUEL: Option<RoundReader> = Some(super::rounds::DUEL);

    type Options = Options;
    type Command = Command;
    type Entity = Entity;
    type Status = Status;
    type Event = Event;

    fn start(
        version: u32,
        options: Options,
        names: &[String],
        dice: &mut Dice,
    ) -> Result<Self, Refusal> {
        let mut maps = MAPS.each_ref();
        if !options.lesson {
            dice.shuffle(&mut maps);
        }
        let names = SEATS.map(|seat| names.get(seat.index()).cloned().unwrap_or_default());
        Ok(Self {
            maps,
            number: 1,
            picks_close_at: Tick(PICK_TICKS),
            picks: lesson::LOADOUTS.map(|loadout| options.lesson.then_some(loadout)),
            round: None,
            played: SmallVec::new(),
            scorer: Scorer::new(names, version),
            course: options.lesson.then(Course::default),
            verdict: None,
        })
    }

    fn apply(&mut self, seat: Seat, command: &Command, moment: &mut Moment) -> Result<(), Refusal> {
        match *command {
            Command::Choose(loadout) => self.choose(seat, loadout),
            Command::Move(step) => self.order_step(seat, step.direction, moment.now),
            Command::Attack => self.order_deed(seat, Deed::Blow, moment.now),
            Command::Charge => self.order_deed(seat, Deed::Charge, moment.now),
            Command::Cast(cast) if cast.spell == Spell::Unknown => {
                Err(Refusal::lacking("spell", &SPELLS))
            }
            Command::Cast(cast) => self.order_deed(seat, cast.spell.into(), moment.now),
        }
    }

    fn withdraw(&mut self, seat: Seat, reason: Reason, moment: &mut Moment) {
        self.end(Verdict::won([seat.other()], reason), moment);
    }

    fn tick(&mut self, moment: &mut Moment) {
        let Some(round) = &mut self.round else {
            if self.picks.iter().all(Option::is_some) || moment.now >= self.picks_close_at {
                self.begin_round(moment);
            }
            return;
        };
        match round.result {
            None => {
                round.tick(&mut self.scorer, moment);
                if let Some(result) = round.result {
                    self.scorer.round_ended(self.number, result, moment);
                    self.judge(moment);
                } else if let Some(course) = self.course.as_mut().filter(|it| it.is_drilling()) {
                    course.watch(round, moment);
                    if !course.is_drilling() {
                        self.begin_round(moment);
                    }
                }
            }
            Some(result) if moment.now >= result.ended_at + LINGER_TICKS => {
                self.number += 1;
                (self.round, self.picks) = (None, [None; 2]);
                self.picks_close_at = moment.now + PICK_TICKS;
            }
            Some(_) => {}
        }
    }

    fn take_over(&mut self, seat: Seat, now: Tick) -> bool {
        let is_picking = self.round.is_none() && self.course.is_none();
        if is_picking {
            (self.picks[seat.index()], self.picks_close_at) = (None, now + PICK_TICKS);
        }
        is_picking
    }

    fn next_change(&self, now: Tick) -> Tick {
        match &self.round {
            _ if self.course.is_some() => now,
            Some(Round { result: Some(result), .. }) => result.ended_at + LINGER_TICKS,
            Some(round) => round.next_change(now),
            None => self.picks_close_at,
        }
    }

    fn scene(&self) -> u32 {
        self.number.into()
    }

    fn terrain(&self) -> Vec<String> {
        self.map().rows.map(str::to_owned).into()
    }

    fn entities(&self, entities: &mut Vec<Entity>) {
        if let Some(round) = &self.round {
            round.entities(entities);
        }
    }

    fn entity_id(entity: &Entity) -> EntityId {
        match entity {
            Entity::Fighter(character) | Entity::Wizard(character) => character.id,
            Entity::Mark(mark) => mark.id,
            Entity::Fireball(fireball) => fireball.id,
            _ => EntityId::default(),
        }
    }

    fn status(&self) -> Status {
        let round = self.round.as_ref();
        Status {
            phase: if round.is_some() { Phase::Battle } else { Phase::Choose },
            round: self.number,
            wins_needed: if self.course.is_some() { 1 } else { WINS_NEEDED },
            map: Cow::Borrowed(self.map().name),
            deadline: round.map_or(self.picks_close_at, |round| round.starts_at),
            sides: SEATS.map(|seat| self.side(seat)),
            spells: Cow::Borrowed(SPELL_FACTS.as_slice()),
            armory: round.is_none().then(|| Cow::Borrowed(&*ARMORY)),
            fire: round.map(|round| round.fire),
            result: round.and_then(|round| round.result),
            lesson: self.course.as_ref().map(Course::lesson),
        }
    }

    fn verdict(&self) -> Option<Verdict> {
        self.verdict.clone()
    }

    fn seat_score(&self, seat: Seat) -> SeatScore {
        let was_played =
            |class: &&Class| self.played.iter().any(|round| round[seat.index()].class == **class);
        let tally = self.scorer.tally(seat);
        SeatScore {
            characters: gear::CLASSES.iter().filter(was_played).map(Class::to_string).collect(),
            score: tally.rounds_won.into(),
            details: to_object(&tally),
        }
    }

    fn is_unranked(options: &Object) -> bool {
        Self::is_lesson(options)
    }

    fn is_lesson(options: &Object) -> bool {
        options.get("lesson") == Some(&true.into())
    }

    fn is_setting_up(command: &Command) -> bool {
        matches!(command, Command::Choose(_))
    }

    fn words() -> Vec<String> {
        let names = "arena tactical choose battle wizard lightning_bolt heal burned healed round_began \
            round_ended dagger axe staff sword none leather chain plate attacks damage_dealt hits \
            rounds_won";
        quoted(names).into_iter().chain(super::armory::constants()).collect()
    }

    /// A lesson is followed by the real thing.
    fn rematch(&self) -> Option<Options> {
        self.course.as_ref().map(|_| Options::default())
    }

    fn bot(level: BotLevel, seat: Seat, dice: Dice) -> BoxedBot<Self> {
        Box::new(HouseBot::new(level, seat, dice))
    }

    #[inline]
    fn choices(sight: &Sight, seat: Seat, choices: &mut Vec<Command>) {
        super::choices::choices(sight, seat, choices);
    }

    fn redeal(&mut self, seat: Seat, dice: &mut Dice) {
        let later_maps = &mut self.maps[usize::from(self.number)..];
        later_maps.sort_by_key(|map| map.name);
        dice.shuffle(later_maps);
        let foe = seat.other().index();
        if let Some(round) = &mut self.round {
            round.duelists[foe].drop_orders();
        } else if self.course.is_none() {
            self.picks[foe] =
                self.picks[foe].and(dice.pick(&Vec::from_iter(loadout::picks())).copied());
        }
    }

    fn sample_commands() -> Vec<Command> {
        let picks = loadout::loadouts().step_by(3).map(Command::Choose);
        let fighting =
            [Command::Attack, Command::Charge].into_iter().chain(SPELLS.map(Command::cast));
        picks.chain(Direction::ALL.map(Command::step)).chain(fighting).collect()
    }

    fn sample_options() -> Vec<Options> {
        [false, true].map(|lesson| Options { lesson }).into()
    }
}
