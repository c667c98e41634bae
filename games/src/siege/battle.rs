//! One level: the town, those who attack it, and the order of a tick.

use tiltyard_protocol::siege::{
    Area, Cast, Cooldown, Entity, Event, Impact, Kind, Loss, Movement, Notice, Reserve, Spell,
};
use tiltyard_protocol::{Cell, ErrorCode, Tick};

use super::Moment;
use super::body::Body;
use super::figures::{
    BLAST_DAMAGE, BLAST_RADIUS, HEAL_PERCENT, RAGE_TIME, SPELL_COOLDOWN, SPELLS, TROOPS,
};
use super::hero::{Blow, Hero};
use super::route::Router;
use super::town::{Site, Town};
use super::troop::Troop;
use super::village::Village;
use crate::dice::Dice;
use crate::game::{Refusal, SECOND};
use crate::ids::Ids;

#[derive(Clone)]
pub(super) struct Battle {
    pub(super) village: Village,
    pub(super) ids: Ids,
    pub(super) town: Town,
    pub(super) router: Router,
    pub(super) heroes: Vec<Hero>,
    pub(super) troops: Vec<Troop>,
    /// Heroes' attacks that have yet to land.
    pub(super) blows: Vec<Blow>,
    pub(super) reserves: [Reserve; 6],
    pub(super) spells: [Cooldown; 2],
}

impl Battle {
    pub(super) fn new(village: Village, movement: Movement, mut ids: Ids, dice: &mut Dice) -> Self {
        Self {
            town: Town::raise(&village, &mut ids, dice),
            router: Router::new(movement),
            heroes: Vec::new(),
            troops: Vec::new(),
            blows: Vec::new(),
            reserves: TROOPS.each_ref().map(|troop| Reserve {
                troop: troop.kind,
                limit: troop.limit,
                left: troop.limit,
                ..Default::default()
            }),
            spells: SPELLS.map(|spell| Cooldown {
                spell,
                cooldown: SPELL_COOLDOWN,
                ..Default::default()
            }),
            village,
            ids,
        }
    }

    /// The seats take turns at having the odd one.
    pub(super) fn split_army(&mut self) {
        let mut odd_one = 0;
        for reserve in &mut self.reserves {
            let shares = reserve.shares.insert([reserve.left / 2; 2]);
            shares[odd_one] += reserve.left % 2;
            odd_one ^= usize::from(reserve.left % 2);
        }
    }

    pub(super) fn tick(&mut self, moment: &mut Moment) {
        self.walk_heroes(moment.now);
        self.land_blows(moment);
        self.run_troops(moment);
        self.run_healers(moment);
        self.fire_defences(moment);
        self.bury(moment);
    }

    /// Nobody who can do harm is left, on the field or in reserve.
    pub(super) fn is_army_dead(&self) -> bool {
        self.bodies().all(|body| body.kind == Kind::Healer)
            && self.reserves.iter().all(|kept| kept.troop == Kind::Healer || kept.left == 0)
    }

    /// The living heroes and troops.
    pub(super) fn bodies(&self) -> impl Iterator<Item = &Body> {
        let heroes = self.heroes.iter().map(|hero| &hero.body);
        heroes.chain(self.troops.iter().map(|troop| &troop.body)).filter(|body| body.lives())
    }

    pub(super) fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Body> {
        let heroes = self.heroes.iter_mut().map(|hero| &mut hero.body);
        heroes.chain(self.troops.iter_mut().map(|troop| &mut troop.body)).filter(|b| b.lives())
    }

    /// The nearest that a defence or a healer can choose. Ties go to the lowest id.
    pub(super) fn nearest_seen(
        &self,
        now: Tick,
        eligible: impl Fn(&Body) -> bool,
        distance: impl Fn(Cell) -> u32,
    ) -> Option<&Body> {
        let seen = self.bodies().filter(|body| !body.is_hidden(now) && eligible(body));
        seen.min_by_key(|body| (distance(body.cell), body.id))
    }

