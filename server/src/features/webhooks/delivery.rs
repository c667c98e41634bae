//! Posts a message, and reads the service's answer.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use reqwest::header::{CONTENT_TYPE, RETRY_AFTER};
use reqwest::redirect::Policy;
use reqwest::{Client, Response};
use rustls::{ClientConfig, RootCertStore};

use super::message::Message;
use crate::base::webhook::{Service, Webhook};

const CONNECTING: Duration = Duration::from_secs(5);
const ANSWERING: Duration = Duration::from_secs(15);
const LONGEST_WAIT: Duration = Duration::from_hours(24);
/// For a 429 that names no time, as ntfy's never do.
const USUAL_WAIT: Duration = Duration::from_mins(1);

/// Each has a cause, which never holds the URL or the service's own words.
pub(super) enum Failure {
    /// Try again, after the time that the service has asked for, if it has.
    Later(String, Option<Duration>),
    /// It was refused, or may have arrived. Either way it is not sent again.
    Lost(String),
    /// Nothing more will be taken.
    Gone(String),
}

pub(super) struct Sender {
    client: Client,
    webhook: Webhook,
}

/// The innermost cause says most, such as "Connection refused".
fn cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn Error), |it| (*it).source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}

fn retry_after(response: &Response) -> Option<Duration> {
    let seconds = response.headers().get(RETRY_AFTER)?.to_str().ok()?.trim().parse().ok()?;
    Some(Duration::try_from_secs_f64(seconds).ok()?.min(LONGEST_WAIT))
}

/// Trusts what the system trusts, or what `SSL_CERT_FILE` names.
#[allow(deprecated, reason = "the other provider needs more than a C compiler to build")]
fn tls() -> Result<ClientConfig, rustls::Error> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    let config = ClientConfig::builder_with_provider(ring).with_safe_default_protocol_versions()?;
    Ok(config.with_root_certificates(roots).with_no_client_auth())
}

impl Sender {
    pub(super) fn new(webhook: Webhook) -> Result<Self, String> {
        let client = Client::builder()
            .tls_backend_preconfigured(tls().map_err(|error| error.to_string())?)
            .user_agent(concat!("Tiltyard/", env!("CARGO_PKG_VERSION")))
            .redirect(Policy::none())
            .pool_max_idle_per_host(0)
            .connect_timeout(CONNECTING)
            .timeout(ANSWERING);
        Ok(Self { client: client.build().map_err(cause)?, webhook })
    }

    pub(super) async fn send(&self, message: &Message) -> Result<(), Failure> {
        let (mut url, service) = (self.webhook.url.clone(), self.webhook.service);
        // Without it, Discord answers before it knows whether it can post.
        if service == Service::Discord && url.query_pairs().all(|(name, _)| name != "wait") {
            url.query_pairs_mut().append_pair("wait", "true");
        }
        let (kind, body) = message.body(service);
        let mut request = self.client.post(url).header(CONTENT_TYPE, kind).body(body);
        if service == Service::Ntfy {
            request = request.header("Click", &message.link);
        }
        let response = request.send().await.map_err(|error| match error.is_timeout() {
            true if !error.is_connect() => Failure::Lost(cause(error)),
            _ => Failure::Later(cause(error), None),
        })?;
        let (status, asked) = (response.status(), retry_after(&response));
        let cause = format!("HTTP {status}");
        match status.as_u16() {
            200..300 => Ok(()),
            429 => Err(Failure::Later(cause, asked.or(Some(USUAL_WAIT)))),
            408 | 500.. => Err(Failure::Later(cause, asked)),
            300..=399 | 401 | 403 | 404 | 410 => Err(Failure::Gone(cause)),
            _ => Err(Failure::Lost(cause)),
        }
    }
}
