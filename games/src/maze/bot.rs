//! The house racer. The levels differ in their pace, and in how they choose where to go.

use tiltyard_protocol::maze::{Command, Difficulty, Entity, Hero, HeroState};
use tiltyard_protocol::{BotLevel, Direction, Seat, Tick};

use super::meeting::HANDS;
use super::route::Survey;
use super::scout::Scout;
use crate::dice::Dice;
use crate::game::{Bot, SECOND};
use crate::grid::Grid;
use crate::maze::Sight;

/// A person is still reading the map as the count-down ends, so the bot waits too.
const STUDY_TICKS: u32 = SECOND;
const THROW_TICKS: u32 = SECOND;
/// The normal bot goes for any goblin within this many steps.
const DETOUR: usize = 8;

#[derive(Clone)]
pub struct Explorer {
    level: BotLevel,
    seat: Seat,
    dice: Dice,
    next_action: Tick,
    /// The way to the next creature, last step first.
    way: Vec<Direction>,
    /// How many goblins were gone when the way was chosen. One more calls for a new plan.
    goblins_gone: usize,
    scout: Scout,
}

impl Explorer {
    pub fn new(level: BotLevel, seat: Seat, dice: Dice) -> Self {
        let scout = Scout::new(if level == BotLevel::Easy { 1 } else { 2 });
        Self { level, seat, dice, next_action: Tick(0), way: Vec::new(), goblins_gone: 0, scout }
    }

    /// Makes it ignore all that it hears in the dark.
    pub fn deaf(self) -> Self {
        Self { scout: Scout::new(0), ..self }
    }

    fn step_ticks(&self) -> u32 {
        match self.level {
            BotLevel::Easy => 10,
            BotLevel::Normal => 6,
            _ => 4,
        }
    }

    fn plan(&self, hero: &Hero, sight: &Sight) -> Vec<Direction> {
        let heroes = sight.entities.iter().filter_map(Entity::hero);
        let is_taken = |cell| heroes.clone().any(|other| other.cell == cell);
        let creatures = sight.entities.iter().filter_map(Entity::creature);
        let creatures = creatures.filter(|one| one.kind.is_monster() || !is_taken(one.cell));
        let survey = Survey {
            map: Grid::of_rows(&sight.terrain),
            hero,
            creatures: creatures.collect(),
            step_cost: sight.status.step_cost,
        };
        match self.level {
            BotLevel::Easy => survey.way_to_nearest(0),
            BotLevel::Normal => survey.way_to_nearest(DETOUR),
            _ => survey.way_along_best_tour(),
        }
    }
}

impl Bot<Sight, Command> for Explorer {
    fn act(&mut self, sight: &Sight) -> Option<Command> {
        if sight.tick < self.next_action.max(sight.status.starts_at + STUDY_TICKS) {
            return None;
        }
        let mut heroes = sight.entities.iter().filter_map(Entity::hero);
        let hero =
            heroes.find(|hero| hero.seat == self.seat && hero.state == HeroState::Exploring)?;
        if hero.playing {
            self.next_action = sight.tick + THROW_TICKS;
            return self.dice.pick(&HANDS).copied().map(Command::throw);
        }
        if sight.status.difficulty == Difficulty::Dark {
            self.way = Vec::from_iter(self.scout.next_step(hero, sight));
        } else if self.way.is_empty() || self.goblins_gone != sight.status.gone.len() {
            self.way = self.plan(hero, sight);
            self.goblins_gone = sight.status.gone.len();
        }
        self.next_action = sight.tick + self.step_ticks();
        self.way.pop().map(Command::step)
    }
}
