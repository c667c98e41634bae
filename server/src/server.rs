//! Starts the parts of a server in order, and stops them in order.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tiltyard_games::Catalog;
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::accounts::Accounts;
use crate::clock::Clock;
use crate::config::Config;
use crate::error::StartError;
use crate::hall::Hall;
use crate::limits::Limiter;
use crate::matches::{Host, Matches};
use crate::metrics::Metrics;
use crate::services::Services;
use crate::settings::Settings;
use crate::store::Store;
use crate::supervisor::Supervisor;
use crate::{http, janitor};

/// A running server. It needs a tokio runtime, and runs until [`Server::stop`] even if dropped.
///
/// If a task that it cannot do without dies, it saves its matches and stops by itself.
#[must_use]
pub struct Server {
    address: SocketAddr,
    services: Arc<Services>,
    running: JoinHandle<Result<(), String>>,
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
        let (interrupted, surplus) =
            store.recover().await.map_err(|error| unusable(error.to_string()))?;
        let metrics = Metrics::new().map_err(|error| StartError::Settings(error.to_string()))?;
        let (metrics, limiter) = (Arc::new(metrics), Arc::new(Limiter::new(&settings)));
        let (mut supervisor, absence) = (Supervisor::default(), settings.limits.absence_seconds);
        let clock = Arc::new(Clock::new());
        let matches = Matches::start(
            store.clone(),
            catalog.clone(),
            metrics.clone(),
            clock.clone(),
            absence,
            &mut supervisor,
        )
        .map_err(|error| StartError::Settings(format!("cannot watch sockets: {error}")))?;
        let services = Arc::new(Services {
            hall: Hall::new(
                matches.clone(),
                limiter.clone(),
                settings.limits.tables.get() as usize,
            ),
            accounts: Accounts::new(store.clone(), limiter.clone()),
            started: Instant::now(),
            http_work: Semaphore::new(2).into(),
            verify_work: Semaphore::new(1).into(),
            stopping: CancellationToken::new(),
            sessions: TaskTracker::new(),
            settings,
            catalog,
            clock,
            store,
            limiter,
            metrics,
        });
        let resumed = interrupted.len();
        interrupted.into_iter().for_each(|setup| services.hall.recover(setup));
        surplus.into_iter().for_each(|setup| services.hall.retire(setup));
        spawn_tasks(&mut supervisor, &services, socket);
        let running = tokio::spawn(run(services.clone(), matches, supervisor));
        tracing::info!(database = %path.display(), resumed, "listening on {address}");
        Ok(Self { address, services, running })
    }

    /// Where it listens, with the port that it was given if it asked for port 0.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// How many players and spectators are connected.
    pub fn visitors(&self) -> usize {
        self.services.hall.counts().visitors
    }

    /// Saves every match and closes every connection, in under 5 seconds.
    pub async fn stop(self) {
        // What went wrong is in the log.
        let _ = self.run_until(async {}).await;
    }

    /// Stops at the signal, if it has not had to before. An error says what went wrong.
    pub(crate) async fn run_until(self, signal: impl Future<Output = ()>) -> Result<(), String> {
        self.services.stopping.run_until_cancelled(signal).await;
        self.services.stopping.cancel();
        self.running.await.map_err(|error| error.to_string())?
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

fn spawn_tasks(supervisor: &mut Supervisor, services: &Arc<Services>, socket: TcpListener) {
    let (store, hall, all) = (services.store.clone(), services.hall.clone(), services.clone());
    supervisor.spawn("the listener", http::serve(services.clone(), socket));
    supervisor.spawn("the journal", async move { store.run_journal().await });
    let (clock, stopping) = (services.clock.clone(), services.stopping.clone());
    supervisor.spawn("the clock", async move { clock.run().await });
    supervisor.spawn("the hall", async move { stopping.run_until_cancelled(hall.run()).await });
    supervisor.spawn("the janitor", async move {
        let Services { settings, store, hall, limiter, stopping, .. } = &*all;
        stopping.run_until_cancelled(janitor::run(settings, store, &**hall, limiter)).await
    });
}

/// Waits for a reason to stop, and stops.
async fn run(
    services: Arc<Services>,
    matches: Arc<Matches>,
    mut supervisor: Supervisor,
) -> Result<(), String> {
    let first = supervisor.first_to_end().await;
    let asked = services.stopping.is_cancelled();
    let failure = (!asked).then(|| format!("{first} has died, so the server stops"));
    match &failure {
        Some(failure) => tracing::error!("{failure}"),
        None => tracing::info!("stopping"),
    }
    services.stopping.cancel();
    services.sessions.close();
    // A result that is not stored by then is in the journal, and is stored at the next start.
    let _ = timeout(Duration::from_millis(1500), matches.stop()).await;
    services.hall.close();
    let (saved, _) = tokio::join!(
        timeout(Duration::from_millis(2500), services.store.close()),
        timeout(Duration::from_secs(1), services.sessions.wait()),
    );
    let unsaved = match saved {
        Ok(saved) => saved.err().map(|error| error.to_string()),
        Err(_) => {
            Some(services.store.trouble().unwrap_or("the database did not close in time".into()))
        }
    };
    let unsaved = unsaved.map(|cause| format!("the last moves could not be saved: {cause}"));
    match &unsaved {
        Some(unsaved) => tracing::error!("{unsaved}"),
        None => tracing::info!("stopped"),
    }
    failure.or(unsaved).map_or(Ok(()), Err)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_server_whose_journal_has_died_stops_and_says_why() {
        let folder = tempfile::tempdir().unwrap();
        let config = Config::from_env().unwrap().with_database(folder.path().join("hall.db"));
        let server = Server::start(config.with_listen(([127, 0, 0, 1], 0).into())).await.unwrap();
        let address = server.address();
        // This ends the journal's task, with no stop asked for.
        server.services.store.close().await.unwrap();
        let stopped = timeout(Duration::from_secs(30), server.run_until(std::future::pending()));
        assert_eq!(
            stopped.await.unwrap().unwrap_err(),
            "the journal has died, so the server stops"
        );
        assert!(tokio::net::TcpStream::connect(address).await.is_err());
    }
}
