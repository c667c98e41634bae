//! Carries out, in the running hall, what hosts and moderators have put on record. A host's command
//! is another process, so the database is the only way between them, and no port is open for it.

use std::collections::HashMap;
use std::time::Duration;

use tiltyard_games::Catalog;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, PlayerId};
use tokio::time::sleep;

use super::actions::{self, Action, Verb};
use crate::accounts::players::{self, PlayerRow, deleted};
use crate::db::{Store, StoreError, parse};
use crate::features::tournaments;
use crate::hall::Hall;

const POLL: Duration = Duration::from_millis(250);
/// For the last results to be read, before a drained server stops.
const LINGER: Duration = Duration::from_secs(1);

/// A crash may have come between an order and its effect on a match.
pub(crate) async fn catch_up(store: &Store, hall: &Hall) -> Result<(), StoreError> {
    let seated = hall.seated();
    let rows = players::among(store, &seated).await?.into_iter();
    let mut rows: HashMap<_, _> = rows.map(|row| (row.player.id, row)).collect();
    seated.into_iter().for_each(|player| expel_if_barred(hall, player, rows.remove(&player)));
    Ok(())
}

pub(super) async fn follow_record(store: &Store, hall: &Hall, catalog: &Catalog) {
    let mut last = 0;
    while !hall.is_draining() || hall.counts().matches > 0 {
        sleep(POLL).await;
        // What cannot be read now is tried again.
        for action in actions::pending_actions(store, last).await.unwrap_or_default() {
            let Ok(did_something) = enforce(store, hall, catalog, &action).await else { break };
            last = action.id;
            if did_something {
                // A log outlives a deletion, so the names and the reason are left to `actions`.
                let player = action.player_id.map(tracing::field::display);
                tracing::info!(action = action.id, player, "{}", action.verb);
            }
            let _ = actions::settle_action(store, action.id, did_something).await;
        }
    }
    tracing::info!("drained");
    sleep(LINGER).await;
}

fn expel_if_barred(hall: &Hall, player: PlayerId, row: Option<PlayerRow>) {
    if let Err(error) = row.ok_or_else(deleted).and_then(PlayerRow::unless_banned) {
        hall.turn_out(player, error);
        hall.forfeit(player);
    }
}

/// False if there was nobody to do it to.
async fn enforce(
    store: &Store,
    hall: &Hall,
    catalog: &Catalog,
    action: &Action,
) -> Result<bool, StoreError> {
    let Some(id) = action.player_id else {
        match action.verb {
            Verb::Announce => hall.announce(action.subject.clone()),
            Verb::Drain => hall.drain(),
            Verb::Schedule => {
                tournaments::schedule::take_up(store, hall, catalog, parse(&action.subject)?)
                    .await?
            }
            Verb::Cancel => tournaments::note_change(hall, action.subject.parse().ok()),
            _ => {}
        }
        return Ok(true);
    };
    if matches!(action.verb, Verb::Mute | Verb::Ban | Verb::Delete | Verb::Rename) {
        hall.unsay(id);
    }
    tournaments::note_order(store, hall, id).await?;
    if action.verb == Verb::Delete {
        hall.forget_chat_of(id);
        // The player is told once it is true of the files. If this fails, `erase` tries again.
        let _ = store.clear_residue().await;
    }
    let kicked = |what: &str| {
        let reason = action.reason.as_ref().map_or(".".into(), |reason| format!(": {reason}"));
        Error::new(ErrorCode::Kicked, format!("{what}{reason}"))
    };
    match (action.verb, players::find(store, id).await?) {
        (Verb::Kick, _) => {
            return Ok(hall.turn_out(id, kicked("You have been sent out of the hall")));
        }
        (Verb::Reset, _) => _ = hall.turn_out(id, kicked("The host has reset your sign-ins")),
        (Verb::Unpublish, _) => hall.tell(id, "The host has taken your village down.".into()),
        (Verb::Ban | Verb::Delete, row) => expel_if_barred(hall, id, row),
        (Verb::Mute | Verb::Unmute, Some(row)) => {
            hall.mute(id, row.muted_until());
            hall.tell(
                id,
                row.mute.map_or("You may chat again.".into(), |mute| mute.explain("muted")),
            )
        }
        (
            Verb::Rename | Verb::Promote | Verb::Demote | Verb::Person,
            Some(PlayerRow { player, .. }),
        ) => {
            hall.update(&player);
            let news = match action.verb {
                Verb::Rename => format!("The host has renamed you {}.", player.name),
                Verb::Promote => "You are a moderator. In chat: /mute, /kick or /ban NAME.".into(),
                Verb::Person => "You are no longer marked as a program.".into(),
                _ => "You are no longer a moderator.".into(),
            };
            hall.tell(id, news);
        }
        _ => {}
    }
    Ok(true)
}
