//! Runs work that may take long or panic, so that it harms no other match.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::server::Error;
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;

/// `None` if it panics. Every call into a game's code is made through this.
pub(crate) fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

/// Runs `work` on the blocking pool once one of `turns` is free.
pub(crate) async fn off_thread<T: Send + 'static>(
    turns: &Arc<Semaphore>,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Error> {
    // The work keeps its turn, since it runs on when its caller has hung up.
    let turn = turns.clone().acquire_owned().await;
    let work = move || {
        give_way();
        (work(), turn).0
    };
    outcome(tokio::task::spawn_blocking(work)).await
}

/// A panic in the task is an error.
pub(crate) async fn outcome<T>(task: JoinHandle<T>) -> Result<T, Error> {
    task.await
        .map_err(|_| Error::new(ErrorCode::Internal, "The server failed at that. See its log."))
}

/// Where cores are few, the lanes must not have to share one equally with each of these threads.
pub(crate) fn give_way() {
    set_niceness(10);
}

/// Of this thread.
pub(crate) fn set_niceness(_niceness: i32) {
    // Elsewhere this would lower the whole process.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::setpriority_process(None, _niceness);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn work_that_nobody_waits_for_still_holds_its_turn() {
        let turns = Arc::new(Semaphore::new(1));
        let ((begun, has_begun), (finish, may_finish)) =
            (tokio::sync::oneshot::channel(), std::sync::mpsc::channel());
        tokio::select! {
            _ = off_thread(&turns, move || (begun.send(()), may_finish.recv())) => {}
            _ = has_begun => {}
        }
        assert_eq!(turns.available_permits(), 0);
        finish.send(()).unwrap();
        assert_eq!(off_thread(&turns, || 7).await, Ok(7));
    }
}
