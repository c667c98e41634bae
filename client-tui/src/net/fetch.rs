//! HTTP GET, for everything that is not live.

use std::time::Duration;

use bytes::Bytes;
use http::{Request, StatusCode, header};
use http_body_util::{BodyExt, Empty, Limited};
use hyper_util::rt::TokioIo;
use tiltyard_protocol::http::{ErrorBody, Health};

use super::dial::{PATIENCE, dial, within};
use crate::address::Address;
use crate::playback::Playback;

const BODY_PATIENCE: Duration = Duration::from_secs(120);

pub(crate) async fn fetch(address: &Address, path: &str) -> Result<Bytes, String> {
    let (status, body) = get(address, path, BODY_PATIENCE).await?;
    if status.is_success() { Ok(body) } else { Err(complaint(status, &body)) }
}

/// A server that cannot store is still worth joining: its matches go on.
pub(crate) async fn health(address: &Address) -> Result<Health, String> {
    let (status, body) = get(address, "/healthz", PATIENCE).await?;
    serde_json::from_slice(&body).map_err(|_| complaint(status, &body))
}

pub(super) fn complaint(status: StatusCode, body: &[u8]) -> String {
    match serde_json::from_slice::<ErrorBody>(body) {
        Ok(body) => body.error.message,
        Err(_) => format!("what answers there is not a Tiltyard server (HTTP {status})"),
    }
}

async fn get(
    address: &Address,
    path: &str,
    patience: Duration,
) -> Result<(StatusCode, Bytes), String> {
    let request =
        Request::get(format!("{}{path}", address.prefix)).header(header::HOST, address.authority());
    let request = request.body(Empty::<Bytes>::new()).map_err(|error| error.to_string())?;
    let stream = TokioIo::new(within(PATIENCE, dial(address)).await?);
    let (mut sender, connection) =
        within(PATIENCE, hyper::client::conn::http1::handshake(stream)).await?;
    tokio::spawn(connection);
    let (head, body) = within(PATIENCE, sender.send_request(request)).await?.into_parts();
    let body = within(patience, Limited::new(body, Playback::LARGEST as usize).collect()).await?;
    Ok((head.status, body.to_bytes()))
}
