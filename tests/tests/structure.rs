//! The shape of the source: imports run one way, and the screens do no I/O.
#![allow(clippy::unwrap_used)]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Each file's path under `src`, without its `.rs`, and its text.
type Sources = Vec<(String, String)>;

fn project() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn read(folder: &Path, prefix: &str) -> Sources {
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let of_file = |path: PathBuf| {
        let name = format!("{prefix}{}", path.file_stem().unwrap().display());
        match path.extension() {
            _ if path.is_dir() => read(&path, &format!("{name}/")),
            Some(rs) if rs == "rs" => vec![(name, fs::read_to_string(path).unwrap())],
            _ => Vec::new(),
        }
    };
    files.flat_map(of_file).collect()
}

/// Every path in some code, with `a::{b, c}` spelt out, and how many inline modules it is in.
fn paths(
    code: TokenStream,
    prefix: &[String],
    depth: usize,
    found: &mut Vec<(Vec<String>, usize)>,
) {
    let (mut path, mut colons, mut after_mod) = (prefix.to_vec(), 2, 0);
    for token in code {
        let colons_before = std::mem::take(&mut colons);
        let goes_on = colons_before == 2;
        match token {
            TokenTree::Punct(colon) if colon.as_char() == ':' => colons = colons_before + 1,
            TokenTree::Punct(comma) if comma.as_char() == ',' => {
                (path, colons) = (prefix.to_vec(), 2)
            }
            TokenTree::Ident(name) => {
                after_mod = if name == "mod" { 1 } else { 2 * usize::from(after_mod == 1) };
                path.retain(|_| goes_on);
                path.push(name.to_string());
                found.push((path.clone(), depth));
            }
            TokenTree::Group(group) => {
                let listed = goes_on && group.delimiter() == Delimiter::Brace;
                let depth = depth + usize::from(std::mem::take(&mut after_mod) == 2);
                paths(group.stream(), if listed { &path } else { &[] }, depth, found);
            }
            _ => after_mod = 0,
        }
    }
}

fn paths_in(text: &str) -> Vec<(Vec<String>, usize)> {
    let mut found = Vec::new();
    paths(text.parse().unwrap(), &[], 0, &mut found);
    found
}

/// The other top-level modules that each one names, directly or through the crate's root.
fn imports(sources: &Sources) -> BTreeMap<String, BTreeSet<String>> {
    let top = |file: &str| file.split('/').next().unwrap().to_owned();
    let (roots, files): (Vec<_>, Vec<_>) =
        sources.iter().partition(|(file, _)| file == "lib" || file == "main");
    let mut owners: BTreeMap<_, _> = files.iter().map(|(file, _)| (top(file), top(file))).collect();
    let mut graph: BTreeMap<_, _> =
        owners.keys().map(|top| (top.clone(), BTreeSet::new())).collect();
    for (path, _) in roots.iter().flat_map(|(_, text)| paths_in(text)) {
        let mut names = path.into_iter().filter(|name| name != "crate" && name != "self");
        if let Some(module) = names.next().filter(|first| graph.contains_key(first))
            && let Some(exported) = names.next_back()
        {
            owners.entry(exported).or_insert(module);
        }
    }
    for (file, text) in files {
        let below_root = file.trim_end_matches("/mod").split('/').count();
        for (path, depth) in paths_in(text) {
            let ups = path.iter().take_while(|name| *name == "super").count();
            let at_root = match ups {
                0 => path.get(1).filter(|_| path[0] == "crate"),
                _ => path.get(ups).filter(|_| ups == below_root + depth),
            };
            let other = at_root.and_then(|name| owners.get(name)).filter(|m| **m != top(file));
            graph.get_mut(&top(file)).unwrap().extend(other.cloned());
        }
    }
    graph
}

/// Takes away modules that import nothing, or that nothing imports, until only circles are left.
fn in_circles(sources: &Sources) -> BTreeMap<String, BTreeSet<String>> {
    let mut graph = imports(sources);
    while let Some(loose) = graph.iter().find_map(|(module, used)| {
        (used.is_empty() || graph.values().all(|used| !used.contains(module)))
            .then(|| module.clone())
    }) {
        graph.remove(&loose);
        graph.values_mut().for_each(|used| used.retain(|module| *module != loose));
    }
    graph
}

fn io_in(sources: &Sources) -> Vec<String> {
    const FORBIDDEN: [&str; 12] = [
        "std::fs",
        "std::io",
        "std::env",
        "std::process",
        "std::thread",
        "TcpStream",
        "Instant",
        "SystemTime",
        "Timestamp::now",
        "TimeZone::system",
        "tokio",
        "crossterm",
    ];
    let code = sources.iter().filter(|(file, _)| !file.split('/').any(|part| part == "tests"));
    let named = code.flat_map(|(file, text)| {
        paths_in(text).into_iter().map(move |(path, _)| format!("{file} ::{}", path.join("::")))
    });
    named.filter(|path| FORBIDDEN.iter().any(|end| path.ends_with(&format!("::{end}")))).collect()
}

fn made_up(files: &[(&str, &str)]) -> Sources {
    files.iter().map(|(file, text)| (file.to_string(), text.to_string())).collect()
}

#[test]
fn no_crate_has_a_circle_among_its_modules() {
    let folders = fs::read_dir(project()).unwrap().map(|entry| entry.unwrap().path().join("src"));
    let crates: Vec<_> = folders.filter(|src| src.is_dir()).collect();
    assert!(crates.len() >= 7, "{crates:?}");
    for src in crates {
        assert_eq!(in_circles(&read(&src, "")), BTreeMap::new(), "in {}", src.display());
    }
    assert!(imports(&read(&project().join("server/src"), ""))["hall"].contains("matches"));
}

#[test]
fn a_circle_is_found_however_its_last_import_is_written() {
    let with = |file, text| {
        let rest = [
            ("lib", "mod a; mod b; mod c; mod d; pub use a::Exported;"),
            ("a", "use crate::b::B;"),
            ("b/mod", "use crate::{c::{self, C}, d};"),
            ("d", ""),
        ];
        in_circles(&made_up(&[&rest[..], &[(file, text)]].concat())).into_keys().collect::<String>()
    };
    for (file, text) in [
        ("c", "use crate::a::A;"),
        ("c", "use crate::{d::D, a};"),
        ("c", "use crate::Exported;"),
        ("c", "fn f(x: super::a::A) {}"),
        ("c/inner", "fn f() { assert!(super::super::a::f()) }"),
        ("c", "mod inner { use super::super::a; }"),
    ] {
        assert_eq!(with(file, text), "abc", "{text}");
    }
    for (file, text) in [
        ("c", "// crate::a\nconst C: &str = \"crate::a\";"),
        ("c/inner", "use super::a;"),
        ("c", "mod inner { use super::a; }"),
        ("c", "use crate::d::{a, b};"),
    ] {
        assert_eq!(with(file, text), "", "{text}");
    }
}

#[test]
fn the_screens_do_no_io() {
    assert_eq!(io_in(&read(&project().join("screens/src"), "")), [""; 0]);
    assert_eq!(io_in(&made_up(&[("page", "use std::{fmt, fs};")])), ["page ::std::fs"]);
}
