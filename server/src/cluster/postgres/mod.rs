//! PostgreSQL as the database: opening it for a node, a host's command or an import.

mod connector;
mod schema;
mod tunnel;
mod url;

use std::sync::Arc;

use futures_util::future::BoxFuture;

pub(super) use self::connector::Connector;
pub(super) use self::schema::{OlderHall, lock_and_migrate};
use super::nodes;
use crate::base::database::ServiceUrl;
use crate::db::{Db, Pool, READERS, Remote, Result, Store, query};
use crate::rankings::upgrade;

/// For a process that is no node.
pub(super) async fn open(url: &ServiceUrl, older: OlderHall) -> Result<Arc<Store>> {
    let connector = Connector::new(url).await?;
    lock_and_migrate(&connector, older).await?.close().await?;
    let store = store(&connector, String::new()).await?;
    upgrade::upgrade_archive(&store, drop).await.map(|()| store)
}

/// For a host's command. Says whether a node is running.
pub(crate) async fn attach(url: &ServiceUrl) -> Result<(Arc<Store>, bool)> {
    let store = open(url, OlderHall::Upgrade).await?;
    let is_served = nodes::any_runs(&mut store.reader().await?).await?;
    Ok((store, is_served))
}

/// With a `node`, it writes only while that holds its lease.
pub(super) async fn store(connector: &Connector, node: String) -> Result<Arc<Store>> {
    Store::on_remote(connector.clone(), Pool::Postgres(connector.pool(2 * READERS)), node).await
}

impl Remote for Connector {
    fn connect(&self) -> BoxFuture<'_, Result<Db>> {
        Box::pin(async { Ok(Connector::connect(self).await?.into()) })
    }

    fn begin<'a>(&self, db: &'a mut Db, node: &'a str, alone: bool) -> BoxFuture<'a, Result<()>> {
        Box::pin(nodes::begin(db, node, alone))
    }

    fn end_lease<'a>(&self, readers: &'a Pool, node: &'a str) -> BoxFuture<'a, Result<()>> {
        let end = query("DELETE FROM nodes WHERE id = ?").bind(node);
        Box::pin(async { end.execute(&mut readers.acquire().await?).await.map(drop) })
    }
}
