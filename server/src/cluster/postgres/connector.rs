//! Connections to PostgreSQL, each with the settings that the queries rely on.

use std::sync::Arc;
use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{ConnectOptions, Connection, Executor, PgConnection, PgPool, Row};
use tokio::time::timeout;

use super::tunnel::Tunnel;
use super::url;
use crate::base::database::ServiceUrl;
use crate::db::{Result, TURN_TIMEOUT, unusable};

/// A connection that has just answered is not tried before it is used again.
const TRUSTED_FOR: Duration = Duration::from_millis(50);

/// They override the defaults of the server, the database and the role. They are not sent as
/// start-up options, since PgBouncer refuses those.
const SETTINGS: &str = "
    SET statement_timeout = 0;
    SET lock_timeout = 0;
    SET default_transaction_isolation = 'read committed';
    SET standard_conforming_strings = on;
    SET extra_float_digits = 1;
    SET jit = off;
    -- A node that is frozen in the middle of a write must not hold up the others, or keep its lease.
    SET idle_in_transaction_session_timeout = '2s';
    SET tcp_user_timeout = '5s';
    -- Not every version has these two.
    SELECT set_config(name, '0', false) FROM pg_settings
    WHERE name IN ('idle_session_timeout', 'transaction_timeout');
    -- Every other value waits for the disk.
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'";

#[derive(Clone)]
pub(crate) struct Connector {
    options: PgConnectOptions,
    _tunnel: Option<Arc<Tunnel>>,
}

impl Connector {
    /// Refuses a server that cannot keep a hall.
    pub(crate) async fn new(url: &ServiceUrl) -> Result<Self> {
        let (options, pinned) = url::read(url.in_full())?;
        // PgBouncer refuses this at start-up too.
        let options = options.extra_float_digits(None).disable_statement_logging();
        let connector = match pinned {
            Some(pinned) => {
                let (tunnel, options) = Tunnel::open(options, pinned).await?;
                Self { options, _tunnel: Some(tunnel.into()) }
            }
            None => Self { options, _tunnel: None },
        };
        with_timeout(connector.check_pooling()).await?;
        connector.check_server().await?;
        Ok(connector)
    }

    pub(crate) async fn connect(&self) -> Result<PgConnection> {
        with_timeout(async {
            let mut db = self.options.connect().await?;
            db.execute(SETTINGS).await?;
            Ok(db)
        })
        .await
    }

    pub(super) fn pool(&self, connections: u32) -> PgPool {
        PgPoolOptions::new()
            .max_connections(connections)
            .acquire_timeout(TURN_TIMEOUT)
            .after_connect(|db, _| Box::pin(async move { db.execute(SETTINGS).await.map(drop) }))
            .test_before_acquire(false)
            .before_acquire(|db, known| {
                Box::pin(async move {
                    if known.idle_for < TRUSTED_FOR {
                        Ok(true)
                    } else {
                        db.ping().await.map(|()| true)
                    }
                })
            })
            .connect_lazy_with(self.options.clone())
    }

    /// Settings, locks and prepared statements need each connection to keep a backend of its own.
    /// This leaves none of them behind on a backend that is shared.
    async fn check_pooling(&self) -> Result<()> {
        let mut clients = [self.options.connect().await?, self.options.connect().await?];
        let mut backends = Vec::<i32>::new();
        for client in [0, 0, 1, 0] {
            backends.push(clients[client].fetch_one("SELECT pg_backend_pid()").await?.try_get(0)?);
        }
        for client in clients {
            client.close().await?;
        }
        match backends[..] {
            [own, second, other, last] if [second, last] == [own; 2] && other != own => Ok(()),
            _ => unusable(
                "a pooler shares its connections by transaction. Set the pooler to session mode, or connect past it",
            ),
        }
    }

    async fn check_server(&self) -> Result<()> {
        let mut db = self.connect().await?;
        let facts = sqlx::query_as(
            "SELECT current_setting('server_version_num')::int / 10000,
                 current_setting('server_encoding'), current_setting('transaction_read_only')::bool",
        );
        let (version, encoding, is_read_only): (i32, String, _) = facts.fetch_one(&mut db).await?;
        db.close().await?;
        if version < 15 {
            unusable(format!("it is PostgreSQL {version}, and a hall needs 15 or later"))
        } else if encoding != "UTF8" {
            unusable(format!(
                "its encoding is {encoding}, and a hall needs UTF8. Make one with createdb -E UTF8 -T template0"
            ))
        } else if is_read_only {
            unusable("it is read-only: a standby, or default_transaction_read_only is on")
        } else {
            Ok(())
        }
    }
}

async fn with_timeout<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let late = |_| unusable(format!("it did not answer in {TURN_TIMEOUT:?}"));
    timeout(TURN_TIMEOUT, Box::pin(work)).await.unwrap_or_else(late)
}
