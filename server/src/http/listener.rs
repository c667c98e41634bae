//! Accepts connections, within the limits, and serves HTTP on each.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tiltyard_protocol::http::ErrorBody;
use tiltyard_protocol::server::Error;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tower::ServiceExt;

use crate::net::connection;
use crate::net::limits::Peer;
use crate::services::Services;

/// The most that a request's line and headers may take.
const HEAD_BYTES: usize = 32 << 10;
/// Connections being told why they are refused. Any beyond these are just closed.
const REFUSALS_AT_ONCE: usize = 64;

pub(super) async fn accept(services: Arc<Services>, listener: TcpListener, router: Router) {
    let refusing = Arc::new(Semaphore::new(REFUSALS_AT_ONCE));
    loop {
        let (stream, ip) = connection::accept(&listener).await;
        match services.limiter.connect(ip) {
            Ok(peer) => {
                tokio::spawn(serve(services.clone(), stream, peer, router.clone()));
            }
            Err(error) => {
                services.metrics.refused(error.code);
                start_refusing(&refusing, stream, error);
            }
        }
    }
}

/// Answers every request with an error, while the server cannot yet serve.
pub(crate) async fn turn_away(listener: &TcpListener, why: impl Fn() -> Error) -> Infallible {
    let refusing = Arc::new(Semaphore::new(REFUSALS_AT_ONCE));
    loop {
        let (stream, _) = connection::accept(listener).await;
        start_refusing(&refusing, stream, why());
    }
}

fn start_refusing(turns: &Arc<Semaphore>, stream: TcpStream, error: Error) {
    if let Ok(turn) = turns.clone().try_acquire_owned() {
        tokio::spawn(async move {
            let _ = tokio::time::timeout(Duration::from_secs(1), refuse(stream, error)).await;
            drop(turn);
        });
    }
}

async fn serve(services: Arc<Services>, stream: TcpStream, peer: Peer, router: Router) {
    services.limiter.pace_connection(peer.ip).await;
    let _ = stream.set_nodelay(true);
    // Hyper has no limit on how long a response may wait to be read.
    #[cfg(target_os = "linux")]
    let _ = socket2::SockRef::from(&stream).set_tcp_user_timeout(Some(super::stream::STALL));
    let service = service_fn(move |mut request: hyper::Request<_>| {
        request.extensions_mut().insert(peer.clone());
        router.clone().oneshot(request)
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(services.settings.limits.header_seconds)
        .max_buf_size(HEAD_BYTES)
        .max_header_size(HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    if let Some(Err(error)) = services.stopping.run_until_cancelled(connection).await {
        tracing::debug!(%error, "a connection ended badly");
    }
}

async fn refuse(mut stream: TcpStream, error: Error) -> std::io::Result<()> {
    let body = serde_json::to_string(&ErrorBody { error })?;
    let response = format!(
        "HTTP/1.1 503 Service Unavailable\r\ncontent-type: application/json\r\n\
         content-length: {}\r\nretry-after: 5\r\naccess-control-allow-origin: *\r\n\
         access-control-expose-headers: *\r\nconnection: close\r\n\r\n{body}",
        body.len()
    );
    // An answer that comes before its request is a protocol error to most clients.
    stream.read_u8().await?;
    stream.write_all(response.as_bytes()).await?;
    connection::drain(stream).await
}
