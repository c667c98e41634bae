//! A caller's turn at the archive, and what it is charged for a long one.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;

use crate::base::work;
use crate::db::{Store, StoreError};
use crate::net::limits::ReadingTurn;
use crate::routing::{Asker, Failure};
use crate::services::Services;

pub(super) struct Reading {
    turn: Arc<ReadingTurn>,
    services: Arc<Services>,
}

impl FromRequestParts<Arc<Services>> for Reading {
    type Rejection = Failure;

    async fn from_request_parts(
        parts: &mut Parts,
        services: &Arc<Services>,
    ) -> Result<Self, Failure> {
        let Asker(address) = Asker::from_request_parts(parts, services).await?;
        let turn = ReadingTurn::of(services.limiter.address_budget(address)).into();
        Ok(Self { turn, services: services.clone() })
    }
}

impl Reading {
    /// With a turn of its own, which ends with it.
    pub(super) fn apart(&self) -> Self {
        Self { turn: self.turn.another().into(), services: self.services.clone() }
    }

    /// A query runs on when its caller has hung up, so it keeps its turns, and is charged, in a task.
    pub(super) async fn run<T: Send + 'static, F>(
        &self,
        read: impl FnOnce(Arc<Store>) -> F,
    ) -> Result<T, Failure>
    where
        F: Future<Output = Result<T, StoreError>> + Send + 'static,
    {
        let own_turn = self.turn.clone();
        own_turn.wait().await;
        let turn = self.services.archive_reads.clone().acquire_owned().await;
        let reading = read(self.services.store.clone());
        let task = tokio::spawn(async move { (own_turn.charge_for(reading).await, turn).0 });
        Ok(work::outcome(task).await??)
    }
}
