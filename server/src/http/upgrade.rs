//! `/ws`: turns a request into a WebSocket, and starts its session.

use axum::Extension;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::header::SEC_WEBSOCKET_VERSION;
use axum::response::{IntoResponse, Response};
use hyper::upgrade::Parts;
use hyper_util::rt::TokioIo;
use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::server::Error;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::listener::Peer;
use super::{Failure, Shared};
use crate::connection::Connection;
use crate::session;

/// Axum's own upgrade would hide the socket, which a lane needs.
pub(super) async fn upgrade(
    State(services): Shared,
    Extension(peer): Extension<Peer>,
    mut request: Request,
) -> Result<Response, Failure> {
    let response = match create_response_with_body(&request, Body::empty) {
        Ok(response) => response,
        Err(cause) => {
            let error = Error::new(ErrorCode::BadMessage, format!("/ws is a WebSocket. {cause}."));
            return Ok(([(SEC_WEBSOCKET_VERSION, "13")], Failure(error)).into_response());
        }
    };
    let address = services.limiter.caller(peer.ip, request.headers());
    let permit = services.limiter.connect_forwarded(peer.ip, address)?;
    let upgrading = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        let upgraded = upgrading.await.ok()?;
        let Parts { io, read_buf, .. } = upgraded.downcast::<TokioIo<TcpStream>>().ok()?;
        let (budget, clock) = (services.limiter.budget(address, None), services.clock.clone());
        let connection =
            Connection::new(io.into_inner(), &read_buf, &services.settings.limits, budget, clock);
        // A task of its own, so that what the upgrade needed is freed.
        let sessions = services.sessions.clone();
        sessions.spawn(session::serve(services, connection, address, (peer, permit)));
        Some(())
    });
    Ok(response)
}
