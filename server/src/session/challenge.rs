//! Whether a challenge may be made, and on what terms.

use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::client::{Challenge, Create};
use tiltyard_protocol::http::Record;
use tiltyard_protocol::server::{Error, Terms};

use crate::accounts::players;
use crate::archive::insights;
use crate::features::champions;
use crate::hall::Visitor;
use crate::matches::MatchSetup;
use crate::services::Services;

pub(super) async fn send(
    services: &Services,
    visitor: &Visitor,
    request: Challenge,
) -> Result<(), Error> {
    let Services { catalog, hall, store, .. } = services;
    let mode = catalog.find(&request.game, &request.mode)?;
    let mut table = Create { options: request.options, seats: Some(2), ..Create::default() };
    champions::requests::fill_in(services, visitor, mode, &mut table).await?;
    let options = table.options.unwrap_or_default();
    MatchSetup::check_options(mode, &options, 2)?;
    MatchSetup::check_for_people(mode, &options)?;
    let from = players::speaker(store, visitor.named()?.id).await?;
    let to = players::require(store, &request.to).await?.player;
    let can_be_rated =
        mode.listing().is_rated() && options.is_empty() && from.program == to.program;
    if to.id == from.id {
        return Err(Error::new(ErrorCode::NotAllowed, "You cannot challenge yourself."));
    }
    if from.program && !to.program {
        return Err(Error::new(ErrorCode::NotAllowed, "A program cannot challenge a person."));
    }
    if request.rated && !can_be_rated {
        return Err(Error::bad_options(
            "A rated challenge is in a rated mode, with no options, and not between a person and a program.",
        ));
    }
    let records = insights::head_to_head(store, &from.name, &to.name).await?;
    let record = records.into_iter().find(|it| it.game == mode.game() && it.mode == mode.name());
    let Record { wins, losses, draws, .. } = record.unwrap_or_default();
    let terms = Terms { opponent: to.name, rated: request.rated, wins, losses, draws };
    hall.challenge(visitor, to.id, (mode, options), terms)
}
