//! PostgreSQL as the database: opening it for a node, a host's command or an import.

mod connector;
mod schema;
mod tunnel;
mod url;

use std::sync::Arc;

pub(super) use self::connector::Connector;
pub(super) use self::schema::{OlderHall, lock_and_migrate};
use super::sql::{Pool, query_as};
use super::writer::{Target, Writer};
use super::{READERS, Result, Store};
use crate::database::ServiceUrl;

impl Store {
    /// For a process that is no node.
    pub(super) async fn open_postgres(url: &ServiceUrl, older: OlderHall) -> Result<Arc<Self>> {
        let connector = Connector::new(url).await?;
        lock_and_migrate(&connector, older).await?.close().await?;
        Self::on_postgres(&connector, String::new()).await
    }

    /// With a `node`, it writes only while that holds its lease.
    pub(super) async fn on_postgres(connector: &Connector, node: String) -> Result<Arc<Self>> {
        let readers = Pool::Postgres(connector.pool(2 * READERS));
        let server_id = query_as("SELECT id FROM server").fetch_one(&readers).await?;
        let writer = Writer::new(Target::Postgres(connector.clone()), node);
        Ok(Self::new(server_id, writer, readers, None))
    }
}
