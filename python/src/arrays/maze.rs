//! The maze, alone and as a race.

use tiltyard_games::Seen;
use tiltyard_protocol::maze::{
    Command, Creature, Entity, Event, Hand, Hero, HeroState, Source, Status,
};
use tiltyard_protocol::{Cell, Direction, Seat};

use super::actions::Arrays;
use super::features::{Features, glyphs, share};

const MAP: Cell = Cell::new(17, 17);
const MONSTERS: u8 = 5;

type Sight = Seen<Entity, Status, Event>;

impl Arrays for Sight {
    type Command = Command;

    fn commands() -> Vec<Command> {
        let throws = [Hand::Rock, Hand::Paper, Hand::Scissors].map(Command::throw);
        Direction::ALL.map(Command::step).into_iter().chain(throws).collect()
    }

    fn observe(&self, seat: Seat, out: &mut Features) {
        let (heroes, absent) = (self.entities.iter().filter_map(Entity::hero), Hero::default());
        let own = heroes.clone().find(|hero| hero.seat == seat).unwrap_or(&absent);
        let rivals = heroes.filter(|hero| hero.seat != seat);
        out.share("health", own.health, 400);
        out.share("score", own.score, 2000);
        out.share("best_rival_score", rivals.clone().map(|it| it.score).max().unwrap_or(0), 2000);
        out.put("monsters_met", [monsters_met(self, own)]);
        out.put("is_playing_gamer", [f32::from(own.playing)]);
        out.share("step_cost", self.status.step_cost, 1);
        out.share("time_left", self.status.deadline.since(self.tick), self.status.deadline.0);
        for (name, source) in
            [("hears_monster", Source::Monster), ("hears_stalker", Source::Stalker)]
        {
            let nearest =
                |way| own.hears.iter().find(|it| (it.source, it.direction) == (source, way));
            out.put(
                name,
                Direction::ALL.map(|way| nearest(way).map_or(0.0, |it| share(1, it.steps))),
            );
        }

        let creatures = self.entities.iter().filter_map(Entity::creature);
        let due = creatures.filter(|creature| !own.met.contains(&creature.id));
        let gain = |it: &Creature, amount: i32, much: i32| {
            let odds = it.ability.chance.map_or(0.5, |percent| share(percent, 100));
            (it.cell, odds * share(if it.kind.is_monster() { -amount } else { amount }, much))
        };
        let rivals = rivals.filter(|hero| hero.state == HeroState::Exploring);
        out.plane("walls", MAP, glyphs(&self.terrain, |glyph| glyph == b'#'));
        out.plane("unseen", MAP, glyphs(&self.terrain, |glyph| glyph == b'?'));
        out.plane("hero", MAP, [(own.cell, 1.0)].into_iter());
        out.plane("rivals", MAP, rivals.map(|hero| (hero.cell, 1.0)));
        out.plane(
            "monsters",
            MAP,
            due.clone().map(|it| (it.cell, f32::from(it.kind.is_monster()))),
        );
        out.plane("coins", MAP, due.clone().map(|it| gain(it, it.ability.coins, 200)));
        out.plane("healing", MAP, due.map(|it| gain(it, it.ability.health, 100)));
    }

    fn progress(&self) -> f32 {
        self.entities.iter().find_map(Entity::hero).map_or(0.0, |hero| monsters_met(self, hero))
    }
}

/// As a share of them all.
fn monsters_met(sight: &Sight, hero: &Hero) -> f32 {
    let creatures = sight.entities.iter().filter_map(Entity::creature);
    let met = creatures.filter(|it| it.kind.is_monster() && hero.met.contains(&it.id));
    share(met.count() as u32, MONSTERS)
}
