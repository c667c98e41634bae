//! What a bot knows: itself and the fire as they are, and the opponent as it was a moment ago.

use std::collections::VecDeque;

use tiltyard_protocol::arena::Loadout;
use tiltyard_protocol::arena::tactical::{Area, Character, Deed, Entity, Mark};
use tiltyard_protocol::{Cell, EntityId, Seat, Tick};

use super::skill::Skill;
use crate::arena::tactical::Sight;
use crate::arena::tactical::aim::Aim;
use crate::arena::tactical::figures::FIREBALL_PACE;
use crate::arena::tactical::ground::Ground;
use crate::dice::Dice;
use crate::game::SECOND;

/// How long before the fire closes a bot leaves the ground that it will take.
const FIRE_FORESIGHT_TICKS: u32 = 3 * SECOND;

#[derive(Clone, Default)]
pub(super) struct Eyes {
    scene: Option<u32>,
    floor: Ground,
    /// What has reached the eye and not yet the mind, oldest first.
    glimpses: VecDeque<Glimpse>,
    /// The latest that has.
    seen: Glimpse,
    threats: Vec<Threat>,

    is_clear: bool,
    /// The end of the recovery from the opponent's latest deed.
    foe_busy_until: Tick,
}

/// The opponent on one tick.
#[derive(Clone, Copy, Default)]
struct Glimpse {
    at: Tick,
    foe: Character,
    newest_mark: EntityId,
}

/// One of the opponent's marks.
#[derive(Clone)]
pub(super) struct Threat {
    pub(super) deed: Deed,
    pub(super) ground: Ground,
    /// When it reaches the place where the bot stood.
    pub(super) lands_at: Tick,
    noticed_at: Tick,
    passed_at: Tick,
}

/// All that a decision is made from.
pub(super) struct Situation<'a> {
    /// The tick on which an order given now will begin.
    pub(super) start: Tick,
    pub(super) me: Character,
    pub(super) mine: Loadout,
    pub(super) foe: Character,
    pub(super) theirs: Loadout,
    /// The opponent has been seen free to attack, and not attacking.
    pub(super) foe_is_idle: bool,
    /// It noticed the opponent's latest mark, and is off it, or was when it landed.
    pub(super) is_clear: bool,
    pub(super) floor: &'a Ground,
    pub(super) safe: Area,
    pub(super) threat: Option<&'a Threat>,
}

impl Eyes {
    /// Takes in a tick of battle, and gives the bot's own character once it has seen the opponent.
    pub(super) fn watch(
        &mut self,
        sight: &Sight,
        seat: Seat,
        skill: &Skill,
        dice: &mut Dice,
    ) -> Option<Character> {
        if self.scene != Some(sight.scene) {
            let floor = Ground::floor(&sight.terrain);
            *self = Self { scene: Some(sight.scene), floor, ..Self::default() };
        }
        let character = |seat| {
            sight.entities.iter().filter_map(Entity::character).find(|found| found.seat == seat)
        };
        let (me, foe) = (*character(seat)?, *character(seat.other())?);
        let marks = sight.entities.iter().filter_map(Entity::mark);
        let marks = marks.filter(|mark| mark.owner != seat);
        let newest_mark = marks.clone().map(|mark| mark.id).max().unwrap_or_default();
        self.glimpses.push_back(Glimpse { at: sight.tick, foe, newest_mark });
        let seen = self.glimpses.pop_front_if(|old| old.at + skill.reaction <= sight.tick)?;

        if seen.foe.doing.is_some() || seen.at < self.foe_busy_until {
            self.foe_busy_until = seen.foe.ready_at;
        }
        let unseen = self.seen.newest_mark.0 + 1..=seen.newest_mark.0;
        for mark in marks.filter(|mark| unseen.contains(&mark.id.0)) {
            self.is_clear = false;
            if !dice.chance(skill.lapse_percent) {
                let gap = seen.foe.cell().rings_to(me.cell());
                self.threats.push(Threat::new(
                    mark,
                    gap,
                    sight.tick + dice.below(skill.jitter + 1),
                ));
            }
        }
        self.seen = Glimpse { newest_mark: seen.newest_mark.max(self.seen.newest_mark), ..seen };
        if let Some(threat) = self.threats.last().filter(|threat| threat.noticed_at <= sight.tick) {
            self.is_clear = !threat.ground.contains(me.cell());
        }
        self.threats.retain(|threat| sight.tick < threat.passed_at);
        Some(me)
    }

    pub(super) fn situation(&self, sight: &Sight, me: Character) -> Option<Situation<'_>> {
        let (now, status, foe) = (sight.tick, &sight.status, self.seen.foe);
        let fire = status.fire?;
        let closing = fire.closes_at <= now + FIRE_FORESIGHT_TICKS && fire.next.w > 0;
        let start = me.ready_at.max(now + 1);
        let is_live = |threat: &&Threat| threat.noticed_at <= now && start <= threat.passed_at;
        Some(Situation {
            start,
            me,
            mine: status.sides[me.seat.index()].loadout,
            foe,
            theirs: status.sides[foe.seat.index()].loadout,
            foe_is_idle: self.foe_busy_until < self.seen.at,
            is_clear: self.is_clear,
            floor: &self.floor,
            safe: if closing { fire.next } else { fire.safe },
            threat: self.threats.iter().find(is_live),
        })
    }
}

impl Threat {
    /// For a bot that stands `gap` rings from the mark's owner.
    fn new(mark: &Mark, gap: u32, noticed_at: Tick) -> Self {
        let pace = if mark.deed == Deed::Fireball { FIREBALL_PACE } else { 1 };
        let reached_at = |cells: u32| mark.ends_at.min(mark.lands_at + cells * pace);
        Self {
            deed: mark.deed,
            ground: mark.cells.iter().copied().collect(),
            lands_at: reached_at(gap.saturating_sub(1)),
            noticed_at,
            passed_at: reached_at(gap + 1),
        }
    }
}

impl Situation<'_> {
    /// In rings, as reach and range are counted.
    pub(super) fn gap(&self) -> u32 {
        self.me.cell().rings_to(self.foe.cell())
    }

    pub(super) fn sees_foe_from(&self, cell: Cell) -> bool {
        Aim { from: cell, at: self.foe.cell() }.is_clear(self.floor)
    }

    /// The steps from each cell to ground that the threat does not cover.
    pub(super) fn steps_to_safety<const N: usize>(&self, cells: [Cell; N]) -> [i32; N] {
        let clear = |threat: &Threat| self.floor.without(&threat.ground);
        self.threat.map_or([0; N], |threat| clear(threat).steps_from(cells, self.floor))
    }
}
