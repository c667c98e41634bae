//! Keeps this node's lease, ends those that have lapsed, and takes the hall if nobody has it. It has
//! a connection of its own, so that no load can hold it up.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::message::NodeId;
use super::postgres::{self, Connector, OlderHall, lock_and_migrate};
use super::{LocalNode, nodes};
use crate::base::database::ServiceUrl;
use crate::db::{Db, FromRow, Query, Result, Store, query, query_as, unusable};
use crate::features;

const LEASE: Duration = Duration::from_secs(3);
const RENEW_EVERY: Duration = Duration::from_millis(400);
const LOOK_EVERY: Duration = Duration::from_millis(100);
const QUERY_TIMEOUT: Duration = Duration::from_secs(2);

pub(super) struct Lease {
    node: String,
    connector: Connector,
    /// Taken out during a query, so that one which fails or never ends is not used again.
    connection: Option<Db>,
    renewed_at: Instant,
    /// Since when it has been renewed without a break.
    steady_since: Instant,
}

/// Every node that has a lease, and the one that runs the hall.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Roster {
    pub(super) nodes: Vec<NodeId>,
    pub(super) hall: Option<NodeId>,
}

impl Lease {
    /// Gives the store too, which writes only while the lease lasts.
    pub(super) async fn take(url: &ServiceUrl, node: NodeId) -> Result<(Self, Arc<Store>)> {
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
        let now = Instant::now();
        Ok((Self { node, connector, connection: None, renewed_at: now, steady_since: now }, store))
    }

    /// Returns once the lease is lost.
    pub(super) async fn keep(mut self, local: Arc<LocalNode>, stopping: CancellationToken) {
        let mut last_contact = Instant::now();
        self.steady_since = last_contact;
        loop {
            match self.step(local.bus.id, local.bus.is_cut_off(), stopping.is_cancelled()).await {
                _ if stopping.is_cancelled() => {}
                Ok(roster) if !roster.nodes.contains(&local.bus.id) => {
                    return local.lose_lease("has lost its lease");
                }
                Ok(roster) => {
                    local.roster.send_if_modified(|old| std::mem::replace(old, roster) != *old);
                    last_contact = Instant::now();
                }
                // With NATS it would be told if the others had gone on, so PostgreSQL is down for all.
                Err(_) if !local.bus.is_cut_off() => last_contact = Instant::now(),
                Err(_) if last_contact.elapsed() > LEASE => {
                    return local.lose_lease("reaches neither service");
                }
                Err(_) => {}
            }
            sleep(LOOK_EVERY).await;
        }
    }

    /// A node that the others cannot talk to lets its lease lapse.
    async fn step(&mut self, id: NodeId, is_cut_off: bool, is_stopping: bool) -> Result<Roster> {
        if !is_cut_off && self.renewed_at.elapsed() >= RENEW_EVERY {
            self.renew().await?;
        }
        let roster = self.roster().await?;
        if roster.hall.is_some() || is_cut_off || is_stopping || !roster.nodes.contains(&id) {
            return Ok(roster);
        }
        self.run(query("UPDATE hall SET node = ? WHERE node IS NULL").bind(&self.node)).await?;
        self.roster().await
    }

    async fn renew(&mut self) -> Result<()> {
        let renew = query("UPDATE nodes SET renewed_at = now() WHERE id = ?");
        self.run(renew.bind(&self.node)).await?;
        // What has kept this node from renewing may have kept the others from it too.
        if std::mem::replace(&mut self.renewed_at, Instant::now()).elapsed() > LEASE / 2 {
            self.steady_since = Instant::now();
        }
        if self.steady_since.elapsed() >= LEASE {
            // A node that is in the middle of a write is left for the next time.
            let end_lapsed = query(
                "DELETE FROM nodes WHERE id IN (
                     SELECT id FROM nodes WHERE renewed_at < now() - make_interval(secs => ?)
                     FOR UPDATE SKIP LOCKED)",
            );
            self.run(end_lapsed.bind(LEASE.as_secs_f64())).await?;
        }
        Ok(())
    }

    async fn roster(&mut self) -> Result<Roster> {
        let mut roster = Roster::default();
        for (id, has_hall) in self.run::<(String, bool)>(query_as(nodes::ROSTER)).await? {
            let id = u64::from_str_radix(&id, 16).ok();
            roster.nodes.extend(id);
            roster.hall = roster.hall.or(id.filter(|_| has_hall));
        }
        Ok(roster)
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
        timeout(QUERY_TIMEOUT, running).await.unwrap_or_else(|_| unusable("it does not answer"))
    }
}
