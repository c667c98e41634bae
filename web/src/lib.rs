//! The files in `site/`, which the pages load just as they are written.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::{LazyLock, OnceLock};

use flate2::Compression;
use flate2::read::GzEncoder;
use include_dir::{Dir, DirEntry, include_dir};
use xxhash_rust::xxh3::Xxh3Default;

pub struct File {
    /// Its content type.
    pub kind: &'static str,
    pub bytes: &'static [u8],
    gzipped: OnceLock<Vec<u8>>,
}

impl File {
    /// It is packed once, and so can be packed hard.
    pub fn gzipped(&self) -> &[u8] {
        self.gzipped.get_or_init(|| {
            // Reading from memory cannot fail.
            let mut packed = Vec::new();
            let _ = GzEncoder::new(self.bytes, Compression::best()).read_to_end(&mut packed);
            packed
        })
    }
}

/// By their paths, which on Windows too have forward slashes.
static FILES: LazyLock<BTreeMap<&str, File>> = LazyLock::new(|| {
    static SITE: Dir = include_dir!("$CARGO_MANIFEST_DIR/site");
    let (mut files, mut entries) = (BTreeMap::new(), Vec::from_iter(SITE.entries()));
    while let Some(entry) = entries.pop() {
        entries.extend(entry.children());
        if let DirEntry::File(file) = entry
            && let Some(path) = file.path().to_str()
            && let Some(kind) = kind_of(path)
        {
            files.insert(path, File { kind, bytes: file.contents(), gzipped: OnceLock::new() });
        }
    }
    files
});

/// It changes with any of the files, so each can be cached for good under it.
pub static VERSION: LazyLock<String> = LazyLock::new(|| {
    let mut hash = Xxh3Default::new();
    FILES.values().for_each(|file| hash.update(file.bytes));
    format!("{:016x}", hash.digest())
});

fn kind_of(path: &str) -> Option<&'static str> {
    Some(match path.rsplit('.').next()? {
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "txt" => "text/plain; charset=utf-8",
        "json" => "application/manifest+json",
        "png" => "image/png",
        "svg" => "image/svg+xml",
        _ => return None,
    })
}

pub fn paths() -> impl Iterator<Item = &'static str> {
    FILES.keys().copied()
}

pub fn file(path: &str) -> Option<&'static File> {
    FILES.get(path)
}

/// These scripts and all that they import, for a page to ask for at once. A browser would otherwise
/// learn of each only a round trip after the one that imports it.
pub fn with_imports(scripts: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut found = Vec::new();
    scripts.into_iter().for_each(|script| add_with_imports(script, &mut found));
    found
}

fn add_with_imports(script: String, found: &mut Vec<String>) {
    let text = file(&script).and_then(|file| str::from_utf8(file.bytes).ok());
    let Some(text) = text.filter(|_| !found.contains(&script)) else { return };
    found.push(script.clone());
    // The formatter ends every import so.
    let lines = text.lines().filter(|line| line.starts_with("import ") || line.contains("} from "));
    for relative in lines.filter_map(|line| line.strip_suffix(".js\";")?.rsplit('"').next()) {
        let mut path = Vec::from_iter(script.split('/'));
        path.truncate(path.len().saturating_sub(1 + relative.matches("../").count()));
        path.push(relative.trim_start_matches(['.', '/']));
        add_with_imports(path.join("/") + ".js", found);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn imports_are_followed_through_folders_and_exports_but_not_in_comments() {
        let found = super::with_imports(["games/maze/race.js".to_owned()]);
        assert_eq!(found[..2], ["games/maze/race.js", "games/maze/solo.js"]);
        let count = |script: &str| found.iter().filter(|it| *it == script).count();
        assert_eq!(["base/dom.js", "draw/sheet.js", "match/fold.js"].map(count), [1, 1, 0]);
    }
}
