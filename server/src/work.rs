//! Keeps long computations off the threads that tick the matches.

use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::server::Error;
use tokio::sync::Semaphore;

/// Runs `work` on the blocking pool once one of `turns` is free. A panic in it is an error.
pub(crate) async fn off_thread<T: Send + 'static>(
    turns: &Semaphore,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Error> {
    let _turn = turns.acquire().await;
    let failed = |_| Error::new(ErrorCode::Internal, "The server failed at that. See its log.");
    tokio::task::spawn_blocking(work).await.map_err(failed)
}
