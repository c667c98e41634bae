//! What a route needs of a request besides its query.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use axum::http::uri::Authority;
use serde::de::DeserializeOwned;
use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::server::Error;

use super::failure::Failure;
use crate::net::limits::{Address, Peer, Permit};
use crate::services::Services;

pub(crate) type Shared = axum::extract::State<Arc<Services>>;

/// A domain name, and a port.
const LONGEST_HOST: usize = 260;

/// The parts of a path. One that is not even text names nothing that exists.
pub(crate) struct Segments<T>(pub(crate) T);

impl<S: Send + Sync, T: DeserializeOwned + Send> FromRequestParts<S> for Segments<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        let path = Path::from_request_parts(parts, state).await;
        let nothing = |_| Error::new(ErrorCode::NotFound, "The path is not valid UTF-8.").into();
        path.map(|Path(segments)| Self(segments)).map_err(nothing)
    }
}

/// A permit to make a costly call, which is held until its response has been sent.
pub(crate) struct Costly(pub(crate) Permit);

impl FromRequestParts<Arc<Services>> for Costly {
    type Rejection = Failure;

    async fn from_request_parts(
        parts: &mut Parts,
        services: &Arc<Services>,
    ) -> Result<Self, Failure> {
        let Asker(address) = Asker::from_request_parts(parts, services).await?;
        Ok(Self(services.limiter.costly_call(address)?))
    }
}

/// Whom the request counts against.
pub(crate) struct Asker(pub(crate) Address);

impl FromRequestParts<Arc<Services>> for Asker {
    type Rejection = Failure;

    async fn from_request_parts(
        parts: &mut Parts,
        services: &Arc<Services>,
    ) -> Result<Self, Failure> {
        let unknown = || Error::new(ErrorCode::Internal, "The request has no peer.");
        let peer = parts.extensions.get::<Peer>().ok_or_else(unknown)?;
        Ok(Self(services.limiter.caller(peer.ip, &parts.headers)))
    }
}

/// The server's address, for links: the host's word for it, or else the one that was asked for.
pub(crate) struct Home(pub(crate) tiltyard_protocol::Address);

impl FromRequestParts<Arc<Services>> for Home {
    type Rejection = Infallible;

    async fn from_request_parts(
        parts: &mut Parts,
        services: &Arc<Services>,
    ) -> Result<Self, Infallible> {
        let header = |name: &str| parts.headers.get(name)?.to_str().ok();
        let scheme = header("x-forwarded-proto").and_then(|list| list.split(',').next());
        let secure = scheme.is_some_and(|scheme| scheme.trim().eq_ignore_ascii_case("https"));
        let host = header("host").filter(|host| host.len() <= LONGEST_HOST);
        let host = host.and_then(|host| host.parse::<Authority>().ok());
        let scheme = if secure { "https" } else { "http" };
        let asked = host.and_then(|host| format!("{scheme}://{host}").parse().ok());
        let settings = &services.settings;
        Ok(Self(settings.public_url.clone().or(asked).unwrap_or_else(|| settings.address())))
    }
}
