//! The house bot: one part steers the hero, and a marshal spends troops and spells.

mod hero;
mod marshal;
mod survey;

use tiltyard_protocol::siege::{Command, Entity, Kind, Phase};
use tiltyard_protocol::{BotLevel, Seat};

pub use self::hero::HeroBot;
use self::marshal::Marshal;
use crate::dice::Dice;
use crate::game::Bot;
use crate::siege::Sight;
use crate::siege::choices::{hero_of, units};

/// The host, whose plan a bot in the other seat leaves alone.
const LEADER: Seat = Seat(0);

#[derive(Clone)]
pub(super) struct HouseBot {
    level: BotLevel,
    seat: Seat,
    dice: Dice,
    hero: HeroBot,
    marshal: Marshal,
}

impl HouseBot {
    pub(super) fn new(level: BotLevel, seat: Seat, dice: Dice) -> Self {
        let (hero, marshal) = (HeroBot::new(level, seat), Marshal::new(level, seat));
        Self { level, seat, dice, hero, marshal }
    }

    fn choose(&mut self, sight: &Sight) -> Option<Kind> {
        if !leads(self.seat, sight) {
            // A partner waits to see the leader's hero, and brings the other.
            // A leader whose time runs out is given the King.
            let time_is_up = sight.status.deadline.since(sight.tick) <= 1;
            let taken =
                hero_of(LEADER, sight).map(|hero| hero.kind).or(time_is_up.then_some(Kind::King))?;
            return Some(if taken == Kind::King { Kind::Queen } else { Kind::King });
        }
        // The King is quicker, but cannot live long among many wizard towers.
        let towers = sight.entities.iter().filter(|entity| entity.kind == Kind::WizardTower);
        let king =
            if self.level == BotLevel::Hard { towers.count() <= 3 } else { self.dice.chance(50) };
        Some(if king { Kind::King } else { Kind::Queen })
    }
}

impl Bot<Sight, Command> for HouseBot {
    fn act(&mut self, sight: &Sight) -> Option<Command> {
        match sight.status.phase {
            Phase::Choose if hero_of(self.seat, sight).is_none() => {
                self.choose(sight).map(Command::choose)
            }
            Phase::Battle => self.marshal.act(sight).or_else(|| self.hero.act(sight)),
            _ => None,
        }
    }
}

fn leads(seat: Seat, sight: &Sight) -> bool {
    seat == LEADER || sight.status.onlooker
}

fn buildings(sight: &Sight) -> impl Iterator<Item = &Entity> {
    sight.entities.iter().take_while(|entity| entity.level.is_some())
}
