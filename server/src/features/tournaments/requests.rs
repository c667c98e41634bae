//! Making, following, entering and leaving a tournament.

use tiltyard_protocol::server::Error;
use tiltyard_protocol::tournament::CreateTournament;
use tiltyard_protocol::{ErrorCode, Player, TournamentId};

use super::contests::Contests;
use super::entries::{self, not_open};
use super::making::Plan;
use super::message::{LISTED, message};
use super::queries::{self, MOST_ENTRANTS};
use super::schedule;
use crate::accounts::{players, sign_ins};
use crate::hall::{Hall, Visitor};
use crate::net::connection::{Encoded, Stamp};
use crate::services::Services;

pub(crate) async fn create(
    services: &Services,
    visitor: &Visitor,
    request: CreateTournament,
) -> Result<(), Error> {
    let Services { catalog, hall, limiter, store, .. } = services;
    let Stamp { tournament: id, is_repeat, .. } = visitor.connection.stamp();
    if is_repeat && queries::with_entrants(store, id, 0).await?.is_some() {
        return follow(services, visitor, id).await;
    }
    let (maker, from) =
        (players::speaker(store, visitor.named()?.id).await?, visitor.caller.address);
    // Each name on a roster takes a query, whether or not the request is granted.
    limiter.tables.take(from)?;
    let plan = &Plan::of(&request, id, Some(&maker), store, catalog).await?;
    hall.check_open()?;
    limiter.new_tournaments.take(from)?;
    store.transact_surely(|db, _| Box::pin(plan.store(db, Some(from)))).await??;
    store.retry(|| schedule::take_up(store, hall, catalog, id)).await;
    follow(services, visitor, id).await
}

pub(crate) async fn follow(
    services: &Services,
    visitor: &Visitor,
    id: TournamentId,
) -> Result<(), Error> {
    let Services { catalog, hall, store, .. } = services;
    if Contests::of(hall).follow(visitor, id) {
        return Ok(());
    }
    // An entrant's own rank may be anywhere.
    let most = match &visitor.player {
        Some(player) if entries::has_entered(store, id, player.id).await? => MOST_ENTRANTS,
        _ => LISTED as u32,
    };
    let unknown = || Error::new(ErrorCode::NotFound, format!("There is no tournament {id}."));
    let row = queries::with_entrants(store, id, most).await?.ok_or_else(unknown)?;
    visitor.connection.budget().charge_snapshot(row.cost());
    if !row.ended {
        schedule::take_up(store, hall, catalog, id).await?;
        Contests::of(hall).follow(visitor, id);
    }
    let message = message(
        &row,
        row.describe(LISTED),
        visitor.player.as_ref().map(|it| it.id),
        &visitor.caller,
    );
    visitor.connection.send_snapshot(&Encoded::of(&message));
    Ok(())
}

pub(crate) async fn enter(
    services: &Services,
    visitor: &Visitor,
    id: TournamentId,
) -> Result<(), Error> {
    let Services { catalog, hall, limiter, store, .. } = services;
    visitor.named()?;
    limiter.tables.take(visitor.caller.address)?;
    // The host may have taken off the mark of a program since the hello.
    let player = sign_ins::current(store, visitor.own_visit()?).await?.player;
    // The next of a series is listed a moment before the hall has it.
    schedule::take_up(store, hall, catalog, id).await?;
    let (about, _) = Contests::of(hall).open(id).ok_or_else(|| not_open(id))?;
    if player.program && !about.programs {
        return Err(Error::new(ErrorCode::NotAllowed, "That tournament is for people only."));
    }
    Contests::of(hall).hold_pairing(hall, player.id);
    let left = entries::current(store, player.id).await?;
    entries::enter(store, id, player.id).await??;
    if left != Some(id) {
        Contests::of(hall).touch(left.into_iter().chain([id]));
    }
    hall.leave_result(player.id);
    follow(services, visitor, id).await
}

pub(crate) async fn step_out(services: &Services, visitor: &Visitor) -> Result<(), Error> {
    let (Services { hall, store, .. }, player) = (services, visitor.named()?.id);
    // Looking first keeps idle requests away from the disk.
    if Contests::of(hall).hold_pairing(hall, player)
        && let Some(left) = entries::current(store, player).await?
    {
        entries::step_out(store, player).await?;
        Contests::of(hall).touch([left]);
    }
    Ok(())
}

/// On whose authority a player may cancel an open tournament.
pub(crate) enum Canceller {
    Maker,
    Moderator,
}

pub(crate) fn canceller(
    hall: &Hall,
    player: &Player,
    id: TournamentId,
) -> Result<Canceller, Error> {
    match Contests::of(hall).open(id).ok_or_else(|| not_open(id))? {
        (_, maker) if maker == player.id => Ok(Canceller::Maker),
        _ if player.moderator => Ok(Canceller::Moderator),
        _ => Err(Error::new(ErrorCode::NotAllowed, "Only its maker or a moderator can cancel it.")),
    }
}
