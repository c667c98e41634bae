//! What a route needs of a request besides its query.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use serde::de::DeserializeOwned;
use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::server::Error;

use super::Failure;
use super::listener::Peer;
use crate::limits::Permit;
use crate::services::Services;

/// The parts of a path. One that is not even text names nothing that exists.
pub(super) struct Segments<T>(pub(super) T);

impl<S: Send + Sync, T: DeserializeOwned + Send> FromRequestParts<S> for Segments<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        let path = Path::from_request_parts(parts, state).await;
        let nothing = |_| Error::new(ErrorCode::NotFound, "The path is not valid UTF-8.").into();
        path.map(|Path(segments)| Self(segments)).map_err(nothing)
    }
}

/// Leave to make a costly call, which is held until its response has been sent.
pub(super) struct Costly(pub(super) Permit);

impl FromRequestParts<Arc<Services>> for Costly {
    type Rejection = Failure;

    async fn from_request_parts(
        parts: &mut Parts,
        services: &Arc<Services>,
    ) -> Result<Self, Failure> {
        let unknown = || Error::new(ErrorCode::Internal, "The request has no peer.");
        let peer = parts.extensions.get::<Peer>().ok_or_else(unknown)?;
        Ok(Self(services.limiter.costly_call(services.limiter.caller(peer.ip, &parts.headers))?))
    }
}
