//! Starts the parts of a server in order, and stops them in order.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tiltyard_games::Catalog;
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::config::Config;
use crate::gate::Gate;
use crate::hall::Hall;
use crate::matches::Lanes;
use crate::metrics::Metrics;
use crate::settings::Settings;
use crate::store::Store;
use crate::{http, janitor, listener};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    #[error("cannot listen on {0}: the port is in use. Stop what holds it, or choose another")]
    PortInUse(SocketAddr),
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    #[error("cannot use the database {path}: {cause}", path = .0.display(), cause = .1)]
    Database(PathBuf, String),
    #[error("{0}")]
    Settings(String),
}

/// What every part of a running server can reach.
pub(crate) struct Services {
    pub(crate) settings: Settings,
    pub(crate) catalog: Catalog,
    pub(crate) store: Store,
    pub(crate) gate: Gate,
    pub(crate) metrics: Metrics,
    pub(crate) hall: Hall,
    pub(crate) lanes: Lanes,
    pub(crate) started: Instant,
    /// Turns at the blocking pool. Matches have their own, so that no caller can delay a result.
    pub(crate) match_work: Arc<Semaphore>,
    pub(crate) http_work: Arc<Semaphore>,
    pub(crate) password_work: Arc<Semaphore>,
    pub(crate) stopping: CancellationToken,
    pub(crate) match_tasks: TaskTracker,
    pub(crate) socket_tasks: TaskTracker,
}

/// A running server. It needs a tokio runtime, and runs until [`Server::stop`] even if dropped.
#[must_use]
pub struct Server {
    address: SocketAddr,
    services: Arc<Services>,
}

impl Server {
    /// Listens, opens the database, and carries on the matches that were running in it.
    pub async fn start(config: Config) -> Result<Self, StartError> {
        Self::start_with(config.0, Catalog::default()).await
    }

    pub(crate) async fn start_with(
        settings: Settings,
        catalog: Catalog,
    ) -> Result<Self, StartError> {
        let (socket, address) = listen(settings.listen).map_err(|error| match error.kind() {
            io::ErrorKind::AddrInUse => StartError::PortInUse(settings.listen),
            _ => StartError::Listen(settings.listen, error),
        })?;
        let path = settings.database.clone();
        let unusable = |cause: String| StartError::Database(path.clone(), cause);
        let store = Store::open(&path).await.map_err(|error| unusable(error.to_string()))?;
        let interrupted = store.recover().await.map_err(|error| unusable(error.to_string()))?;
        let metrics = Metrics::new().map_err(|error| StartError::Settings(error.to_string()))?;
        let stopping = CancellationToken::new();
        let lanes = Lanes::start(&metrics, &stopping)
            .map_err(|error| StartError::Settings(format!("cannot watch sockets: {error}")))?;
        let services = Arc::new_cyclic(|services| Services {
            gate: Gate::new(&settings),
            hall: Hall::new(services.clone()),
            lanes,
            started: Instant::now(),
            match_work: Semaphore::new(2).into(),
            http_work: Semaphore::new(2).into(),
            password_work: Semaphore::new(1).into(),
            stopping,
            match_tasks: TaskTracker::new(),
            socket_tasks: TaskTracker::new(),
            settings,
            catalog,
            store,
            metrics,
        });
        let resumed = interrupted.len();
        interrupted.into_iter().for_each(|charter| services.hall.recover(charter));
        tokio::spawn(chores(services.clone(), socket));
        tracing::info!(database = %path.display(), resumed, "listening on {address}");
        Ok(Self { address, services })
    }

    /// Where it listens, with the port that it was given if it asked for port 0.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// How many players and spectators are connected.
    pub fn visitors(&self) -> usize {
        self.services.hall.census().visitors
    }

    /// Saves every match and closes every connection, in under 5 seconds.
    pub async fn stop(self) {
        let services = &self.services;
        tracing::info!("stopping");
        services.stopping.cancel();
        services.match_tasks.close();
        services.socket_tasks.close();
        // A result that is not stored by then is in the journal, and is stored at the next start.
        let _ = timeout(Duration::from_millis(1500), services.match_tasks.wait()).await;
        services.hall.close();
        let (saved, _) = tokio::join!(
            timeout(Duration::from_millis(2500), services.store.close()),
            timeout(Duration::from_secs(1), services.socket_tasks.wait()),
        );
        match saved {
            Ok(Ok(())) => tracing::info!("stopped"),
            Ok(Err(error)) => tracing::error!(%error, "the last moves could not be saved"),
            Err(_) => tracing::error!("the database did not close in time"),
        }
    }
}

fn listen(address: SocketAddr) -> io::Result<(TcpListener, SocketAddr)> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    // After a restart, every client comes back at once.
    let listener = socket.listen(4096)?;
    let address = listener.local_addr()?;
    Ok((listener, address))
}

async fn chores(services: Arc<Services>, socket: TcpListener) {
    let router = http::router(services.clone());
    let accepting = tokio::spawn(listener::accept(services.clone(), socket, router));
    let journaling = tokio::spawn({
        let services = services.clone();
        async move { services.store.keep_journal().await }
    });
    let tidying = async { tokio::join!(services.hall.keep_order(), janitor::run(&services)) };
    services.stopping.run_until_cancelled(tidying).await;
    accepting.abort();
    // Matches still write their last entries; `Store::close` ends the journal.
    drop(journaling);
}
