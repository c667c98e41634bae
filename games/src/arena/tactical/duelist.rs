//! One character in a round: the orders that wait for it, and the deed that it is in the middle of.

use tiltyard_protocol::arena::tactical::{Character, Deed, Doing, Entity, Mark};
use tiltyard_protocol::arena::{Class, Loadout};
use tiltyard_protocol::{Cell, Direction, EntityId, ErrorCode, Seat, Tick};

use super::aim::Aim;
use super::figures::{self, CHARGE_CELLS, ORDER_LAPSE_TICKS, SPELL_CELLS};
use super::ground::Ground;
use super::maps::STARTS;
use crate::arena::gear::{self, Spell};
use crate::game::Refusal;
use crate::ids::Ids;

#[derive(Clone)]
pub(super) struct Duelist {
    pub(super) loadout: Loadout,
    pub(super) body: Character,
    pub(super) mark: Option<Mark>,
    /// The line of its latest deed, which a charge runs along.
    aim: Aim,
    waiting_step: Option<Direction>,
    /// With the last tick on which it may begin.
    waiting_deed: Option<(Deed, Tick)>,
    ticks_in_fire: u32,
    pub(super) attacks_begun: u32,
}

impl Duelist {
    pub(super) fn new(id: EntityId, seat: Seat, loadout: Loadout, ready_at: Tick) -> Self {
        let (start, health) = (STARTS[seat.index()], gear::max_health(loadout.class));
        let body = Character {
            id,
            seat,
            x: start.x,
            y: start.y,
            health,
            max_health: health,
            spell_points: gear::max_spell_points(loadout.class),
            ready_at,
            ..Default::default()
        };
        let aim = Aim { from: start, at: start };
        Self {
            loadout,
            body,
            mark: None,
            aim,
            waiting_step: None,
            waiting_deed: None,
            ticks_in_fire: 0,
            attacks_begun: 0,
        }
    }

    pub(super) fn entity(&self) -> Entity {
        match self.loadout.class {
            Class::Wizard => Entity::Wizard(self.body),
            _ => Entity::Fighter(self.body),
        }
    }

    pub(super) fn order_step(&mut self, direction: Direction) {
        self.waiting_step = Some(direction);
    }

    pub(super) fn order_deed(&mut self, deed: Deed, now: Tick) -> Result<(), Refusal> {
        let (is_wizard, cost) = (self.loadout.class == Class::Wizard, figures::cost(deed));
        let lapses_at = now + ORDER_LAPSE_TICKS;
        if deed == Deed::Charge && is_wizard {
            Err(Refusal::new(ErrorCode::NotAllowed, "Only a Fighter can charge."))
        } else if deed == Deed::Charge && self.body.charge_at > lapses_at {
            Err(Refusal::new(ErrorCode::NotReady, "Your charge is not ready yet."))
        } else if cost > 0 && !is_wizard {
            Err(Refusal::new(ErrorCode::NotAllowed, "Only a Wizard can cast spells."))
        } else if cost > self.body.spell_points {
            Err(Refusal::new(ErrorCode::NotReady, format!("That spell needs {cost} spell points.")))
        } else {
            self.waiting_deed = Some((deed, lapses_at));
            Ok(())
        }
    }

    pub(super) fn drop_orders(&mut self) {
        (self.waiting_deed, self.waiting_step) = (None, None);
    }

    /// Begins the waiting deed if it can, aimed at `target`.
    pub(super) fn begin_deed(&mut self, target: Cell, floor: &Ground, now: Tick, ids: &mut Ids) {
        let Some((deed, lapses_at)) = self.waiting_deed else { return };
        let cooling = deed == Deed::Charge && now < self.body.charge_at;
        if now > lapses_at || now < self.body.ready_at || cooling {
            return;
        }
        // The step was meant for before the deed, and would come as a surprise after it.
        self.drop_orders();
        self.body.spell_points -= figures::cost(deed);
        self.attacks_begun += u32::from(deed != Deed::Heal);
        self.aim = Aim { from: self.body.cell(), at: target };

        let timing = figures::timing(self.loadout, deed);
        let lands_at = now + timing.wind_up;
        let (cells, ends_at) = match deed {
            Deed::Blow => {
                (Some(self.aim.blow(figures::handling(self.loadout.weapon).0, floor)), lands_at)
            }
            Deed::LightningBolt => (Some(self.aim.lane(SPELL_CELLS, floor)), lands_at),
            Deed::Charge => {
                self.body.charge_at = now + figures::CHARGE_COOLDOWN_TICKS;
                let strides = self.aim.line(CHARGE_CELLS, floor).count() as u32;
                (Some(self.aim.lane(CHARGE_CELLS, floor)), lands_at + strides.saturating_sub(1))
            }
            _ => (None, lands_at),
        };
        let owner = self.body.seat;
        self.mark =
            cells.map(|cells| Mark { id: ids.issue(), owner, deed, cells, lands_at, ends_at });
        self.body.doing = Some(Doing { deed, began_at: now, lands_at });
        self.body.ready_at = ends_at + timing.recovery;
    }

