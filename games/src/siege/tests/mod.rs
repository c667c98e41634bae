//! The rules of the siege, each tried on a small field.

mod bots;
mod buildings;
mod course;
mod healers;
mod heroes;
mod movement;
mod publishing;
mod spells;
mod terms;
mod troops;
mod villages;

use tiltyard_protocol::siege::{Command, Entity, Event, Kind, Movement, Options, Phase, Status};
use tiltyard_protocol::{Cell, Direction, EntityId, ErrorCode, Seat};

use super::Siege;
use super::body::Body;
use super::figures::{BEAT, BUILDINGS};
use crate::game::{Refusal, SECOND};
use crate::referee::Referee;

const ADA: Seat = Seat(0);
const BRIN: Seat = Seat(1);

/// A village of the given buildings, each at its top left and its level. In the far corner are
/// the town hall, the spawn points and the hero's start.
fn village(buildings: &[(Kind, i16, i16, u8)]) -> String {
    let mut rows = vec![vec!['.'; 36]; 18];
    rows[17][28..32].copy_from_slice(&['1', '2', '3', '@']);
    let (mut legend, mut glyphs) = (std::collections::BTreeMap::new(), "abdefgijkl".chars());
    for &(kind, x, y, level) in buildings.iter().chain(&[(Kind::TownHall, 33, 14, 5)]) {
        let figures = BUILDINGS.iter().find(|figures| figures.kind == kind).unwrap();
        let glyph = *legend.entry((figures.name, level)).or_insert_with(|| glyphs.next().unwrap());
        for row in &mut rows[y as usize..][..figures.size.1.into()] {
            row[x as usize..][..figures.size.0.into()].fill(glyph);
        }
    }
    let legend = legend.iter().map(|((name, level), glyph)| format!("{glyph}: {name} {level}"));
    legend.chain(rows.iter().map(String::from_iter)).collect::<Vec<_>>().join("\n")
}

struct Field {
    referee: Referee<Siege>,
    events: Vec<Event>,
}

impl Field {
    /// The King's battle, with troops that avoid walls.
    fn new(buildings: &[(Kind, i16, i16, u8)]) -> Self {
        Self::with(Kind::King, Movement::AvoidWalls, buildings)
    }

    fn with(hero: Kind, movement: Movement, buildings: &[(Kind, i16, i16, u8)]) -> Self {
        let options = Options { movement, village: Some(village(buildings)), ..Default::default() };
        let mut field = Self::choosing(&options, 1);
        field.order(Command::choose(hero));
        field
    }

    fn choosing(options: &Options, seats: usize) -> Self {
        let referee = Referee::trial(options, &[("Ada", None), ("Brin", None)][..seats], 1);
        Self { referee: referee.unwrap(), events: Vec::new() }
    }

    /// Gives a command and plays its tick.
    fn order(&mut self, command: Command) {
        self.referee.apply(ADA, command).unwrap();
        self.run(1);
    }

    fn refusal(&mut self, command: Command) -> Refusal {
        self.referee.apply(ADA, command).unwrap_err()
    }

    fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.referee.step();
            self.events.extend(self.referee.sight().events.iter().map(|told| told.event.clone()));
        }
    }

    /// Gives the ticks that it took.
    fn run_until(&mut self, done: impl Fn(&Self) -> bool) -> u32 {
        for ticks in 0..200 * SECOND {
            if done(self) {
                return ticks;
            }
            self.run(1);
        }
        panic!("it never happened");
    }

    /// Spawns a troop and moves it, all before the next tick.
    fn put(&mut self, troop: Kind, x: i16, y: i16) -> EntityId {
        self.referee.apply(ADA, Command::spawn(troop, 1)).unwrap();
        let body = &mut self.referee.game_mut().battle.troops.last_mut().unwrap().body;
        body.cell = Cell::new(x, y);
        body.id
    }

    fn put_hero(&mut self, x: i16, y: i16, facing: Direction) -> EntityId {
        let hero = &mut self.referee.game_mut().battle.heroes[0];
        (hero.body.cell, hero.facing) = (Cell::new(x, y), facing);
        hero.body.id
    }

    fn body(&mut self, id: EntityId) -> &mut Body {
        self.referee.game_mut().battle.bodies_mut().find(|body| body.id == id).unwrap()
    }

    /// Brings down the standing buildings that are picked, and plays a tick.
    fn demolish(&mut self, picked: impl Fn(&Entity) -> bool) {
        let town = &mut self.referee.game_mut().battle.town;
        let sites = town.standing().filter(|(_, building)| picked(&building.entity()));
        for site in sites.map(|(site, _)| site).collect::<Vec<_>>() {
            town.damage(site, 1000);
        }
        self.run(1);
    }

    fn status(&self) -> &Status {
        &self.referee.sight().status
    }

    fn entities(&self) -> &[Entity] {
        &self.referee.sight().entities
    }

    fn find(&self, id: EntityId) -> Option<Entity> {
        self.entities().iter().find(|entity| entity.id == id).copied()
    }

    fn place(&self, id: EntityId) -> (i16, i16) {
        self.find(id).map(|entity| (entity.x, entity.y)).unwrap()
    }

    fn health(&self, id: EntityId) -> i32 {
        self.find(id).map_or(0, |entity| entity.health)
    }

    fn wounds(&self, id: EntityId) -> i32 {
        self.find(id).map(|entity| entity.max_health - entity.health).unwrap()
    }

    /// The building whose top left this is.
    fn building(&self, x: i16, y: i16) -> Option<Entity> {
        let mut buildings = self.entities().iter().filter(|entity| entity.level.is_some());
        buildings.find(|building| building.cell() == Cell::new(x, y)).copied()
    }

    fn damage(&self, x: i16, y: i16) -> i32 {
        self.wounds(self.building(x, y).unwrap().id)
    }
}
