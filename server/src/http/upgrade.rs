//! Turns a request into the WebSocket at `/ws`.

use axum::Extension;
use axum::body::{Body, Bytes};
use axum::extract::{Request, State};
use axum::http::header::SEC_WEBSOCKET_VERSION;
use axum::response::{IntoResponse, Response};
use hyper::upgrade::Parts;
use hyper_util::rt::TokioIo;
use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::server::Error;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use crate::net::caller::{Caller, Way};
use crate::net::connection::Stream;
use crate::net::limits::Peer;
use crate::routing::{Asker, Failure, Home, Params, Shared};
use crate::session;

pub(super) async fn client(
    State(services): Shared,
    Extension(peer): Extension<Peer>,
    Asker(address): Asker,
    Home(home): Home,
    request: Request,
) -> Result<Response, Failure> {
    let query = request.uri().query().unwrap_or_default();
    let is_browser = Params::parse_only(query, |name| name == "browser")?.flag("browser")?;
    let way = if is_browser == Some(true) { Way::Browser } else { Way::Client };
    let permit = services.limiter.connect_forwarded(peer.ip, address)?;
    let is_relayed = services.limiter.is_relayed(peer.ip, request.headers());
    let caller = Caller { address, is_relayed, home: home.url("").into(), way, key: None };
    Ok(upgrade(request, move |stream, unread| {
        session::start(services, Stream::Async(stream), &unread, caller, (peer, permit))
    }))
}

/// Axum's own upgrade would hide the socket, which a lane needs.
fn upgrade(mut request: Request, take: impl FnOnce(TcpStream, Bytes) + Send + 'static) -> Response {
    let response = match create_response_with_body(&request, Body::empty) {
        Ok(response) => response,
        Err(cause) => {
            let message = format!("{} is a WebSocket. {cause}.", request.uri().path());
            let failure = Failure(Error::new(ErrorCode::BadMessage, message));
            return ([(SEC_WEBSOCKET_VERSION, "13")], failure).into_response();
        }
    };
    let upgrading = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        let Parts { io, read_buf, .. } = upgrading.await.ok()?.downcast::<TokioIo<_>>().ok()?;
        take(io.into_inner(), read_buf);
        Some(())
    });
    response
}
