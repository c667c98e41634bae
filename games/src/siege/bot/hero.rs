//! Steers a hero: finds the stand that does most harm for least risk, goes there, and attacks.

use std::collections::VecDeque;

use tiltyard_protocol::siege::{Attack, Command, Entity, Hero, Kind};
use tiltyard_protocol::{BotLevel, Cell, Direction, Seat, Tick};

use super::survey::{self, Spot, UNDER_FIRE};
use super::{buildings, hero_of, leads};
use crate::game::{Bot, SECOND};
use crate::grid::{Costs, Grid};
use crate::siege::Sight;
use crate::siege::figures::HERO_STEP;

/// A stand is judged by the harm done in this many ticks, set against those spent in reaching it.
const STAY: u64 = 8 * SECOND as u64;
const STEP: u64 = HERO_STEP as u64;
/// With this many ticks left, staying safe only loses on time.
const LAST_CHANCE: u32 = 30 * SECOND;

#[derive(Clone)]
pub struct HeroBot {
    seat: Seat,
    /// The ticks between commands, and between plans.
    reaction: u32,
    replan_ticks: u32,
    is_quick: bool,
    /// The steps and turns that lead to the chosen stand.
    steps: VecDeque<Direction>,
    act_at: Tick,
    step_at: Tick,
    plan_at: Tick,
}

/// Where to stand and which way to face, with the cell from which the last step or turn is made.
#[derive(Clone, Copy)]
struct Stand {
    cell: Cell,
    facing: Direction,
    approach: Cell,
}

impl HeroBot {
    pub fn new(level: BotLevel, seat: Seat) -> Self {
        let (reaction, replan_ticks) = match level {
            BotLevel::Easy => (8, 4 * SECOND),
            BotLevel::Hard => (1, SECOND),
            _ => (5, 2 * SECOND),
        };
        let (steps, now) = (VecDeque::new(), Tick(0));
        Self {
            seat,
            reaction,
            replan_ticks,
            is_quick: level == BotLevel::Hard,
            steps,
            act_at: now,
            step_at: now,
            plan_at: now,
        }
    }

    fn decide(&mut self, me: &Entity, hero: &Hero, sight: &Sight) -> Option<Command> {
        let (now, facing) = (sight.tick + 1, me.facing?);
        if now >= self.plan_at {
            // How many defences' fire it bears at full health. A slow hero cannot get out in time,
            // and a partner cannot cast Heal.
            let nerve = if self.is_quick && leads(self.seat, sight) { 3 } else { 2 };
            self.steps = plan(me, hero, nerve, sight).unwrap_or_default();
            self.plan_at = now + self.replan_ticks;
        }
        let front = me.cell().step(facing);
        let must_breach = self.steps.front() == Some(&facing)
            && buildings(sight).any(|wall| wall.kind == Kind::Wall && wall.cell() == front);
        let pays = |attack: &Attack, ready_at: Option<Tick>| {
            let area = attack.aimed(me.cell(), facing);
            ready_at <= Some(now)
                && (must_breach && area.covers(front)
                    || buildings(sight).any(|hit| survey::worth(hit) > 0 && area.touches(hit)))
                && !survey::is_reckless(area, sight)
        };
        if self.steps.is_empty() && pays(&hero.special, me.special_at) {
            Some(Command::Special)
        } else if pays(&hero.attack, me.attack_at) {
            Some(Command::Attack)
        } else if must_breach || now < self.step_at {
            None
        } else {
            self.step_at = now + me.step_ticks?.into();
            let way = *self.steps.front()?;
            // A step at a wall only turns the hero, so it is kept for when the wall is down.
            let next = me.cell().step(way);
            if !buildings(sight).any(|wall| wall.kind == Kind::Wall && wall.cell() == next) {
                self.steps.pop_front();
            }
            Some(Command::step(way))
        }
    }
}

impl Bot<Sight, Command> for HeroBot {
    fn act(&mut self, sight: &Sight) -> Option<Command> {
        let me = hero_of(self.seat, sight).filter(|_| sight.tick >= self.act_at)?;
        let hero = sight.status.heroes.iter().find(|hero| hero.kind == me.kind)?;
        let command = self.decide(me, hero, sight)?;
        self.act_at = sight.tick + self.reaction;
        Some(command)
    }
}

