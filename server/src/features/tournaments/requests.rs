//! Making, following, entering, leaving and cancelling a tournament.

use std::ops::RangeInclusive;

use jiff::{SignedDuration, Timestamp};
use tiltyard_protocol::client::CreateTournament;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::tournament::{NAME_LENGTH, Tournament};
use tiltyard_protocol::{ErrorCode, TournamentId};

use super::queries::{self, MOST_ENTRANTS, TournamentRow};
use crate::accounts::players;
use crate::base::settings::line;
use crate::features::moderation::orders::{self, Deed};
use crate::hall::{STANDINGS_LISTED, Visitor};
use crate::net::connection::Stamp;
use crate::services::Services;

const LENGTH: RangeInclusive<f64> = 0.05..=720.0;
const DELAY: RangeInclusive<f64> = 0.0..=10_080.0;

fn bad(message: String) -> Error {
    Error::new(ErrorCode::BadOptions, message)
}

fn minutes(field: &str, minutes: f64, range: RangeInclusive<f64>) -> Result<SignedDuration, Error> {
    match range.contains(&minutes) {
        true => Ok(SignedDuration::from_secs_f64(60.0 * minutes)),
        false => Err(bad(format!("`{field}` must be from {} to {}.", range.start(), range.end()))),
    }
}

fn not_open(id: TournamentId) -> Error {
    Error::new(ErrorCode::NotFound, format!("There is no open tournament {id}. It may have ended."))
}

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
    let mode = catalog.find(&request.game, &request.mode)?;
    if !mode.is_versus() || !mode.seats().contains(&2) {
        return Err(bad(format!("A tournament is for a duel or the race, not {mode}.")));
    }
    let name =
        line::<NAME_LENGTH>(&request.name).map_err(|cause| bad(format!("For `name`, {cause}.")))?;
    let starts_at =
        Timestamp::now() + minutes("starts_in_minutes", request.starts_in_minutes, DELAY)?;
    let ends_at = starts_at + minutes("minutes", request.minutes, LENGTH)?;
    let maker = players::speaker(&services.store, visitor.named()?.id).await?;
    hall.check_open()?;
    limiter.tournament(visitor.caller.address)?;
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
    hall.add_tournament(
        TournamentRow { about, maker: maker.id, ended: false, entrants: Vec::new() },
        mode,
    );
    follow(services, visitor, id).await
}

pub(crate) async fn follow(
    services: &Services,
    visitor: &Visitor,
    id: TournamentId,
) -> Result<(), Error> {
    let Services { hall, store, .. } = services;
    if hall.follow_tournament(visitor, id) {
        return Ok(());
    }
    // An entrant's own rank may be anywhere.
    let most = match &visitor.player {
        Some(player) if queries::has_entered(store, id, player.id).await? => MOST_ENTRANTS,
        _ => STANDINGS_LISTED as u32,
    };
    let unknown = || Error::new(ErrorCode::NotFound, format!("There is no tournament {id}."));
    let row = queries::with_entrants(store, id, most).await?.ok_or_else(unknown)?;
    visitor.connection.budget().charge_snapshot(row.cost());
    visitor.show_tournament(&row);
    Ok(())
}

pub(crate) async fn enter(
    services: &Services,
    visitor: &Visitor,
    id: TournamentId,
) -> Result<(), Error> {
    let (Services { hall, limiter, store, .. }, player) = (services, visitor.named()?);
    let (about, _) = hall.open_tournament(id).ok_or_else(|| not_open(id))?;
    if player.program && !about.programs {
        return Err(Error::new(ErrorCode::NotAllowed, "That tournament is for people only."));
    }
    limiter.table(visitor.caller.address)?;
    hall.hold_pairing(player.id);
    let left = queries::current_tournament(store, player.id).await?;
    if !queries::enter_tournament(store, id, player.id).await? {
        return Err(Error::new(ErrorCode::LimitReached, "That tournament is full."));
    }
    if left != Some(id) {
        hall.touch_tournaments(left.into_iter().chain([id]));
    }
    hall.note_entry(player.id);
    follow(services, visitor, id).await
}

pub(crate) async fn step_out(services: &Services, visitor: &Visitor) -> Result<(), Error> {
    let (Services { hall, store, .. }, player) = (services, visitor.named()?.id);
    // Looking first keeps idle requests away from the disk.
    if hall.hold_pairing(player)
        && let Some(left) = queries::current_tournament(store, player).await?
    {
        queries::step_out(store, player).await?;
        hall.touch_tournaments([left]);
    }
    Ok(())
}

pub(crate) async fn cancel(
    services: &Services,
    visitor: &Visitor,
    id: TournamentId,
) -> Result<(), Error> {
    let player = players::current(&services.store, visitor.own_visit()?).await?.player;
    if visitor.connection.stamp().is_repeat && services.hall.open_tournament(id).is_none() {
        return follow(services, visitor, id).await;
    }
    let role = match services.hall.open_tournament(id).ok_or_else(|| not_open(id))? {
        (_, maker) if maker == player.id => "its maker",
        _ if player.moderator => "moderator",
        _ => {
            return Err(Error::new(
                ErrorCode::NotAllowed,
                "Only its maker or a moderator can cancel it.",
            ));
        }
    };
    let cancelling =
        orders::act(&services.store, format!("{role} {}", player.name), Deed::Cancel(id), None);
    cancelling.await?.map_err(|_| not_open(id))?;
    services.hall.touch_tournaments([id]);
    follow(services, visitor, id).await
}
