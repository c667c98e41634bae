//! The house bot. One mind plays both classes at every level; only its attention differs.

mod coach;
mod eyes;
mod footwork;
mod skill;
mod tactics;

use tiltyard_protocol::arena::tactical::{Command, Drill, Phase};
use tiltyard_protocol::arena::{Class, Loadout};
use tiltyard_protocol::{BotLevel, Seat, Tick};

use self::eyes::Eyes;
use self::skill::Skill;
use super::picks;
use crate::arena::tactical::Sight;
use crate::dice::Dice;
use crate::game::Bot;

/// It gives each order this many ticks before it is free, as a person does, so that a slow link
/// does not leave it standing between steps.
const LEAD_TICKS: u32 = 3;
const DITHER_TICKS: u32 = 12;
const WIZARD_PERCENT: u32 = 30;

#[derive(Clone)]
pub struct HouseBot {
    seat: Seat,
    skill: Skill,
    dice: Dice,
    eyes: Eyes,
    favourite: Option<Loadout>,
    /// Its last order has shown once its `ready_at` is no longer this.
    ordered_from: Tick,
    /// When it gives up on an order that has not shown.
    gives_up_at: Tick,
    dithers_until: Tick,
}

impl HouseBot {
    pub fn new(level: BotLevel, seat: Seat, dice: Dice) -> Self {
        Self {
            seat,
            skill: Skill::of(level),
            dice,
            eyes: Eyes::default(),
            favourite: None,
            ordered_from: Tick(0),
            gives_up_at: Tick(0),
            dithers_until: Tick(0),
        }
    }

    /// Makes it pick this in every round.
    pub fn picking(self, loadout: Loadout) -> Self {
        Self { favourite: Some(loadout), ..self }
    }

    fn pick(&mut self) -> Option<Loadout> {
        let class = if self.dice.chance(WIZARD_PERCENT) { Class::Wizard } else { Class::Fighter };
        let sound = picks().filter(|pick| pick.class == class);
        self.dice.pick(&sound.collect::<Vec<_>>()).copied()
    }

    fn fight(&mut self, sight: &Sight) -> Option<Command> {
        let now = sight.tick;
        let me = self.eyes.watch(sight, self.seat, &self.skill, &mut self.dice)?;
        let awaiting_order = me.ready_at == self.ordered_from && now < self.gives_up_at;
        if awaiting_order || me.ready_at > now + LEAD_TICKS || now < self.dithers_until {
            return None;
        }
        if self.dice.chance(self.skill.dither_percent) {
            self.dithers_until = now + DITHER_TICKS;
            return None;
        }
        let situation = self.eyes.situation(sight, me)?;
        let command = tactics::deed(&situation, &self.skill, &mut self.dice)
            .or_else(|| footwork::step(&situation, &mut self.dice).map(Command::step))?;
        (self.ordered_from, self.gives_up_at) = (me.ready_at, now + LEAD_TICKS + 1);
        Some(command)
    }
}

impl Bot<Sight, Command> for HouseBot {
    fn act(&mut self, sight: &Sight) -> Option<Command> {
        let status = &sight.status;
        match status.phase {
            Phase::Choose if !status.sides[self.seat.index()].picked => {
                self.favourite.or_else(|| self.pick()).map(Command::Choose)
            }
            Phase::Battle if sight.tick >= status.deadline && status.result.is_none() => {
                match status.lesson.filter(|lesson| lesson.drill != Drill::Fight) {
                    Some(lesson) => coach::act(lesson, self.seat, sight),
                    None => self.fight(sight),
                }
            }
            _ => None,
        }
    }

    fn idle_until(&self, Sight { status, .. }: &Sight) -> Tick {
        match status.phase {
            Phase::Choose if !status.sides[self.seat.index()].picked => Tick(0),
            Phase::Battle if status.result.is_none() => status.deadline,
            _ => Tick::NEVER,
        }
    }
}
