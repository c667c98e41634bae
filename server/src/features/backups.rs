//! Backs a SQLite database up on each day that the server runs.

use std::sync::Arc;
use std::time::Duration;

use jiff::civil::Date;
use tokio::runtime::Handle;
use tokio::sync::Semaphore;

use crate::base::database::Database;
use crate::base::day;
use crate::base::work::off_thread;
use crate::db::backup_folder::BackupFolder;
use crate::services::Services;

/// A timer stands still while a laptop sleeps, so the calendar is read this often.
const INTERVAL: Duration = Duration::from_secs(60);
const FIRST_RETRY: Duration = Duration::from_secs(2);
const SLOWEST_RETRY: Duration = Duration::from_hours(1);

pub(super) async fn run(services: &Services) {
    let Some(folder) = folder(services) else { return std::future::pending().await };
    let (mut done, mut retry) = (None, FIRST_RETRY);
    loop {
        let today = day::today();
        if done == Some(today) {
            tokio::time::sleep(INTERVAL).await;
            continue;
        }
        let failure = back_up(folder.clone(), today).await.err();
        services.backup_failure.lock().clone_from(&failure);
        match failure {
            None => (done, retry) = (Some(today), FIRST_RETRY),
            Some(error) => {
                let folder = folder.path.display();
                tracing::error!(%error, %folder, "the daily backup has failed, and is tried again in {retry:?}");
                tokio::time::sleep(retry).await;
                retry = (2 * retry).min(SLOWEST_RETRY);
            }
        }
    }
}

/// `None` if this server makes no backups.
fn folder(Services { settings, store, .. }: &Services) -> Option<BackupFolder> {
    let Database::File(database) = &settings.database else { return None };
    let keep = settings.backups_kept();
    (keep > 0).then(|| BackupFolder {
        path: settings.backups.clone().unwrap_or_else(|| database.with_file_name("backups")),
        database: database.clone(),
        server_id: store.server_id.clone(),
        keep: keep.into(),
        free_bytes: settings.limits.free_bytes(),
    })
}

/// Off the runtime's threads, since a sync or a deletion may take seconds.
async fn back_up(folder: BackupFolder, today: Date) -> Result<(), String> {
    let work = move || Handle::current().block_on(folder.back_up(today));
    let outcome = off_thread(&Arc::new(Semaphore::new(1)), work).await;
    if let Some(file) = outcome.map_err(|error| error.message)?.map_err(|it| it.to_string())? {
        tracing::info!("backed up to {}", file.display());
    }
    Ok(())
}
