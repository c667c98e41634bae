//! Runs a query on either database, so that each is written once.
//!
//! Queries are written in the SQL that SQLite and PostgreSQL share, with `?` or `?1` for values.
//! PostgreSQL's schema adds the few functions that only SQLite has.

#[cfg(feature = "cluster")]
mod postgres;
mod sqlite;
mod value;

use std::borrow::Cow;
use std::marker::PhantomData;
use std::ops::DerefMut;

use sqlx::{Connection, SqliteConnection, SqlitePool};

pub(crate) use self::value::{FromRow, Row, Value};
use super::Result;

/// SQLite takes 32,766 values in a statement at most.
const ROWS_AT_ONCE: usize = 256;

pub struct Db(Backend);

enum Backend {
    Sqlite(Held<SqliteConnection>),
    #[cfg(feature = "cluster")]
    Postgres(Held<sqlx::PgConnection>),
}

enum Held<C> {
    Own(C),
    /// By a pool, perhaps inside a transaction.
    Lent(Box<dyn DerefMut<Target = C> + Send>),
}

impl<C: Connection> Held<C> {
    fn get(&mut self) -> &mut C {
        match self {
            Self::Own(connection) => connection,
            Self::Lent(connection) => connection,
        }
    }

    async fn close(self) -> Result<()> {
        if let Self::Own(connection) = self { Ok(connection.close().await?) } else { Ok(()) }
    }
}

impl From<SqliteConnection> for Db {
    fn from(connection: SqliteConnection) -> Self {
        Self(Backend::Sqlite(Held::Own(connection)))
    }
}

#[cfg(feature = "cluster")]
impl From<sqlx::PgConnection> for Db {
    fn from(connection: sqlx::PgConnection) -> Self {
        Self(Backend::Postgres(Held::Own(connection)))
    }
}

impl Db {
    pub fn sqlite(&mut self) -> Option<&mut SqliteConnection> {
        match &mut self.0 {
            Backend::Sqlite(held) => Some(held.get()),
            #[cfg(feature = "cluster")]
            Backend::Postgres(_) => None,
        }
    }

    #[cfg(feature = "cluster")]
    pub(crate) fn postgres(&mut self) -> Option<&mut sqlx::PgConnection> {
        match &mut self.0 {
            Backend::Sqlite(_) => None,
            Backend::Postgres(held) => Some(held.get()),
        }
    }

    /// For a transaction that runs while no node does, and may think for long between its statements.
    pub(crate) async fn allow_pauses(&mut self) -> Result<()> {
        if self.sqlite().is_none() {
            self.run("SET LOCAL idle_in_transaction_session_timeout = 0", &[]).await?;
        }
        Ok(())
    }

    pub async fn close(self) -> Result<()> {
        match self.0 {
            Backend::Sqlite(held) => held.close().await,
            #[cfg(feature = "cluster")]
            Backend::Postgres(held) => held.close().await,
        }
    }

    /// Gives the rows, and how many were changed.
    async fn run(&mut self, sql: &str, values: &[Value]) -> Result<(Vec<Row>, u64)> {
        match &mut self.0 {
            Backend::Sqlite(held) => sqlite::run(held.get(), sql, values).await,
            #[cfg(feature = "cluster")]
            Backend::Postgres(held) => postgres::run(held.get(), sql, values).await,
        }
    }
}

/// Connections for reading. The futures that connect to PostgreSQL are boxed, since they are huge.
pub(crate) enum Pool {
    Sqlite(SqlitePool),
    #[cfg(feature = "cluster")]
    Postgres(sqlx::PgPool),
}

impl Pool {
    pub(crate) async fn acquire(&self) -> Result<Db> {
        Ok(Db(match self {
            Self::Sqlite(pool) => Backend::Sqlite(Held::Lent(Box::new(pool.acquire().await?))),
            #[cfg(feature = "cluster")]
            Self::Postgres(pool) => {
                Backend::Postgres(Held::Lent(Box::new(Box::pin(pool.acquire()).await?)))
            }
        }))
    }

    /// All its queries see the database as it was at the first.
    pub(crate) async fn snapshot(&self) -> Result<Db> {
        Ok(Db(match self {
            Self::Sqlite(pool) => Backend::Sqlite(Held::Lent(Box::new(pool.begin().await?))),
            #[cfg(feature = "cluster")]
            Self::Postgres(pool) => {
                let begin = Box::pin(pool.begin_with(postgres::BEGIN_SNAPSHOT));
                Backend::Postgres(Held::Lent(Box::new(begin.await?)))
            }
        }))
    }

