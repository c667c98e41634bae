//! An upgrade cannot be undone, so an older file is first copied to `FILE.before-VERSION`.

use std::path::Path;

use sqlx::{ConnectOptions, Connection};
use tiltyard_migrations::MIGRATIONS;

use super::backup::{Partial, check_room_beside, dated};
use super::error::unusable;
use super::file::{self, beside};
use super::{Result, StoreError};

/// Before this schema, deleted rows stayed in the file.
const FIRST_TO_OVERWRITE: usize = 10;

/// Makes or upgrades the file, unless it is damaged, foreign or newer. `tell` hears of an upgrade.
pub(crate) async fn migrate(path: &Path, mut tell: impl FnMut(String)) -> Result<()> {
    let version = file::inspect(path).await?;
    if !(1..MIGRATIONS.len()).contains(&version) {
        return file::migrate(path).await;
    }
    // Rewriting the file takes a temporary copy, and another in the log.
    let is_rewritten = version < FIRST_TO_OVERWRITE;
    check_room_beside(path, if is_rewritten { 3 } else { 1 })?;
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
