//! Champions, for a profile and for whoever seeks a ghost to fight.

use axum::Json;
use tiltyard_games::arena::champions::{card, describe, house};
use tiltyard_protocol::Player;
use tiltyard_protocol::arena::champion::Champion;
use tiltyard_protocol::http::{ChampionCard, ChampionPage, Champions};

use super::queries::{self, Stored};
use super::{fights, ghosts};
use crate::db::{Result, Store};
use crate::routing::{Failure, NoParams, Shared};

fn players_card(stored: &Stored) -> ChampionCard {
    let fate = stored.run.story.first().cloned().unwrap_or_default();
    ChampionCard { owner: stored.owner.clone(), fate, ..card(&stored.champion()) }
}

fn house_card(champion: &Champion) -> ChampionCard {
    ChampionCard { fate: "Has always haunted the hall.".into(), ..card(champion) }
}

fn habit(ghost: &Champion) -> String {
    ghost.habits.as_ref().map(describe).unwrap_or_default()
}

pub(crate) async fn page_of(store: &Store, player: &Player) -> Result<Option<ChampionPage>> {
    if let Some(ghost) = ghosts::of_house(&player.name) {
        return Ok(Some(ChampionPage {
            card: house_card(&ghost),
            habit: habit(&ghost),
            ..Default::default()
        }));
    }
    let Some(stored) = queries::of_player(store, player.id).await? else { return Ok(None) };
    Ok(Some(ChampionPage {
        card: players_card(&stored),
        score: stored.score,
        replay: stored.replay,
        withheld: stored.is_withheld || stored.is_banned,
        habit: habit(&ghosts::of(store, &stored).await?),
        fights: fights::of_ghost(store, player.id).await?,
        deeds: stored.run.story,
    }))
}

/// The 100 newest champions whose ghosts can be fought, and the house bots'
#[utoipa::path(get, path = "/api/v1/champions", tag = "hall",
    responses((status = OK, description = "The newest first", body = Champions)))]
pub(super) async fn champions(services: Shared, _: NoParams) -> Result<Json<Champions>, Failure> {
    let players = queries::latest(&services.store, true).await?;
    let champions =
        players.iter().map(players_card).chain(house().iter().map(house_card)).collect();
    Ok(Json(Champions { champions }))
}
