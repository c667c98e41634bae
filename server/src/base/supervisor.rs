//! Watches the tasks that a server cannot do without.

use std::panic::AssertUnwindSafe;

use futures_util::FutureExt;
use tokio::task::JoinSet;

/// Dropping it ends its tasks.
#[derive(Default)]
pub(crate) struct Supervisor(JoinSet<&'static str>);

impl Supervisor {
    pub(crate) fn spawn(&mut self, name: &'static str, task: impl Future + Send + 'static) {
        self.0.spawn(AssertUnwindSafe(task).catch_unwind().map(move |_| name).boxed());
    }

    /// Names the first task that returns or panics.
    pub(crate) async fn first_to_end(&mut self) -> &'static str {
        self.0.join_next().await.and_then(Result::ok).unwrap_or("a task")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_task_that_panics_is_named() {
        let mut supervisor = Supervisor::default();
        supervisor.spawn("the sound one", std::future::pending::<()>());
        supervisor.spawn("the faulty one", async { panic!("asked to") });
        assert_eq!(supervisor.first_to_end().await, "the faulty one");
    }
}
