//! The house duellist. The kit decides a classic duel, so the levels differ most in what they bring.

use tiltyard_protocol::arena::classic::{Command, Entity, Phase};
use tiltyard_protocol::arena::{Armor, Class, Weapon};
use tiltyard_protocol::{BotLevel, Seat, Tick};

use crate::arena::classic::Sight;
use crate::arena::gear::{self, Spell};
use crate::dice::Dice;
use crate::game::{Bot, SECOND};

/// Long enough for a person to see each move land.
const PAUSE_TICKS: u32 = SECOND * 3 / 5;
/// How long the easy bot waits to see which class it faces.
const LONGEST_WAIT: Tick = Tick(15 * SECOND);

#[derive(Clone)]
pub(super) struct HouseBot {
    level: BotLevel,
    seat: Seat,
    dice: Dice,
    waited: u32,
}

impl HouseBot {
    pub(super) fn new(level: BotLevel, seat: Seat, dice: Dice) -> Self {
        Self { level, seat, dice, waited: 0 }
    }

    fn pick_class(&mut self, opponent: Option<&Entity>) -> Class {
        match self.level {
            // Even a dagger fells a Wizard before a Fighter can fall, so a fair match is a mirror.
            BotLevel::Easy => opponent.map_or(Class::Wizard, |opponent| opponent.kind),
            BotLevel::Normal if self.dice.chance(35) => Class::Wizard,
            _ => Class::Fighter,
        }
    }

    fn prepare(&self, own: &Entity) -> Command {
        let (weapon, armor) = match (self.level, own.kind) {
            (BotLevel::Easy, Class::Wizard) => (Weapon::None, Armor::None),
            (BotLevel::Easy, _) => (Weapon::None, Armor::Leather),
            (_, Class::Wizard) => (Weapon::Staff, Armor::None),
            (BotLevel::Normal, _) => (Weapon::Axe, Armor::Chain),
            _ => (Weapon::Sword, Armor::Plate),
        };
        if own.weapon != weapon {
            Command::wield(weapon)
        } else if own.armor != armor {
            Command::put_on(armor)
        } else {
            Command::Ready
        }
    }

    /// It loses a turn to drawing its dagger, and knows only the weakest spell.
    fn fumble(&mut self, own: &Entity) -> Command {
        if own.weapon == Weapon::None {
            Command::wield(Weapon::Dagger)
        } else if own.spell_points >= Spell::Fireball.cost() && self.dice.chance(60) {
            Command::cast(Spell::Fireball.name(), self.seat.other())
        } else {
            Command::Attack
        }
    }

    /// The hardest blow it has. Healing never pays: it restores no more than a good blow takes.
    fn strike(&self, own: &Entity) -> Command {
        [Spell::LightningBolt, Spell::Fireball]
            .into_iter()
            .find(|spell| spell.cost() <= own.spell_points)
            .filter(|spell| spell.power() > gear::damage(own.weapon))
            .map_or(Command::Attack, |spell| Command::cast(spell.name(), self.seat.other()))
    }
}

impl Bot<Sight, Command> for HouseBot {
    fn act(&mut self, sight: &Sight) -> Option<Command> {
        let character = |seat| sight.entities.iter().find(|entity| entity.seat == seat);
        let (own, opponent) = (character(self.seat), character(self.seat.other()));
        let easy = self.level == BotLevel::Easy;
        let due = match (sight.status.phase, own) {
            (Phase::Prepare, None) => !easy || opponent.is_some() || sight.tick >= LONGEST_WAIT,
            (Phase::Prepare, Some(own)) => !own.ready,
            _ => sight.status.turn == Some(self.seat),
        };
        self.waited = if due { self.waited + 1 } else { 0 };
        if self.waited < PAUSE_TICKS {
            return None;
        }
        self.waited = 0;
        Some(match own {
            None => Command::choose(self.pick_class(opponent)),
            Some(own) if !own.ready => self.prepare(own),
            Some(own) if easy => self.fumble(own),
            Some(own) => self.strike(own),
        })
    }
}
