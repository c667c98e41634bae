//! A query on SQLite.

use futures_util::TryStreamExt;
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, Either, Executor, Row as _, SqliteConnection, TypeInfo, ValueRef};

use super::{Result, Row, Value};

pub(super) async fn run(
    db: &mut SqliteConnection,
    sql: &str,
    values: &[Value],
) -> Result<(Vec<Row>, u64)> {
    let query = sqlx::query(AssertSqlSafe(sql));
    let query = values.iter().fold(query, |query, value| match value {
        Value::Flag(it) => query.bind(it),
        Value::Integer(it) => query.bind(it),
        Value::Real(it) => query.bind(it),
        Value::Text(it) => query.bind(it),
        Value::Bytes(it) => query.bind(it),
    });
    let (mut answers, mut rows, mut changed) = (db.fetch_many(query), Vec::new(), 0);
    while let Some(answer) = answers.try_next().await? {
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

fn read(row: &SqliteRow, column: usize) -> sqlx::Result<Value> {
    let raw = row.try_get_raw(column)?;
    Ok(match raw.type_info().name() {
        _ if raw.is_null() => Value::Text(None),
        "INTEGER" => Value::Integer(row.try_get(column)?),
        "REAL" => Value::Real(row.try_get(column)?),
        "TEXT" => match String::from_utf8(row.try_get(column)?) {
            Ok(text) => text.into(),
            Err(damaged) => damaged.into_bytes().into(),
        },
        _ => Value::Bytes(row.try_get(column)?),
    })
}
