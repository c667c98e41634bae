//! The parts of a running server, as sessions and routes reach them.

pub(crate) mod node;

use std::sync::Arc;

use tiltyard_games::Catalog;
use tiltyard_ssh::{Door, Library};
use tokio::runtime::Handle;
use tokio::sync::Semaphore;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use self::node::{Directory, Node};
use crate::base::clock::Clock;
use crate::base::entropy::random_bytes;
use crate::base::error::StartError;
use crate::base::metrics::Metrics;
use crate::base::settings::Settings;
use crate::base::supervisor::Supervisor;
use crate::db::{READERS, Store, server_row};
use crate::hall::{Hall, OnClose};
use crate::matches::journal::{Journal, StoreResult};
use crate::matches::{Matches, Runner};
use crate::net::limits::Limiter;

pub(crate) struct Services {
    /// With the ports that were given, where it asks for port 0.
    pub(crate) settings: Settings,
    pub(crate) catalog: Catalog,
    pub(crate) store: Arc<Store>,
    pub(crate) limiter: Arc<Limiter>,
    pub(crate) metrics: Arc<Metrics>,
    /// On a node of several, it stays empty until that node is given the hall.
    pub(crate) hall: Arc<Hall>,
    pub(crate) directory: Directory,
    pub(crate) matches: Arc<Matches>,
    pub(crate) journal: Arc<Journal>,
    /// Turns at hashing a password.
    pub(crate) password_work: Arc<Semaphore>,
    pub(crate) clock: Arc<Clock>,
    pub(crate) ssh_threads: Handle,
    pub(crate) library: Library,
    pub(crate) ssh: Option<Door>,
    pub(crate) started: Instant,
    /// Why the last daily backup failed, if it did.
    pub(crate) backup_failure: parking_lot::Mutex<Option<String>>,
    /// The routes' turns at the blocking pool.
    pub(crate) http_work: Arc<Semaphore>,
    /// Turns at searching and counting, which leave readers free for signing in.
    pub(crate) archive_reads: Arc<Semaphore>,
    /// Verifying runs a whole match, and must not hold up those who only read one.
    pub(crate) verify_work: Arc<Semaphore>,
    pub(crate) stopping: CancellationToken,
    pub(crate) sessions: TaskTracker,
}

/// How the matches reach the features, which they do not import.
pub(crate) struct MatchHooks {
    pub(crate) store_result: StoreResult,
    pub(crate) on_close: OnClose,
}

impl Services {
    /// Starts the tasks that every server has, whether or not the hall runs on it.
    pub(crate) async fn start(
        settings: Settings,
        catalog: Catalog,
        store: Arc<Store>,
        node: Option<Arc<dyn Node>>,
        hooks: MatchHooks,
        ssh_threads: Handle,
        supervisor: &mut Supervisor,
    ) -> Result<Arc<Self>, StartError> {
        settings.webhook.check().map_err(|cause| StartError::Settings(cause.into()))?;
        keep_private(&settings, &store).await?;
        let ssh = match settings.ssh {
            Some(_) => Some(
                server_row::ssh_seed(&store, random_bytes()).await.map(|seed| Door::new(&seed)),
            ),
            None => None,
        };
        let ssh = ssh.transpose().map_err(StartError::database(&settings.database))?;
        let metrics = Metrics::new().map_err(|error| StartError::Settings(error.to_string()))?;
        let (metrics, limiter) = (Arc::new(metrics), Arc::new(Limiter::new(&settings)));
        let clock = Arc::new(Clock::new());
        let journal = Journal::new(store.clone(), hooks.store_result);
        let matches = Matches::start(
            store.clone(),
            journal.clone(),
            catalog.clone(),
            metrics.clone(),
            clock.clone(),
            &settings.limits,
            supervisor,
        )
        .map_err(|error| StartError::Settings(format!("cannot watch sockets: {error}")))?;
        let runner = node.clone().map_or(matches.clone() as Arc<dyn Runner>, |node| node);
        let hall = Hall::new(runner, hooks.on_close, limiter.clone(), catalog.clone(), &settings);
        let directory = Directory { hall: hall.clone(), node };
        let services = Arc::new(Self {
            journal: journal.clone(),
            password_work: Semaphore::new(1).into(),
            hall,
            directory,
            matches,
            library: Library::default(),
            ssh_threads,
            ssh,
            started: Instant::now(),
            backup_failure: None.into(),
            http_work: Semaphore::new(2).into(),
            archive_reads: Semaphore::new(READERS as usize - 1).into(),
            verify_work: Semaphore::new(1).into(),
            stopping: CancellationToken::new(),
            sessions: TaskTracker::new(),
            settings,
            catalog,
            clock: clock.clone(),
            store,
            limiter: limiter.clone(),
            metrics,
        });
        supervisor.spawn("the journal", async move { journal.run().await });
        supervisor.spawn("the clock", async move { clock.run().await });
        supervisor.spawn("the limits", async move { limiter.run().await });
        Ok(services)
    }
}

/// A variable that is left blank must not open a private hall to everyone.
async fn keep_private(settings: &Settings, store: &Store) -> Result<(), StartError> {
    let unusable = StartError::database(&settings.database);
    let (has_code, was_private) =
        (settings.entry_code.is_some(), server_row::is_private(store).await.map_err(&unusable)?);
    let refusal = match (has_code, settings.public) {
        (true, true) => {
            "give --entry-code (TILTYARD_ENTRY_CODE) or --public (TILTYARD_PUBLIC), not both"
        }
        (false, false) if was_private => {
            "this hall is private, but has been given no entry code. Set TILTYARD_ENTRY_CODE or --entry-code. \
             To open it to everyone, start it once with TILTYARD_PUBLIC=true or --public"
        }
        _ if has_code == was_private => return Ok(()),
        _ => return server_row::set_private(store, has_code).await.map_err(unusable),
    };
    Err(StartError::Settings(refusal.into()))
}
