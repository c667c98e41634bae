//! The server, as it is reached over HTTP: for what is not live, and to open the socket.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use http_body_util::{BodyExt, Limited};
use reqwest::header::LOCATION;
use reqwest::redirect::Policy;
use reqwest::{Client, Method, RequestBuilder, Response, StatusCode, Upgraded};
use rustls::{ClientConfig, RootCertStore};
use tiltyard_protocol::http::Health;
use tiltyard_protocol::{Address, MatchId};
use tiltyard_screens::Playback;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::handshake::client::generate_key;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use super::error::ConnectError;
use super::proxy::Proxy;

pub(super) const TIMEOUT: Duration = Duration::from_secs(5);
const BODY_TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub(crate) struct Remote {
    pub(crate) address: Address,
    /// For a private hall: its code or a token, and empty until there is one.
    pub(crate) bearer: Option<String>,
    proxy: Option<Proxy>,
    client: Client,
}

impl Remote {
    pub(crate) fn new(address: Address) -> Result<Self, String> {
        // A connection that is kept could be closed as idle just as it is used.
        let client = Client::builder().pool_max_idle_per_host(0);
        // Tokens are trusted to the host that the player named, so only the player may name another.
        let client = client.redirect(Policy::none());
        let proxy = Proxy::to(&address)?;
        let client = match &proxy {
            Some(proxy) => client.proxy(proxy.route.clone()),
            None => client.no_proxy(),
        };
        let client = client.tls_backend_preconfigured(tls(&address)?).build();
        Ok(Self { address, bearer: None, proxy, client: client.map_err(ConnectError::of_error)? })
    }

    /// The variable that names the proxy in use.
    pub(crate) fn proxy_variable(&self) -> Option<&'static str> {
        self.proxy.as_ref().map(|proxy| proxy.variable)
    }

    pub(crate) async fn fetch(&self, path: &str) -> Result<Bytes, String> {
        let (status, body) = read(send(self.get(path)).await?, BODY_TIMEOUT).await?;
        if status.is_success() {
            Ok(body)
        } else {
            Err(ConnectError::of_answer(status, &body).into())
        }
    }

    pub(crate) async fn replay(&self, id: MatchId) -> Result<Arc<Playback>, String> {
        let frames = self.fetch(&format!("/api/v1/replays/{id}/frames")).await?;
        Playback::of_answer(frames.into()).map(Arc::new)
    }

    /// A server that cannot store is still worth joining: its matches go on.
    pub(crate) async fn health(&self) -> Result<Health, ConnectError> {
        let response = send(self.get("/healthz")).await;
        let response = if self.proxy.is_some() {
            response.map_err(ConnectError::behind_proxy)?
        } else {
            response?
        };
        if let Some(moved) = moved_to(&response) {
            let cause = format!("it redirects to {moved} (HTTP {})", response.status());
            return Err(ConnectError::new(cause, "If you trust that address, give it to --server"));
        }
        let (status, body) = read(response, TIMEOUT).await?;
        serde_json::from_slice(&body).map_err(|_| ConnectError::of_answer(status, &body))
    }

    pub(super) async fn socket(
        &self,
        config: WebSocketConfig,
    ) -> Result<WebSocketStream<Upgraded>, ConnectError> {
        let request = self.get("/ws");
        if let Some(tunnel) = self.tunnel().await {
            let url = self.address.url("/ws").replacen("http", "ws", 1);
            let mut handshake = url.into_client_request().map_err(ConnectError::of_error)?;
            handshake
                .headers_mut()
                .extend(request.build().map_err(ConnectError::of_error)?.headers().clone());
            return Ok(within(TIMEOUT, client_async_with_config(handshake, tunnel, Some(config)))
                .await?
                .0);
        }
        let request = request.header("connection", "Upgrade").header("upgrade", "websocket");
        let request = request.header("sec-websocket-version", "13");
        let response = send(request.header("sec-websocket-key", generate_key())).await?;
        if response.status() == StatusCode::SWITCHING_PROTOCOLS {
            let stream = within(TIMEOUT, response.upgrade()).await?;
            return Ok(WebSocketStream::from_raw_socket(stream, Role::Client, Some(config)).await);
        }
        let (status, body) = read(response, TIMEOUT).await?;
        Err(ConnectError::of_answer(status, &body))
    }

    /// Most proxies drop an `Upgrade` that they are handed, so a tunnel is asked for first.
    async fn tunnel(&self) -> Option<Upgraded> {
        self.proxy.as_ref().filter(|proxy| proxy.reads_requests)?;
        let response =
            send(self.client.request(Method::CONNECT, self.address.url("/"))).await.ok()?;
        within(TIMEOUT, response.error_for_status().ok()?.upgrade()).await.ok()
    }

    fn get(&self, path: &str) -> RequestBuilder {
        let request = self.client.get(self.address.url(path));
        match (&self.address.credentials, &self.bearer) {
            (Some((user, password)), _) => request.basic_auth(user, Some(password)),
            (None, Some(bearer)) if path.starts_with("/api/") => request.bearer_auth(bearer),
            _ => request,
        }
    }
}

/// Where a redirect of `/healthz` puts the server.
fn moved_to(response: &Response) -> Option<Address> {
    let location =
        response.headers().get(LOCATION).filter(|_| response.status().is_redirection())?;
    let mut url = response.url().join(location.to_str().ok()?).ok()?;
    url.set_query(None);
    url.as_str().trim_end_matches('/').trim_end_matches("/healthz").parse().ok()
}

async fn send(request: RequestBuilder) -> Result<Response, ConnectError> {
    within(TIMEOUT, request.send()).await
}

async fn read(response: Response, timeout: Duration) -> Result<(StatusCode, Bytes), ConnectError> {
    let status = response.status();
    let body = Limited::new(reqwest::Body::from(response), Playback::LARGEST as usize);
    Ok((status, within(timeout, body.collect()).await?.to_bytes()))
}

pub(super) async fn within<T, E: Into<Box<dyn Error + Send + Sync>>>(
    timeout: Duration,
    work: impl Future<Output = Result<T, E>>,
) -> Result<T, ConnectError> {
    match tokio::time::timeout(timeout, work).await {
        Ok(result) => result.map_err(ConnectError::of_error),
        Err(_) => Err(ConnectError::silence(timeout.as_secs())),
    }
}

/// Trusts what the system trusts, or what `SSL_CERT_FILE` names. Reqwest's own choice would refuse
/// to start, even for plain HTTP, on a machine with no certificates.
#[allow(deprecated, reason = "the other provider needs more than a C compiler to build")]
fn tls(address: &Address) -> Result<ClientConfig, ConnectError> {
    let (mut roots, found) = (RootCertStore::empty(), rustls_native_certs::load_native_certs());
    roots.add_parsable_certificates(found.certs);
    if let Some(error) = found.errors.first().filter(|_| roots.is_empty())
        && address.url("").starts_with("https:")
    {
        return Err(ConnectError::of_error(format!(
            "cannot load SSL_CERT_FILE or the system's certificates: {error}"
        )));
    }
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    let config = ClientConfig::builder_with_provider(ring).with_safe_default_protocol_versions();
    let config = config.map_err(ConnectError::of_error)?;
    Ok(config.with_root_certificates(roots).with_no_client_auth())
}
