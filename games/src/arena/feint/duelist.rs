//! One side of the duel, and what two moves do to each other. No dice are rolled.

use tiltyard_protocol::arena::Loadout;
use tiltyard_protocol::arena::feint::{Entity, Move, MoveFacts, PlayedMove, Sheet};
use tiltyard_protocol::{EntityId, ErrorCode, Seat};

use super::build::Build;
use super::figures::{self, HIGH_POWER, MOST_STREAK, MOST_WARD, MOVES, STANCES, effect, stance};
use crate::game::Refusal;

#[derive(Clone, Copy)]
pub(crate) struct Duelist {
    pub(crate) build: Build,
    pub(crate) health: i32,
    pub(crate) spell_points: i32,
    pub(crate) power: [i32; 3],
    pub(crate) bleed: i32,
    pub(crate) ward: i32,
    streak: i32,
    last: Option<Move>,
}

/// A duelist with its move, which is `None` if its clock ran out.
pub(crate) type Side<'a> = (&'a Duelist, Option<Move>);

impl Duelist {
    pub(crate) fn new(build: Build) -> Self {
        Self {
            build,
            health: build.max_health,
            spell_points: build.max_spell_points,
            power: [build.knacks.opening_power; 3],
            bleed: 0,
            ward: build.knacks.opening_ward,
            streak: 0,
            last: None,
        }
    }

    /// Both, as a duel between them begins.
    pub(crate) fn pair(builds: [Build; 2]) -> [Self; 2] {
        [0, 1].map(|side| Self {
            bleed: builds[1 - side].scaled(builds[1 - side].knacks.opening_wound),
            ..Self::new(builds[side])
        })
    }

    /// The duelist that an entity shows, given the build that it does not.
    pub(crate) fn of(entity: &Entity, build: Build) -> Self {
        let &Entity { health, max_health, spell_points, power, .. } = entity;
        let power = [power.strike, power.feint, power.guard];
        let mut duelist = Self { health, spell_points, power, ..Self::new(build) };
        duelist.build.max_health = max_health;
        if let Some(&Sheet { percent_dealt, bleed, ward, streak, last, .. }) =
            entity.sheet.as_deref()
        {
            duelist = Self { bleed, ward, streak, last, ..duelist };
            duelist.build.percent_dealt = percent_dealt;
        }
        duelist
    }

    /// For one that has no boons.
    pub(crate) fn plain(entity: &Entity) -> Self {
        Self::of(entity, Build::of(Loadout::new(entity.kind, entity.weapon, entity.armor)))
    }

    /// Those that it can pay for.
    pub(crate) fn moves(&self) -> impl Iterator<Item = Move> + Clone + use<> {
        let spell_points = self.spell_points;
        self.build.moves().filter(move |&chosen| effect(chosen).cost <= spell_points)
    }

    pub(crate) fn check(&self, chosen: Move) -> Result<(), Refusal> {
        let message = match chosen {
            Move::Unknown => return Err(Refusal::lacking("move", &MOVES)),
            _ if self.moves().any(|known| known == chosen) => return Ok(()),
            _ if self.build.moves().any(|known| known == chosen) => {
                format!("That spell needs {} spell points.", effect(chosen).cost)
            }
            _ => format!("A {} has no {chosen}.", self.build.loadout.class),
        };
        Err(Refusal::new(ErrorCode::NotAllowed, message))
    }

    pub(crate) fn is_weak(&self) -> bool {
        2 * self.health < self.build.max_health
    }

    /// The stance that would do the most. Of equals it is the first.
    pub(crate) fn biggest(&self) -> Move {
        let most = |&place: &usize| -(self.build.blows[place] + self.power[place]);
        STANCES[(0..3).min_by_key(most).unwrap_or(0)]
    }

    /// What its knacks add to a blow of the stance in this place.
    fn bonus(&self, place: usize, foe: &Self) -> i32 {
        let knacks = &self.build.knacks;
        let is_repeat = self.last == Some(STANCES[place]);
        let bonuses = [
            (foe.bleed > 0, knacks.against_bleeding),
            (foe.is_weak(), knacks.against_weak),
            (self.is_weak(), knacks.rage),
            (true, knacks.momentum * self.streak),
            (is_repeat, knacks.for_repeat),
            (!is_repeat && self.last.is_some(), knacks.for_change),
            (self.power[place] >= HIGH_POWER, knacks.crescendo),
            (knacks.bashes, self.ward),
        ];
        bonuses.into_iter().map(|(holds, bonus)| if holds { bonus } else { 0 }).sum()
    }

    /// It is 0 if the move does not land.
    fn blow(&self, chosen: Move, (foe, against): Side) -> i32 {
        use Move::{Feint, Focus, Guard, Strike};
        let (own, against) = (effect(chosen), against.map_or(Focus, stance));
        let place = match (own.stance, against) {
            (Strike, Strike | Feint | Focus) => 0,
            (Feint, Guard | Focus) => 1,
            (Feint, Feint) if self.build.knacks.bluffs_twice => 1,
            (Guard, Strike) => 2,
            _ => return 0,
        };
        let blow = self.build.blows[place] + self.power[place] + self.bonus(place, foe);
        let blow = (blow * foe.build.percent_taken + 50) / 100;
        let spell = own.damage + if own.cost > 0 { self.build.knacks.spell_damage } else { 0 };
        let whole = self.build.scaled(blow + spell);
        let percent_stopped = match (own.stance, against) {
            (Strike, Strike) if self.build.speed < foe.build.speed => 50,
            (Strike, Focus) => foe.build.knacks.percent_braced,
            (Feint, Guard) => foe.build.knacks.percent_glanced,
            _ => 0,
        };
        whole * (100 - percent_stopped) / 100
    }

