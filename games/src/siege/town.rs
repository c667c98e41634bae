//! A village as it stands in battle: its buildings, and the ground that they block.

use std::ops::Index;

use tiltyard_protocol::Cell;
use tiltyard_protocol::siege::Kind;

use super::building::Building;
use super::figures::LEVELS;
use super::village::Village;
use crate::dice::Dice;
use crate::grid::Grid;
use crate::ids::Ids;

/// A building's place in the town's list, which it keeps when it has fallen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Site(usize);

#[derive(Clone)]
pub(super) struct Town {
    /// In order of id.
    buildings: Vec<Building>,
    /// The buildings that must fall for a win: all but the walls.
    prizes: Vec<Site>,
    ground: Grid<Option<Site>>,
}

impl Town {
    /// Rolls the levels that the village leaves to the dice.
    pub(super) fn raise(village: &Village, ids: &mut Ids, dice: &mut Dice) -> Self {
        let ground = Grid::from_fn(village.terrain.width(), village.terrain.height(), |_| None);
        let mut town = Self { buildings: Vec::new(), prizes: Vec::new(), ground };
        for (index, plot) in village.plots.iter().enumerate() {
            let faces = i32::from(*LEVELS.start())..=i32::from(*LEVELS.end());
            let level = plot.level.unwrap_or_else(|| dice.roll(faces) as u8);
            let building = Building::new(ids.issue(), plot.figures, plot.footprint, level);
            plot.footprint.cells().for_each(|cell| town.ground.set(cell, Some(Site(index))));
            town.prizes.extend((!building.is_wall()).then_some(Site(index)));
            town.buildings.push(building);
        }
        town
    }

    pub(super) fn standing(&self) -> impl Iterator<Item = (Site, &Building)> {
        let sites = self.buildings.iter().enumerate();
        sites.map(|(index, building)| (Site(index), building)).filter(|(_, b)| b.stands())
    }

    /// The standing buildings other than walls.
    pub(super) fn prizes(&self) -> impl Iterator<Item = (Site, &Building)> {
        self.prizes.iter().map(|&site| (site, &self[site])).filter(|(_, b)| b.stands())
    }

    pub(super) fn ground(&self) -> &Grid<Option<Site>> {
        &self.ground
    }

    pub(super) fn site_at(&self, cell: Cell) -> Option<Site> {
        *self.ground.get(cell)?
    }

    /// Whether the cell is on the map, with nothing built on it.
    pub(super) fn is_open(&self, cell: Cell) -> bool {
        self.ground.get(cell) == Some(&None)
    }

    pub(super) fn damage(&mut self, site: Site, damage: i32) -> &Building {
        let building = &mut self.buildings[site.0];
        building.health = (building.health - damage).max(0);
        if !building.stands() {
            building.footprint.cells().for_each(|cell| self.ground.set(cell, None));
        }
        building
    }

    /// Rounded down, so that 100 means all.
    pub(super) fn percent_destroyed(&self) -> u8 {
        let fallen = self.prizes.len() - self.prizes().count();
        (fallen * 100 / self.prizes.len().max(1)) as u8
    }

    pub(super) fn is_razed(&self) -> bool {
        self.prizes().next().is_none()
    }

    /// Each star earned, by the deed that earned it.
    pub(super) fn stars(&self) -> impl Iterator<Item = &'static str> + use<> {
        let hall_stands = self.prizes().any(|(_, prize)| prize.figures.kind == Kind::TownHall);
        let deeds = [
            (self.percent_destroyed() >= 50, "half the village"),
            (!hall_stands, "the town hall"),
            (self.is_razed(), "the whole village"),
        ];
        deeds.into_iter().filter_map(|(done, deed)| done.then_some(deed))
    }
}

impl Index<Site> for Town {
    type Output = Building;

    fn index(&self, site: Site) -> &Building {
        &self.buildings[site.0]
    }
}
