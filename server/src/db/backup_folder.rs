//! A folder of one backup a day, each named `DATABASE-SERVER-DAY.db`.

use std::fs::{self, DirBuilder};
use std::path::PathBuf;

use jiff::civil::Date;

use super::Result;
use super::backup::{self, Partial};

#[derive(Clone)]
pub(crate) struct BackupFolder {
    pub(crate) path: PathBuf,
    pub(crate) database: PathBuf,
    pub(crate) server_id: String,
    pub(crate) keep: usize,
    /// What is to stay free on its disk.
    pub(crate) free_bytes: u64,
}

impl BackupFolder {
    /// Gives the new backup, unless that day has one. It blocks its thread.
    pub(crate) async fn back_up(&self, today: Date) -> Result<Option<PathBuf>> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.path)?;
        // Before as well as after, so that keeping fewer makes room.
        self.prune(today)?;
        let file = self.path.join(format!("{}{today}.db", self.prefix()));
        if file.is_file() {
            return Ok(None);
        }
        // The room for a second copy is left to the database, to grow in or to be upgraded.
        backup::check_room(&self.database, 2, &self.path, self.free_bytes)?;
        let copy = Partial::of_file(&self.database, &file).await?;
        if copy.check().await? != self.server_id {
            return super::unusable("the database's file has been replaced by another hall's");
        }
        copy.rename(&file)?;
        self.prune(today)?;
        Ok(Some(file))
    }

    /// With the server's id, so that a hall which starts afresh leaves the old hall's backups alone.
    fn prefix(&self) -> String {
        let name = self.database.file_stem().unwrap_or_default().to_string_lossy();
        let id = self.server_id.chars().filter(char::is_ascii_alphanumeric).take(8);
        format!("{name}-{}-", String::from_iter(id))
    }

    /// Deletes the surplus backups, and what a crash has left of one.
    fn prune(&self, today: Date) -> Result<()> {
        let (prefix, mut backups) = (self.prefix(), Vec::new());
        for entry in fs::read_dir(&self.path)? {
            let entry = entry?;
            let name = entry.file_name();
            let own = name.to_str().and_then(|name| name.strip_prefix(&prefix)?.split_once(".db"));
            let Some((typed_day, suffix)) = own else { continue };
            let day = typed_day.parse::<Date>().ok().filter(|day| day.to_string() == typed_day);
            match day {
                Some(_) if !entry.file_type()?.is_file() => {}
                Some(_) if Partial::is_suffix(suffix) => fs::remove_file(entry.path())?,
                // One from a later day would outlast today's, and the clock may be wrong now.
                Some(day) if suffix.is_empty() && day <= today => backups.push(entry.path()),
                _ => {}
            }
        }
        backups.sort();
        Ok(backups.iter().rev().skip(self.keep).try_for_each(fs::remove_file)?)
    }
}
