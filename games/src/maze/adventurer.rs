//! A seat in the maze: its hero, and what he is about to do.

use tiltyard_protocol::maze::{Creature, Hand, Hero, HeroState};
use tiltyard_protocol::{Cell, Direction, EntityId, ErrorCode, Seat, Tick};

use super::figures::{HEADCOUNT, HEALTH_PRICE, START_COINS, START_HEALTH};
use crate::game::Refusal;

/// Heroes are numbered after the creatures.
const FIRST_ID: u32 = 2 * HEADCOUNT as u32 + 1;

/// It waits for the tick, so that the order in which commands arrive decides nothing.
#[derive(Clone, Copy)]
pub(super) enum Intent {
    Step(Direction),
    Throw(Hand),
}

#[derive(Clone)]
pub(super) struct Adventurer {
    pub(super) name: String,
    pub(super) hero: Hero,
    pub(super) intent: Option<Intent>,
    pub(super) next_step: Tick,
}

impl Adventurer {
    pub(super) fn new(name: &str, seat: Seat, cell: Cell, starts_at: Tick) -> Self {
        let hero = Hero {
            id: EntityId(FIRST_ID + u32::from(seat.0)),
            seat,
            cell,
            health: START_HEALTH,
            max_health: START_HEALTH,
            coins: START_COINS,
            score: START_COINS,
            ..Default::default()
        };
        Self { name: name.to_owned(), hero, intent: None, next_step: starts_at }
    }

    pub(super) fn intend(&mut self, intent: Intent) -> Result<(), Refusal> {
        let objection = match (self.hero.state, intent) {
            (HeroState::Exploring, Intent::Step(_)) if self.hero.playing => {
                "The gamer is waiting: throw rock, paper or scissors."
            }
            (HeroState::Exploring, Intent::Throw(_)) if !self.hero.playing => {
                "No gamer is waiting for your hand."
            }
            (HeroState::Exploring, _) => {
                self.intent = Some(intent);
                return Ok(());
            }
            _ => "Your run is over.",
        };
        Err(Refusal::new(ErrorCode::NotAllowed, objection))
    }

    pub(super) fn is_due(&self, now: Tick) -> bool {
        match self.intent {
            Some(Intent::Step(_)) => now >= self.next_step,
            Some(Intent::Throw(_)) => true,
            None => false,
        }
    }

    pub(super) fn is_exploring(&self) -> bool {
        self.hero.state == HeroState::Exploring
    }

    pub(super) fn monsters_met(&self, creatures: &[Creature]) -> usize {
        let monsters = creatures.iter().filter(|creature| creature.kind.is_monster());
        monsters.filter(|monster| self.hero.met.contains(&monster.id)).count()
    }

    /// Adds coins and health, or takes them, and gives the real change in each: both stop at 0.
    pub(super) fn gain(&mut self, coins: i32, health: i32) -> (i32, i32) {
        let hero = &mut self.hero;
        let (coins, health) = (coins.max(-hero.coins), health.max(-hero.health));
        hero.coins += coins;
        hero.health += health;
        hero.max_health = hero.max_health.max(hero.health);
        hero.health_lost -= health.min(0);
        hero.score = hero.coins - HEALTH_PRICE * hero.health_lost;
        (coins, health)
    }
}
