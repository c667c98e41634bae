//! The server, as it is reached over HTTP: for what is not live, and to open the socket.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use http_body_util::{BodyExt, Limited};
use reqwest::{Client, RequestBuilder, Response, StatusCode, Upgraded};
use rustls::{ClientConfig, RootCertStore};
use tiltyard_protocol::http::{ErrorBody, Health};
use tiltyard_screens::{Address, Playback};
use tokio_tungstenite::tungstenite::handshake::client::generate_key;

pub(super) const PATIENCE: Duration = Duration::from_secs(5);
const BODY_PATIENCE: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub(crate) struct Remote {
    pub(crate) address: Address,
    client: Client,
}

impl Remote {
    pub(crate) fn new(address: Address) -> Result<Self, String> {
        // A connection that is kept could be closed as idle just as it is used.
        let client = Client::builder().pool_max_idle_per_host(0);
        let client = if address.is_this_machine() { client.no_proxy() } else { client };
        let client = client.tls_backend_preconfigured(tls().map_err(cause)?).build();
        Ok(Self { address, client: client.map_err(cause)? })
    }

    pub(crate) async fn fetch(&self, path: &str) -> Result<Bytes, String> {
        let (status, body) = read(send(self.get(path)).await?, BODY_PATIENCE).await?;
        if status.is_success() { Ok(body) } else { Err(complaint(status, &body)) }
    }

    /// A server that cannot store is still worth joining: its matches go on.
    pub(crate) async fn health(&self) -> Result<Health, String> {
        let (status, body) = read(send(self.get("/healthz")).await?, PATIENCE).await?;
        serde_json::from_slice(&body).map_err(|_| complaint(status, &body))
    }

    /// A connection on which the server now expects WebSocket frames.
    pub(super) async fn upgrade(&self) -> Result<Upgraded, String> {
        let request =
            self.get("/ws").header("connection", "Upgrade").header("upgrade", "websocket");
        let request = request.header("sec-websocket-version", "13");
        let response = send(request.header("sec-websocket-key", generate_key())).await?;
        if response.status() == StatusCode::SWITCHING_PROTOCOLS {
            return within(PATIENCE, response.upgrade()).await;
        }
        let (status, body) = read(response, PATIENCE).await?;
        Err(complaint(status, &body))
    }

    fn get(&self, path: &str) -> RequestBuilder {
        self.client.get(self.address.url(path))
    }
}

async fn send(request: RequestBuilder) -> Result<Response, String> {
    within(PATIENCE, request.send()).await
}

async fn read(response: Response, patience: Duration) -> Result<(StatusCode, Bytes), String> {
    let status = response.status();
    let body = Limited::new(reqwest::Body::from(response), Playback::LARGEST as usize);
    Ok((status, within(patience, body.collect()).await?.to_bytes()))
}

fn complaint(status: StatusCode, body: &[u8]) -> String {
    match serde_json::from_slice::<ErrorBody>(body) {
        Ok(body) => body.error.message,
        Err(_) => format!("what answers there is not a Tiltyard server (HTTP {status})"),
    }
}

pub(super) async fn within<T, E: Into<Box<dyn Error + Send + Sync>>>(
    patience: Duration,
    work: impl Future<Output = Result<T, E>>,
) -> Result<T, String> {
    match tokio::time::timeout(patience, work).await {
        Ok(result) => result.map_err(cause),
        Err(_) => Err(format!("no answer in {} seconds", patience.as_secs())),
    }
}

/// The innermost error. Those around it only say which layer passed it on.
fn cause(error: impl Into<Box<dyn Error + Send + Sync>>) -> String {
    let error = error.into();
    let mut innermost: &dyn Error = &*error;
    while let Some(source) = innermost.source() {
        innermost = source;
    }
    innermost.to_string()
}

/// Trusts what the system trusts, or what `SSL_CERT_FILE` names. Reqwest's own choice would refuse
/// to start, even for plain HTTP, on a machine with no certificates.
#[allow(deprecated, reason = "the other provider needs more than a C compiler to build")]
fn tls() -> Result<ClientConfig, rustls::Error> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    let config = ClientConfig::builder_with_provider(ring).with_safe_default_protocol_versions()?;
    Ok(config.with_root_certificates(roots).with_no_client_auth())
}
