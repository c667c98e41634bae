//! A scene, sorted into what the parts of the screen ask about.

use std::ops::Deref;

use tiltyard_protocol::EntityId;
use tiltyard_protocol::maze::{Creature, Entity, Event, Hero, HeroState};

use super::MazeScreen;
use crate::games::Scene;

pub(super) struct MazeView<'a> {
    scene: &'a Scene<'a, MazeScreen>,
    pub(super) heroes: Vec<&'a Hero>,
    /// In order of id, with those that are gone.
    pub(super) creatures: Vec<&'a Creature>,
}

impl<'a> Deref for MazeView<'a> {
    type Target = Scene<'a, MazeScreen>;

    fn deref(&self) -> &Self::Target {
        self.scene
    }
}

impl<'a> MazeView<'a> {
    pub(super) fn of(scene: &'a Scene<'a, MazeScreen>) -> Self {
        let present = scene.entities.iter().filter_map(Entity::creature);
        let mut creatures: Vec<_> = present.chain(&scene.status.gone).collect();
        creatures.sort_by_key(|creature| creature.id);
        Self { scene, heroes: scene.entities.iter().filter_map(Entity::hero).collect(), creatures }
    }

    pub(super) fn own(&self) -> Option<&'a Hero> {
        self.heroes.iter().copied().find(|hero| Some(hero.seat) == self.seat)
    }

    /// The viewer's hero. A spectator follows the first who is still exploring.
    pub(super) fn followed(&self) -> Option<&'a Hero> {
        let first = self.heroes.iter().min_by_key(|hero| hero.state != HeroState::Exploring);
        self.own().or(first.copied())
    }

    pub(super) fn monsters(&self) -> impl Iterator<Item = &'a Creature> {
        self.creatures.iter().copied().filter(|creature| creature.kind.is_monster())
    }

    /// With those that are still in the dark.
    pub(super) fn monster_count(&self) -> usize {
        self.monsters().count() + self.status.unseen_monsters.clamp(0, 99) as usize
    }

    pub(super) fn monsters_met(&self, hero: &Hero) -> usize {
        self.monsters().filter(|monster| hero.met.contains(&monster.id)).count()
    }

    /// By the hero that the screen follows.
    pub(super) fn is_met(&self, creature: &Creature) -> bool {
        self.followed().is_some_and(|hero| hero.met.contains(&creature.id))
    }

    pub(super) fn is_gone(&self, creature: &Creature) -> bool {
        self.status.gone.contains(creature)
    }

    /// The creature to mark both on the map and in the list: the one picked, or else the nearest
    /// that is still to be met.
    pub(super) fn pointed_out(&self, picked: Option<usize>) -> Option<EntityId> {
        let hero = self.followed().filter(|hero| hero.state == HeroState::Exploring)?;
        let picked = picked.and_then(|place| self.creatures.get(place));
        let ahead = self.creatures.iter().filter(|one| !self.is_met(one) && !self.is_gone(one));
        let nearest = ahead.min_by_key(|creature| creature.cell.steps_to(hero.cell));
        picked.filter(|one| !self.is_gone(one)).or(nearest).map(|creature| creature.id)
    }

    /// The hero's latest event, if it is less than `ticks` old.
    pub(super) fn latest(&self, hero: &Hero, ticks: u32) -> Option<&'a Event> {
        let (at, event) = self.events.iter().rfind(|(_, event)| event.seat == hero.seat)?;
        (!self.clock.has_reached(*at + ticks)).then_some(event)
    }
}
