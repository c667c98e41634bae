//! The parts of a running server, as sessions and routes reach them.

use std::sync::Arc;

use tiltyard_games::Catalog;
use tokio::sync::Semaphore;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::accounts::Accounts;
use crate::clock::Clock;
use crate::hall::Hall;
use crate::limits::Limiter;
use crate::metrics::Metrics;
use crate::settings::Settings;
use crate::store::Store;

pub(crate) struct Services {
    pub(crate) settings: Settings,
    pub(crate) catalog: Catalog,
    pub(crate) store: Arc<Store>,
    pub(crate) limiter: Arc<Limiter>,
    pub(crate) metrics: Arc<Metrics>,
    pub(crate) hall: Arc<Hall>,
    pub(crate) accounts: Accounts,
    pub(crate) clock: Arc<Clock>,
    pub(crate) started: Instant,
    /// The routes' turns at the blocking pool.
    pub(crate) http_work: Arc<Semaphore>,
    /// Verifying runs a whole match, and must not hold up those who only read one.
    pub(crate) verify_work: Arc<Semaphore>,
    pub(crate) stopping: CancellationToken,
    pub(crate) sessions: TaskTracker,
}
