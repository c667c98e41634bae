//! An upgrade cannot be undone, so an older file is first copied to `FILE.before-VERSION`.

use std::path::Path;

use sqlx::{ConnectOptions, Connection};
use tiltyard_migrations::MIGRATIONS;

use super::backup::{Partial, dated};
use super::error::unusable;
use super::file::{self, beside};
use super::{Result, StoreError};

/// Before this schema, deleted rows stayed in the file.
const FIRST_TO_OVERWRITE: usize = 10;
/// For what the migrations add, and for the log.
const SPARE_BYTES: u64 = 32 << 20;

/// Makes or upgrades the file, unless it is damaged, foreign or newer. `tell` hears of an upgrade.
pub(crate) async fn migrate(path: &Path, mut tell: impl FnMut(String)) -> Result<()> {
    let version = file::inspect(path).await?;
    if !(1..MIGRATIONS.len()).contains(&version) {
        return file::migrate(path).await;
    }
    // Rewriting the file takes a temporary copy, and another in the log.
    let is_rewritten = version < FIRST_TO_OVERWRITE;
    check_room(path, if is_rewritten { 3 } else { 1 })?;
    let name = format!("before-{}", env!("CARGO_PKG_VERSION"));
    let copy = Some(beside(path, &format!(".{name}"))).filter(|copy| !copy.exists());
    let copy = copy.unwrap_or_else(|| dated(path, &name));
    tell("upgrading the database, which may take minutes".into());
    let copying = async { Ok(Partial::of_file(path, &copy).await?.rename(&copy)?) };
    copying.await.or_else(|cause: StoreError| {
        unusable(format!(
            "it cannot be copied to {}, so it is not upgraded: {cause}",
            copy.display()
        ))
    })?;
    tell(format!("the database as it was before this upgrade is in {}", copy.display()));

    let upgrading = async {
        if is_rewritten {
            let mut db = file::writing(path).connect().await?;
            let rewritten = sqlx::query("VACUUM").execute(&mut db).await;
            db.close().await?;
            rewritten?;
        }
        file::migrate(path).await
    };
    let upgraded = upgrading.await;
    // A server that is started over and over must not fill the disk with copies.
    if upgraded.is_err() && file::inspect(path).await.is_ok_and(|now| now == version) {
        std::fs::remove_file(&copy)?;
        tell("the upgrade has failed and changed nothing, so the copy is deleted".into());
    }
    upgraded
}

/// For so many copies of the file beside it.
pub(crate) fn check_room(path: &Path, copies: u64) -> Result<()> {
    let size = |suffix| beside(path, suffix).metadata().map_or(0, |file| file.len());
    let (needed, free) =
        (copies * (size("") + size("-wal")) + SPARE_BYTES, fs4::available_space(path)?);
    if free < needed {
        let [needed, free] = [needed.div_ceil(1_000_000), free / 1_000_000];
        return unusable(format!(
            "it must be copied first, which needs {needed} MB beside it, and {free} MB are free. \
             Nothing has been changed. Make room, and try again"
        ));
    }
    Ok(())
}
