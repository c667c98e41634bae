//! What the page `/moderate` asks for. Its other orders come as lines of chat.

use tiltyard_protocol::moderation::{ActionList, PlayerList, ReportList};
use tiltyard_protocol::server::{Error, ServerMessage};
use tiltyard_protocol::{ErrorCode, Player};

use super::actions::{self, Action, MODERATOR};
use super::orders::{self, Order, PlayerOrder};
use super::reports;
use crate::accounts::{players, sign_ins};
use crate::hall::Visitor;
use crate::services::Services;

const REPORTS_AT_ONCE: usize = 10;
/// No report is added to a list that is so long, which keeps it within a client's backlog.
const LIST_BYTES: usize = 32 << 10;
const ROWS_AT_ONCE: usize = 50;

/// The store is asked each time, so a demotion, a ban or the end of a sign-in holds at once.
pub(super) async fn moderator(
    services: &Services,
    visitor: &Visitor,
    deed: &str,
) -> Result<Player, Error> {
    let player = sign_ins::current(&services.store, visitor.own_visit()?).await?.player;
    if !player.moderator {
        return Err(Error::new(ErrorCode::NotAllowed, format!("Only a moderator can {deed}.")));
    }
    Ok(player)
}

pub(crate) async fn list_reports(
    services: &Services,
    visitor: &Visitor,
    offset: u32,
) -> Result<(), Error> {
    let Services { hall, store, .. } = services;
    let reader = moderator(services, visitor, "read the reports").await?;
    let ids = reports::ids(store, true, Some(reader.id)).await?;
    let mut list = ReportList { reports: Vec::new(), offset, total: ids.len() as u32 };
    for &id in ids.iter().skip(offset as usize).take(REPORTS_AT_ONCE) {
        list.reports.extend(reports::find(store, id, |row| hall.is_online(row.player.id)).await?);
        if serde_json::to_vec(&list).is_ok_and(|json| json.len() > LIST_BYTES) {
            break;
        }
    }
    visitor.connection.send(&ServerMessage::Reports(list));
    Ok(())
}

pub(crate) async fn list_players(
    services: &Services,
    visitor: &Visitor,
    search: &str,
) -> Result<(), Error> {
    let Services { hall, store, .. } = services;
    moderator(services, visitor, "list the players").await?;
    let rows = players::search(store, search, ROWS_AT_ONCE as u32 + 1).await?;
    let shown = rows.iter().take(ROWS_AT_ONCE);
    let players = shown.map(|row| row.listed(hall.is_online(row.player.id))).collect();
    let more = rows.len() > ROWS_AT_ONCE;
    visitor.connection.send(&ServerMessage::Players(PlayerList { players, more }));
    Ok(())
}

pub(crate) async fn list_actions(
    services: &Services,
    visitor: &Visitor,
    offset: u32,
) -> Result<(), Error> {
    let reader = moderator(services, visitor, "read the record").await?;
    let rows = actions::latest(&services.store, reader.id, offset, ROWS_AT_ONCE as u32 + 1).await?;
    let more = rows.len() > ROWS_AT_ONCE;
    let actions = rows.into_iter().take(ROWS_AT_ONCE).map(Action::for_moderators).collect();
    visitor.connection.send(&ServerMessage::Actions(ActionList { actions, offset, more }));
    Ok(())
}

pub(crate) async fn dismiss_report(
    services: &Services,
    visitor: &Visitor,
    id: i64,
) -> Result<(), Error> {
    let Services { hall, store, .. } = services;
    let from = moderator(services, visitor, "dismiss a report").await?;
    // A muted moderator gives no orders.
    players::speaker(store, from.id).await?;
    let subject = reports::subject(store, id).await?.filter(|player| *player != from.id);
    let subject = subject
        .ok_or_else(|| Error::new(ErrorCode::NotFound, format!("There is no report {id}.")))?;
    let order = Order::About(subject, PlayerOrder::Dismiss { report: id });
    // The last hall may have dismissed it.
    if let Err(cause) =
        orders::act(store, format!("{MODERATOR} {}", from.name), order, None).await?
        && !(visitor.connection.stamp().is_repeat && cause == orders::dismissed_already(id))
    {
        return Err(Error::new(ErrorCode::NotAllowed, cause + "."));
    }
    hall.tell(from.id, format!("Done: dismiss report {id}"));
    Ok(())
}
