//! The ways of playing that the tournament compares.

use tiltyard_games::siege::{HeroBot, Siege};
use tiltyard_games::{Bot, BoxedBot, Dice, Game, Sight};
use tiltyard_protocol::siege::{Command, Kind, Phase, Spell};
use tiltyard_protocol::{BotLevel, Seat};

#[derive(Clone, Copy)]
pub(super) enum Style {
    /// Spawns every troop, one a tick, and does nothing more.
    Rush {
        spread: bool,
    },
    /// The same in an order, and at points, that the seed picks, with each spell as it is ready.
    Mash,
    /// Spawns nothing, and plays the hero as the hard bot does.
    Alone(Kind),
    House(BotLevel),
}

impl Style {
    pub(super) fn player(self, seed: u64) -> BoxedBot<Siege> {
        match self {
            Self::Rush { spread } => Box::new(Rush { spread, point: (seed % 3) as u8 }),
            Self::Mash => Box::new(Masher(Dice::new(u128::from(seed).into(), 1))),
            Self::Alone(hero) => {
                Box::new(Loner { hero, bot: HeroBot::new(BotLevel::Hard, Seat(0)) })
            }
            Self::House(level) => {
                <Siege>::bot(level, Seat(0), Dice::new(u128::from(seed).into(), 1))
            }
        }
    }
}

#[derive(Clone)]
struct Rush {
    spread: bool,
    point: u8,
}

impl Bot<Sight<Siege>, Command> for Rush {
    fn act(&mut self, sight: &Sight<Siege>) -> Option<Command> {
        if sight.status.phase == Phase::Choose {
            return Some(Command::choose(Kind::King));
        }
        let reserve = sight.status.reserves.iter().find(|reserve| reserve.left > 0)?;
        self.point = (self.point + u8::from(self.spread)) % 3;
        Some(Command::spawn(reserve.troop, self.point + 1))
    }
}

#[derive(Clone)]
struct Masher(Dice);

impl Bot<Sight<Siege>, Command> for Masher {
    fn act(&mut self, sight: &Sight<Siege>) -> Option<Command> {
        if sight.status.phase == Phase::Choose {
            return Some(Command::choose(Kind::King));
        }
        let left: Vec<_> = sight.status.reserves.iter().filter(|kept| kept.left > 0).collect();
        let Some(reserve) = self.0.pick(&left) else {
            let ready = sight.status.spells.iter().find(|charge| charge.ready_at <= sight.tick);
            return ready.map(|charge| Command::cast(charge.spell));
        };
        Some(Command::spawn(reserve.troop, self.0.below(3) as u8 + 1))
    }
}

#[derive(Clone)]
struct Loner {
    hero: Kind,
    bot: HeroBot,
}

impl Bot<Sight<Siege>, Command> for Loner {
    fn act(&mut self, sight: &Sight<Siege>) -> Option<Command> {
        if sight.status.phase == Phase::Choose {
            return Some(Command::choose(self.hero));
        }
        let me = sight.entities.last().filter(|entity| entity.seat.is_some())?;
        let pays = |spell| match spell {
            Spell::Rage => me.attack_at > Some(sight.tick),
            _ => me.health * 3 <= me.max_health * 2,
        };
        let mut spells = sight.status.spells.iter();
        let due = spells.find(|charge| charge.ready_at <= sight.tick && pays(charge.spell));
        due.map(|charge| Command::cast(charge.spell)).or_else(|| self.bot.act(sight))
    }
}
