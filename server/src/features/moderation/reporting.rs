//! A player's report, and telling the moderators that reports wait.

use tiltyard_games::house_bots;
use tiltyard_protocol::moderation::ReportPlayer;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::text::{self, CHAT_LENGTH};
use tiltyard_protocol::{ErrorCode, wording};

use super::reports::{self, NewReport};
use super::typed_name::{self, unclear};
use crate::accounts::{players, sign_ins};
use crate::hall::Visitor;
use crate::services::Services;

/// A muted player can report too, since only moderators read the reason.
pub(crate) async fn report(
    services: &Services,
    visitor: &Visitor,
    request: ReportPlayer,
) -> Result<(), Error> {
    let (Services { hall, limiter, store, .. }, visit) = (services, visitor.own_visit()?);
    let typed = text::printable(&request.reason);
    if typed.trim().chars().count() > CHAT_LENGTH {
        return Err(unclear(format!("A reason has at most {CHAT_LENGTH} characters.")));
    }
    limiter.chat.by_player.take(visit.player)?;
    limiter.reports.take(visitor.caller.address)?;
    let reporter = &sign_ins::current(store, visit).await?;
    let (player, reason) = match &request.name {
        Some(name) => (players::require(store, name).await?.player, typed.trim()),
        None => typed_name::split(store, "report", typed.trim()).await?,
    };
    if player.id == visit.player || house_bots::is_one(player.id) {
        return Err(Error::new(ErrorCode::NotAllowed, "You can report only another player."));
    }
    if reason.is_empty() {
        return Err(unclear(format!("Say why, too: /report {} REASON", player.name)));
    }
    let (at, lines) = (visitor.connection.stamp().sent_at, &hall.quote(player.id, visit.player));
    let new =
        &NewReport { at, reporter, address: &visit.address, player: player.id, reason, lines };
    let filed = store.transact_surely(|db, _| Box::pin(reports::file(db, new))).await?;
    let filed = filed.map_err(|limit| Error::new(ErrorCode::LimitReached, limit))?;
    // A log outlives a deletion, so it has no names and no words.
    tracing::info!(report = filed.id, player = %player.id, "report");
    hall.tell(visit.player, format!("Report received. {} is not told of it.", player.name));
    if !filed.is_quiet {
        let news = |home: &str| format!("{} has been reported: {home}/moderate", player.name);
        hall.tell_moderators([player.id, visit.player], news);
    }
    Ok(())
}

/// For someone who has just come in.
pub(crate) async fn greet(Services { hall, store, .. }: &Services, visitor: &Visitor) {
    let Some(moderator) = visitor.player.as_ref().filter(|it| it.moderator) else { return };
    // If the store cannot be read, the page says so.
    let open = reports::ids(store, true, Some(moderator.id)).await.unwrap_or_default();
    if !open.is_empty() {
        let count = wording::count(open.len() as u32, "open report");
        hall.tell(moderator.id, format!("{count}: {}/moderate", visitor.caller.home));
    }
}
