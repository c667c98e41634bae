//! The shape of the source: imports run one way, shared code names no game, and the screens do no I/O.
#![allow(clippy::unwrap_used, clippy::expect_used)]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use tiltyard_games::Catalog;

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

type Graph = BTreeMap<String, BTreeSet<String>>;

fn module_of(file: &str) -> Vec<&str> {
    file.split('/').filter(|part| !["mod", "lib", "main"].contains(part)).collect()
}

fn is_test(file: &str) -> bool {
    file.split('/').any(|part| part == "tests")
}

/// The siblings that each module of a folder names, directly or through the folder's own imports.
fn imports(sources: &Sources, folder: &[&str]) -> Graph {
    let inside =
        sources.iter().filter(|(file, _)| !is_test(file) && module_of(file).starts_with(folder));
    let (roots, files): (Vec<_>, Vec<_>) = inside.partition(|(file, _)| module_of(file) == folder);
    let child = |file| module_of(file)[folder.len()].to_owned();
    let mut owners: BTreeMap<_, _> =
        files.iter().map(|(file, _)| (child(file), child(file))).collect();
    let mut graph: Graph = owners.keys().map(|child| (child.clone(), BTreeSet::new())).collect();
    for (path, _) in roots.iter().flat_map(|(_, text)| paths_in(text)) {
        let mut names = path.into_iter().filter(|name| name != "crate" && name != "self");
        if let Some(module) = names.next().filter(|first| graph.contains_key(first))
            && let Some(exported) = names.next_back()
        {
            owners.entry(exported).or_insert(module);
        }
    }
    for (file, text) in files {
        for (path, depth) in paths_in(text) {
            let mut whole = [module_of(file), vec![""; depth]].concat();
            let ups = path.iter().take_while(|name| *name == "super").count();
            match ups {
                0 if path[0] == "crate" => whole.clear(),
                0 => continue,
                _ => whole.truncate(whole.len().saturating_sub(ups)),
            }
            whole.extend(path[ups.max(1)..].iter().map(String::as_str));
            let named = whole.strip_prefix(folder).and_then(|rest| owners.get(*rest.first()?));
            let own = child(file);
            graph.get_mut(&own).unwrap().extend(named.filter(|it| **it != own).cloned());
        }
    }
    graph
}

/// Takes away modules that import nothing, or that nothing imports, until only circles are left.
fn in_circles(mut graph: Graph) -> Graph {
    while let Some(loose) = graph.iter().find_map(|(module, used)| {
        (used.is_empty() || graph.values().all(|used| !used.contains(module)))
            .then(|| module.clone())
    }) {
        graph.remove(&loose);
        graph.values_mut().for_each(|used| used.retain(|module| *module != loose));
    }
    graph
}

/// Each folder that has any, with its circles.
fn circles(sources: &Sources) -> BTreeMap<String, Graph> {
    let folders = BTreeSet::from_iter(
        sources.iter().filter_map(|(file, _)| Some(module_of(file).split_last()?.1.to_vec())),
    );
    let found =
        folders.iter().map(|folder| (folder.join("/"), in_circles(imports(sources, folder))));
    found.filter(|(_, graph)| !graph.is_empty()).collect()
}

/// The identifiers and whole strings, outside tests and examples, that are a game's or a mode's name.
fn game_names(code: TokenStream, found: &mut Vec<String>) {
    let modes = Catalog::default();
    let (mut tokens, mut is_example) = (code.into_iter().peekable(), false);
    while let Some(token) = tokens.next() {
        let text = token.to_string();
        let names = modes.modes().iter().flat_map(|mode| [mode.game(), mode.name()]);
        match token {
            TokenTree::Ident(_)
                if text == "mod" && tokens.peek().is_some_and(|it| it.to_string() == "tests") =>
            {
                tokens.nth(1);
            }
            TokenTree::Group(group) => game_names(group.stream(), found),
            // Some modes' names are everyday words too, a raid is also a kind of match, and
            // champions are also a feature.
            TokenTree::Ident(_) => {
                let words = text.to_lowercase();
                let rare =
                    names.filter(|name| !["raid", "race", "solo", "champions"].contains(name));
                found.extend(
                    rare.filter(|name| words.split('_').any(|word| word == *name)).map(Into::into),
                );
            }
            TokenTree::Literal(_) if !is_example => {
                let is_named = |name: &&str| {
                    text == format!("{name:?}") || text.starts_with(&format!("\"{name}/"))
                };
                found.extend(names.filter(is_named).map(Into::into));
            }
            _ => {}
        }
        is_example = text == "example" || (is_example && text == "=");
    }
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
    let code = sources.iter().filter(|(file, _)| !is_test(file));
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
    let found = crates
        .iter()
        .map(|src| (src, circles(&read(src, ""))))
        .filter(|(_, found)| !found.is_empty());
    assert_eq!(Vec::from_iter(found), []);
}

