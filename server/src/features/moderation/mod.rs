//! Orders of hosts and moderators, the record of them, and players' reports.

pub(crate) mod actions;
mod cancel;
mod chat_order;
mod chores;
mod deletion;
mod enforcing;
pub(crate) mod orders;
mod reporting;
pub(crate) mod reports;
mod requests;
mod typed_name;

use tiltyard_games::Catalog;

pub(crate) use self::cancel::cancel_tournament;
pub(crate) use self::chat_order::ChatOrder;
pub(crate) use self::enforcing::catch_up;
pub(crate) use self::reporting::{greet, report};
pub(crate) use self::requests::{dismiss_report, list_actions, list_players, list_reports};
use crate::db::Store;
use crate::hall::Hall;

/// Returns once the hall has been drained.
pub(crate) async fn run(store: &Store, hall: &Hall, catalog: &Catalog) {
    tokio::select! {
        () = enforcing::follow_record(store, hall, catalog) => {}
        () = chores::note_visits(store, hall) => {}
        () = chores::erase(store, catalog) => {}
        () = chores::expire(store, hall) => {}
    }
}