    pub(crate) fn damage(&self, chosen: Move, (foe, against): Side) -> i32 {
        let thorns = self.build.knacks.thorns;
        let is_hit = thorns > 0 && against.is_some_and(|it| foe.blow(it, (self, Some(chosen))) > 0);
        self.blow(chosen, (foe, against)) + if is_hit { self.build.scaled(thorns) } else { 0 }
    }

    fn healing(&self, amount: i32) -> i32 {
        amount.min(self.build.max_health - self.health)
    }

    /// Takes the turn's damage, and gives what it did. The foe's wounds are left to the caller.
    fn play(&mut self, chosen: Option<Move>, foe: &Self, turn: Blows) -> PlayedMove {
        let (own, knacks) = (effect(chosen.unwrap_or_default()), self.build.knacks);
        let place = STANCES.iter().position(|&it| it == own.stance);
        let if_landed = |amount: i32| if turn.lands { amount } else { 0 };
        let leeched =
            own.drains + if foe.bleed > 0 && own.stance != Move::Guard { knacks.leech } else { 0 };
        let healed = self.healing(own.heals + if_landed(leeched));
        let is_focus = own.stance == Move::Focus;
        let ward = self.ward + own.wards + if is_focus { knacks.focus_ward } else { 0 };
        let warded = ward.min(turn.suffered);
        self.ward =
            MOST_WARD.min(ward - warded + if_landed(place.map_or(0, |it| knacks.wards[it])));
        self.health += healed - (turn.suffered - warded) - self.bleed;

        let is_free = knacks.echoes && !turn.lands && own.stance != Move::Guard;
        let spent = if own.cost == 0 {
            -if_landed(knacks.siphon)
        } else if is_free {
            0
        } else {
            own.cost
        };
        self.spell_points = self.build.max_spell_points.min(self.spell_points - spent);
        let growth = if is_focus { self.build.focus_growth } else { self.build.growth };
        let kept =
            if turn.lands { knacks.percent_kept_on_hit } else { knacks.percent_kept_on_miss };
        let vengeance = if turn.suffered > 0 { knacks.vengeance } else { 0 };
        for (index, power) in self.power.iter_mut().enumerate() {
            let next = if place == Some(index) { *power * kept / 100 } else { *power + growth };
            *power = self.build.max_power.min(next + vengeance);
        }
        self.streak = if_landed(MOST_STREAK.min(self.streak + 1));
        self.last = chosen.map(stance);
        PlayedMove { chosen, damage: turn.dealt, healed, warded, bled: self.bleed, wild: false }
    }

    /// The bleeding that the move adds, if it lands.
    fn wound(&self, chosen: Move) -> i32 {
        let place = STANCES.iter().position(|&it| it == stance(chosen));
        self.build
            .scaled(effect(chosen).wounds + place.map_or(0, |it| self.build.knacks.wounds[it]))
    }

    /// `sheet` says who it is. Without a `foe`, its moves have no damage.
    pub(crate) fn entity(&self, seat: Seat, foe: Option<&Self>, sheet: Option<&Sheet>) -> Entity {
        let Self { build, health, spell_points, power, bleed, ward, streak, last } = *self;
        let facts = |name: Move| {
            let replies =
                foe.iter().flat_map(|&foe| foe.build.moves().map(move |it| (foe, Some(it))));
            MoveFacts {
                name,
                stance: stance(name),
                cost: effect(name).cost,
                heals: self.healing(effect(name).heals),
                effect: effect(name).words.map(Into::into),
                damage: replies.map(|reply| self.damage(name, reply)).collect(),
            }
        };
        let Build { max_spell_points, percent_dealt, .. } = build;
        let streak = if build.knacks.momentum > 0 { streak } else { 0 };
        Entity {
            id: EntityId(u32::from(seat.0) + 1),
            kind: build.loadout.class,
            seat,
            health,
            max_health: build.max_health,
            spell_points,
            weapon: build.loadout.weapon,
            armor: build.loadout.armor,
            speed: build.speed,
            power: figures::by_stance(power),
            max_power: build.max_power,
            moves: build.moves().map(facts).collect(),
            sheet: sheet.map(|it| {
                Sheet { max_spell_points, percent_dealt, bleed, ward, streak, last, ..it.clone() }
                    .into()
            }),
        }
    }
}

/// One side's part in a turn.
#[derive(Clone, Copy)]
struct Blows {
    lands: bool,
    dealt: i32,
    suffered: i32,
}

/// Both moves take effect at once. Gives what each side did, and each duelist afterwards.
pub(crate) fn exchange(sides: [Side; 2]) -> ([PlayedMove; 2], [Duelist; 2]) {
    let figure = |of: fn(&Duelist, Move, Side) -> i32| {
        [0, 1].map(|side| {
            sides[side].1.map_or(0, |chosen| of(sides[side].0, chosen, sides[1 - side]))
        })
    };
    let (blows, damage) = (figure(Duelist::blow), figure(Duelist::damage));
    let mut after = sides.map(|(duelist, _)| *duelist);
    let deeds = [0, 1].map(|side| {
        let (foe, against) = sides[1 - side];
        let turn =
            Blows { lands: blows[side] > 0, dealt: damage[side], suffered: damage[1 - side] };
        let deed = after[side].play(sides[side].1, foe, turn);
        after[side].bleed += against.filter(|_| blows[1 - side] > 0).map_or(0, |it| foe.wound(it));
        deed
    });
    (deeds, after)
}
