//! `/ws`: one task a connection, from its `hello` to its close.

mod requests;
mod wire;

use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::response::Response;
use hyper::upgrade::Parts;
use hyper_util::rt::TokioIo;
use tiltyard_protocol::client::ClientMessage;
use tiltyard_protocol::server::{Error, Welcome};
use tiltyard_protocol::{ErrorCode, PROTOCOL, build};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use self::wire::Wire;
use crate::accounts;
use crate::gate::Address;
use crate::hall::Visitor;
use crate::http::Failure;
use crate::link::inbound::Inbound;
use crate::link::{CloseCode, Closed, Farewell, Link};
use crate::listener::Peer;
use crate::server::Services;

/// Axum's own upgrade would hide the socket, which a lane needs.
pub(crate) async fn upgrade(
    State(services): State<Arc<Services>>,
    Extension(peer): Extension<Peer>,
    mut request: Request,
) -> Result<Response, Failure> {
    let response = create_response_with_body(&request, Body::empty).map_err(|cause| {
        Error::new(ErrorCode::BadMessage, format!("/ws is a WebSocket. {cause}."))
    })?;
    let address = services.gate.caller(peer.ip, request.headers());
    let pass = services.gate.connect_forwarded(peer.ip, address)?;
    let upgrading = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        let upgraded = upgrading.await.ok()?;
        let Parts { io, read_buf, .. } = upgraded.downcast::<TokioIo<TcpStream>>().ok()?;
        let link = Link::new(io.into_inner(), &read_buf, &services.settings.limits);
        // A task of its own, so that what the upgrade needed is freed.
        services.socket_tasks.clone().spawn(serve(services, link, address, (peer, pass)));
        Some(())
    });
    Ok(response)
}

async fn serve(services: Arc<Services>, link: Arc<Link>, address: Address, _held: impl Send) {
    let mut wire = Wire::new(link, services.clone());
    // The rarer steps are boxed, or every idle connection would carry the room that they need.
    let closed = match Box::pin(greet(&services, &mut wire, address)).await {
        Ok(visitor) => converse(&services, &mut wire, &visitor).await,
        Err(closed) => closed,
    };
    Box::pin(wire.close(closed)).await;
}

async fn converse(services: &Arc<Services>, wire: &mut Wire, visitor: &Visitor) -> Closed {
    loop {
        let answer = match wire.next().await {
            Ok(Inbound::Command(command)) => requests::command(visitor, command),
            Ok(Inbound::Other(message)) => {
                Box::pin(requests::answer(services, visitor, *message)).await
            }
            Err(closed) => return closed,
        };
        if let Err(error) = answer {
            wire.refuse(error);
        }
    }
}

async fn greet(
    services: &Arc<Services>,
    wire: &mut Wire,
    address: Address,
) -> Result<Visitor, Closed> {
    let patience = services.settings.limits.hello_seconds;
    let deadline = tokio::time::Instant::now() + patience;
    loop {
        let message = tokio::select! {
            biased;
            () = services.stopping.cancelled() => return Err(Closed(Some(Farewell::shutting_down()))),
            () = tokio::time::sleep_until(deadline) => {
                let message = format!("Send a good hello within {patience:?} of connecting.");
                let farewell = Farewell::new(CloseCode::Policy, ErrorCode::HelloRequired, message);
                return Err(Closed(Some(farewell)));
            }
            message = wire.next() => message?,
        };
        match admit(services, wire, address, message).await {
            Ok(visitor) => return Ok(visitor),
            Err(error) => wire.refuse(error),
        }
    }
}

async fn admit(
    services: &Arc<Services>,
    wire: &mut Wire,
    address: Address,
    message: Inbound,
) -> Result<Visitor, Error> {
    let Some(ClientMessage::Hello(hello)) = message.other() else {
        return Err(Error::new(ErrorCode::HelloRequired, "The first message must be hello."));
    };
    if hello.protocol != PROTOCOL {
        let message =
            format!("You speak protocol {}, and this server speaks {PROTOCOL}.", hello.protocol);
        return Err(Error::new(ErrorCode::UnsupportedProtocol, message));
    }
    let account = accounts::identify(services, address, hello).await?;
    let (player, token) = account.map(|account| (account.player, account.token)).unzip();
    let visitor = Visitor::new(services.clone(), wire.link.clone(), address, player.clone());
    let server_id = services.store.server_id.clone();
    let mut welcome = build!(Welcome { player, token, server_id });
    // A match may park or end while the store is read. The hall then asks for a fresh list.
    loop {
        if let Some(player) = &visitor.player {
            welcome.playing = services.hall.match_of(player.id);
            welcome.parked = services.store.parked(player.id).await?;
        }
        if services.hall.enter(&visitor, &welcome) {
            return Ok(visitor);
        }
    }
}
