//! The database as a file: locking it, checking it, and bringing it up to date.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, SqlSafeStr, SqliteConnection, query_scalar};
use tiltyard_migrations::MIGRATIONS;

use super::error::unusable;
use super::{Result, StoreError};

const APPLICATION_ID: i64 = i32::from_be_bytes(*b"TILT") as i64;
/// A larger file would take seconds to check, so only the tables that play needs are checked.
const CHECKED_WHOLE: u64 = 256 << 20;
const TABLES_FOR_PLAY: [&str; 5] = ["players", "tokens", "unfinished", "journal", "saves"];

pub(crate) fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// SQLite would let two servers share a file, and each would then resume the other's matches.
pub(crate) fn lock(path: &Path) -> Result<File> {
    if path.is_dir() {
        return unusable("it is a folder. Name a file inside it");
    }
    let cannot_write =
        |error| StoreError::Unusable(format!("its folder cannot be written: {error}"));
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(cannot_write)?;
    let lock = File::create(lock_file(path)).map_err(cannot_write)?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => unusable("another server is using it"),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

fn lock_file(path: &Path) -> PathBuf {
    beside(&path.canonicalize().unwrap_or_else(|_| path.to_owned()), ".lock")
}

/// Whether a server is running on it.
pub(crate) fn is_served(path: &Path) -> bool {
    let is_held = |lock: File| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock));
    File::open(lock_file(path)).is_ok_and(is_held)
}

pub(crate) fn writing(path: &Path) -> SqliteConnectOptions {
    options(path)
        .journal_mode(SqliteJournalMode::Wal)
        .synchronous(SqliteSynchronous::Full)
        .pragma("journal_size_limit", "16777216")
        .pragma("secure_delete", "ON")
        // On macOS a plain sync stops at the drive's cache.
        .pragma("fullfsync", "ON")
}

/// The options with which to write it beside a server, unless it needs migrating or examining.
pub(crate) async fn if_up_to_date(path: &Path) -> Result<Option<SqliteConnectOptions>> {
    if !path.is_file() {
        return unusable("there is no such file. Name it with --database");
    }
    let mut db = read_only(path).connect().await?;
    let select = query_scalar(
        "SELECT max(version) FROM _sqlx_migrations WHERE NOT EXISTS (SELECT 1 FROM archive_upgrade)",
    );
    let version: Option<i64> = select.fetch_one(&mut db).await.ok().flatten();
    db.close().await?;
    match version {
        Some(version) if version == MIGRATIONS.len() as i64 => {
            Ok(Some(writing(path).busy_timeout(Duration::from_secs(10))))
        }
        _ if is_served(path) => {
            unusable("the server on it is another version, or is still upgrading the archive")
        }
        _ => Ok(None),
    }
}

fn options(path: &Path) -> SqliteConnectOptions {
    let options = SqliteConnectOptions::new().filename(path).disable_statement_logging();
    options.busy_timeout(Duration::from_secs(1))
}

pub(crate) fn read_only(path: &Path) -> SqliteConnectOptions {
    options(path).read_only(true)
}

/// Gives its schema's version, which is 0 for a new file.
pub(crate) async fn inspect(path: &Path) -> Result<usize> {
    let size = fs::metadata(path).map_or(0, |file| file.len());
    if size == 0 {
        return Ok(0);
    }
    let mut db = read_only(path).connect().await.map_err(|error| damaged(error.into()))?;
    let verdict = examine(&mut db, size).await.map_err(damaged);
    db.close().await?;
    verdict
}

fn damaged(error: StoreError) -> StoreError {
    const CORRUPT_OR_NOT_A_DATABASE: [&str; 2] = ["11", "26"];
    match &error {
        StoreError::Sql(sqlx::Error::Database(cause))
            if cause.code().is_some_and(|code| CORRUPT_OR_NOT_A_DATABASE.contains(&&*code)) =>
        {
            StoreError::Unusable(format!("it is corrupt ({error}). Restore it from a backup"))
        }
        _ => error,
    }
}

pub(crate) fn refuse_newer(schema: i64, known: usize) -> Result<()> {
    if schema > known as i64 {
        return unusable(format!(
            "a newer version of Tiltyard wrote it (schema {schema}, and this server knows {known}). Upgrade the server"
        ));
    }
    Ok(())
}

async fn examine(db: &mut SqliteConnection, size: u64) -> Result<usize> {
    let tables = "SELECT count(*) FROM sqlite_schema WHERE tbl_name != '_sqlx_migrations'";
    if query_scalar::<_, i64>(tables).fetch_one(&mut *db).await? == 0 {
        return Ok(0);
    }
    if query_scalar::<_, i64>("PRAGMA application_id").fetch_one(&mut *db).await? != APPLICATION_ID
    {
        return unusable("it belongs to another program");
    }
    let newest = "SELECT max(version) FROM _sqlx_migrations";
    let version = query_scalar::<_, i64>(newest).fetch_one(&mut *db).await?;
    refuse_newer(version, MIGRATIONS.len())?;
    let checks = match size {
        ..=CHECKED_WHOLE => vec![query_scalar("PRAGMA quick_check(1)")],
        _ => TABLES_FOR_PLAY
            .map(|t| query_scalar("SELECT * FROM pragma_quick_check(?)").bind(t))
            .into(),
    };
    for check in checks {
        let finding: String = check.fetch_one(&mut *db).await?;
        if finding != "ok" {
            let finding = finding.lines().last().unwrap_or_default();
            return unusable(format!("it is corrupt ({finding}). Restore it from a backup"));
        }
    }
    Ok(version as usize)
}

pub(crate) fn migrator(migrations: &[(&'static str, &'static str)]) -> Migrator {
    let migrations = (1..).zip(migrations).map(|(version, (name, sql))| {
        Migration::new(version, (*name).into(), MigrationType::Simple, sql.into_sql_str(), false)
    });
    Migrator::with_migrations(migrations.collect())
}

/// Makes the file if need be.
pub(crate) async fn migrate(path: &Path) -> Result<()> {
    make_private(path)?;
    let mut db = writing(path).create_if_missing(true).connect().await?;
    let migrated = migrator(MIGRATIONS).run_direct(None, &mut db, false).await;
    db.close().await?;
    migrated.or_else(|error| unusable(error.to_string()))
}

/// For this user alone, since a database holds the hashes of tokens and passwords.
pub(crate) fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

/// Makes the file if it is missing. One that every user may read is closed
/// to them. SQLite gives the same rights to the files that it adds.
fn make_private(path: &Path) -> io::Result<()> {
    if !path.exists() && !path.is_symlink() {
        create_private(path)?;
    }
    #[cfg(unix)]
    for file in ["", "-wal", "-shm"].map(|suffix| beside(path, suffix)) {
        use std::os::unix::fs::PermissionsExt;
        if file.metadata().is_ok_and(|file| file.permissions().mode() & 0o007 != 0)
            && let Err(error) = fs::set_permissions(&file, fs::Permissions::from_mode(0o600))
        {
            tracing::warn!(%error, file = %file.display(), "other users can read the database");
        }
    }
    Ok(())
}
