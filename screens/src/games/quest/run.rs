//! A scene, sorted into what the parts of the screen ask about.

use std::ops::Deref;

use tiltyard_protocol::arena::feint::{self, Sheet};
use tiltyard_protocol::quest::{Entity, Event, EventKind, Offer, Stop};
use tiltyard_protocol::{Seat, TICK_RATE};

use super::QuestScreen;
use super::dungeon::Dungeon;
use crate::games::Scene;
use crate::ui::look::prelude::*;

/// How long a gain or a loss stands out.
const NEWS_TICKS: u32 = 5 * TICK_RATE / 2;

pub(super) struct Run<'a> {
    scene: &'a Scene<'a, QuestScreen>,
    pub(super) hero: &'a feint::Entity,
    pub(super) sheet: &'a Sheet,
    /// Whoever is being fought, or looked over.
    pub(super) foe: Option<&'a feint::Entity>,
    pub(super) dungeon: &'static Dungeon,
}

impl<'a> Deref for Run<'a> {
    type Target = Scene<'a, QuestScreen>;

    fn deref(&self) -> &Self::Target {
        self.scene
    }
}

impl<'a> Run<'a> {
    pub(super) fn of(scene: &'a Scene<'a, QuestScreen>) -> Option<Self> {
        let duelists = scene.entities.iter().filter_map(Entity::duelist);
        let [hero, foe] = [0, 1].map(|seat| duelists.clone().find(|it| it.seat == Seat(seat)));
        let (hero, dungeon) = (hero?, Dungeon::named(&scene.status.place));
        Some(Self { scene, hero, sheet: hero.sheet.as_deref()?, foe, dungeon })
    }

    pub(super) fn duelists(&self) -> Vec<&'a feint::Entity> {
        [self.hero].into_iter().chain(self.foe).collect()
    }

    pub(super) fn stops(&self) -> impl Iterator<Item = &'a Stop> {
        self.scene.entities.iter().filter_map(Entity::stop)
    }

    /// While a command is being carried out there are no choices, and nothing looks out of reach.
    pub(super) fn is_open(&self, offer: &Offer) -> bool {
        let choices = &self.status.choices[0];
        choices.is_empty() || choices.contains(&offer.command)
    }

    /// What has just happened, and has led to this phase.
    pub(super) fn lately(&self) -> impl Iterator<Item = &Event> {
        self.fresh(NEWS_TICKS).filter(|(at, _)| *at >= self.status.since).map(|(_, event)| event)
    }

    /// The transcript's last line, which is lit while it is new.
    pub(super) fn news(&self) -> Option<Span<'a>> {
        let style = match self.lately().filter(|it| it.kind != EventKind::Walked).last() {
            Some(event) if event.kind == EventKind::Lost || event.health < 0 => {
                palette::BAD.reversed().bold()
            }
            Some(_) => palette::GOOD.reversed().bold(),
            None => palette::GOLD,
        };
        self.scene.log.last().map(|line| Span::styled(format!(" {line} "), style))
    }
}
