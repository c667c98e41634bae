//! The daily game: one try each, and no look at it beforehand.

use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, MatchId, Seat};

use crate::day;
use crate::entropy::random_bytes;
use crate::hall::{Visitor, seated};
use crate::matches::Opening;
use crate::services::Services;
use crate::setup::MatchSetup;

pub(super) async fn begin(services: &Services, visitor: &Visitor, game: &str) -> Result<(), Error> {
    let Services { catalog, hall, store, .. } = services;
    let (mode, today) = (day::mode(catalog, game)?, day::today());
    let player = hall.ready_player(visitor)?;
    let setup = MatchSetup::daily(
        mode,
        seated(&player, Seat(0)),
        today,
        &store.daily_secret(random_bytes()).await?,
    );
    let message = match store.has_daily_ended(player.id, today).await? {
        None if store.begin_daily(&setup).await? => {
            return hall.play_alone(visitor, setup, Opening::New { host_wait: None });
        }
        Some(true) => "You have had today's try. A new maze opens at midnight UTC.",
        _ => "You have begun today's maze, and it is saved. Resume it.",
    };
    Err(Error::new(ErrorCode::AlreadyPlayed, message))
}

pub(super) async fn check_may_watch(
    services: &Services,
    visitor: &Visitor,
    id: MatchId,
) -> Result<(), Error> {
    let Some(day) =
        services.hall.live_match(id).and_then(|live| live.day).filter(|it| day::is_open(*it))
    else {
        return Ok(());
    };
    match &visitor.player {
        Some(player) if services.store.has_daily_ended(player.id, day).await? == Some(true) => {
            Ok(())
        }
        _ => Err(Error::new(
            ErrorCode::NotAllowed,
            "That is the daily maze. Finish your own try, and you can watch others.",
        )),
    }
}