    pub(super) fn cast(
        &mut self,
        spell: Spell,
        caster: &str,
        moment: &mut Moment,
    ) -> Result<(), Refusal> {
        let now = moment.now;
        let Some(charge) = self.spells.iter_mut().find(|charge| charge.spell == spell) else {
            return Err(Refusal::new(ErrorCode::BadCommand, "The spell must be rage or heal."));
        };
        let name = if spell == Spell::Rage { "Rage" } else { "Heal" };
        check_ready(name, charge.ready_at, now)?;
        charge.ready_at = now + charge.cooldown;
        for body in self.bodies_mut() {
            match spell {
                Spell::Rage => body.raging_until = now + RAGE_TIME,
                _ => body.heal_to(body.health * HEAL_PERCENT / 100),
            }
        }
        moment.say(Event::Cast(Cast { spell }), format!("{caster} casts {name}."));
        Ok(())
    }

    /// Damages a standing building, with all that follows if it falls.
    pub(super) fn strike(&mut self, site: Site, damage: i32, moment: &mut Moment) {
        let building = &self.town[site];
        if building.is_wall() || building.health <= damage {
            self.router.forget();
        }
        if building.health > damage {
            self.town.damage(site, damage);
            return;
        }
        let earned: Vec<_> = self.town.stars().collect();
        let building = self.town.damage(site, damage);
        let destroyed = Event::Destroyed(Loss { entity: building.entity() });
        if building.is_wall() {
            moment.emit(destroyed);
        } else {
            let (level, name) = (building.level, building.figures.name);
            moment.say(destroyed, format!("A level {level} {name} falls."));
        }
        if building.is_explosive() {
            self.explode(site, moment);
        }
        for deed in self.town.stars().filter(|deed| !earned.contains(deed)) {
            moment.say(Event::Star(Notice::default()), format!("A star for {deed}!"));
        }
        // The gap may be a better way for anyone.
        self.troops.iter_mut().for_each(Troop::forget_route);
    }

    fn explode(&mut self, site: Site, moment: &mut Moment) {
        let wall = &self.town[site];
        let (by, area) = (wall.id, Area::square(wall.footprint.top_left, BLAST_RADIUS));
        let mut caught = 0;
        for body in self.bodies_mut().filter(|body| !body.air && area.covers(body.cell)) {
            body.hurt(BLAST_DAMAGE);
            caught += 1;
        }
        let explosion = Event::Explosion(Impact { by, area });
        match caught {
            0 => moment.emit(explosion),
            _ => {
                moment.say(explosion, format!("A wall explodes, and catches {caught} of the army."))
            }
        }
    }

    fn bury(&mut self, moment: &mut Moment) {
        let now = moment.now;
        for hero in self.heroes.extract_if(.., |hero| !hero.body.lives()) {
            let died = Event::Died(Loss { entity: hero.entity(now) });
            moment.say(died, format!("The {} has fallen.", hero.figures.name));
        }
        for troop in self.troops.extract_if(.., |troop| !troop.body.lives()) {
            moment.emit(Event::Died(Loss { entity: troop.body.entity(now) }));
        }
    }

    pub(super) fn entities(&self, now: Tick, entities: &mut Vec<Entity>) {
        entities.extend(self.town.standing().map(|(_, building)| building.entity()));
        entities.extend(self.heroes.iter().map(|hero| hero.entity(now)));
        entities.extend(self.troops.iter().map(|troop| troop.entity(&self.town, now)));
    }
}

pub(super) fn check_ready(what: &str, ready_at: Tick, now: Tick) -> Result<(), Refusal> {
    match ready_at.since(now).div_ceil(SECOND) {
        0 => Ok(()),
        wait => Err(Refusal::new(ErrorCode::NotReady, format!("{what} is ready in {wait} s."))),
    }
}
