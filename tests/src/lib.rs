//! What the end-to-end tests and the benchmarks share: a real server process, and ways to talk to
//! it. Everything here stays on loopback.

#[cfg(unix)]
mod cluster;
mod faulty;
mod made_up;
mod parsers;
mod peer;
mod process;
mod seed;
mod server;
#[cfg(unix)]
mod services;
mod urls;
mod village;
mod web;

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use tokio::net::{TcpSocket, TcpStream};

pub use faulty::Faulty;
pub use made_up::{REGULAR, made_up_name, made_up_replays};
pub use parsers::PARSERS;
pub use peer::Peer;
pub use seed::{seed, seed_as_released, seed_played};
pub use server::Server;
pub use urls::Urls;
pub use village::largest_village;
pub use web::{Reply, Web};
#[cfg(unix)]
pub use {cluster::Cluster, process::signal, services::Services};

/// How long anything is waited for before it counts as a failure.
pub const TIMEOUT: Duration = Duration::from_secs(30);

/// `from` is another of this machine's loopback addresses, for a client that is to count as another's.
async fn dial(address: SocketAddr, from: Option<Ipv4Addr>) -> anyhow::Result<TcpStream> {
    anyhow::ensure!(address.ip().is_loopback(), "{address} is not on this machine");
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    from.map(|ip| socket.bind((ip, 0).into())).transpose()?;
    let stream = socket.connect(address).await?;
    stream.set_nodelay(true)?;
    Ok(stream)
}

/// Asks until the answer is `Some`.
pub async fn eventually<T>(
    what: &str,
    mut ask: impl AsyncFnMut() -> Option<T>,
) -> anyhow::Result<T> {
    let deadline = tokio::time::Instant::now() + TIMEOUT;
    loop {
        if let Some(answer) = ask().await {
            return Ok(answer);
        }
        anyhow::ensure!(tokio::time::Instant::now() < deadline, "gave up waiting for {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}
