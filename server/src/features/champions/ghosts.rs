//! Makes ghosts: a champion, with the habits of its player's latest duels.

use serde::de::{DeserializeOwned, IntoDeserializer, value};
use tiltyard_games::Dice;
use tiltyard_games::arena::champions::{PastDuel, fit, house, read_moves};
use tiltyard_protocol::arena::Loadout;
use tiltyard_protocol::arena::champion::Champion;
use tiltyard_protocol::arena::listings::FEINT;
use tiltyard_protocol::http::{ReplaySummary, RoundSeat};
use tiltyard_protocol::{Player, PlayerId};

use super::queries::{self, Stored};
use crate::accounts::mutes;
use crate::archive::column::Column;
use crate::archive::search;
use crate::archive::selection::Search;
use crate::base::entropy::random_bytes;
use crate::db::{Result, Store};

const DUELS: u32 = 40;
/// With fewer duels, those of the champion's own run are added.
const FEWEST_DUELS: usize = 5;
/// One for each floor.
const IN_A_QUEST: usize = 3;

fn read<T: DeserializeOwned>(word: &str) -> Option<T> {
    T::deserialize(IntoDeserializer::<value::Error>::into_deserializer(word)).ok()
}

fn duel_of(summary: &ReplaySummary, player: PlayerId) -> Option<PastDuel> {
    let seat = summary.players.iter().find(|it| it.id == player)?.seat;
    let seats = &summary.rounds.first()?.seats;
    let (own, foe) = (seats.get(seat.index())?, seats.get(seat.other().index())?);
    let loadout =
        |it: &RoundSeat| Some(Loadout::new(read(&it.class)?, read(&it.weapon)?, read(&it.armor)?));
    let turns = own.turns.iter().zip(&foe.turns).map(|(own, foe)| {
        [own, foe].map(|turn| read(&turn.chosen).filter(|&it| it != Default::default()))
    });
    Some(PastDuel { loadouts: Some([loadout(own)?, loadout(foe)?]), turns: turns.collect() })
}

pub(super) async fn of(store: &Store, stored: &Stored) -> Result<Champion> {
    // A take-over has someone else's moves in it.
    let own = Search::default()
        .with(Column::Player, &stored.owner)
        .with(Column::Game, FEINT.game)
        .with(Column::Mode, FEINT.mode)
        .with(Column::TakenOver, false);
    let found = search::find(store, &own, DUELS).await?;
    let mut duels =
        Vec::from_iter(found.iter().filter_map(|it| duel_of(&it.summary, stored.owner_id)));
    if duels.len() < FEWEST_DUELS {
        duels.extend(read_moves(&stored.run.moves));
    }
    Ok(Champion { habits: Some(fit(&duels)), ..stored.champion() })
}

pub(super) fn of_house(owner: &str) -> Option<Champion> {
    house().into_iter().find(|it| it.owner.as_deref() == Some(owner))
}

/// Other players', by chance, and none whom this one has muted. The shallowest comes first.
pub(super) async fn for_quest(store: &Store, player: &Player) -> Result<Vec<Champion>> {
    let muted = mutes::of_player(store, player.id).await?;
    let mut others = queries::latest(store, player.program).await?;
    others.retain(|it| it.owner_id != player.id && !muted.contains(&it.owner));
    Dice::new(u128::from_le_bytes(random_bytes()).into(), 0).shuffle(&mut others);
    others.truncate(IN_A_QUEST);
    others.sort_by_key(|it| it.run.boons.len());
    let mut ghosts = Vec::new();
    for stored in &others {
        ghosts.push(of(store, stored).await?);
    }
    Ok(ghosts)
}
