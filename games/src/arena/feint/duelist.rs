//! One side of the duel, and what two moves do to each other. No dice are rolled.

use tiltyard_protocol::arena::feint::{Entity, Loadout, Move, MoveFacts, PlayedMove};
use tiltyard_protocol::{EntityId, Seat};

use super::figures::{self, FOCUS_GROWTH, GROWTH, MAX_POWER, STANCES};
use crate::arena::gear::{self, Spell};

#[derive(Clone, Copy)]
pub(super) struct Duelist {
    pub(super) loadout: Loadout,
    pub(super) health: i32,
    pub(super) spell_points: i32,
    pub(super) power: [i32; 3],
}

/// A duelist with its move, which is `None` if its clock ran out.
pub(super) type Side = (Duelist, Option<Move>);

impl Duelist {
    pub(super) fn new(loadout: Loadout) -> Self {
        let (health, spell_points) =
            (figures::max_health(loadout.class), gear::max_spell_points(loadout.class));
        Self { loadout, health, spell_points, power: [0; 3] }
    }

    pub(super) fn of(entity: &Entity) -> Self {
        let &Entity { kind, weapon, armor, health, spell_points, power, .. } = entity;
        let power = [power.strike, power.feint, power.guard];
        Self { loadout: Loadout::new(kind, weapon, armor), health, spell_points, power }
    }

    pub(super) fn max_health(self) -> i32 {
        figures::max_health(self.loadout.class)
    }

    /// Those that it can pay for.
    pub(super) fn moves(self) -> impl Iterator<Item = Move> {
        let known = figures::moves(self.loadout.class).iter().copied();
        known.filter(move |&chosen| figures::cost(chosen) <= self.spell_points)
    }

    pub(super) fn damage(self, chosen: Move, (foe, against): Side) -> i32 {
        use Move::{Feint, Focus, Guard, Strike};
        let (stance, spell) = figures::parts(chosen);
        let against = against.map_or(Focus, |against| figures::parts(against).0);
        let place = match (stance, against) {
            (Strike, Strike | Feint | Focus) => 0,
            (Feint, Guard | Focus) => 1,
            (Guard, Strike) => 2,
            _ => return 0,
        };
        let blow = figures::damage(self.loadout.weapon)[place] + self.power[place];
        let blow = (blow * figures::percent_taken(foe.loadout.armor) + 50) / 100;
        let whole = blow + spell.filter(|&spell| spell != Spell::Heal).map_or(0, Spell::power);
        let is_late =
            stance == against && figures::speed(self.loadout) < figures::speed(foe.loadout);
        if is_late { whole / 2 } else { whole }
    }

    fn healing(self, chosen: Move) -> i32 {
        let power = if chosen == Move::Heal { Spell::Heal.power() } else { 0 };
        power.min(self.max_health() - self.health)
    }

    fn after(mut self, deed: PlayedMove, suffered: i32) -> Self {
        self.health += deed.healed - suffered;
        self.spell_points -= deed.chosen.map_or(0, figures::cost);
        let played = deed.chosen.map(|chosen| figures::parts(chosen).0);
        let growth = if played == Some(Move::Focus) { FOCUS_GROWTH } else { GROWTH };
        for (stance, power) in STANCES.into_iter().zip(&mut self.power) {
            *power = if played == Some(stance) { 0 } else { MAX_POWER.min(*power + growth) };
        }
        self
    }

    pub(super) fn entity(self, seat: Seat, foe: Self) -> Entity {
        let Loadout { class, weapon, armor, .. } = self.loadout;
        let facts = |&name: &Move| {
            let replies = figures::moves(foe.loadout.class).iter();
            MoveFacts {
                name,
                stance: figures::parts(name).0,
                cost: figures::cost(name),
                heals: self.healing(name),
                damage: replies.map(|&reply| self.damage(name, (foe, Some(reply)))).collect(),
            }
        };
        Entity {
            id: EntityId(u32::from(seat.0) + 1),
            kind: class,
            seat,
            health: self.health,
            max_health: self.max_health(),
            spell_points: self.spell_points,
            weapon,
            armor,
            speed: figures::speed(self.loadout),
            power: figures::by_stance(self.power),
            max_power: MAX_POWER,
            moves: figures::moves(class).iter().map(facts).collect(),
        }
    }
}

/// Both moves take effect at once. Gives what each side did, and each duelist afterwards.
pub(super) fn exchange([one, other]: [Side; 2]) -> ([PlayedMove; 2], [Duelist; 2]) {
    let deed = |(duelist, chosen): Side, foe| PlayedMove {
        chosen,
        damage: chosen.map_or(0, |chosen| duelist.damage(chosen, foe)),
        healed: chosen.map_or(0, |chosen| duelist.healing(chosen)),
    };
    let (first, second) = (deed(one, other), deed(other, one));
    ([first, second], [one.0.after(first, second.damage), other.0.after(second, first.damage)])
}
