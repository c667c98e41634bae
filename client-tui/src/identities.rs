//! The names that this user has, and their tokens: a file for each, under its server's id.
//!
//! Clients running side by side never write the same file, and each locks the name that it uses.

use std::cmp::Reverse;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tiltyard_protocol::PlayerId;
use tiltyard_screens::Identity;

pub(crate) struct Identities {
    folder: PathBuf,
    held: Option<File>,
}

impl Identities {
    pub(crate) fn new(config: &Path) -> Self {
        Self { folder: config.join("players"), held: None }
    }

    /// The id comes from the server, and must not be able to name another folder.
    fn of_server(&self, server_id: &str) -> PathBuf {
        self.folder.join(
            server_id.chars().filter(char::is_ascii_alphanumeric).take(64).collect::<String>(),
        )
    }

    /// The most recently used first.
    pub(crate) fn list(&self, server_id: &str) -> Vec<Identity> {
        let read = |path: PathBuf| {
            let mut identity: Identity = toml::from_str(&fs::read_to_string(&path).ok()?).ok()?;
            let locked = |lock: File| matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
            identity.in_use = File::open(path.with_extension("lock")).is_ok_and(locked);
            Some((Reverse(path.metadata().ok()?.modified().ok()?), identity))
        };
        let paths = fs::read_dir(self.of_server(server_id))
            .into_iter()
            .flatten()
            .flatten()
            .map(|file| file.path());
        let mut found: Vec<_> = paths
            .filter(|path| path.extension() == Some("toml".as_ref()))
            .filter_map(read)
            .collect();
        found.sort_by_key(|(used, _)| *used);
        found.into_iter().map(|(_, identity)| identity).collect()
    }

    pub(crate) fn forget(&self, server_id: &str, player: PlayerId) -> io::Result<()> {
        fs::remove_file(self.of_server(server_id).join(format!("{player}.toml")))
    }

    /// Stores an identity, and marks it as this client's.
    pub(crate) fn keep(&mut self, server_id: &str, identity: &Identity) -> io::Result<()> {
        let path = self.of_server(server_id).join(format!("{}.toml", identity.id));
        fs::create_dir_all(self.of_server(server_id))?;
        let partial = path.with_extension(format!("{}.partial", std::process::id()));
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.write(true).create(true).truncate(true).open(&partial)?;
        file.write_all(toml::to_string(identity).map_err(io::Error::other)?.as_bytes())?;
        file.sync_all()?;
        fs::rename(&partial, &path)?;
        self.held = None;
        self.held =
            Some(File::create(path.with_extension("lock"))?).filter(|lock| lock.try_lock().is_ok());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn identity(name: &str) -> Identity {
        let (id, token) = (PlayerId::generate(), format!("token of {name}"));
        Identity { id, name: name.into(), token, hosts: Vec::new(), in_use: false }
    }

    #[test]
    fn tokens_are_kept_apart_by_name_and_server_and_locked_while_in_use() {
        let folder = tempfile::tempdir().unwrap();
        let (mut first, mut second) =
            (Identities::new(folder.path()), Identities::new(folder.path()));
        first.keep("one", &identity("Ada")).unwrap();
        second.keep("../two", &identity("Brin")).unwrap();
        let listed = |server| {
            second.list(server).into_iter().map(|i| (i.token, i.in_use)).collect::<Vec<_>>()
        };
        assert_eq!(listed("one"), [("token of Ada".to_owned(), true)]);
        drop(first);
        assert_eq!(listed("one"), [("token of Ada".to_owned(), false)]);
        assert!(folder.path().join("players/two").is_dir());
    }
}
