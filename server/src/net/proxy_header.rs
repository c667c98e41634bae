//! The PROXY protocol, by which a relay says whom an SSH connection is from.

use std::net::IpAddr;
use std::time::Duration;

use proxy_header::{ParseConfig, ProxyHeader};
use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::server::Error;
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;
use tokio::time::timeout;

/// A relay sends its header at once, but some clients wait for the server to speak first.
const WAIT: Duration = Duration::from_secs(2);
const LONGEST: usize = 1024;

/// Takes the header off the stream, if it begins with one, and gives the caller that it names.
pub(crate) async fn read(stream: &mut TcpStream) -> Result<Option<IpAddr>, Error> {
    let mut first = [0];
    let _ = timeout(WAIT, stream.peek(&mut first)).await;
    // The two versions begin with these, and SSH itself with `S`.
    if !matches!(&first, b"P" | b"\r") {
        return Ok(None);
    }
    let unreadable = || Error::new(ErrorCode::BadMessage, "The PROXY header cannot be read.");
    timeout(WAIT, take_header(stream)).await.ok().flatten().ok_or_else(unreadable)
}

/// A byte at a time, so that all that follows is left for SSH.
async fn take_header(stream: &mut TcpStream) -> Option<Option<IpAddr>> {
    let mut bytes = Vec::new();
    while bytes.len() < LONGEST {
        bytes.push(stream.read_u8().await.ok()?);
        match ProxyHeader::parse(&bytes, ParseConfig::default()) {
            Ok((header, _)) => return Some(header.proxied_address().map(|it| it.source.ip())),
            Err(proxy_header::Error::BufferTooShort) => {}
            Err(_) => break,
        }
    }
    None
}
