//! Spends the troops and the spells, which in a siege for two may belong to both players.

use tiltyard_protocol::siege::{Command, Kind, Spell};
use tiltyard_protocol::{BotLevel, Seat, Tick};

use super::{buildings, leads, units};
use crate::game::SECOND;
use crate::siege::Sight;

/// Ground troops lead because they are slow, and so reach the defences as the fliers do.
const MARCHING_ORDER: [Kind; 6] =
    [Kind::Barbarian, Kind::Archer, Kind::Dragon, Kind::StealthArcher, Kind::Healer, Kind::Balloon];
/// A partner spends nothing unless this little time is left and the leader has stopped spawning.
const LAST_CHANCE: u32 = 60 * SECOND;
const LEADERS_SILENCE: u32 = 20 * SECOND;

#[derive(Clone)]
pub(super) struct Marshal {
    level: BotLevel,
    seat: Seat,
    spawn_at: Tick,
    /// The troops in reserve as it last left them, and when someone else last changed that.
    reserve: u32,
    leader_spawned_at: Tick,
}

impl Marshal {
    pub(super) fn new(level: BotLevel, seat: Seat) -> Self {
        Self { level, seat, spawn_at: Tick(0), reserve: 0, leader_spawned_at: Tick(0) }
    }

    pub(super) fn act(&mut self, sight: &Sight) -> Option<Command> {
        let reserve = sight.status.reserves.iter().map(|kept| u32::from(kept.left)).sum();
        if std::mem::replace(&mut self.reserve, reserve) != reserve {
            self.leader_spawned_at = sight.tick;
        }
        if leads(self.seat, sight) {
            return self.cast(sight).or_else(|| self.spawn(sight));
        }
        let would_go_to_waste = sight.status.deadline.since(sight.tick) <= LAST_CHANCE
            && sight.tick.since(self.leader_spawned_at) >= LEADERS_SILENCE;
        // A share of its own goes in with the leader's.
        let follows = sight
            .status
            .reserves
            .iter()
            .any(|kept| kept.shares.is_some_and(|[led, _]| led < kept.limit / 2));
        (would_go_to_waste || follows).then(|| self.spawn(sight)).flatten()
    }

    fn spawn(&mut self, sight: &Sight) -> Option<Command> {
        if sight.tick < self.spawn_at || self.holds_back(sight) {
            return None;
        }
        let own = sight.status.reserves.iter().filter(|kept| kept.left_for(self.seat) > 0);
        let reserve = |kind| own.clone().find(|kept| kept.troop == kind);
        let troop = MARCHING_ORDER.into_iter().find_map(reserve)?.troop;
        // A gap between troops keeps them out of one another's splash.
        self.spawn_at = sight.tick + if self.level == BotLevel::Easy { SECOND } else { SECOND / 4 };
        self.reserve -= 1;
        Some(Command::spawn(troop, (self.reserve % 3) as u8 + 1))
    }

    /// A Queen can thin out the wizard towers from beyond their range before the army meets them.
    fn holds_back(&self, sight: &Sight) -> bool {
        let time_for_army = match self.level {
            BotLevel::Easy => return false,
            BotLevel::Hard => 110 * SECOND,
            _ => 150 * SECOND,
        };
        sight.status.deadline.since(sight.tick) > time_for_army
            && leads(self.seat, sight)
            && units(sight).any(|unit| unit.kind == Kind::Queen)
            && buildings(sight).filter(|building| building.kind == Kind::WizardTower).count() > 1
    }

    fn cast(&self, sight: &Sight) -> Option<Command> {
        let mut ready = sight.status.spells.iter().filter(|charge| charge.ready_at <= sight.tick);
        let due =
            ready.find(|charge| self.level != BotLevel::Easy && self.pays(charge.spell, sight));
        due.map(|charge| Command::cast(charge.spell))
    }

    fn pays(&self, spell: Spell, sight: &Sight) -> bool {
        let fighters = || units(sight).filter(|unit| unit.kind != Kind::Healer);
        let mut heroes = fighters().filter(|unit| unit.seat.is_some());
        if spell == Spell::Rage {
            let striking = fighters().filter(|unit| unit.target.is_some()).count();
            let hero_strikes = heroes.any(|hero| hero.attack_at > Some(sight.tick));
            return striking * 2 >= fighters().count() || hero_strikes && self.holds_back(sight);
        }
        let gain: i32 = fighters().map(|u| (u.health / 2).min(u.max_health - u.health)).sum();
        let health: i32 = fighters().map(|unit| unit.health).sum();
        gain * 8 > health || heroes.any(|hero| hero.health * 2 < hero.max_health)
    }
}
