//! Copies the database out, and puts a copy back. A copy appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, SqliteConnection, query, query_scalar};

use super::error::unusable;
use super::file::{self, beside, create_private};
use super::{Result, StoreError};

/// For what an upgrade adds, and for the log.
const SPARE_BYTES: u64 = 32 << 20;
/// What SQLite adds to a database's name for the files that belong to it.
const FILE_SUFFIXES: [&str; 4] = ["", "-wal", "-shm", "-journal"];

/// A file on its way to another name. It is deleted unless it gets there.
pub(crate) struct Partial(pub(crate) PathBuf);

impl Partial {
    fn beside(path: &Path, kind: &str) -> io::Result<(Self, File)> {
        let partial = beside(path, &format!(".{:x}.{kind}", super::now()));
        create_private(&partial).map(|file| (Self(partial), file))
    }

    /// Whether a copy's name ends so while it is being made.
    pub(super) fn is_suffix(text: &str) -> bool {
        let parts = text.strip_prefix('.').and_then(|rest| rest.split_once(".partial"));
        parts.is_some_and(|(time, suffix)| {
            i64::from_str_radix(time, 16).is_ok() && FILE_SUFFIXES.contains(&suffix)
        })
    }

    /// Copies a database without writing to it.
    pub(crate) async fn of_file(database: &Path, for_path: &Path) -> Result<Self> {
        let mut db = file::read_only(database).connect().await?;
        let copy = Self::copy_of(&mut db, for_path).await?;
        db.close().await?;
        Ok(copy)
    }

    async fn copy_of(db: &mut SqliteConnection, for_path: &Path) -> Result<Self> {
        let (partial, file) = Self::beside(for_path, "partial")?;
        query("VACUUM INTO ?").bind(partial.0.to_string_lossy()).execute(db).await?;
        let mut copy = SqliteConnectOptions::new().filename(&partial.0).connect().await?;
        // A restored server is not to stop for that. A file from 0.1.0 has no such column.
        let _ = query("UPDATE server SET draining = 0").execute(&mut copy).await;
        copy.close().await?;
        file.sync_all()?;
        Ok(partial)
    }

    /// Reads all of it, and compares each index with its table. Gives the id of its server.
    pub(super) async fn check(&self) -> Result<String> {
        let mut db = file::read_only(&self.0).connect().await?;
        let finding: String = query_scalar("PRAGMA integrity_check(1)").fetch_one(&mut db).await?;
        let server_id = query_scalar("SELECT id FROM server").fetch_one(&mut db).await;
        db.close().await?;
        if finding != "ok" {
            let finding = finding.lines().last().unwrap_or_default();
            return unusable(format!("the copy is corrupt ({finding}), as the database may be"));
        }
        Ok(server_id?)
    }

    /// The new name is on disk only once its folder is.
    pub(crate) fn rename(self, to: &Path) -> io::Result<()> {
        fs::rename(&self.0, to)?;
        #[cfg(unix)]
        File::open(std::path::absolute(to)?.parent().unwrap_or(to))?.sync_all()?;
        Ok(())
    }
}

impl Drop for Partial {
    fn drop(&mut self) {
        for suffix in FILE_SUFFIXES {
            let _ = fs::remove_file(beside(&self.0, suffix));
        }
    }
}

pub(crate) async fn copy(db: &mut SqliteConnection, to: &Path) -> Result<()> {
    Ok(Partial::copy_of(db, to).await?.rename(to)?)
}

