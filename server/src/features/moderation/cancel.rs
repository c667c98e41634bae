//! Cancelling a tournament from a client. It goes on record, as any order does.

use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, TournamentId};

use super::actions::{MAKER, MODERATOR};
use super::orders::{self, Order};
use crate::accounts::{players, sign_ins};
use crate::features::tournaments::requests::{self, Canceller};
use crate::features::tournaments::{self, entries};
use crate::hall::Visitor;
use crate::services::Services;

pub(crate) async fn cancel_tournament(
    services: &Services,
    visitor: &Visitor,
    id: TournamentId,
) -> Result<(), Error> {
    let Services { hall, store, .. } = services;
    let player = sign_ins::current(store, visitor.own_visit()?).await?.player;
    match requests::canceller(hall, &player, id) {
        // The last hall has cancelled it.
        Err(gone) if gone.code == ErrorCode::NotFound && visitor.connection.stamp().is_repeat => {}
        canceller => {
            let role = match canceller? {
                Canceller::Maker => MAKER,
                Canceller::Moderator => {
                    players::speaker(store, player.id).await?;
                    MODERATOR
                }
            };
            let cancelling =
                orders::act(store, format!("{role} {}", player.name), Order::Cancel(id), None);
            cancelling.await?.map_err(|_| entries::not_open(id))?;
            tournaments::note_change(hall, Some(id));
        }
    }
    requests::follow(services, visitor, id).await
}
