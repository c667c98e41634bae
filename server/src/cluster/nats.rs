//! A node's connection to NATS: its packets, and why they do not pass.

use std::time::Duration;

use async_nats::connection::State;
use async_nats::{ClientError, ConnectErrorKind, ConnectOptions, Event, ServerAddr, Subscriber};
use bytes::Bytes;
use futures_util::StreamExt;
use percent_encoding::percent_decode_str;
use tokio::sync::watch;
use tokio::time::{Instant, timeout};

use super::message::NodeId;
use super::seal::{self, Seal};
use crate::base::database::ServiceUrl;

const TIMEOUT: Duration = Duration::from_secs(2);
const PUBLISH_TIMEOUT: Duration = Duration::from_millis(4);
const LEAST_PAYLOAD: usize = 1024;
/// A refusal that still holds is repeated within this time.
const REFUSAL_LASTS: Duration = Duration::from_secs(3);
const RENEW_EVERY: Duration = Duration::from_secs(1);

pub(super) struct Client {
    client: async_nats::Client,
    /// What NATS last refused, and when. It says so apart from any call.
    refusal: watch::Receiver<Option<(String, Instant)>>,
}

pub(super) async fn connect(url: &ServiceUrl) -> Result<Client, String> {
    // A path, a query or a fragment would be passed over, or is the rest of a password.
    let is_plain = |address: &ServerAddr| {
        let url = address.clone().into_inner();
        let has_more = url.path().len() > 1 || url.query().or(url.fragment()).is_some();
        !has_more && !address.is_websocket()
    };
    let address = url.in_full().parse().ok().filter(is_plain).ok_or(
        "give a URL such as nats://HOST:4222 or tls://USER:PASSWORD@HOST, with any of %/?#@ in a password percent-encoded",
    )?;
    let decoded = |part| percent_decode_str(part).decode_utf8_lossy().into_owned();
    let options = match (address.username().map(decoded), address.password().map(decoded)) {
        (Some(user), Some(password)) => ConnectOptions::with_user_and_password(user, password),
        (Some(token), None) => ConnectOptions::with_token(token),
        _ => ConnectOptions::new(),
    };
    let (refused, refusal) = watch::channel(None);
    let options = options
        .connection_timeout(TIMEOUT)
        .ping_interval(TIMEOUT)
        .reconnect_delay_callback(|tries| Duration::from_millis(if tries > 1 { 200 } else { 0 }))
        .event_callback(move |event| {
            if let Some(cause) = refusal_in(event) {
                refused.send_replace(Some((cause, Instant::now())));
            }
            async {}
        });
    let connected = timeout(Duration::from_secs(5), options.connect(address.clone())).await;
    let client = connected.map_err(|_| "it does not answer")?.map_err(|error| error.to_string())?;
    match client.max_payload() {
        LEAST_PAYLOAD.. => Ok(Client { client, refusal }),
        most => {
            Err(format!("its max_payload is {most} bytes. Raise it to {LEAST_PAYLOAD} or more"))
        }
    }
}

fn refusal_in(event: Event) -> Option<String> {
    match event {
        Event::ServerError(error) => Some(error.to_string().replace("nats: ", "")),
        // A try to connect again has failed, and its kind comes only as text.
        Event::ClientError(ClientError::Other(cause)) => {
            (cause == ConnectErrorKind::AuthorizationViolation.to_string()).then_some(cause)
        }
        _ => None,
    }
}

pub(super) struct Nats {
    client: async_nats::Client,
    refusal: watch::Receiver<Option<(String, Instant)>>,
    /// Each node's subject is this and its id.
    subjects: String,
    inbox: Subscriber,
    seal: Seal,
    renewed_at: Instant,
}

impl Nats {
    /// Fails unless a packet that this node sends itself comes back.
    pub(super) async fn join(
        Client { client, mut refusal }: Client,
        server_id: &str,
        seal: Seal,
    ) -> Result<Self, String> {
        let subjects = format!("tiltyard.{server_id}");
        let own = format!("{subjects}.{:x}", seal.own_id);
        let mut inbox = client.subscribe(own.clone()).await.map_err(|error| error.to_string())?;
        client.publish(own, "".into()).await.map_err(|error| error.to_string())?;
        let answer = async {
            tokio::select! {
                _ = inbox.next() => None,
                refusal = refusal.wait_for(Option::is_some) => refusal.ok()?.clone(),
            }
        };
        let silent = |_| format!("it does not deliver what is sent to {subjects}.*");
        match timeout(TIMEOUT, answer).await.map_err(silent)? {
            None => Ok(Self { client, refusal, subjects, inbox, seal, renewed_at: Instant::now() }),
            Some((cause, _)) => Err(format!(
                "{cause}. Its user must be allowed to publish and subscribe to tiltyard.>"
            )),
        }
    }

    pub(super) fn is_connected(&self) -> bool {
        self.client.connection_state() == State::Connected
    }

    /// Of one packet. It may change when NATS restarts.
    pub(super) fn most_bytes(&self) -> usize {
        self.client.max_payload().max(LEAST_PAYLOAD) - seal::OVERHEAD
    }

    /// What NATS does not take is sent again, as if it had been lost.
    pub(super) async fn publish(&mut self, to: NodeId, packet: &[u8]) {
        if let Some(sealed) = self.seal.close(to, packet) {
            let subject = format!("{}.{to:x}", self.subjects);
            let _ = timeout(PUBLISH_TIMEOUT, self.client.publish(subject, sealed)).await;
        }
    }

    /// A packet and its sender, or `None` once the connection has ended for good.
    pub(super) async fn next(&mut self) -> Option<(NodeId, Bytes)> {
        loop {
            if let Some(packet) = self.seal.open(self.inbox.next().await?.payload) {
                return Some(packet);
            }
        }
    }

    fn refusal(&self) -> Option<String> {
        let (cause, at) = self.refusal.borrow().clone()?;
        (at.elapsed() < REFUSAL_LASTS).then_some(cause)
    }

    /// For a node that is cut off.
    pub(super) fn failure(&self) -> String {
        let refused = |cause| format!("NATS refuses this node: {cause}.");
        self.refusal().map_or("NATS cannot be reached.".into(), refused)
    }

    /// NATS drops a subscription that it no longer allows, and only a new connection asks again.
    pub(super) async fn renew_if_refused(&mut self) {
        if self.is_connected()
            && self.renewed_at.elapsed() > RENEW_EVERY
            && self.refusal().is_some()
        {
            self.renewed_at = Instant::now();
            let _ = timeout(PUBLISH_TIMEOUT, self.client.force_reconnect()).await;
        }
    }
}
