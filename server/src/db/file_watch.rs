//! Notices when the database's file is no longer the one that the server opened.
//!
//! SQLite would write on to a file that has been deleted, and would play its log into any other file
//! that is put in its place.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use sqlx::{SqliteConnection, query};

use super::backup;
use super::file::beside;

/// The table `server` is the schema's first, so its row is within this much of the start.
const HEAD_BYTES: u64 = 32 << 10;
/// Where the header says that the file has a log. A backup has none.
const WAL_MARK: (usize, u8) = (18, 2);

pub(super) struct FileWatch {
    path: PathBuf,
    /// Open for as long as SQLite's own are: closing any handle to a file drops their locks.
    file: File,
    server_id: String,
    /// The log that the writing connection has open.
    log: Option<Metadata>,
}

#[cfg(unix)]
fn same_file(one: &Metadata, other: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    (one.dev(), one.ino()) == (other.dev(), other.ino())
}

/// Elsewhere a file that SQLite has open cannot be deleted or renamed.
#[cfg(not(unix))]
fn same_file(_: &Metadata, _: &Metadata) -> bool {
    true
}

impl FileWatch {
    pub(super) fn new(path: &Path, server_id: String) -> io::Result<Self> {
        Ok(Self { path: path.canonicalize()?, file: File::open(path)?, server_id, log: None })
    }

    /// To be called after each transaction.
    pub(super) fn note_log(&mut self) {
        self.log = beside(&self.path, "-wal").metadata().ok().or(self.log.take());
    }

    /// What has happened to the file, if anything. The log comes and goes while no connection is open.
    pub(super) fn loss(&self, connected: bool) -> Option<&'static str> {
        let gone = |path: &Path, held: &Metadata| match path.metadata() {
            Ok(now) => (!same_file(&now, held)).then_some(false),
            Err(error) => (error.kind() == io::ErrorKind::NotFound).then_some(true),
        };
        match gone(&self.path, &self.file.metadata().ok()?) {
            Some(true) => Some("its file was deleted or moved"),
            Some(false) => Some("its file was replaced"),
            None if self.is_overwritten() => Some("its file was replaced"),
            None => gone(&beside(&self.path, "-wal"), self.log.as_ref().filter(|_| connected)?)
                .map(|_| "its -wal file was deleted"),
        }
    }

    fn is_overwritten(&self) -> bool {
        let (mut file, mut head) = (&self.file, Vec::with_capacity(HEAD_BYTES as usize));
        let read = file.rewind().and_then(|()| file.take(HEAD_BYTES).read_to_end(&mut head));
        let ours = head.get(WAL_MARK.0) == Some(&WAL_MARK.1)
            && memchr::memmem::find(&head, self.server_id.as_bytes()).is_some();
        read.is_ok() && !ours
    }

    /// Saves what can be saved, leaves no log to spoil another file, and says what a host can do.
    pub(super) async fn salvage(&self, db: Option<&mut SqliteConnection>) -> String {
        let mut advice = "Restart the server".to_owned();
        if let Some(db) = db.filter(|_| !self.is_overwritten()) {
            let _ = self.path.parent().map(fs::create_dir_all);
            let rescued = backup::dated(&self.path, "rescued");
            match backup::copy(db, &rescued).await {
                Ok(()) => tracing::error!("all that was stored is now in {}", rescued.display()),
                Err(error) => tracing::error!(%error, "what was stored could not be rescued"),
            }
            if rescued.exists() {
                advice = "Stop the server, and restore the copy that its log names".to_owned();
            }
            let _ = query("PRAGMA wal_checkpoint(TRUNCATE)").execute(db).await;
        }
        let orphan = backup::dated(&self.path, "orphan");
        let log = beside(&self.path, "-wal");
        let _ = match log.metadata() {
            Ok(file) if file.len() > 0 => fs::rename(&log, beside(&orphan, "-wal")),
            _ => fs::remove_file(&log),
        };
        let _ = fs::remove_file(beside(&self.path, "-shm"));
        advice
    }
}
