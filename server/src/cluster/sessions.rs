//! The two halves of a session in a hall of several nodes: one has the socket, and one is with the hall.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tiltyard_protocol::client::{ClientMessage, Hello};
use tiltyard_protocol::server::{Ended, Error, Left, ServerMessage};
use tiltyard_protocol::{MatchId, PlayerId, TournamentId};

use super::edge::Edge;
use crate::archive::replays;
use crate::features::tournaments;
use crate::hall::Visitor;
use crate::matches::unfinished;
use crate::net::caller::Caller;
use crate::net::connection::inbound::Inbound;
use crate::net::connection::{CloseCode, CloseReason, Closed, Connection, Encoded};
use crate::services::Services;
use crate::session::Session;

/// What the next hall needs in order to take a client in without its noticing.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Returning {
    pub(crate) hello: Hello,
    pub(crate) player: Option<PlayerId>,
    pub(crate) follows_hall: bool,
    pub(crate) tournament: Option<TournamentId>,
    /// The match that it is being shown.
    pub(crate) shown: Option<MatchId>,
}

/// The half that has the socket.
pub(super) async fn forward(mut session: Session, edge: &Edge, number: u64) {
    let closed = loop {
        match session.next().await.map(|message| edge.forward(number, message)) {
            Ok(Ok(())) => {}
            Ok(Err(error)) => session.refuse(error),
            Err(closed) => break closed,
        }
    };
    edge.hang_up(number);
    Box::pin(session.close(closed)).await;
}

/// The half that is with the hall.
pub(crate) fn start(
    services: &Arc<Services>,
    connection: Arc<Connection>,
    caller: Caller,
    returning: Option<Returning>,
) {
    let mut session = Session::new(services, connection, caller);
    let Some(returning) = returning else {
        return drop(services.sessions.spawn(session.serve(())));
    };
    services.sessions.spawn(async move {
        let closed = match Box::pin(session.take_back(returning)).await {
            Ok(visitor) => session.converse(&visitor).await,
            Err(error) => Closed(Some(CloseReason { close_code: CloseCode::Again, error })),
        };
        Box::pin(session.close(closed)).await;
    });
}

impl Session {
    async fn take_back(&self, returning: Returning) -> Result<Visitor, Error> {
        let Services { hall, store, .. } = &*self.services;
        let visitor =
            self.admit(Inbound::Other(ClientMessage::Hello(returning.hello).into()), true).await?;
        if let Some(id) = returning.shown.filter(|_| self.connection.attendance().is_none())
            && hall.watch(&visitor, id).is_err()
        {
            // It has ended or parked while there was no hall to say so.
            let last = match replays::find(store, id).await? {
                Some(stored) => {
                    ServerMessage::Ended(Ended { match_id: id, outcome: stored.summary.outcome })
                }
                None => {
                    let parked = unfinished::find(store, id)
                        .await?
                        .map(|(setup, tick)| setup.parked(tick, &self.services.catalog));
                    ServerMessage::Left(Left { parked })
                }
            };
            // It may have been paired meanwhile.
            self.connection.send_in_hall(&Encoded::of(&last));
        }
        self.connection.repeat_attendance();
        if returning.follows_hall {
            hall.follow(&visitor);
        }
        if let Some(id) = returning.tournament {
            tournaments::requests::follow(&self.services, &visitor, id).await?;
        }
        Ok(visitor)
    }
}
