//! The daily game: one try each, and no look at it beforehand.

use tiltyard_games::{Catalog, Mode};
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, MatchId, Seat};

use super::queries;
use crate::base::day;
use crate::base::entropy::random_bytes;
use crate::db::server_row;
use crate::hall::{Visitor, seated};
use crate::matches::{MatchSetup, Opening};
use crate::services::Services;

pub(crate) async fn begin(services: &Services, visitor: &Visitor, game: &str) -> Result<(), Error> {
    let Services { catalog, hall, store, .. } = services;
    let (mode, today) = (mode(catalog, game)?, day::today());
    let player = hall.ready_player(visitor)?;
    let setup = MatchSetup::daily(
        mode,
        seated(&player, Seat(0)),
        today,
        &server_row::secret(store, random_bytes()).await?,
    );
    let message = match queries::has_ended(store, player.id, today).await? {
        None if queries::begin(store, &setup).await? => {
            return hall.play_alone(visitor, setup, Opening::New { host_wait: None });
        }
        Some(true) => "You have had today's try. A new maze opens at midnight UTC.",
        _ => "You have begun today's maze, and it is saved. Resume it.",
    };
    Err(Error::new(ErrorCode::AlreadyPlayed, message))
}

pub(crate) async fn check_may_watch(
    services: &Services,
    visitor: &Visitor,
    id: MatchId,
) -> Result<(), Error> {
    let closed = services.hall.running(id).filter(|it| !it.policy.can_watch);
    let Some(day) = closed.and_then(|it| it.setup.day).filter(|it| day::is_open(*it)) else {
        return Ok(());
    };
    match &visitor.player {
        Some(player)
            if queries::has_ended(&services.store, player.id, day).await? == Some(true) =>
        {
            Ok(())
        }
        _ => Err(Error::new(
            ErrorCode::NotAllowed,
            "That is the daily maze. Finish your own try, and you can watch others.",
        )),
    }
}

/// What is played each day, in the game of that name.
pub(crate) fn mode(catalog: &Catalog, game: &str) -> Result<Mode, Error> {
    let mut dailies = catalog.modes().iter().filter(|mode| mode.daily().is_some());
    let known = Vec::from_iter(dailies.clone().map(Mode::game)).join(", ");
    let found = dailies.find(|mode| mode.game().eq_ignore_ascii_case(game.trim()));
    found.copied().ok_or_else(|| {
        Error::new(ErrorCode::UnknownGame, format!("The only daily game is {known}."))
    })
}