    /// Spell points come back at `regains_at`.
    pub(super) fn next_change(&self, now: Tick, regains_at: Tick) -> Option<Tick> {
        let has_deed = self.waiting_deed.is_some_and(|(_, lapses_at)| now <= lapses_at);
        let changes = [
            (has_deed || self.waiting_step.is_some()).then_some(self.body.ready_at),
            self.body.doing.map(|doing| doing.lands_at),
            self.mark.as_ref().map(|mark| mark.ends_at + figures::AFTERGLOW_TICKS),
            (self.body.spell_points < gear::max_spell_points(self.loadout.class))
                .then_some(regains_at),
        ];
        changes.into_iter().flatten().min()
    }

    /// The deed whose wind-up is over.
    pub(super) fn landing(&self, now: Tick) -> Option<Deed> {
        self.body.doing.filter(|doing| doing.lands_at <= now).map(|doing| doing.deed)
    }

    /// Whether its mark covers the cell, and for a charge, whether it has got there.
    pub(super) fn strikes(&self, cell: Cell) -> bool {
        self.mark.as_ref().is_some_and(|mark| {
            mark.cells.contains(&cell)
                && (mark.deed != Deed::Charge || self.body.cell().rings_to(cell) <= 1)
        })
    }

    /// The cell that it means to enter on this tick, by a step or in a charge.
    pub(super) fn heading(&mut self, opponent: Cell, now: Tick) -> Option<Cell> {
        if self.landing(now) == Some(Deed::Charge) {
            let strides = self.aim.from.rings_to(self.body.cell()) as i16;
            return (!self.strikes(opponent)).then(|| self.aim.cell(strides + 1));
        }
        let direction = self.waiting_step.take_if(|_| now >= self.body.ready_at)?;
        Some(self.body.cell().step(direction))
    }

    pub(super) fn enter(&mut self, cell: Cell, now: Tick) {
        (self.body.x, self.body.y) = (cell.x, cell.y);
        self.body.ready_at = self.body.ready_at.max(now + figures::step_ticks(self.loadout));
    }

    /// Ends its deed, on time or early, and starts the recovery.
    pub(super) fn finish(&mut self, now: Tick) {
        let Some(doing) = self.body.doing.take() else { return };
        self.body.ready_at = now + figures::timing(self.loadout, doing.deed).recovery;
        self.mark.take_if(|mark| mark.deed == Deed::Charge);
    }

    /// Ends an attack that found nobody.
    pub(super) fn miss(&mut self, deed: Deed, now: Tick) {
        self.finish(now);
        if figures::spell_of(deed).is_none() {
            self.body.ready_at = self.body.ready_at + figures::STUMBLE_TICKS;
        }
    }

    /// Gives the health that was really restored.
    pub(super) fn heal(&mut self) -> i32 {
        let restored = Spell::Heal.power().min(self.body.max_health - self.body.health);
        self.body.health += restored;
        restored
    }

    /// Counts a tick in the fire, and gives the damage if that makes a burn.
    pub(super) fn scorch(&mut self) -> Option<i32> {
        self.ticks_in_fire += 1;
        self.ticks_in_fire.is_multiple_of(figures::BURN_TICKS).then(|| {
            let damage = self.body.max_health / figures::BURN_PARTS;
            self.body.health -= damage;
            damage
        })
    }

    pub(super) fn regain_spell_point(&mut self) {
        let most = gear::max_spell_points(self.loadout.class);
        self.body.spell_points = most.min(self.body.spell_points + 1);
    }
}