/// A name for what is kept of a database that goes out of use.
pub(crate) fn dated(database: &Path, why: &str) -> PathBuf {
    beside(database, &format!(".{why}-{}", jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S%.3f")))
}

/// Fails unless the disk of `place` holds so many copies of the database, and `free_bytes` more.
pub(super) fn check_room(
    database: &Path,
    copies: u64,
    place: &Path,
    free_bytes: u64,
) -> Result<()> {
    let size = |suffix| beside(database, suffix).metadata().map_or(0, |file| file.len());
    let needed = copies * (size("") + size("-wal")) + SPARE_BYTES + free_bytes;
    let free = fs4::available_space(place)?;
    if free < needed {
        let [needed, free] = [needed.div_ceil(1_000_000), free / 1_000_000];
        return unusable(format!("it needs {needed} MB, and {free} MB are free"));
    }
    Ok(())
}

pub(crate) fn check_room_beside(database: &Path, copies: u64) -> Result<()> {
    check_room(database, copies, database, 0).or_else(|cause| {
        unusable(format!(
            "it must be copied first, in its own folder: {cause}. \
             Nothing has been changed. Make room, and try again"
        ))
    })
}

/// `-` is standard output.
pub(crate) async fn backup(database: &Path, copy_to: &Path) -> Result<()> {
    let (from, to) = (database.display(), copy_to.display());
    if !database.is_file() {
        return unusable(format!("there is no database at {from}. Name it with --database"));
    }
    if copy_to == "-" {
        return write_out(database).await.or_else(|e| unusable(format!("cannot copy {from}: {e}")));
    }
    if copy_to.exists() {
        return unusable(format!("{to} exists already. Choose another name, or delete it first"));
    }
    let written = async {
        let copy = Partial::of_file(database, copy_to).await?;
        copy.check().await?;
        Ok(copy.rename(copy_to)?)
    };
    written
        .await
        .or_else(|error: StoreError| unusable(format!("cannot copy {from} to {to}: {error}")))
}

async fn write_out(database: &Path) -> Result<()> {
    let mut output = io::stdout();
    if output.is_terminal() {
        return unusable(
            "standard output is a terminal. Add `> FILE`, and give `docker compose exec` its -T",
        );
    }
    check_room_beside(database, 1)?;
    let copy = Partial::of_file(database, database).await?;
    copy.check().await?;
    let mut bytes = File::open(&copy.0)?;
    // It is read with no name, so that nothing is left if the transfer is interrupted.
    drop(copy);
    io::copy(&mut bytes, &mut output)?;
    Ok(output.flush()?)
}

/// `-` is standard input. Gives the new name of the database that was there, if one was.
pub(crate) async fn restore(database: &Path, backup: &Path) -> Result<Option<PathBuf>> {
    let database = &database.canonicalize().unwrap_or_else(|_| database.to_owned());
    let _lock = file::lock(database)
        .or_else(|cause| unusable(format!("cannot restore to {}: {cause}", database.display())))?;
    let restored = checked_copy(backup, database)
        .await
        .or_else(|cause| unusable(format!("cannot restore from {}: {cause}", backup.display())))?;
    // The copy may be from before the hall was private. A file that cannot be read tells nothing.
    if is_private(database).await.unwrap_or(false) {
        mark_private(&restored.0).await?;
    }

    // The log goes with its own database: the restored one would take it for its own.
    let (kept, existed) = (dated(database, "replaced"), database.exists());
    for suffix in
        ["", "-wal", "-shm"].into_iter().filter(|suffix| beside(database, suffix).exists())
    {
        fs::rename(beside(database, suffix), beside(&kept, suffix))?;
    }
    restored.rename(database)?;
    Ok(existed.then_some(kept))
}

async fn is_private(database: &Path) -> Result<bool> {
    let mut db = file::read_only(database).connect().await?;
    let is_private = query_scalar("SELECT private FROM server").fetch_one(&mut db).await;
    db.close().await?;
    Ok(is_private?)
}

async fn mark_private(database: &Path) -> Result<()> {
    let mut db = SqliteConnectOptions::new().filename(database).connect().await?;
    // An older file gets the column when it is upgraded, and that reads the mark from here.
    if query("UPDATE server SET private = 1").execute(&mut db).await.is_err() {
        query("PRAGMA user_version = 1").execute(&mut db).await?;
    }
    Ok(db.close().await?)
}

/// It is read from a copy of our own, since its folder may not be ours to write in.
async fn checked_copy(backup: &Path, database: &Path) -> Result<Partial> {
    let (received, mut bytes) = Partial::beside(database, "received")?;
    let size = if backup == "-" {
        io::copy(&mut io::stdin(), &mut bytes)?
    } else {
        let mut source = File::open(backup).or_else(|error| match error.kind() {
            io::ErrorKind::PermissionDenied => {
                unusable("this user may not read it. Give it as `restore - < FILE`")
            }
            _ => Err(error.into()),
        })?;
        if let Ok(mut log) = File::open(beside(backup, "-wal")) {
            io::copy(&mut log, &mut create_private(&beside(&received.0, "-wal"))?)?;
        }
        io::copy(&mut source, &mut bytes)?
    };
    if size == 0 {
        return unusable("it is empty");
    }
    file::inspect(&received.0).await?;
    let mut db = file::read_only(&received.0).connect().await?;
    query("SELECT id FROM server").fetch_one(&mut db).await?;
    let copy = Partial::copy_of(&mut db, database).await?;
    db.close().await?;
    Ok(copy)
}
