//! PostgreSQL as the database: reaching it, and bringing it up to date.

use std::sync::Arc;
use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{ConnectOptions, Connection, PgConnection};
use tiltyard_migrations::POSTGRES_MIGRATIONS;
use tokio::time::timeout;

use super::file::{migrator, unusable};
use super::sql::{Pool, query_as};
use super::writer::{PATIENCE, Target, Writer};
use super::{READERS, Result, Store};
use crate::database::ServiceUrl;

/// A connection that has just answered is not tried before it is used again.
const TRUSTED_FOR: Duration = Duration::from_millis(50);

const SETTINGS: [(&str, &str); 3] = [
    // A node that is frozen in the middle of a write must not hold up the others, or keep its lease.
    ("idle_in_transaction_session_timeout", "2s"),
    ("tcp_user_timeout", "5s"),
    ("jit", "off"),
];

pub(super) fn options(url: &ServiceUrl) -> Result<PgConnectOptions> {
    if !["postgres://", "postgresql://"].iter().any(|start| url.in_full().starts_with(start)) {
        return unusable("give a file, or a URL that begins with postgres://");
    }
    Ok(url.in_full().parse::<PgConnectOptions>()?.options(SETTINGS).disable_statement_logging())
}

pub(super) async fn connect(options: &PgConnectOptions) -> Result<PgConnection> {
    match timeout(PATIENCE, Box::pin(options.connect())).await {
        Ok(connection) => Ok(connection?),
        Err(_) => unusable(format!("it did not answer in {PATIENCE:?}")),
    }
}

impl Store {
    /// With a `node`, it writes only while that holds its lease.
    pub(super) async fn open_postgres(url: &ServiceUrl, node: String) -> Result<Arc<Self>> {
        let options = options(url)?;
        let mut db = connect(&options).await?;
        let foreign = "SELECT to_regclass('_sqlx_migrations') IS NULL AND EXISTS (SELECT 1 FROM pg_tables WHERE schemaname = current_schema())";
        if sqlx::query_scalar(foreign).fetch_one(&mut db).await? {
            return unusable(
                "it holds another program's tables. Give the hall a database of its own",
            );
        }
        let migrated = migrator(POSTGRES_MIGRATIONS).run_direct(None, &mut db, false).await;
        db.close().await?;
        migrated.or_else(|error| unusable(error.to_string()))?;
        let readers = PgPoolOptions::new()
            .max_connections(2 * READERS)
            .acquire_timeout(PATIENCE)
            .test_before_acquire(false)
            .before_acquire(|db, known| {
                Box::pin(async move {
                    if known.idle_for < TRUSTED_FOR {
                        Ok(true)
                    } else {
                        db.ping().await.map(|()| true)
                    }
                })
            });
        let readers = Pool::Postgres(readers.connect_lazy_with(options.clone()));
        let server_id = query_as("SELECT id FROM server").fetch_one(&readers).await?;
        let writer = Writer::new(Target::Postgres(options), node);
        Ok(Self::new(server_id, writer, readers, None))
    }
}
