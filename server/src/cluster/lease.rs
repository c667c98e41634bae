//! A node's lease, and the hall's. It has a connection of its own, so that no load can hold it up.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::timeout;

use super::nodes;
use super::postgres::{self, Connector, OlderHall, lock_and_migrate};
use crate::base::database::ServiceUrl;
use crate::db::{Db, FromRow, Query, Result, Store, query, query_as, unusable};
use crate::features;

const PATIENCE: Duration = Duration::from_secs(2);

pub(crate) struct Lease {
    node: String,
    connector: Connector,
    /// Taken out during a query, so that one which fails or never ends is not used again.
    connection: Option<Db>,
}

/// Every node that has a lease, and the one that runs the hall.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Roll {
    pub(crate) nodes: Vec<u64>,
    pub(crate) hall: Option<u64>,
}

impl Lease {
    /// Gives the store too, which writes only while the lease lasts.
    pub(crate) async fn take(url: &ServiceUrl, node: u64) -> Result<(Self, Arc<Store>)> {
        let node = format!("{node:x}");
        let connector = Connector::new(url).await?;
        let mut locked = lock_and_migrate(&connector, OlderHall::Upgrade).await?;
        // This holds up every result, and on a slow line could outlast a lease.
        if !nodes::any_runs(&mut locked).await? {
            let first = postgres::store(&connector, String::new()).await?;
            features::prepare(&first).await?;
            first.close().await?;
        }
        let store = postgres::store(&connector, node.clone()).await?;
        let insert = query("INSERT INTO nodes (id, version) VALUES (?, ?)");
        insert.bind(&node).bind(nodes::version()).execute(&mut locked).await?;
        locked.close().await?;
        Ok((Self { node, connector, connection: None }, store))
    }

    async fn run<T: FromRow>(&mut self, query: Query<T>) -> Result<Vec<T>> {
        let running = async {
            let mut db = match self.connection.take() {
                Some(db) => db,
                None => self.connector.connect().await?.into(),
            };
            let rows = query.fetch_all(&mut db).await?;
            self.connection = Some(db);
            Ok(rows)
        };
        timeout(PATIENCE, running).await.unwrap_or_else(|_| unusable("it does not answer"))
    }

    pub(crate) async fn renew(&mut self) -> Result<()> {
        self.run(query("UPDATE nodes SET renewed_at = now() WHERE id = ?").bind(&self.node))
            .await
            .map(drop)
    }

    /// One that is in the middle of a write is left for the next call.
    pub(crate) async fn end_those_older_than(&mut self, age: Duration) -> Result<()> {
        let lapsed = query(
            "DELETE FROM nodes WHERE id IN (
                 SELECT id FROM nodes WHERE renewed_at < now() - make_interval(secs => ?) FOR UPDATE SKIP LOCKED)",
        );
        self.run(lapsed.bind(age.as_secs_f64())).await.map(drop)
    }

    /// It does nothing if another node has it.
    pub(crate) async fn claim_hall(&mut self) -> Result<()> {
        self.run(query("UPDATE hall SET node = ? WHERE node IS NULL").bind(&self.node))
            .await
            .map(drop)
    }

    pub(crate) async fn roll(&mut self) -> Result<Roll> {
        let mut roll = Roll::default();
        for (id, has_hall) in self.run::<(String, bool)>(query_as(nodes::ROLL)).await? {
            let id = u64::from_str_radix(&id, 16).ok();
            roll.nodes.extend(id);
            roll.hall = roll.hall.or(id.filter(|_| has_hall));
        }
        Ok(roll)
    }
}
