//! Copies a hall from SQLite into PostgreSQL, whole or not at all.

use std::path::Path;
use std::sync::Arc;

use tiltyard_games::{Catalog, house_bots};

use super::nodes;
use super::postgres::{self, OlderHall};
use crate::base::database::ServiceUrl;
use crate::db::backup::{Partial, check_room_beside};
use crate::db::{
    Db, Result, Store, StoreError, Value, file, query, query_as, server_row, unusable,
};
use crate::features;
use crate::matches::unfinished;
use crate::rankings::upgrade;

/// Each after those that it refers to.
const TABLES: &str = "server players tokens ssh_keys mutes aliases deletions address_holds actions
    unfinished saves replays recordings reels kinds sides totals progress records ratings
    rankings daily_runs tournaments entrants pairings calls villages raids conquests set_aside mentions revisions
    tombstones champions ghost_fights reports report_lines";
/// A statement takes 65,535 values at most, and a row of `reels` can be large.
const ROWS_AT_ONCE: usize = 200;

/// Gives the numbers of players and of replays.
pub(crate) async fn import(url: &ServiceUrl, file: &Path) -> Result<(u64, u64)> {
    if !file.is_file() {
        return unusable(format!("there is no file {}", file.display()));
    }
    let target = postgres::open(url, OlderHall::Refuse).await?;
    let unreadable =
        |error| StoreError::Unusable(format!("{} cannot be imported: {error}", file.display()));
    let _lock = file::lock(file).map_err(unreadable)?;
    let (_copy, source) = open_copy(file).await.map_err(unreadable)?;
    upgrade::upgrade_archive(&source, drop).await?;
    unfinished::recover(&source, &Catalog::default()).await?;
    server_row::open_hall(&source).await?;
    let mut from = source.snapshot().await?;
    let copied = target.transact(|db, _| Box::pin(copy_all(&mut from, db))).await;
    drop(from);
    source.close().await?;
    target.close().await?;
    copied
}

/// The file itself is not changed, so the hall can go back to it, under the version that wrote it.
async fn open_copy(file: &Path) -> Result<(Partial, Arc<Store>)> {
    file::inspect(file).await?;
    check_room_beside(file, 1)?;
    let copy = Partial::of_file(file, file).await?;
    file::migrate(&copy.0).await?;
    let store = Store::on_file(&copy.0, file::writing(&copy.0), None).await?;
    features::prepare(&store).await?;
    Ok((copy, store))
}

async fn copy_all(from: &mut Db, to: &mut Db) -> Result<(u64, u64)> {
    to.allow_pauses().await?;
    let count = "SELECT (SELECT count(*) FROM players), (SELECT count(*) FROM replays)";
    let bots = house_bots::all().count() as u64;
    let (players, replays): (u64, u64) = query_as(count).fetch_one(&mut *to).await?;
    if players > bots || replays > 0 {
        return unusable("it holds a hall already. Import into an empty database");
    }
    if nodes::any_runs(to).await? {
        return unusable("a node is running on it. Stop them all first");
    }
    let tables = Vec::from_iter(TABLES.split_whitespace());
    query(format!("TRUNCATE {}", tables.join(", "))).execute(to).await?;
    for table in tables {
        copy(table, from, to).await?;
    }
    for table in ["actions", "kinds", "reports"] {
        let follow =
            format!("SELECT setval(pg_get_serial_sequence('{table}', 'id'), max(id)) FROM {table}");
        query(follow).execute(to).await?;
    }
    query("ANALYZE").execute(to).await?;
    let (players, replays): (u64, u64) = query_as(count).fetch_one(to).await?;
    Ok((players - bots, replays))
}

async fn copy(table: &str, from: &mut Db, to: &mut Db) -> Result<()> {
    let types = query_as::<String>(
        "SELECT CAST(udt_name AS text) FROM information_schema.columns
         WHERE table_schema = current_schema() AND table_name = ? ORDER BY ordinal_position",
    );
    let types = types.bind(table).fetch_all(&mut *to).await?;
    let keys = query_as::<String>("SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk");
    let keys = keys.bind(table).fetch_all(&mut *from).await?;
    let keys = if keys.is_empty() { vec!["rowid".into()] } else { keys };
    let (order, mut last) = (keys.join(", "), Vec::new());
    loop {
        let after = format!("WHERE ({order}) > ({})", vec!["?"; keys.len()].join(", "));
        let after = if last.is_empty() { "" } else { &after };
        let select = query(format!(
            "SELECT *, {order} FROM {table} {after} ORDER BY {order} LIMIT {ROWS_AT_ONCE}"
        ));
        let select = last.drain(..).fold(select, |select, key: Value| select.bind(key));
        let rows = select.fetch_all(&mut *from).await?;
        if rows.is_empty() {
            return Ok(());
        }
        let row = format!("({})", vec!["?"; types.len()].join(", "));
        let mut insert =
            query(format!("INSERT INTO {table} VALUES {}", vec![row; rows.len()].join(", ")));
        for mut row in rows {
            for kind in &types {
                insert = match &**kind {
                    "bool" => insert.bind(row.take::<Option<bool>>()?),
                    "int8" => insert.bind(row.take::<Option<i64>>()?),
                    "float8" => insert.bind(row.take::<Option<f64>>()?),
                    "bytea" => insert.bind(row.take::<Option<Vec<u8>>>()?),
                    _ => insert.bind(row.take::<Option<String>>()?),
                };
            }
            last = row.0.collect();
        }
        insert.execute(to).await?;
    }
}
