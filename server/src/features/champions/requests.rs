//! Copies champions, ghosts and vows into the options of a match, so that its replay needs nothing else.

use serde::Serialize;
use tiltyard_games::Mode;
use tiltyard_games::arena::champions::squire;
use tiltyard_protocol::arena::champion::Champion;
use tiltyard_protocol::arena::listings::CHAMPIONS;
use tiltyard_protocol::client::{Create, SetGhost};
use tiltyard_protocol::quest::listings::SOLO as QUEST;
use tiltyard_protocol::server::{Error, ServerMessage};
use tiltyard_protocol::{Name, Object, Player, text};

use super::{ghosts, queries};
use crate::accounts::players;
use crate::db::Store;
use crate::hall::Visitor;
use crate::matches::MatchSetup;
use crate::services::Services;

fn set(options: &mut Object, option: &str, value: impl Serialize) {
    options.insert(option.into(), serde_json::json!(value));
}

async fn champion_of(store: &Store, player: &Player) -> Result<Champion, Error> {
    Ok(queries::of_player(store, player.id).await?.map_or_else(squire, |it| it.champion()))
}

/// With the name that its owner has now.
async fn ghost_of(store: &Store, name: &str) -> Result<(String, Champion), Error> {
    let nobody = || Error::bad_options(format!("No player is named {}.", text::excerpt(name)));
    let Player { id, name, .. } =
        players::named(store, &Name::key_of(name)).await?.ok_or_else(nobody)?.player;
    let ghost = match (ghosts::of_house(&name), queries::of_player(store, id).await?) {
        (Some(ghost), _) => ghost,
        (_, Some(it)) if !it.is_withheld && !it.is_banned => ghosts::of(store, &it).await?,
        (_, Some(_)) => return Err(Error::bad_options(format!("{name}'s ghost is withheld."))),
        (_, None) => {
            return Err(Error::bad_options(format!(
                "{name} has no ghost: they have yet to end a quest."
            )));
        }
    };
    Ok((name, ghost))
}

/// For any `create` or `challenge`. A seeded run gets nothing, so that it is the same for everyone.
pub(crate) async fn fill_in(
    Services { hall, store, .. }: &Services,
    visitor: &Visitor,
    mode: Mode,
    request: &mut Create,
) -> Result<(), Error> {
    let options = request.options.get_or_insert_default();
    MatchSetup::check_asked(mode, options)?;
    if mode.filled_in().is_empty() {
        return Ok(());
    }
    // A ghost is too much work to make for someone who cannot play.
    let player = &hall.ready_player(visitor)?;
    if QUEST.is(mode.game(), mode.name()) && request.seed.is_none() {
        set(options, "vows", queries::vows(store, player.id).await?);
        set(options, "ghosts", ghosts::for_quest(store, player).await?);
    } else if CHAMPIONS.is(mode.game(), mode.name()) {
        let ghost = options.get("ghost").and_then(|name| name.as_str()).map(str::to_owned);
        let seats = *request.seats.get_or_insert(if ghost.is_some() { 1 } else { 2 });
        set(options, "host", champion_of(store, player).await?);
        if let Some(name) = ghost {
            if seats != 1 || request.bot.is_some() {
                return Err(Error::bad_options(
                    "A `ghost` is fought alone: leave out `seats` and `bot`.",
                ));
            }
            let (name, ghost) = ghost_of(store, &name).await?;
            set(options, "ghost", name);
            set(options, "guest", ghost);
        }
    }
    Ok(())
}

/// The options that a player adds to a table of that mode, by joining it.
pub(crate) async fn brought(store: &Store, player: &Player, mode: Mode) -> Result<Object, Error> {
    let mut options = Object::new();
    if CHAMPIONS.is(mode.game(), mode.name()) {
        set(&mut options, "guest", champion_of(store, player).await?);
    }
    Ok(options)
}

/// For a match whose options were filled in some time ago: takes out the names of those who have
/// since been muted or banned, or have withheld their ghosts.
pub(crate) async fn hide_withdrawn(
    store: &Store,
    mode: Mode,
    setup: &mut MatchSetup,
) -> Result<(), Error> {
    for lender in setup.lenders.clone() {
        let is_seated = setup.players.iter().any(|player| player.id == lender);
        let stored = queries::of_player(store, lender).await?;
        if stored.is_none_or(|it| it.champion().name.is_none() || (it.is_withheld && !is_seated)) {
            mode.strip_loan(&mut setup.options, lender);
        }
    }
    Ok(())
}

pub(crate) async fn set_ghost(
    services: &Services,
    visitor: &Visitor,
    request: SetGhost,
) -> Result<(), Error> {
    let player = visitor.named()?.id;
    services.limiter.ghost_changes.take(player)?;
    queries::withhold(&services.store, player, request.withheld).await?;
    visitor.connection.send(&ServerMessage::GhostSet(request));
    Ok(())
}
