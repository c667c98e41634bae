//! A query on PostgreSQL.

use std::io::ErrorKind;
use std::time::Duration;

use futures_util::TryStreamExt;
use sqlx::postgres::PgRow;
use sqlx::{AssertSqlSafe, Column, Either, Executor, PgConnection, Row as _, TypeInfo};
use tokio::time::timeout;

use super::{Result, Row, Value};

/// A machine that vanishes does not close its connections.
const SILENCE: Duration = Duration::from_secs(30);

/// A snapshot's queries are each written for one index. PostgreSQL cannot tell how
/// many rows those fit, and would often read a whole table instead.
pub(super) const BEGIN_SNAPSHOT: &str = "BEGIN ISOLATION LEVEL REPEATABLE READ;
    SET LOCAL enable_seqscan = off; SET LOCAL enable_sort = off; SET LOCAL enable_hashjoin = off;
    SET LOCAL enable_mergejoin = off; SET LOCAL max_parallel_workers_per_gather = 0";

pub(super) async fn run(
    db: &mut PgConnection,
    sql: &str,
    values: &[Value],
) -> Result<(Vec<Row>, u64)> {
    let query = sqlx::query(AssertSqlSafe(with_dollars(sql)));
    let query = values.iter().fold(query, |query, value| match value {
        Value::Flag(it) => query.bind(it),
        Value::Integer(it) => query.bind(it),
        Value::Real(it) => query.bind(it),
        // Its text cannot hold a NUL.
        Value::Text(it) => query.bind(it.as_ref().map(|text| text.replace('\0', "\u{fffd}"))),
        Value::Bytes(it) => query.bind(it),
    });
    let (mut answers, mut rows, mut changed) = (db.fetch_many(query), Vec::new(), 0);
    let silent = |_| sqlx::Error::Io(ErrorKind::TimedOut.into());
    while let Some(answer) = timeout(SILENCE, answers.try_next()).await.map_err(silent)?? {
        match answer {
            Either::Left(done) => changed += done.rows_affected(),
            Either::Right(row) => {
                let values = (0..row.len()).map(|column| read(&row, column));
                rows.push(Row(values.collect::<sqlx::Result<Vec<_>>>()?.into_iter()));
            }
        }
    }
    Ok((rows, changed))
}

/// `?` and `?1` become `$1`.
fn with_dollars(sql: &str) -> String {
    let mut parts = sql.split('?');
    let first = parts.next().unwrap_or_default().to_owned();
    (1..).zip(parts).fold(first, |sql, (number, part)| match part.as_bytes() {
        [b'0'..=b'9', ..] => format!("{sql}${part}"),
        _ => format!("{sql}${number}{part}"),
    })
}

fn read(row: &PgRow, column: usize) -> sqlx::Result<Value> {
    Ok(match row.try_column(column)?.type_info().name() {
        "BOOL" => Value::Flag(row.try_get(column)?),
        "INT4" => row.try_get::<Option<i32>, _>(column)?.into(),
        "INT8" => Value::Integer(row.try_get(column)?),
        "FLOAT8" => Value::Real(row.try_get(column)?),
        "BYTEA" => Value::Bytes(row.try_get(column)?),
        _ => Value::Text(row.try_get(column)?),
    })
}
