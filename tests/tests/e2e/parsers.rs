//! The fuzzer's starting inputs, and any that it has found a fault with.

use std::path::Path;

use tiltyard_tests::PARSERS;

/// A file is refused if its name begins with `bad`, and otherwise accepted.
#[test]
fn each_sample_is_accepted_or_refused_as_its_name_says() -> anyhow::Result<()> {
    for (name, parser) in PARSERS {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/parsers").join(name);
        let files: Vec<_> = folder.read_dir()?.flatten().collect();
        assert!(files.len() >= 2, "{name} has too few samples");
        for file in files {
            let accepted = parser(&std::fs::read(file.path())?);
            assert_eq!(
                accepted,
                !file.file_name().to_string_lossy().starts_with("bad"),
                "{file:?}"
            );
        }
    }
    Ok(())
}
