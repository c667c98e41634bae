//! Who takes part: the house bots, and scripts that try to win without skill.

use std::collections::VecDeque;

use tiltyard_games::arena::tactical::{HouseBot, Tactical};
use tiltyard_games::{Bot, BoxedBot, Dice, Sight};
use tiltyard_protocol::arena::Loadout;
use tiltyard_protocol::arena::tactical::{Command, Entity, Phase};
use tiltyard_protocol::{BotLevel, Cell, Direction, Seat, TICK_RATE};

/// 100 ms.
const LAG_TICKS: usize = TICK_RATE as usize / 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Player {
    /// Picks for itself.
    House(BotLevel),
    /// A hard bot with this loadout.
    Hard(Loadout),
    /// A hard bot whose commands arrive late.
    Lagging,
    /// Stands still and repeats one attack.
    Statue(Loadout, Command),
    /// Keeps away from the opponent, its marks and the fire, and never attacks.
    Runner(Loadout),
}

impl Player {
    pub(super) fn sit(self, seat: Seat, dice: Dice) -> BoxedBot<Tactical> {
        let hard = |dice| HouseBot::new(BotLevel::Hard, seat, dice);
        match self {
            Self::House(level) => Box::new(HouseBot::new(level, seat, dice)),
            Self::Hard(loadout) => Box::new(hard(dice).picking(loadout)),
            Self::Lagging => Box::new(Lagging(hard(dice), VecDeque::from([None; LAG_TICKS]))),
            Self::Statue(loadout, attack) => Box::new(Script(loadout, move |_: &_| Some(attack))),
            Self::Runner(loadout) => Box::new(Script(loadout, move |sight: &_| flee(sight, seat))),
        }
    }
}

#[derive(Clone)]
struct Lagging(HouseBot, VecDeque<Option<Command>>);

impl Bot<Sight<Tactical>, Command> for Lagging {
    fn act(&mut self, sight: &Sight<Tactical>) -> Option<Command> {
        let Self(bot, on_the_way) = self;
        on_the_way.push_back(bot.act(sight));
        on_the_way.pop_front().flatten()
    }
}

/// Picks a loadout, then follows one rule.
#[derive(Clone)]
struct Script<F>(Loadout, F);

impl<F: Fn(&Sight<Tactical>) -> Option<Command> + Clone + Send + Sync + 'static>
    Bot<Sight<Tactical>, Command> for Script<F>
{
    fn act(&mut self, sight: &Sight<Tactical>) -> Option<Command> {
        let Self(loadout, rule) = self;
        if sight.status.phase == Phase::Choose {
            Some(Command::Choose(*loadout))
        } else {
            rule(sight)
        }
    }
}

fn flee(sight: &Sight<Tactical>, seat: Seat) -> Option<Command> {
    let character =
        |seat| sight.entities.iter().filter_map(Entity::character).find(|one| one.seat == seat);
    let (me, foe, fire) = (character(seat)?, character(seat.other())?.cell(), sight.status.fire?);
    if me.ready_at > sight.tick + 1 {
        return None;
    }
    let is_open = |Cell { x, y }: Cell| {
        let row = sight.terrain.get(y as usize);
        row.and_then(|row| row.as_bytes().get(x as usize)) == Some(&b'.')
    };
    let closing = fire.closes_at <= sight.tick + 2 * TICK_RATE && fire.next.w > 0;
    let safe = if closing { fire.next } else { fire.safe };
    let centre = Cell::new(safe.x + safe.w / 2, safe.y + safe.h / 2);
    let ways = Direction::ALL.into_iter().map(|way| (way, me.cell().step(way)));
    let best = ways.filter(|&(_, cell)| is_open(cell) && cell != foe).min_by_key(|&(_, cell)| {
        let burning = if safe.contains(cell) { 0 } else { cell.steps_to(centre) };
        let mut marks = sight.entities.iter().filter_map(Entity::mark);
        let marked = marks.any(|mark| mark.cells.contains(&cell));
        (burning, marked, u32::MAX - cell.steps_to(foe))
    });
    best.map(|(direction, _)| Command::step(direction))
}
