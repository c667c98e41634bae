//! Making, following, entering and leaving a tournament.

use std::ops::RangeInclusive;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use tiltyard_protocol::server::Error;
use tiltyard_protocol::tournament::CreateTournament;
use tiltyard_protocol::tournament::{NAME_LENGTH, Tournament};
use tiltyard_protocol::{ErrorCode, Player, TournamentId};

use super::contests::{self, Contests, LISTED};
use super::queries::{self, MOST_ENTRANTS, TournamentRow};
use crate::accounts::players;
use crate::base::settings::line;
use crate::hall::{Hall, Visitor};
use crate::net::connection::{Encoded, Stamp};
use crate::net::limits::{Address, Rate};
use crate::services::Services;

const LENGTH: RangeInclusive<f64> = 0.05..=720.0;
const DELAY: RangeInclusive<f64> = 0.0..=10_080.0;

struct Makers(Rate<Address>);

impl Default for Makers {
    fn default() -> Self {
        let refusal = "Too many tournaments from your address. Try again in a few minutes.";
        Self(Rate::new(30_u32, Duration::from_hours(1), refusal))
    }
}

fn bad(message: String) -> Error {
    Error::new(ErrorCode::BadOptions, message)
}

fn minutes(field: &str, minutes: f64, range: RangeInclusive<f64>) -> Result<SignedDuration, Error> {
    match range.contains(&minutes) {
        true => Ok(SignedDuration::from_secs_f64(60.0 * minutes)),
        false => Err(bad(format!("`{field}` must be from {} to {}.", range.start(), range.end()))),
    }
}

pub(crate) fn not_open(id: TournamentId) -> Error {
    Error::new(ErrorCode::NotFound, format!("There is no open tournament {id}. It may have ended."))
}

pub(crate) async fn create(
    services: &Services,
    visitor: &Visitor,
    request: CreateTournament,
) -> Result<(), Error> {
    let Services { catalog, hall, store, .. } = services;
    let Stamp { tournament: id, is_repeat, .. } = visitor.connection.stamp();
    if is_repeat && queries::with_entrants(store, id, 0).await?.is_some() {
        return follow(services, visitor, id).await;
    }
    let mode = catalog.find(&request.game, &request.mode)?;
    if !mode.is_versus() || !mode.listing().has_queue() {
        return Err(bad(format!("A tournament is for a duel or the race, not {mode}.")));
    }
    let name =
        line::<NAME_LENGTH>(&request.name).map_err(|cause| bad(format!("For `name`, {cause}.")))?;
    let starts_at =
        Timestamp::now() + minutes("starts_in_minutes", request.starts_in_minutes, DELAY)?;
    let ends_at = starts_at + minutes("minutes", request.minutes, LENGTH)?;
    let maker = players::speaker(&services.store, visitor.named()?.id).await?;
    hall.check_open()?;
    hall.feature::<Makers>().0.take(visitor.caller.address)?;
    let about = Tournament {
        id,
        name,
        game: mode.game().into(),
        mode: mode.name().into(),
        programs: request.programs || maker.program,
        maker: Some(maker.name),
        starts_at,
        ends_at,
        ..Default::default()
    };
    let created =
        queries::create_tournament(store, &about, maker.id, visitor.caller.address).await?;
    created.map_err(|limit| Error::new(ErrorCode::LimitReached, limit))?;
    Contests::of(hall)
        .add(TournamentRow { about, maker: maker.id, ended: false, entrants: Vec::new() }, mode);
    follow(services, visitor, id).await
}

pub(crate) async fn follow(
    services: &Services,
    visitor: &Visitor,
    id: TournamentId,
) -> Result<(), Error> {
    let Services { hall, store, .. } = services;
    if Contests::of(hall).follow(visitor, id) {
        return Ok(());
    }
    // An entrant's own rank may be anywhere.
    let most = match &visitor.player {
        Some(player) if queries::has_entered(store, id, player.id).await? => MOST_ENTRANTS,
        _ => LISTED as u32,
    };
    let unknown = || Error::new(ErrorCode::NotFound, format!("There is no tournament {id}."));
    let row = queries::with_entrants(store, id, most).await?.ok_or_else(unknown)?;
    visitor.connection.budget().charge_snapshot(row.cost());
    let message = contests::message(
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
    let (Services { hall, limiter, store, .. }, player) = (services, visitor.named()?);
    let (about, _) = Contests::of(hall).open(id).ok_or_else(|| not_open(id))?;
    if player.program && !about.programs {
        return Err(Error::new(ErrorCode::NotAllowed, "That tournament is for people only."));
    }
    limiter.tables.take(visitor.caller.address)?;
    Contests::of(hall).hold_pairing(hall, player.id);
    let left = queries::current_tournament(store, player.id).await?;
    if !queries::enter_tournament(store, id, player.id).await? {
        return Err(Error::new(ErrorCode::LimitReached, "That tournament is full."));
    }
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
        && let Some(left) = queries::current_tournament(store, player).await?
    {
        queries::step_out(store, player).await?;
        Contests::of(hall).touch([left]);
    }
    Ok(())
}

/// On whose authority a player may cancel an open tournament.
pub(crate) fn canceller(
    hall: &Hall,
    player: &Player,
    id: TournamentId,
) -> Result<&'static str, Error> {
    match Contests::of(hall).open(id).ok_or_else(|| not_open(id))? {
        (_, maker) if maker == player.id => Ok("its maker"),
        _ if player.moderator => Ok("moderator"),
        _ => Err(Error::new(ErrorCode::NotAllowed, "Only its maker or a moderator can cancel it.")),
    }
}
