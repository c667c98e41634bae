//! The user's config folder: `config.toml`, which a person edits, and the list of muted names.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Deserialize;
use tiltyard_protocol::{Address, Name};
use tiltyard_screens::Keymap;
use unicode_normalization::UnicodeNormalization;

use crate::text_file;

const FILE_LIMIT: u64 = 256 << 10;

pub(crate) fn folder() -> Result<PathBuf, String> {
    let chosen =
        std::env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let base = chosen.or_else(|| Some(directories::BaseDirs::new()?.config_dir().to_owned()));
    Ok(base.ok_or("cannot find a config folder: set XDG_CONFIG_HOME")?.join("tiltyard"))
}

#[derive(Debug, Default)]
pub(crate) struct Settings {
    pub(crate) server: Option<Address>,
    pub(crate) ascii: bool,
    pub(crate) keymap: Keymap,
    /// The names' keys.
    pub(crate) muted: BTreeSet<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ConfigFile {
    server: String,
    ascii: bool,
    keys: BTreeMap<String, String>,
}

impl Settings {
    pub(crate) fn load(folder: &Path) -> Result<Self, String> {
        let (config, muted) = (folder.join("config.toml"), folder.join("muted.txt"));
        let text =
            if_there(text_file::read(&config, FILE_LIMIT)).map_err(|error| error.to_string());
        let settings = text.and_then(|text| Self::parse(&text));
        Ok(Self {
            muted: read_muted(&muted).map_err(|error| format!("{}: {error}", muted.display()))?,
            ..settings.map_err(|error| format!("{}: {error}", config.display()))?
        })
    }

    fn parse(text: &str) -> Result<Self, String> {
        // The parser's own message would quote the line, which may hold a password.
        let located = |error: toml::de::Error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            format!("line {}: {}", before.split('\n').count(), error.message())
        };
        // Files in use have `ASCII = True`, which is not TOML. A quoted value keeps its case.
        let lines = text.split_inclusive('\n').map(|line| {
            let value =
                line.find('=').and_then(|sign| Some(sign + line[sign..].find(['"', '\''])?));
            let (bare, quoted) = line.split_at(value.unwrap_or(line.len()));
            bare.to_ascii_lowercase() + quoted
        });
        let ConfigFile { server, ascii, keys } =
            toml::from_str(&String::from_iter(lines)).map_err(located)?;
        let server = (!server.trim().is_empty())
            .then(|| server.parse())
            .transpose()
            .map_err(|e| format!("for server, {e}"))?;
        if keys.contains_key("server") {
            return Err("server must stand above [keys]".into());
        }
        let (mut keymap, mut taken) = (Keymap::default(), BTreeMap::new());
        for (default, pressed) in &keys {
            if let Some(other) = taken.insert(key(pressed)?, default) {
                return Err(format!(
                    "under [keys], {other} and {default} are both put on {pressed}"
                ));
            }
            keymap.rebind(key(default)?, key(pressed)?);
        }
        Ok(Self { server, ascii, keymap, muted: BTreeSet::new() })
    }
}

fn key(name: &str) -> Result<char, String> {
    match name.trim().to_lowercase().as_str() {
        "space" => Ok(' '),
        "" if name == " " => Ok(' '),
        one => one
            .parse()
            .or_else(|_| one.nfc().collect::<String>().parse())
            .map_err(|_| format!("under [keys], {name:?} must be one character, or \"space\"")),
    }
}

/// A line that cannot be read is nobody's name, and does no harm.
fn read_muted(path: &Path) -> io::Result<BTreeSet<String>> {
    let bytes = if_there(text_file::read_bytes(path, FILE_LIMIT))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    Ok(text.lines().map(Name::key_of).filter(|key| !key.is_empty()).collect())
}

/// Changes one name in the list as it is now, since another client may have changed others.
pub(crate) fn save_mute(folder: &Path, key: String, muted: bool) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let lock = fs::File::create(folder.join("muted.lock"))?;
    lock.lock()?;
    let (path, partial) = (folder.join("muted.txt"), folder.join("muted.partial"));
    let mut keys = read_muted(&path)?;
    keys.retain(|known| *known != key);
    keys.extend(muted.then_some(key));
    fs::write(&partial, keys.iter().map(|key| format!("{key}\n")).collect::<String>())?;
    fs::rename(partial, path)
}

fn if_there<T: Default>(contents: io::Result<T>) -> io::Result<T> {
    match contents {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(T::default()),
        contents => contents,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_rebound_in_any_case_and_with_any_line_ends() {
        let settings =
            Settings::parse("ASCII = True\r\n\r\n[Keys]\r\nW = \"Z\"\r\nspace = 'é'\r\n").unwrap();
        assert!(settings.ascii);
        assert_eq!([' ', 'w', 'z'].map(|key| settings.keymap.label(key)), ["é", "z", "w"]);
    }

    #[test]
    fn an_accented_key_is_read_in_upper_case_and_decomposed() {
        for typed in ["É", "e\u{301}"] {
            let settings = Settings::parse(&format!("[keys]\nw = '{typed}'")).unwrap();
            assert_eq!(settings.keymap.label('w'), "é");
        }
    }

    #[test]
    fn a_mute_keeps_what_another_client_has_saved_since() {
        let folder = tempfile::tempdir().unwrap();
        for (key, muted) in [("ada", true), ("brin", true), ("cato", true), ("brin", false)] {
            save_mute(folder.path(), key.into(), muted).unwrap();
        }
        assert_eq!(Vec::from_iter(Settings::load(folder.path()).unwrap().muted), ["ada", "cato"]);
    }

    #[test]
    fn a_mistake_is_named() {
        for (text, named) in [
            ("[keys]\nw = \"up\"", "\"up\" must be one character"),
            ("[keys]\nw = \"z\"\na = \"z\"", "a and w are both put on z"),
            ("\nasci = true", "line 2"),
        ] {
            let error = Settings::parse(text).unwrap_err();
            assert!(error.contains(named), "{error}");
        }
    }
}
