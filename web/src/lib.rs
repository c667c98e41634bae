//! The files in `site/`, which the pages load just as they are written.

use std::path::Path;
use std::sync::LazyLock;

use include_dir::{Dir, DirEntry, include_dir};
use xxhash_rust::xxh3::Xxh3Default;

static SITE: Dir = include_dir!("$CARGO_MANIFEST_DIR/site");

/// It changes with any of the files, so each can be cached for good under it.
pub static VERSION: LazyLock<String> = LazyLock::new(|| {
    let mut hash = Xxh3Default::new();
    add_to_hash(&SITE, &mut hash);
    format!("{:016x}", hash.digest())
});

fn add_to_hash(folder: &Dir, hash: &mut Xxh3Default) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => add_to_hash(inner, hash),
            DirEntry::File(file) => hash.update(file.contents()),
        }
    }
}

/// A file's content type, and its bytes.
pub fn file(path: &str) -> Option<(&'static str, &'static [u8])> {
    let kind = match Path::new(path).extension()?.to_str()? {
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "txt" => "text/plain; charset=utf-8",
        "json" => "application/manifest+json",
        "png" => "image/png",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    Some((kind, SITE.get_file(path)?.contents()))
}

/// These scripts and all that they import, for a page to ask for at once. A browser would otherwise
/// learn of each only a round trip after the one that imports it.
pub fn with_imports(scripts: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut found = Vec::new();
    scripts.into_iter().for_each(|script| add_with_imports(script, &mut found));
    found
}

fn add_with_imports(script: String, found: &mut Vec<String>) {
    let text = SITE.get_file(&script).and_then(|file| file.contents_utf8());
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