    pub(crate) async fn close(&self) {
        match self {
            Self::Sqlite(pool) => pool.close().await,
            #[cfg(feature = "cluster")]
            Self::Postgres(pool) => pool.close().await,
        }
    }
}

/// Where a query runs.
pub(crate) enum Executor<'a> {
    Db(&'a mut Db),
    Pool(&'a Pool),
}

impl<'a> From<&'a mut Db> for Executor<'a> {
    fn from(db: &'a mut Db) -> Self {
        Self::Db(db)
    }
}

impl<'a> From<&'a Pool> for Executor<'a> {
    fn from(pool: &'a Pool) -> Self {
        Self::Pool(pool)
    }
}

/// Each of its rows is read as a `T`.
#[must_use]
pub(crate) struct Query<T = Row> {
    sql: Cow<'static, str>,
    values: Vec<Value>,
    row: PhantomData<fn() -> T>,
}

pub(crate) fn query(sql: impl Into<Cow<'static, str>>) -> Query {
    query_as(sql)
}

/// For rows that are tuples, or single values.
pub(crate) fn query_as<T>(sql: impl Into<Cow<'static, str>>) -> Query<T> {
    Query { sql: sql.into(), values: Vec::new(), row: PhantomData }
}

/// Runs statements that read rows from `table`, which is a name and its columns, a few hundred at a time.
///
/// A connection prepares and keeps a statement for each number of rows, so only powers of two are used.
pub(crate) async fn execute_with(
    db: &mut Db,
    table: &str,
    rows: Vec<impl AsRef<[Value]>>,
    statements: &str,
) -> Result<()> {
    let mut rest = rows.as_slice();
    while let Some(power) = rest.len().min(ROWS_AT_ONCE).checked_ilog2() {
        let rows;
        (rows, rest) = rest.split_at(1 << power);
        let places = |row: &[Value]| format!("({})", vec!["?"; row.len()].join(", "));
        let places = Vec::from_iter(rows.iter().map(|row| places(row.as_ref()))).join(", ");
        let values: Vec<_> = rows.iter().flat_map(AsRef::as_ref).cloned().collect();
        for statement in statements.split(';') {
            db.run(&format!("WITH {table} AS (VALUES {places}) {statement}"), &values).await?;
        }
    }
    Ok(())
}

impl<T: FromRow> Query<T> {
    pub(crate) fn bind(mut self, value: impl Into<Value>) -> Self {
        self.values.push(value.into());
        self
    }

    /// Gives how many rows were changed. Statements with `;` between them share the values.
    pub(crate) async fn execute(self, db: &mut Db) -> Result<u64> {
        let mut changed = 0;
        for statement in self.sql.split(';') {
            changed += db.run(statement, &self.values).await?.1;
        }
        Ok(changed)
    }

    pub(crate) async fn fetch_all(self, on: impl Into<Executor<'_>>) -> Result<Vec<T>> {
        let (rows, _) = match on.into() {
            Executor::Db(db) => db.run(&self.sql, &self.values).await?,
            Executor::Pool(pool) => pool.acquire().await?.run(&self.sql, &self.values).await?,
        };
        rows.into_iter().map(T::from_row).collect()
    }

    pub(crate) async fn fetch_optional(self, on: impl Into<Executor<'_>>) -> Result<Option<T>> {
        Ok(self.fetch_all(on).await?.into_iter().next())
    }

    pub(crate) async fn fetch_one(self, on: impl Into<Executor<'_>>) -> Result<T> {
        Ok(self.fetch_optional(on).await?.ok_or(sqlx::Error::RowNotFound)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn batches_of_any_size_are_stored_whole_by_a_few_statements() -> Result<()> {
        let db = &mut Db::from(SqliteConnection::connect(":memory:").await?);
        query("CREATE TABLE kept (number)").execute(db).await?;
        for count in (0..40).chain([255, 256, 257, 700_i64]) {
            let rows = Vec::from_iter((0..count).map(|number| [Value::from(number)]));
            query("DELETE FROM kept").execute(db).await?;
            execute_with(db, "new (number)", rows, "INSERT INTO kept SELECT * FROM new").await?;
            let kept: Vec<i64> = query_as("SELECT number FROM kept").fetch_all(&mut *db).await?;
            assert_eq!(kept, Vec::from_iter(0..count));
        }
        // Nine sizes of batch, and this test's own three.
        assert_eq!(db.sqlite().unwrap().cached_statements_size(), 9 + 3);
        Ok(())
    }
}
