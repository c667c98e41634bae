//! The maze's two modes, as games: their commands, their view and their outcome.

use serde_json::json;
use tiltyard_protocol::maze::{
    Command, Difficulty, Entity, Event, HeroState, Move, Options, Phase, Status, Throw, listings,
};
use tiltyard_protocol::{BotLevel, Direction, EntityId, ErrorCode, Listing, Reason, Seat, Tick};

use super::Sight;
use super::adventurer::Intent;
use super::bot::Explorer;
use super::deal::Deal;
use super::figures::{COUNT_DOWN_TICKS, FREE, step_cost, step_ticks};
use super::meeting::HANDS;
use super::run::Run;
use crate::dice::Dice;
use crate::game::{BoxedBot, Game, Moment, Refusal, SeatScore, Verdict, quoted, to_object};
use crate::grid::glyph_at;
use crate::timeline::{Chart, Mark, Timeline};

const DIFFICULTIES: [Difficulty; 3] = [Difficulty::Classic, Difficulty::Hard, Difficulty::Dark];

#[derive(Clone)]
pub struct Maze<const RACE: bool> {
    pub(super) run: Run,
    pub(super) version: u32,
}

pub type Solo = Maze<false>;
pub type Race = Maze<true>;

impl<const RACE: bool> Game for Maze<RACE> {
    const LISTING: &Listing = if RACE { &listings::RACE } else { &listings::SOLO };
    const VERSION: u32 = if RACE { 2 } else { 1 };

    const EFFORT: Option<(&str, i64)> = Some(("steps", 10));

    const TIMELINE: Timeline = Timeline {
        marks: &[("died", Mark::Kill), ("finished", Mark::Star)],
        caption: "Score",
        chart: Chart::Seats("score"),
    };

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
        let difficulty = options.difficulty;
        if !DIFFICULTIES.contains(&difficulty) {
            let message = "`difficulty` must be one of: classic, hard, dark.";
            return Err(Refusal::new(ErrorCode::BadOptions, message));
        }
        let starts_at = Tick(if RACE { COUNT_DOWN_TICKS } else { 0 });
        let deal = Deal::new(difficulty, dice);
        Ok(Self { run: Run::new(difficulty, deal, names, starts_at, dice), version })
    }

    fn apply(
        &mut self,
        seat: Seat,
        command: &Command,
        _: &mut Moment<Event>,
    ) -> Result<(), Refusal> {
        let intent = match *command {
            Command::Move(Move { direction: Some(direction) }) => Intent::Step(direction),
            Command::Move(_) => {
                return Err(Refusal::lacking("direction", &["up", "down", "left", "right"]));
            }
            Command::Throw(Throw { hand: Some(hand) }) if HANDS.contains(&hand) => {
                Intent::Throw(hand)
            }
            Command::Throw(_) => return Err(Refusal::lacking("hand", &HANDS)),
        };
        self.run.adventurers[seat.index()].intend(intent)
    }

    fn withdraw(&mut self, seat: Seat, reason: Reason, _: &mut Moment<Event>) {
        self.run.withdraw(seat, reason);
    }

    fn tick(&mut self, moment: &mut Moment<Event>) {
        self.run.tick(moment);
    }

    fn terrain(&self) -> Vec<String> {
        self.run.dark.as_ref().map_or(&self.run.map, |dark| &dark.known).rows(|&glyph| glyph)
    }

    fn entities(&self, entities: &mut Vec<Entity>) {
        let seen = self.run.creatures.iter().filter(|creature| self.run.is_seen(creature));
        entities.extend(seen.copied().map(Entity::Creature));
        entities.extend(
            self.run.adventurers.iter().map(|adventurer| Entity::Hero(adventurer.hero.clone())),
        );
    }

    fn entity_id(entity: &Entity) -> EntityId {
        entity.id()
    }

    fn status(&self) -> Status {
        let monsters = self.run.creatures.iter().filter(|creature| creature.kind.is_monster());
        Status {
            phase: self.run.phase(),
            difficulty: self.run.difficulty,
            starts_at: self.run.starts_at,
            deadline: self.run.deadline,
            step_ticks: step_ticks(self.run.difficulty),
            step_cost: step_cost(self.run.difficulty),
            gone: self.run.gone.clone(),
            unseen_monsters: monsters.filter(|monster| !self.run.is_seen(monster)).count() as i32,
        }
    }

    fn verdict(&self) -> Option<Verdict> {
        self.run.verdict.clone()
    }

    fn result_stands(&self, seat: Seat) -> bool {
        RACE && !self.run.adventurers[seat.index()].is_exploring()
    }

    /// Leaving must not rob them of the last call, in which they could do better.
    fn bots_play_on(&self) -> bool {
        // Under version 1, the race ends when the last person leaves.
        self.version >= 2 && self.run.phase() == Phase::LastCall
    }

    fn seat_score(&self, seat: Seat) -> SeatScore {
        let adventurer = &self.run.adventurers[seat.index()];
        let hero = &adventurer.hero;
        SeatScore {
            characters: vec!["hero".to_owned()],
            score: if hero.state == HeroState::Finished { hero.score.into() } else { 0 },
            details: to_object(&json!({
                "difficulty": self.run.difficulty,
                "state": hero.state,
                "coins": hero.coins,
                "health": hero.health,
                "health_lost": hero.health_lost,
                "steps": hero.steps,
                "monsters_met": adventurer.monsters_met(&self.run.creatures),
            })),
        }
    }

    fn board(&self) -> Option<&'static str> {
        (!RACE).then_some(match self.run.difficulty {
            Difficulty::Hard => "hard",
            Difficulty::Dark => "dark",
            _ => "classic",
        })
    }

    fn daily() -> Option<Options> {
        (!RACE).then_some(Options { difficulty: Difficulty::Dark })
    }

    fn words() -> Vec<String> {
        quoted("hero exploring monster stalker meeting_began meeting_ended")
    }

    fn bot(level: BotLevel, seat: Seat, dice: Dice) -> BoxedBot<Self> {
        Box::new(Explorer::new(level, seat, dice))
    }

    fn choices(sight: &Sight, seat: Seat, choices: &mut Vec<Command>) {
        let mut heroes = sight.entities.iter().filter_map(Entity::hero);
        match heroes.find(|hero| hero.seat == seat && hero.state == HeroState::Exploring) {
            Some(hero) if hero.playing => choices.extend(HANDS.map(Command::throw)),
            Some(hero) if sight.status.starts_at <= sight.tick + 1 => {
                let ahead = |way| glyph_at(&sight.terrain, hero.cell.step(way)).map(char::from);
                let ways = Direction::ALL.into_iter().filter(|&way| ahead(way) == Some(FREE));
                choices.extend(ways.map(Command::step));
            }
            _ => {}
        }
    }

    fn pace(sight: &Sight, _: Seat, command: &Command) -> u32 {
        if matches!(command, Command::Move(_)) { sight.status.step_ticks } else { 1 }
    }

    fn redeal(&mut self, seat: Seat, dice: &mut Dice) {
        self.run.redeal(seat, dice);
    }

    fn sample_commands() -> Vec<Command> {
        Direction::ALL.map(Command::step).into_iter().chain(HANDS.map(Command::throw)).collect()
    }

    fn sample_options() -> Vec<Options> {
        DIFFICULTIES.map(|difficulty| Options { difficulty }).into()
    }
}