#[test]
fn folders_import_in_the_order_of_the_architecture_page() {
    let page = fs::read_to_string(project().join("docs/architecture.md")).unwrap();
    for name in ["server", "screens"] {
        let section = page.split("\n## The ").find(|section| section.starts_with(name)).unwrap();
        let rows = section.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("/` |"));
        let order = Vec::from_iter(rows.map(|(folder, _)| folder));
        let graph = imports(&read(&project().join(name).join("src"), ""), &[]);
        assert!(graph.values().any(|used| used.contains("session")));
        for (folder, used) in &graph {
            let row = order.iter().position(|it| it == folder).expect(folder);
            let below = used.iter().find(|it| !order[..row].contains(&it.as_str()));
            assert_eq!(below, None, "in {name}/src/{folder}");
        }
    }
}

#[test]
fn so_do_the_web_client_s_and_it_has_every_mode() {
    let page = fs::read_to_string(project().join("docs/architecture.md")).unwrap();
    let section = page.split("\n## The ").find(|section| section.starts_with("web")).unwrap();
    let rows = section.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("/` |"));
    let order = Vec::from_iter(rows.map(|(folder, _)| folder));
    let row_of = |script: &str| order.iter().position(|it| script.split('/').next() == Some(it));
    let scripts =
        Vec::from_iter(tiltyard_web::paths().filter(|it| it.ends_with(".js") && it.contains('/')));
    assert!(scripts.len() > order.len());
    for script in scripts {
        let own = row_of(script).expect(script);
        let mut used = tiltyard_web::with_imports([script.to_owned()]).into_iter();
        assert_eq!(used.find(|it| row_of(it).is_none_or(|row| row > own)), None, "in {script}");
    }
    for mode in Catalog::default().modes() {
        let (game, mode) = (mode.game(), mode.name());
        for path in [
            format!("games/{game}/{mode}.js"),
            format!("art/{game}.txt"),
            format!("pictures/{game}/{mode}.png"),
        ] {
            assert!(tiltyard_web::file(&path).is_some(), "web/site/{path} is missing");
        }
    }
}

#[test]
fn shared_code_names_no_game() {
    let features = ["villages", "champions"].map(|it| format!("server/src/features/{it}/"));
    let mut own = [&["screens/src/games/".to_owned()][..], &features].concat();
    own.extend(Catalog::default().modes().iter().map(|mode| format!("games/src/{}/", mode.game())));
    let lists = ["games/src/lib", "games/src/catalog"];
    let names_in = |text: &str| {
        let mut found = Vec::new();
        game_names(text.parse().unwrap(), &mut found);
        found
    };
    let folders = ["games/src/", "server/src/", "screens/src/"];
    let mut sources =
        Vec::from_iter(folders.iter().flat_map(|src| read(&project().join(src), src)));
    sources.retain(|(file, _)| {
        !is_test(file) && !lists.contains(&&file[..]) && !own.iter().any(|it| file.starts_with(it))
    });
    let named = sources
        .iter()
        .map(|(file, text)| (file, names_in(text)))
        .filter(|(_, found)| !found.is_empty());
    assert_eq!(Vec::from_iter(named), []);
    for code in [
        r#"if mode == "raid" {}"#,
        "use games::siege::Village;",
        "fn start_maze() {}",
        r#"find("arena/feint")"#,
    ] {
        assert!(!names_in(code).is_empty(), "{code}");
    }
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
        let found = circles(&made_up(&[&rest[..], &[(file, text)]].concat()));
        found.into_values().flat_map(Graph::into_keys).collect::<String>()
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
fn a_circle_is_found_inside_a_folder() {
    let files = [
        ("app/mod", "use self::b::B;"),
        ("app/a", "use super::B;"),
        ("app/b/c", "use crate::app::a::A;"),
    ];
    assert_eq!(Vec::from_iter(circles(&made_up(&files))["app"].keys()), ["a", "b"]);
}

#[test]
fn the_screens_do_no_io() {
    assert_eq!(io_in(&read(&project().join("screens/src"), "")), [""; 0]);
    assert_eq!(io_in(&made_up(&[("page", "use std::{fmt, fs};")])), ["page ::std::fs"]);
}
