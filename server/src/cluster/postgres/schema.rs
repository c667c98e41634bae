//! Brings the schema up to date, but never under a running node.

use sqlx::migrate::Migrate;
use sqlx::{Executor, PgConnection, query_scalar};
use tiltyard_migrations::POSTGRES_MIGRATIONS;

use super::connector::Connector;
use crate::cluster::nodes;
use crate::db::file::{migrator, refuse_newer};
use crate::db::{Db, Result, query, unusable};

/// What to do with a database whose schema is an older version's.
#[derive(PartialEq)]
pub(crate) enum OlderHall {
    Upgrade,
    Refuse,
}

/// No other process opens the database until the connection that this gives is closed. So a node
/// that takes its lease on it cannot be overtaken by another version's migration.
pub(crate) async fn lock_and_migrate(connector: &Connector, older: OlderHall) -> Result<Db> {
    let mut connection = connector.connect().await?;
    // A process that is frozen with the lock must not keep the others out for good.
    connection.execute("SET idle_session_timeout = '30s'").await?;
    connection.lock().await.or_else(|error| unusable(error.to_string()))?;
    let (applied, known) = (applied(&mut connection).await?, POSTGRES_MIGRATIONS.len());
    refuse_newer(applied as i64, known)?;
    let mut db = Db::from(connection);
    if applied > 0 {
        let running = nodes::running_versions(&mut db).await?;
        if let Some(other) = running.iter().find(|it| applied < known || **it != nodes::version()) {
            return unusable(format!(
                "a node of version {other} is running on it, and this is {}. Stop all nodes to upgrade",
                nodes::version()
            ));
        }
        if applied < known && older == OlderHall::Refuse {
            return unusable("it holds an older version's hall. Import into an empty database");
        }
        // A node of another version that is only frozen must write nothing when it thaws.
        let stale = query("DELETE FROM nodes WHERE version != ? OR ?").bind(nodes::version());
        stale.bind(applied < known).execute(&mut db).await?;
    }
    if let Some(connection) = db.postgres() {
        let migrated = migrator(POSTGRES_MIGRATIONS).run_direct(None, connection, false).await;
        migrated.or_else(|error| unusable(error.to_string()))?;
    }
    Ok(db)
}

/// The number of migrations that the database has had.
async fn applied(db: &mut PgConnection) -> Result<usize> {
    let tables = "SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema()";
    let tables: Vec<String> = query_scalar(tables).fetch_all(&mut *db).await?;
    let has_record = "SELECT to_regclass('_sqlx_migrations') IS NOT NULL";
    let mut names = Vec::<String>::new();
    if query_scalar(has_record).fetch_one(&mut *db).await? {
        let record = query_scalar("SELECT description FROM _sqlx_migrations ORDER BY version");
        names = record.fetch_all(db).await?;
    }
    let is_foreign = match names.first() {
        Some(first) => first != POSTGRES_MIGRATIONS[0].0,
        None => tables.iter().any(|table| table != "_sqlx_migrations"),
    };
    if is_foreign {
        return unusable("it holds another program's tables. Give the hall a database of its own");
    }
    Ok(names.len())
}