/// The steps to the best stand or, if none is worth its risk, to safety.
fn plan(me: &Entity, hero: &Hero, nerve: i32, sight: &Sight) -> Option<VecDeque<Direction>> {
    let spots = survey::spots(sight);
    let breaks_walls = hero.attack.ahead == 1;
    let costs = Costs::spread(&spots, [me.cell()], |spot| match spot.building {
        None => Some(STEP + spot.danger),
        Some(wall) if breaks_walls && wall.kind == Kind::Wall && wall.blast.is_none() => {
            let blows = (wall.health / hero.attack.damage.max(1) + 1).unsigned_abs();
            Some(u64::from(blows * hero.attack.cooldown) * (STEP + spot.danger) / STEP)
        }
        Some(_) => None,
    });
    let bearable = me.health * (nerve + 1) / me.max_health.max(1) - 1;
    let too_hot = match sight.status.deadline.since(sight.tick) {
        ..LAST_CHANCE => u64::MAX,
        _ => u64::from(bearable.max(0).unsigned_abs() + 1) * UNDER_FIRE,
    };
    let Some(stand) = best_stand(me, hero, too_hot, &spots, &costs, sight) else {
        let risk = |cell| Some((spots.get(cell)?.danger, costs.at(cell)?, cell));
        return Some(steps_to(spots.cells().filter_map(risk).min()?.2, &costs));
    };
    if (stand.cell, Some(stand.facing)) == (me.cell(), me.facing) {
        return None;
    }
    let mut steps = steps_to(stand.approach, &costs);
    steps.push_back(stand.facing);
    Some(steps)
}

fn best_stand(
    me: &Entity,
    hero: &Hero,
    too_hot: u64,
    spots: &Grid<Spot>,
    costs: &Costs,
    sight: &Sight,
) -> Option<Stand> {
    let blows = STAY / u64::from(hero.attack.cooldown.max(1));
    let special_blows = u64::from(me.special_at <= Some(sight.tick + SECOND));
    let attacks = [(hero.attack, blows), (hero.special, special_blows)]
        .map(|(attack, blows)| (attack, blows, survey::rewards(&attack, sight)));
    let harm = |cell, facing| -> u64 {
        let each = attacks.iter().filter_map(|(attack, blows, rewards)| {
            let reward = rewards.get(attack.aimed(cell, facing).middle())?;
            Some(reward * blows * u64::from(attack.damage.unsigned_abs()))
        });
        each.sum()
    };

    let here = costs.at(me.cell())?;
    let judge = |cell: Cell, facing: Direction| {
        let danger = spots.get(cell)?.danger;
        costs.at(cell).filter(|_| danger < too_hot)?;
        let harm = Some(harm(cell, facing)).filter(|&harm| harm > 0)?;
        let front = spots.get(cell.step(facing)).and_then(|spot| spot.building);
        let turns_in_place = front.is_some_and(|building| building.kind != Kind::Wall);
        let approach = if turns_in_place { cell } else { cell.step(facing.opposite()) };
        let arrived = (cell, Some(facing)) == (me.cell(), me.facing);
        let travel =
            if arrived { 0 } else { costs.at(approach)?.max(costs.at(cell)?) - here + 2 * STEP };
        let merit = harm * 1000 / (STAY + travel + danger * STAY / UNDER_FIRE);
        Some((merit, Stand { cell, facing, approach }))
    };
    let stands = spots.cells().flat_map(|cell| Direction::ALL.map(|facing| judge(cell, facing)));
    stands.flatten().max_by_key(|(merit, _)| *merit).map(|(_, stand)| stand)
}

fn steps_to(mut cell: Cell, costs: &Costs) -> VecDeque<Direction> {
    let mut steps = VecDeque::new();
    while let Some(back) = costs.downhill(cell, Direction::Left) {
        steps.push_front(back.opposite());
        cell = cell.step(back);
    }
    steps
}
