//! What a class and its boons add up to, and how a champion is shown.

use tiltyard_protocol::PlayerId;
use tiltyard_protocol::arena::champion::Champion;
use tiltyard_protocol::arena::feint::{Entity, Move, Sheet};
use tiltyard_protocol::arena::{Armor, Class, Loadout, Weapon};
use tiltyard_protocol::http::ChampionCard;

use super::boons::{Boon, Luck};
use crate::arena::feint::{Build, Duelist};

const NAMELESS: &str = "Nameless";
/// For a gilded blade.
const COINS_A_POINT: i32 = 25;
const MOST_GILDING: i32 = 5;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Outfit {
    pub(crate) build: Build,
    pub(crate) luck: Luck,
}

impl Outfit {
    pub(crate) fn new<'a>(
        class: Class,
        boons: impl IntoIterator<Item = &'a Boon>,
        coins: i32,
    ) -> Self {
        use Move::*;
        let mut build = if class == Class::Wizard {
            let build = Build::of(Loadout::new(class, Weapon::Staff, Armor::None));
            let mut build = build.with_moves(&[Strike, Feint, Guard, Fireball]);
            (build.max_health, build.max_spell_points, build.blows) = (56, 12, [7, 7, 7]);
            build
        } else {
            let mut build = Build::of(Loadout::new(Class::Fighter, Weapon::Sword, Armor::Leather));
            (build.max_health, build.blows) = (60, [8, 6, 6]);
            build
        };
        (build.speed, build.percent_taken) = (10, 100);
        let mut luck = Luck::default();
        boons.into_iter().for_each(|boon| (boon.grant)(&mut build, &mut luck));
        let gilding = if luck.is_gilded { MOST_GILDING.min(coins / COINS_A_POINT) } else { 0 };
        build.blows = build.blows.map(|blow| blow + gilding);
        Self { build, luck }
    }

    pub(crate) fn of(champion: &Champion) -> Self {
        Self::new(champion.class, boons_of(champion), champion.coins.into())
    }

    /// As far as the view tells: a gilded blade is taken to add nothing.
    pub(crate) fn duelist(entity: &Entity) -> Duelist {
        let boons = entity.sheet.iter().flat_map(|sheet| &sheet.boons);
        Duelist::of(
            entity,
            Self::new(entity.kind, boons.filter_map(|it| Boon::named(&it.id)), 0).build,
        )
    }
}

/// Each once, and none that its class cannot have.
fn boons_of(champion: &Champion) -> impl Iterator<Item = &'static Boon> {
    let ids = champion.boons.iter().enumerate();
    let firsts = ids.filter(|&(place, id)| !champion.boons[..place].contains(id));
    let boons = firsts.filter_map(|(_, id)| Boon::named(id));
    boons.filter(|boon| boon.class.is_none_or(|class| class == champion.class))
}

pub(crate) fn sheet(champion: &Champion) -> Sheet {
    Sheet {
        name: champion.name.as_deref().unwrap_or(NAMELESS).into(),
        owner: champion.owner.clone(),
        colours: champion.colours,
        boons: boons_of(champion).map(Boon::shown).collect(),
        ..Sheet::default()
    }
}

/// With no `fate`, which only its run can tell.
pub fn card(champion: &Champion) -> ChampionCard {
    let Sheet { name, owner, colours, boons, .. } = sheet(champion);
    let Loadout { class, weapon, armor } = Outfit::of(champion).build.loadout;
    let (owner, house) = (owner.unwrap_or_default(), champion.owner_id.is_none());
    ChampionCard { name, owner, house, class, colours, weapon, armor, boons, fate: String::new() }
}

/// True if it is that player's.
pub(crate) fn hide_names(champion: &mut Champion, owner: PlayerId) -> bool {
    let is_theirs = champion.owner_id == Some(owner);
    if is_theirs {
        (champion.name, champion.owner, champion.owner_id) = (None, None, None);
    }
    is_theirs
}
