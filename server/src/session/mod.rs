//! One client's task, from its `hello` to its close.

mod account;
mod challenge;
mod chat;
mod heartbeat;
mod requests;
pub(crate) mod sign_in;
pub(crate) mod ssh;
mod welcome;

use std::future::poll_fn;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::OptionFuture;
use tiltyard_protocol::client::{ClientMessage, Encoding};
use tiltyard_protocol::server::{Error, ServerMessage};
use tiltyard_protocol::{Alerts, ErrorCode, PROTOCOL};

use self::heartbeat::Heartbeat;
use crate::accounts::sign_ins;
use crate::features::{moderation, tournaments};
use crate::hall::Visitor;
use crate::net::caller::Caller;
use crate::net::connection::inbound::Inbound;
use crate::net::connection::{CloseCode, CloseReason, Closed, Connection, Stream, Wants};
use crate::services::Services;

/// How long a peer has to take the last messages and hang up.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

pub(crate) struct Session {
    pub(crate) services: Arc<Services>,
    pub(crate) connection: Arc<Connection>,
    caller: Arc<Caller>,
    heartbeat: Heartbeat,
}

/// `unread` is what came in behind the request for the upgrade. `permits` are held until the
/// connection has closed.
pub(crate) fn start(
    services: Arc<Services>,
    stream: Stream,
    unread: &[u8],
    caller: Caller,
    permits: impl Send + 'static,
) {
    let (limits, clock) = (&services.settings.limits, services.clock.clone());
    let budget = services.limiter.budget(caller.address, None);
    let connection = Connection::new(stream, unread, limits, budget, clock);
    match services.directory.node.clone() {
        Some(node) => node.serve(services, connection, caller, Box::new(permits)),
        None => drop(
            services.sessions.spawn(Session::new(&services, connection, caller).serve(permits)),
        ),
    }
}

impl Session {
    pub(crate) async fn serve(mut self, _permits: impl Send) {
        // The rarer steps are boxed, or every idle connection would carry the room that they need.
        let closed = match Box::pin(self.greet()).await {
            Ok(visitor) => self.converse(&visitor).await,
            Err(closed) => closed,
        };
        Box::pin(self.close(closed)).await;
        // Its budget must be free for the next connection by the time that its place is.
        drop(self);
    }
    pub(crate) fn new(
        services: &Arc<Services>,
        connection: Arc<Connection>,
        caller: Caller,
    ) -> Self {
        let heartbeat = Heartbeat::new(services.started, services.settings.limits.silence_seconds);
        Self { services: services.clone(), connection, caller: caller.into(), heartbeat }
    }

    async fn greet(&mut self) -> Result<Visitor, Closed> {
        let (time_limit, stopping) =
            (self.services.settings.limits.hello_seconds, self.services.stopping.clone());
        let clock = self.services.clock.clone();
        let deadline = clock.now() + time_limit;
        loop {
            let message = tokio::select! {
                biased;
                () = stopping.cancelled() => return Err(Closed(Some(CloseReason::shutting_down()))),
                () = clock.sleep_until(deadline) => {
                    let message = format!("Send a good hello within {time_limit:?} of connecting.");
                    let reason = CloseReason::new(CloseCode::Policy, ErrorCode::HelloRequired, message);
                    return Err(Closed(Some(reason)));
                }
                message = self.next() => message?,
            };
            match self.admit(message, false).await {
                Ok(visitor) => return Ok(visitor),
                Err(error) => self.refuse(error),
            }
        }
    }

    /// Answers a `hello`. A client that `is_moved` from an earlier hall has had its welcome, so less
    /// is read for it.
    pub(crate) async fn admit(&self, message: Inbound, is_moved: bool) -> Result<Visitor, Error> {
        let Services { hall, limiter, store, .. } = &*self.services;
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
        let compact_frames = hello.encoding == Some(Encoding::Compact);
        let all_compact = compact_frames && hello.all_compact;
        self.connection.set_wants(Wants { compact_frames, all_compact, acks: hello.acks });
        let mut welcome = welcome::of_hall(&self.services, &hello);
        let account =
            sign_in::identify(&self.services, &self.caller, hello, &self.connection.stamp())
                .await?;
        let (visit, token) = account.map(|account| (account.visit, account.token)).unzip();
        welcome.token = token.flatten();
        let has_name = welcome.token.is_some();
        // While the store is read, a match may park or end, or the host may act on the player. The
        // hall then asks for a fresh welcome.
        loop {
            let arrival = hall.arrival(visit.as_ref().filter(|_| has_name).map(|it| it.player));
            let mut muted_until = None;
            let row =
                OptionFuture::from(visit.as_ref().map(|visit| sign_ins::current(store, visit)))
                    .await;
            if let Some(row) = row.transpose()?.filter(|_| has_name) {
                muted_until = row.muted_until();
                let budget = limiter.budget(self.caller.address, Some(row.player.id));
                budget.check_own_snapshots()?;
                self.connection.set_budget(budget);
                welcome.playing = arrival.playing;
                if !is_moved {
                    welcome::add_history(&self.services, &mut welcome, &row.player, arrival.result)
                        .await?;
                }
                (welcome.player, welcome.has_password) =
                    (Some(row.player), row.password_hash.is_some());
                welcome.alerts = Some(row.alerts).filter(|alerts| *alerts != Alerts::default());
            }
            let (connection, caller) = (self.connection.clone(), self.caller.clone());
            let (player, visit) = (welcome.player.clone(), visit.clone());
            let visitor =
                Visitor { hall: hall.clone(), connection, caller, player, visit, muted_until };
            if hall.enter(&visitor, &welcome, &arrival) {
                tournaments::greet(&visitor);
                if !is_moved {
                    moderation::greet(&self.services, &visitor).await;
                }
                return Ok(visitor);
            }
        }
    }

    pub(crate) async fn converse(&mut self, visitor: &Visitor) -> Closed {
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
    pub(crate) async fn next(&mut self) -> Result<Inbound, Closed> {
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

    pub(crate) fn refuse(&self, error: Error) {
        self.services.metrics.refused(error.code);
        self.connection.send(&ServerMessage::Error(error));
    }

    pub(crate) async fn close(&self, Closed(reason): Closed) {
        if let Some(reason) = &reason {
            self.services.metrics.refused(reason.error.code);
        }
        let _ = tokio::time::timeout(CLOSE_TIMEOUT, self.connection.shut_down(reason)).await;
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.connection.abort();
    }
}
