//! One client's task, from its `hello` to its close.

mod heartbeat;
mod requests;

use std::future::poll_fn;
use std::sync::Arc;
use std::time::Duration;

use tiltyard_protocol::client::ClientMessage;
use tiltyard_protocol::server::{Error, ServerMessage, Welcome};
use tiltyard_protocol::{ErrorCode, PROTOCOL, build};

use self::heartbeat::Heartbeat;
use crate::connection::inbound::Inbound;
use crate::connection::{CloseCode, CloseReason, Closed, Connection};
use crate::hall::Visitor;
use crate::limits::Address;
use crate::services::Services;

/// How long a peer has to take the last messages and hang up.
const CLOSE_PATIENCE: Duration = Duration::from_secs(1);

struct Session {
    services: Arc<Services>,
    connection: Arc<Connection>,
    address: Address,
    heartbeat: Heartbeat,
}

/// `_permits` are held until the connection has closed.
pub(crate) async fn serve(
    services: Arc<Services>,
    connection: Arc<Connection>,
    address: Address,
    _permits: impl Send,
) {
    let heartbeat = Heartbeat::new(services.started, services.settings.limits.silence_seconds);
    let mut session = Session { services, connection, address, heartbeat };
    // The rarer steps are boxed, or every idle connection would carry the room that they need.
    let closed = match Box::pin(session.greet()).await {
        Ok(visitor) => session.converse(&visitor).await,
        Err(closed) => closed,
    };
    Box::pin(session.close(closed)).await;
}

impl Session {
    async fn greet(&mut self) -> Result<Visitor, Closed> {
        let (patience, stopping) =
            (self.services.settings.limits.hello_seconds, self.services.stopping.clone());
        let clock = self.services.clock.clone();
        let deadline = clock.now() + patience;
        loop {
            let message = tokio::select! {
                biased;
                () = stopping.cancelled() => return Err(Closed(Some(CloseReason::shutting_down()))),
                () = clock.sleep_until(deadline) => {
                    let message = format!("Send a good hello within {patience:?} of connecting.");
                    let reason = CloseReason::new(CloseCode::Policy, ErrorCode::HelloRequired, message);
                    return Err(Closed(Some(reason)));
                }
                message = self.next() => message?,
            };
            match self.admit(message).await {
                Ok(visitor) => return Ok(visitor),
                Err(error) => self.refuse(error),
            }
        }
    }

    async fn admit(&self, message: Inbound) -> Result<Visitor, Error> {
        let Services { accounts, hall, limiter, store, .. } = &*self.services;
        let Some(ClientMessage::Hello(hello)) = message.other() else {
            return Err(Error::new(ErrorCode::HelloRequired, "The first message must be hello."));
        };
        if hello.protocol != PROTOCOL {
            let message = format!(
                "You speak protocol {}, and this server speaks {PROTOCOL}.",
                hello.protocol
            );
            return Err(Error::new(ErrorCode::UnsupportedProtocol, message));
        }
        let account = accounts.identify(self.address, hello).await?;
        let (player, token) = account.map(|account| (account.player, account.token)).unzip();
        if let Some(player) = &player {
            let budget = limiter.budget(self.address, Some(player.id));
            budget.check_own_snapshots()?;
            self.connection.set_budget(budget);
        }
        let visitor =
            Visitor::new(hall.clone(), self.connection.clone(), self.address, player.clone());
        let mut welcome = build!(Welcome { player, token, server_id: store.server_id.clone() });
        // A match may park or end while the store is read. The hall then asks for a fresh list.
        loop {
            if let Some(player) = &visitor.player {
                welcome.playing = hall.match_of(player.id);
                welcome.parked = store.parked(player.id).await?;
            }
            if hall.enter(&visitor, &welcome) {
                return Ok(visitor);
            }
        }
    }

    async fn converse(&mut self, visitor: &Visitor) -> Closed {
        loop {
            let answer = match self.next().await {
                Ok(Inbound::Command(command)) => {
                    requests::command(&self.services.hall, visitor, command)
                }
                Ok(Inbound::Other(message)) => {
                    Box::pin(requests::answer(&self.services, visitor, *message)).await
                }
                Err(closed) => return closed,
            };
            if let Err(error) = answer {
                self.refuse(error);
            }
        }
    }

    /// The next well-formed message. All else that the socket needs is done while waiting for it.
    async fn next(&mut self) -> Result<Inbound, Closed> {
        loop {
            let received = poll_fn(|context| {
                self.heartbeat.check(&self.connection, context)?;
                self.connection.poll_message(context)
            });
            match received.await? {
                Ok(message) => return Ok(message),
                Err(error) => self.refuse(error),
            }
        }
    }

    fn refuse(&self, error: Error) {
        self.services.metrics.refused(error.code);
        self.connection.send(&ServerMessage::Error(error));
    }

    async fn close(&self, Closed(reason): Closed) {
        if let Some(reason) = &reason {
            self.services.metrics.refused(reason.error.code);
        }
        let _ = tokio::time::timeout(CLOSE_PATIENCE, self.connection.shut_down(reason)).await;
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.connection.abort();
    }
}
