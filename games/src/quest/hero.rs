//! The hero, and what it carries from one duel to the next.

use tiltyard_protocol::arena::Class;
use tiltyard_protocol::arena::feint::Sheet;
use tiltyard_protocol::quest::{Event, EventKind};

use super::figures::{RARE_PERCENT, REST, START_COINS};
use super::vows::{Terms, USUAL, Vow};
use crate::arena::champions::{BOONS, Boon, Family, Kind, Outfit};
use crate::arena::feint::{Duelist, MOST_MOVES};
use crate::dice::Dice;

/// How much likelier a boon is to be offered, if the hero has one of its family.
const KINSHIP: u32 = 2;

#[derive(Clone)]
pub(super) struct Hero {
    pub(super) sheet: Sheet,
    pub(super) class: Class,
    pub(super) boons: Vec<&'static Boon>,
    pub(super) vow: Option<&'static Vow>,
    pub(super) health: i32,
    /// What goblins have added to its most health, or taken.
    pub(super) vigour: i32,
    pub(super) coins: i32,
    pub(super) light: i32,
    pub(super) has_risen: bool,
}

impl Hero {
    pub(super) fn new(class: Class, sheet: Sheet) -> Self {
        Self {
            sheet,
            class,
            boons: Vec::new(),
            vow: None,
            health: Outfit::new(class, [], 0).build.max_health,
            vigour: 0,
            coins: START_COINS,
            light: 0,
            has_risen: false,
        }
    }

    pub(super) fn terms(&self) -> Terms {
        self.vow.map_or(USUAL, |vow| vow.terms)
    }

    pub(super) fn outfit(&self) -> Outfit {
        let mut outfit = Outfit::new(self.class, self.boons.iter().copied(), self.coins);
        outfit.build.max_health += self.vigour;
        outfit.build.percent_dealt = self.terms().percent_dealt;
        outfit
    }

    pub(super) fn max_health(&self) -> i32 {
        self.outfit().build.max_health
    }

    /// As it would begin a duel.
    pub(super) fn duelist(&self) -> Duelist {
        let mut duelist = Duelist::new(self.outfit().build);
        duelist.health = self.health;
        duelist
    }

    /// Gives an event with the real change in each. Only a duel takes the last point of health.
    pub(super) fn gain(&mut self, kind: EventKind, coins: i32, health: i32) -> Event {
        let coins = if coins > 0 { coins * self.terms().percent_coins / 100 } else { coins };
        let health = (self.health + health).min(self.max_health()).max(1) - self.health;
        self.coins += coins;
        self.health += health;
        Event { kind, coins, health }
    }

    /// On the stairs.
    pub(super) fn rest(&mut self) -> Event {
        let (rest, spare) = if self.terms().rests { (REST, self.light / 2) } else { (0, 0) };
        let unneeded = self.health + rest + spare - self.max_health();
        self.gain(EventKind::Descended, unneeded.clamp(0, spare), rest + spare)
    }

    pub(super) fn take(&mut self, boon: &'static Boon) {
        let before = self.outfit();
        self.boons.push(boon);
        self.sheet.boons.push(boon.shown());
        let after = self.outfit();
        self.light += after.luck.light - before.luck.light;
        let health = 0.max(after.build.max_health - before.build.max_health);
        self.gain(EventKind::Took, after.luck.hoard - before.luck.hoard, health);
    }

    /// The latest of its boons that is of the same family.
    pub(super) fn kin(&self, boon: &Boon) -> Option<&'static Boon> {
        self.boons.iter().copied().rfind(|own| boon.family.is_some() && own.family == boon.family)
    }

    /// Boons that it lacks and could use, each different. They are rare for as long as any is left.
    pub(super) fn draw_boons(
        &self,
        count: usize,
        are_rare: bool,
        dice: &mut Dice,
    ) -> Vec<&'static Boon> {
        let has_room = self.outfit().build.moves().count() < MOST_MOVES;
        let mut pool = Vec::from_iter(BOONS.iter().filter(|boon| {
            boon.class.is_none_or(|class| class == self.class)
                && self.boons.iter().all(|own| own.id != boon.id)
                && (boon.family != Some(Family::Gold) || self.terms().percent_coins > 0)
                && (has_room || boon.kind != Kind::Spell)
                && (!boon.follows || self.kin(boon).is_some())
        }));
        let mut draw = || {
            let is_rare = are_rare || dice.chance(RARE_PERCENT);
            let is_left = pool.iter().any(|boon| boon.is_rare == is_rare);
            let weights = Vec::from_iter(pool.iter().map(|boon| match self.kin(boon) {
                _ if is_left && boon.is_rare != is_rare => 0,
                Some(_) => KINSHIP,
                None => 1,
            }));
            (!pool.is_empty()).then(|| pool.remove(dice.weighted(&weights)))
        };
        (0..count).filter_map(|_| draw()).collect()
    }
}
