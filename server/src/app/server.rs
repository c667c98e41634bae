//! Starts the parts of a server in order, and stops them in order.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use tiltyard_games::Catalog;
use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::server::Error;
use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::Handle;
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::config::Config;
use crate::base::database::Database;
use crate::base::error::StartError;
use crate::base::settings::Settings;
use crate::base::supervisor::Supervisor;
use crate::db::{Store, StoreError, server_row};
use crate::matches::{Host, unfinished};
use crate::rankings::upgrade;
use crate::services::Services;
use crate::session::ssh;
use crate::{features, http};

/// A running server. It needs a tokio runtime, and runs until [`Server::stop`] even if dropped.
///
/// If a task that it cannot do without dies, it saves its matches and stops by itself.
#[must_use]
pub struct Server {
    address: SocketAddr,
    services: Arc<Services>,
    router: Router,
    running: JoinHandle<Result<Stop, String>>,
    upgrade_note: Option<String>,
}

#[derive(Debug)]
pub(crate) enum Stop {
    ForGood,
    /// The other nodes have gone on without it. It can join them again as a new one.
    LostLease,
}

impl Server {
    /// Listens, opens the database, and carries on the matches that were running in it.
    pub async fn start(config: Config) -> Result<Self, StartError> {
        Self::start_with(config.0, Catalog::default()).await
    }

    pub(crate) async fn start_with(
        mut settings: Settings,
        catalog: Catalog,
    ) -> Result<Self, StartError> {
        let (socket, address) = listen(settings.listen).map_err(|error| match error.kind() {
            io::ErrorKind::AddrInUse => StartError::PortInUse(settings.listen),
            _ => StartError::Listen(settings.listen, error),
        })?;
        let ssh_socket = settings.ssh.map(|at| listen(at).map_err(|e| StartError::Listen(at, e)));
        let (ssh_socket, ssh_address) = ssh_socket.transpose()?.unzip();
        (settings.listen, settings.ssh) = (address, ssh_address);
        let (threads, ssh_threads) = ssh::Threads::start()
            .map_err(|error| StartError::Settings(format!("cannot start threads: {error}")))?;
        let (mut supervisor, mut upgrade_note) = (Supervisor::default(), None);
        let (services, resumed) = match settings.database.clone() {
            Database::File(path) => {
                let tell = |news: &str| upgrade_note = Some(news.to_owned());
                open_file(&path, &socket, settings, catalog, ssh_threads, &mut supervisor, tell)
                    .await?
            }
            Database::Url(_) if settings.backups_kept() > 0 => {
                let refusal =
                    "--backups and --keep-backups are for SQLite. For PostgreSQL, schedule pg_dump";
                return Err(StartError::Settings(refusal.into()));
            }
            #[cfg(feature = "cluster")]
            Database::Url(url) => (
                crate::cluster::join(&url, settings, catalog, ssh_threads, &mut supervisor).await?,
                0,
            ),
            #[cfg(not(feature = "cluster"))]
            url => return Err(StartError::database(&url)(super::store::NEEDS_FEATURE)),
        };
        let router = http::router(services.clone());
        supervisor.spawn("the listener", http::serve(services.clone(), socket, router.clone()));
        if let Some((socket, address)) = ssh_socket.zip(ssh_address) {
            let serving = ssh::serve(services.clone(), socket, router.clone());
            supervisor.spawn(
                "the SSH listener",
                services.stopping.clone().run_until_cancelled_owned(serving),
            );
            tracing::info!("serving SSH on {address}");
        }
        let running = tokio::spawn(run(services.clone(), supervisor, threads));
        tracing::info!(database = %services.settings.database, resumed, "listening on {address}");
        Ok(Self { address, services, router, running, upgrade_note })
    }

    /// If the database was upgraded: a sentence that says where its copy from before is.
    pub fn upgrade_note(&self) -> Option<&str> {
        self.upgrade_note.as_deref()
    }

    /// Where it listens, with the port that it was given if it asked for port 0.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// How many players and spectators are connected.
    pub fn visitors(&self) -> usize {
        self.services.hall.counts().visitors
    }

    /// Listens at this machine's address on its network too, and gives that address.
    pub fn open_to_network(&self) -> io::Result<SocketAddr> {
        // Connecting sends nothing. It only has the system pick the interface of its default route.
        let probe = UdpSocket::bind("0.0.0.0:0")?;
        probe.connect("203.0.113.1:9")?;
        let address = SocketAddr::new(probe.local_addr()?.ip(), self.address.port());
        if !self.address.ip().is_unspecified() {
            let (socket, _) = listen(address)?;
            tokio::spawn(http::serve(self.services.clone(), socket, self.router.clone()));
        }
        Ok(address)
    }

    /// Saves every match and closes every connection, in under 5 seconds.
    pub async fn stop(self) {
        // What went wrong is in the log.
        let _ = self.run_until(async {}).await;
    }

