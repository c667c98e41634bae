//! Opens and saves village files.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use tiltyard_screens::PASTE_BYTES;

use crate::text_file;

/// A path as it is typed or dropped into the client, where no shell has read it.
pub(crate) fn typed(path: &str) -> PathBuf {
    let path = path.trim().trim_matches(['"', '\'']);
    let from_home = path.strip_prefix("~/").zip(std::env::home_dir());
    from_home.map_or(path.into(), |(rest, home)| home.join(rest))
}

pub(crate) fn open(path: &Path) -> Result<String, String> {
    text_file::read(path, PASTE_BYTES as u64).map_err(|error| error.to_string())
}

pub(crate) fn save(path: &Path, text: &str, overwrite: bool) -> Result<(), String> {
    let file = if overwrite { File::create(path) } else { File::create_new(path) };
    file.and_then(|mut file| file.write_all(text.as_bytes())).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => {
            "that file exists, and is not this village's. Give another name".into()
        }
        _ => error.to_string(),
    })
}