    /// Stops at the signal, if it has not had to before. An error says what went wrong.
    pub(crate) async fn run_until(self, signal: impl Future<Output = ()>) -> Result<Stop, String> {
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

/// For a server that is the whole hall. Gives the number of matches that it carries on.
async fn open_file(
    path: &Path,
    socket: &TcpListener,
    settings: Settings,
    catalog: Catalog,
    ssh_threads: Handle,
    supervisor: &mut Supervisor,
    tell: impl FnMut(&str),
) -> Result<(Arc<Services>, usize), StartError> {
    if settings.nats.is_some() {
        return Err(StartError::Settings(
            "--nats needs --database postgres://…, which all the nodes share".into(),
        ));
    }
    let unusable = StartError::database(&settings.database);
    let store = open_and_upgrade(path, socket, tell).await.map_err(&unusable)?;
    let (interrupted, surplus) = unfinished::recover(&store, &catalog).await.map_err(&unusable)?;
    let services = Services::start(
        settings,
        catalog,
        store,
        None,
        features::FOR_MATCHES,
        ssh_threads,
        supervisor,
    )
    .await?;
    let resumed = interrupted.len();
    interrupted.into_iter().for_each(|setup| services.hall.recover(setup));
    surplus.into_iter().for_each(|setup| services.hall.retire(setup));
    features::open(&services).await.map_err(&unusable)?;
    let own = services.clone();
    supervisor.spawn("the hall", async move { features::run(&own).await });
    Ok((services, resumed))
}

/// Says how far an upgrade is in the log, and to whoever calls, if it takes more than a moment.
async fn open_and_upgrade(
    path: &Path,
    socket: &TcpListener,
    mut tell: impl FnMut(&str),
) -> Result<Arc<Store>, StoreError> {
    let news = parking_lot::Mutex::new("opening its database".to_owned());
    let upgrading = async {
        let opening = super::store::open_store(path, |step| {
            tracing::info!("{step}");
            tell(&step);
            *news.lock() = "upgrading its database".into();
        });
        let store = opening.await?;
        upgrade::upgrade_archive(&store, |progress| *news.lock() = progress).await.map(|()| store)
    };
    let explaining = async {
        tokio::time::sleep(Duration::from_secs(1)).await;
        let why =
            || Error::new(ErrorCode::StorageFailed, format!("The server is {}.", news.lock()));
        http::turn_away(socket, why).await
    };
    tokio::select! {
        upgraded = upgrading => upgraded,
        never = explaining => match never {},
    }
}

/// Waits for a reason to stop, and stops.
async fn run(
    services: Arc<Services>,
    mut supervisor: Supervisor,
    _ssh_threads: ssh::Threads,
) -> Result<Stop, String> {
    let first = supervisor.first_to_end().await;
    let asked = services.stopping.is_cancelled();
    let node = services.directory.node.as_ref();
    if let Some(node) = node.filter(|node| node.has_lost_lease() && !asked) {
        services.stopping.cancel();
        services.sessions.close();
        node.close();
        let _ = timeout(Duration::from_millis(200), services.sessions.wait()).await;
        return Ok(Stop::LostLease);
    }
    let failure = (!asked).then(|| format!("{first} has died, so the server stops"));
    match &failure {
        Some(failure) => tracing::error!("{failure}"),
        None => tracing::info!("stopping"),
    }
    services.stopping.cancel();
    services.sessions.close();
    let is_drained = asked && services.hall.is_draining();
    node.inspect(|node| node.leave(is_drained));
    if node.is_none() {
        let places = services.hall.save(false);
        let _ =
            timeout(Duration::from_millis(250), server_row::set_places(&services.store, &places))
                .await;
    }
    if is_drained {
        let _ = timeout(Duration::from_millis(500), server_row::end_drain(&services.store)).await;
    }
    // A result that is not stored by then is in the journal, and is stored at the next start.
    let _ = timeout(Duration::from_millis(1500), services.matches.stop()).await;
    services.hall.close();
    node.inspect(|node| node.close());
    let (saved, _) = tokio::join!(
        timeout(Duration::from_millis(2500), async {
            let saved = services.journal.close().await;
            services.store.close().await.and(saved)
        }),
        timeout(Duration::from_secs(1), services.sessions.wait()),
    );
    let unsaved = match saved {
        Ok(saved) => saved.err().map(|error| error.to_string()),
        Err(_) => {
            Some(services.store.failure().unwrap_or("the database did not close in time".into()))
        }
    };
    let unsaved = unsaved.map(|cause| format!("the last moves could not be saved: {cause}"));
    match &unsaved {
        Some(unsaved) => tracing::error!("{unsaved}"),
        None => tracing::info!("stopped"),
    }
    failure.or(unsaved).map_or(Ok(Stop::ForGood), Err)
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
        server.services.journal.close().await.unwrap();
        let stopped = timeout(Duration::from_secs(30), server.run_until(std::future::pending()));
        assert_eq!(
            stopped.await.unwrap().unwrap_err(),
            "the journal has died, so the server stops"
        );
        assert!(tokio::net::TcpStream::connect(address).await.is_err());
    }
}
